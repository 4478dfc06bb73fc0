#pragma once

#include "asset/projectile.hpp"
#include "kinds/library.hpp"

namespace granary::kinds {

inline bool is_projectile_name(std::string_view package) { return package.ends_with(".msf"); }

// The cooked form of a script. An effect that is missing is a warning, and keeps its name.
Result<Bytes> compile_projectile(const FileSource& files, std::string_view package, Diagnostics& warnings);

// The packages of a sound cooked projectile's effects: each payload's, and then the impact's. Some may be empty.
std::vector<std::string> effects_of_projectile(ByteView cooked);

// With its effects, from a library of sources or of cooked files. It flies without those that cannot be read.
Result<SharedProjectile> load_projectile(const Library& library, std::string_view package, Diagnostics& warnings);

}  // namespace granary::kinds
