#pragma once

// Dear ImGui's own fonts have Western European letters only. The rest come from the fonts of the system.

#include <span>

#include "base/files.hpp"

namespace granary::pictures {

// Where this system and this user keep fonts. Some may not exist.
std::vector<Path> font_folders();

// At most one font below those folders for each script that clients' names use: the Latin of Turkey and Eastern
// Europe, Cyrillic, and Korean. Files that are damaged, or that ImGui cannot draw from, are passed over.
std::vector<Path> fallback_fonts(std::span<const Path> folders);

}  // namespace granary::pictures
