#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "asset/math.hpp"

namespace granary {

struct Effect;

// An effect that plays for as long as its actor shows: one that a script names, or the glow of an item.
struct AttachedEffect {
  std::string file;                      // A package.
  std::string bone;                      // Empty to follow the actor as a whole.
  vec3 position{0};                      // An offset in the actor's axes, on a bone too.
  uint32_t part = 0;                     // The body that has the bone, among the actor's parts.
  std::shared_ptr<const Effect> effect;  // Null unless it was loaded to be played.

  bool operator==(const AttachedEffect&) const = default;
};

}  // namespace granary
