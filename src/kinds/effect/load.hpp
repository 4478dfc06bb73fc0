#pragma once

#include "asset/effect.hpp"
#include "kinds/effect/names.hpp"
#include "kinds/library.hpp"

namespace granary::kinds {

// An effect with its textures, from a library of sources or of cooked files. A mesh or a texture that is missing or
// cannot be read is a warning, and the rest plays. Fails if the package itself cannot be read. Any thread may call it.
// In a cook, such a package is cooked under its own name and ships with its textures: see ship_too.
Result<SharedEffect> load_effect(const Library& library, std::string_view package, Diagnostics& warnings);

// The packages of its textures, without loading them. Empty if it cannot be read.
std::vector<std::string> textures_of_effect(const Library& library, std::string_view package);

}  // namespace granary::kinds
