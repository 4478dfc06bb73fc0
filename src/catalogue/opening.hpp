#pragma once

// Loads what an order shows.

#include "catalogue/orders.hpp"
#include "kinds/opened.hpp"

namespace granary::catalogue {

enum class Pixels : uint8_t {
  Linked,   // For glTF: textures get their packages alone.
  Decoded,  // For drawing.
};

// Each gives an actor, with no effects.
Result<kinds::Opened> open_look(const kinds::Library& library, const Look& look, Pixels pixels, Diagnostics& warnings);
// With its idle clip as its only one.
Result<kinds::Opened> open_portrait(const kinds::Library& library, const Portrait& portrait, Diagnostics& warnings);

Result<kinds::Opened> open_map(const kinds::Library& library, std::string_view folder, Pixels pixels,
                               Diagnostics& warnings);
Result<kinds::Opened> open_effect(const kinds::Library& library, const std::string& file, Diagnostics& warnings);

}  // namespace granary::catalogue
