#pragma once

// A hierarchy of bounding boxes, in memory that the caller gives.
//
// The items are ordered so that every aligned run of 2, 4, 8 and so on lies close together. A node of the lowest level
// then has the boxes of four items, and one of the next those of four such nodes. So the tree's shape follows from the
// number of items: its size is known before it is built, and it needs no links.

#include <limits>

#include "geometry.hpp"

namespace granary::runtime::collision {

struct Box {
  float least[3];
  float most[3];
};

// A little larger than asked for, so that rounding to floats loses nothing.
inline Box box_about(Vector centre, Vector reach) {
  const double margin = 1e-3 * length(reach) + 1e-6 * length(centre);
  const Vector wider = reach + Vector{margin, margin, margin};
  Box box{};
  store(centre - wider, box.least);
  store(centre + wider, box.most);
  return box;
}

inline Box box_of(const granary_triangle& triangle) {
  Box box{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto [least, most] =
        std::minmax({triangle.corners[0][axis], triangle.corners[1][axis], triangle.corners[2][axis]});
    box.least[axis] = least;
    box.most[axis] = most;
  }
  return box;
}

inline Box box_of(const granary_solid& solid) {
  const Vector size = vector_of(solid.size);
  Vector centre = vector_of(solid.position);
  if (solid.kind == GRANARY_SHAPE_SPHERE) return box_about(centre, {size.x, size.x, size.x});
  Vector half = size * 0.5;
  if (solid.kind == GRANARY_SHAPE_CYLINDER) {
    half = {size.x, size.x, size.y / 2};
    centre = centre + vector_of(solid.axes[2]) * half.z;
  }
  const auto reach = [&](int axis) {
    return dot(half, {std::abs(solid.axes[0][axis]), std::abs(solid.axes[1][axis]), std::abs(solid.axes[2][axis])});
  };
  return box_about(centre, {reach(0), reach(1), reach(2)});
}

// What items are sorted by.
inline float place_of(const granary_solid& solid, int axis) { return solid.position[axis]; }
inline float place_of(const granary_triangle& triangle, int axis) {
  return triangle.corners[0][axis] + triangle.corners[1][axis] + triangle.corners[2][axis];
}

// Four boxes side by side, which compilers test at once.
struct Node {
  static constexpr uint32_t kWidth = 4;
  static constexpr float kHuge = std::numeric_limits<float>::max();
  // For an unused slot: it meets no box that is less than endless.
  static constexpr Box kNoBox{{kHuge, kHuge, kHuge}, {-kHuge, -kHuge, -kHuge}};

  float least[3][kWidth];
  float most[3][kWidth];

  void set(uint32_t slot, const Box& box) {
    for (int axis = 0; axis < 3; ++axis) {
      least[axis][slot] = box.least[axis];
      most[axis][slot] = box.most[axis];
    }
  }

  // Gives 1 or 0 for each slot. It has no branch, since a processor could not foresee one.
  void test(const Box& wanted, uint32_t (&meets)[kWidth]) const {
    for (uint32_t slot = 0; slot < kWidth; ++slot) {
      const auto along = [&](int axis) {
        return uint32_t{least[axis][slot] <= wanted.most[axis]} & uint32_t{wanted.least[axis] <= most[axis][slot]};
      };
      meets[slot] = along(0) & along(1) & along(2);
    }
  }
};

inline Box box_of(const Node& node) {
  Box box{};
  for (int axis = 0; axis < 3; ++axis) {
    box.least[axis] = *std::min_element(node.least[axis], node.least[axis] + Node::kWidth);
    box.most[axis] = *std::max_element(node.most[axis], node.most[axis] + Node::kWidth);
  }
  return box;
}

constexpr size_t nodes_over(size_t count) { return (count + Node::kWidth - 1) / Node::kWidth; }

// Of a whole tree.
constexpr size_t node_count(size_t item_count) {
  size_t level = nodes_over(item_count);
  size_t all = level;
  for (; level > 1; all += level) level = nodes_over(level);
  return all;
}

template <class Item>
struct BoxTree {
  static constexpr uint32_t kMaxLevels = 11;
  static_assert(GRANARY_MAX_WORLD_PARTS <= 1 << 2 * kMaxLevels);

  Item* items;  // Finite.
  uint32_t count;
  Node* levels[kMaxLevels];  // From the lowest. Until it is built, the first is room for node_count(count) nodes.
  uint32_t level_count;

  // Reorders the items.
  void build() {
    if (count == 0) return;
    order(items, count);
    size_t size = fill(levels[0], items, count);
    for (level_count = 1; size > 1; ++level_count) {
      levels[level_count] = levels[level_count - 1] + size;
      size = fill(levels[level_count], levels[level_count - 1], size);
    }
  }

  // Calls `visit(item)` for each item whose box meets `wanted`.
  template <class Visit>
  void search(const Box& wanted, const Visit& visit) const {
    if (count == 0) return;
    // An entry is index * kHeights + height. At the height 0 the index is an item's, and above that a node's.
    constexpr uint32_t kHeights = 16;
    uint32_t stack[kMaxLevels * Node::kWidth];
    stack[0] = level_count;
    for (uint32_t size = 1; size > 0;) {
      const uint32_t index = stack[--size] / kHeights;
      const uint32_t height = stack[size] % kHeights;
      if (height == 0) {
        visit(items[index]);
        continue;
      }
      uint32_t meets[Node::kWidth];
      levels[height - 1][index].test(wanted, meets);
      for (uint32_t slot = 0; slot < Node::kWidth; ++slot) {
        stack[size] = (index * Node::kWidth + slot) * kHeights + height - 1;
        size += meets[slot];
      }
    }
  }

 private:
  static int widest_axis(const Item* first, uint32_t size) {
    int widest = 0;
    float widest_span = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const auto [least, most] = std::minmax_element(first, first + size, order_along(axis));
      const float span = place_of(*most, axis) - place_of(*least, axis);
      if (span <= widest_span) continue;
      widest = axis;
      widest_span = span;
    }
    return widest;
  }

  static auto order_along(int axis) {
    return [axis](const Item& one, const Item& other) { return place_of(one, axis) < place_of(other, axis); };
  }

  static void order(Item* first, uint32_t size) {
    if (size <= Node::kWidth) return;
    uint32_t half = Node::kWidth;
    while (2 * half < size) half *= 2;
    std::nth_element(first, first + half, first + size, order_along(widest_axis(first, size)));
    order(first, half);
    order(first + half, size - half);
  }

  // Gives the number of nodes.
  template <class Child>
  static size_t fill(Node* nodes, const Child* children, size_t size) {
    for (size_t i = 0; i < nodes_over(size) * Node::kWidth; ++i) {
      nodes[i / Node::kWidth].set(i % Node::kWidth, i < size ? box_of(children[i]) : Node::kNoBox);
    }
    return nodes_over(size);
  }
};

}  // namespace granary::runtime::collision
