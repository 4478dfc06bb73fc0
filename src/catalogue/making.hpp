#pragma once

// From an order to the bytes of its file, for `-o` and `--serve` alike.

#include "catalogue/models.hpp"
#include "catalogue/studio.hpp"

namespace granary::catalogue {

// Raise it whenever the same order and the same sources would give other bytes or other warnings.
inline constexpr uint32_t kMakingVersion = 1;

struct Workshop {
  const FileSource& files;   // Nothing else is read.
  Studio* studio = nullptr;  // Needed for pictures and movies.
  NeedsTexture needs = [](const std::string& /*name*/) {};
};

// What is broken or missing gives a placeholder and a warning. Fails only for want of memory, or of a working device.
Result<Bytes> make_file(const Order& order, const Workshop& workshop, Diagnostics& warnings);

// Stands in for a file of that name, by its ending.
Bytes placeholder_for(std::string_view name);

}  // namespace granary::catalogue
