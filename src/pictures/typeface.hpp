#pragma once

// The small letters of labels. They are Dear ImGui's, and on Windows, which is built without it, the system's.

#include <map>
#include <set>

#include "base/glyph.hpp"

namespace granary::pictures {

// Has a glyph for each of `letters`, if only a stand-in.
std::map<char16_t, Glyph> draw_letters(const std::set<char16_t>& letters);

}  // namespace granary::pictures
