#pragma once

// .spt files. One holds no triangles, only the values that a tree is grown from; docs/trees.md says how Granary reads
// them. Lengths are shares of TreeValues::size, and angles are in degrees.

#include <string>
#include <vector>

#include "formats/metin2/collision.hpp"

namespace granary::metin2 {

// At x from 0 to 1 it gives low + (high - low) * shape(x), give or take `variance`.
struct TreeCurve {
  // The shape is a chain of cubic Bezier curves, whose inner points are `at` plus and minus tangent * weight.
  struct Knot {
    vec2 at{0};
    vec2 tangent{1, 0};
    float weight = 0;

    bool operator==(const Knot&) const = default;
  };

  float low = 0;
  float high = 0;
  float variance = 0;
  std::vector<Knot> knots{{.at = {0, 1}}, {.at = {1, 0}}};  // At least two.

  bool operator==(const TreeCurve&) const = default;
};

// The trunk, or all branches at one remove from it. The last level has no branches: it places the leaves.
struct TreeLevel {
  // By where the branch starts within its parent's range.
  TreeCurve length;  // In the last level, a leaf's distance from its twig.
  TreeCurve radius;
  TreeCurve angle;  // Away from the parent. A trunk is upright at -90.
  TreeCurve bending;
  // By the way along the branch.
  TreeCurve radius_profile;
  TreeCurve bending_profile;  // Straight at 0.5; above that it rises, and below it droops.
  TreeCurve crookedness;      // Its variance times its shape.

  int32_t sides = 3;
  int32_t segments = 1;
  float first_child = 0;  // The range that carries children, along the branch.
  float last_child = 1;
  float child_density = 0;  // How many there are on a branch of length 1.
  float bark_around = 1;    // How often the bark repeats.
  float bark_along = 1;
  bool bark_fits_branch = false;  // Otherwise `bark_along` is for a length of 1.

  bool operator==(const TreeLevel&) const = default;
};

// A part of a picture: its top right, top left, bottom left and bottom right, with (0, 0) at the picture's bottom left.
struct TreeCell {
  vec2 top_right{1, 1};
  vec2 top_left{0, 1};
  vec2 bottom_left{0, 0};
  vec2 bottom_right{1, 0};

  bool operator==(const TreeCell&) const = default;
};

// One picture of a bunch of leaves.
struct LeafMap {
  std::string picture;  // What its cell of the atlas was made from.
  vec3 pivot{0.5f};     // From the card's left and top, as shares of it. Z means nothing, here and in `size`.
  vec3 size{0};
  float brightness_variance = 0;
  bool is_blossom = false;

  bool operator==(const LeafMap&) const = default;
};

// The numbers are the file's.
enum LeafSpacing : uint8_t { kLeavesOverlap, kSpacedOnTwig, kSpacedInTree };

struct TreeLeaves {
  std::vector<LeafMap> maps;
  float gap = 0;  // The least between two leaves, in sides of the largest card.
  int32_t spacing = kLeavesOverlap;
  float inner_shade = 0;  // How much darker the middle of the crown is.
  float first_blossom = 0;
  float blossom_chance = 0;

  bool operator==(const TreeLeaves&) const = default;
};

// Branches that are drawn as a picture on a strip: a palm's leaves, or bare twigs.
struct TreeFronds {
  bool enabled = false;
  int32_t first_level = 0;
  int32_t folded = 0;  // If 0, a frond is flat blades that cross.
  int32_t blades = 1;
  TreeCurve fold;
  std::string picture;
  float aspect = 1;  // These two multiply to its width over its length.
  float scale = 1;
  float roll = 0;  // The most.

  bool operator==(const TreeFronds&) const = default;
};

struct TreeValues {
  float size = 0;  // In centimetres. It is not the height.
  int32_t seed = 0;
  std::vector<TreeLevel> levels;
  TreeLeaves leaves;
  TreeFronds fronds;

  // Pictures, as the artist's machine named them. The atlas holds the leaves, fronds and billboards of many trees.
  std::string bark;
  std::string atlas;
  std::string shadows;
  std::vector<TreeCell> leaf_cells;  // One for each leaf map.
  std::vector<TreeCell> frond_cells;
  std::vector<TreeCell> billboard_cells;  // Side views of the whole tree.

  std::vector<CollisionShape> collision;  // Spheres, upright cylinders by their foot, and boxes; in centimetres.

  bool operator==(const TreeValues&) const = default;
};

bool is_tree(ByteView bytes);

// Safe on any bytes. Every number in the result is finite, but may be absurd.
Result<TreeValues> read_tree(ByteView bytes, Diagnostics& warnings);

// What can still be read of a file that read_tree refuses.
TreeValues salvage_tree(ByteView bytes);

// It holds the values that Granary reads, and none of the others.
Bytes write_tree(const TreeValues& tree);

}  // namespace granary::metin2
