#pragma once

// Levels of detail, which the game finds by name.

#include <string>

#include "base/file_source.hpp"

namespace granary::kinds {

inline constexpr int kMaxLod = 5;

// "a/b_lod_01.gr2" for "a/b.gr2" and 1; and whether a name is such a one.
std::string lod_name(std::string_view package, int lod);
bool is_lod_name(std::string_view package);

// The package of that level, or of the nearest finer one that is there.
std::string nearest_lod(const FileSource& files, std::string_view package, int lod);
// One more than the coarsest level that is there.
int lod_count(const FileSource& files, std::string_view package);

}  // namespace granary::kinds
