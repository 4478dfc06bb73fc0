#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "asset/math.hpp"

namespace granary {

inline constexpr int32_t kNoBone = -1;

struct Bone {
  std::string name;          // Names can repeat; a look-up takes the first.
  int32_t parent = kNoBone;  // Always below the bone's own index.
  Transform rest;            // Relative to the parent.
  mat4 inverse_bind{1};      // From the space of the vertices to the bone's.
};

// May have several roots, or no bones at all.
struct Skeleton {
  std::string name;
  std::vector<Bone> bones;
};

// The first bone of exactly that name; else the first whose name differs only in the case of letters; else kNoBone.
int32_t find_bone_in_any_case(const Skeleton& skeleton, std::string_view name);

}  // namespace granary
