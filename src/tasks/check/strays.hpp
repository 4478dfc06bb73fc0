#pragma once

// Files that the game has no use for.

#include "kinds/checking.hpp"

namespace granary::tasks {

// Whether the game's own code may load a package, though no file names it. playersettingmodule.py loads most effects,
// so where it is there to be read, only those that the executable knows are in doubt.
bool may_be_loaded_by_code(std::string_view package, bool has_python);

// Whether the game finds a package by where it lies, so that no copy elsewhere can stand in for it.
bool is_found_by_place(const kinds::NameIndex& files, std::string_view package);

// Whether there are race scripts or maps, and assets for them to name.
bool has_users(const kinds::NameIndex& files);

// Turns the errors of files that nothing uses into warnings: that one cannot be read, or clashes with another. A
// missing reference keeps its severity. Without a race script or a map nothing can be called unused, and all stays.
void excuse_strays(std::span<kinds::Finding> findings, const kinds::CrossChecking& checking,
                   const kinds::KindTable& kinds);

}  // namespace granary::tasks
