#pragma once

#include "asset/projectile.hpp"
#include "kinds/effect/names.hpp"
#include "kinds/library.hpp"

namespace granary::kinds {

// The cooked form of a script. An effect that is missing is a warning, and keeps its name.
Result<Bytes> compile_projectile(const FileSource& files, std::string_view package, Diagnostics& warnings);

// Packages, any of which may be empty.
struct ProjectileEffects {
  std::vector<std::string> payloads;
  std::string impact;
};

// `cooked` is a sound file.
ProjectileEffects effects_of_projectile(ByteView cooked);

// With its effects, from a library of sources or of cooked files. It flies without those that cannot be read.
Result<SharedProjectile> load_projectile(const Library& library, std::string_view package, Diagnostics& warnings);

}  // namespace granary::kinds
