#pragma once

#include "asset/effect.hpp"

namespace granary {

// A projectile that is ready to fly. As with an Effect, a source is compiled when it is loaded.
struct Projectile {
  std::string package;
  Bytes cooked;  // A checked file of GRANARY_KIND_PROJECTILE.
  // Each effect is null if none is named, or if it is missing.
  std::vector<SharedEffect> payloads;  // For each payload of the file.
  SharedEffect impact;
};

using SharedProjectile = std::shared_ptr<const Projectile>;

}  // namespace granary
