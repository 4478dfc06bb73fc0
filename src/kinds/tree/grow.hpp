#pragma once

// Grows a tree's branches and places its leaves, in centimetres and with Z up. It is our own recipe, which gives the
// game's species at the game's size but never its branches. The result depends on the values alone, to the last bit.

#include <numbers>

#include "formats/metin2/tree.hpp"

namespace granary::kinds {

// Files are not trusted. A tree that asks for more is thinned evenly.
inline constexpr size_t kMaxBranches = 3000;
inline constexpr size_t kMaxJoints = 24'000;  // Of all branches together.
inline constexpr size_t kMaxLeaves = 4000;
inline constexpr float kMaxTreeSize = 100'000;

inline constexpr float kPi = std::numbers::pi_v<float>;
inline constexpr vec3 kUp{0, 0, 1};

struct Joint {
  vec3 position{0};
  quat turn{1, 0, 0, 0};  // Takes +Z to the way that the branch runs.
  float radius = 0;
};

struct Branch {
  uint32_t level = 0;
  float length = 0;
  float roll = 0;             // For a frond, in radians.
  std::vector<Joint> joints;  // At least two, evenly spaced.

  // From 0 at its base to 1 at its tip.
  Joint at(float along) const;
};

struct Leaf {
  vec3 position{0};
  uint32_t map = 0;
  bool mirrored = false;
  float brightness = 1;
};

struct Growth {
  std::vector<Branch> branches;
  std::vector<Leaf> leaves;
  float fold = 0;  // How far a folded frond's edges drop, as a share of its width.
};

// Leaves take the first `leaf_maps` of the tree's maps; with 0 it is bare. Fails if not even a trunk grows.
Result<Growth> grow_tree(const metin2::TreeValues& tree, size_t leaf_maps, Diagnostics& warnings);

// A leaf card's width and height.
vec2 card_size(const metin2::TreeValues& tree, const metin2::LeafMap& map);

}  // namespace granary::kinds
