#pragma once

#include "kinds/opened.hpp"

namespace granary::kinds {

// Whether a package name has the extension of an image that Granary reads.
bool is_texture_name(std::string_view package);

// Through the library's cache, if it has one. Blocks stay compressed.
Result<SharedTexture> load_texture(const Library& library, std::string_view package, Diagnostics& warnings);

// The same for a package that is no .sub.
Result<SharedTexture> load_whole_texture(const Library& library, std::string_view package, Diagnostics& warnings);

// Whether no texel can be told from black.
bool is_black(const Texture& texture);

}  // namespace granary::kinds
