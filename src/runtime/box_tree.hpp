#pragma once

// A hierarchy of bounding boxes, in memory that the caller gives.
//
// Each node halves its items, so the tree's shape follows from their number: its size is known before it is built, it
// needs no links (the children of node i are 2i + 1 and 2i + 2), and it is never deeper than the logarithm.

#include "geometry.hpp"

namespace granary::runtime::collision {

struct Box {
  float least[3];
  float most[3];

  bool meets(const Box& other) const {
    return least[0] <= other.most[0] && other.least[0] <= most[0] && least[1] <= other.most[1] &&
           other.least[1] <= most[1] && least[2] <= other.most[2] && other.least[2] <= most[2];
  }

  void add(const Box& other) {
    for (int axis = 0; axis < 3; ++axis) {
      least[axis] = std::min(least[axis], other.least[axis]);
      most[axis] = std::max(most[axis], other.most[axis]);
    }
  }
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

template <class Item>
struct BoxTree {
  static constexpr uint32_t kLeafSize = 4;

  Item* items;  // Finite.
  uint32_t count;
  Box* boxes;  // box_count(count) of them.

  static size_t box_count(size_t item_count) {
    size_t leaves = 1;
    while (leaves * kLeafSize < item_count) leaves *= 2;
    return 2 * leaves - 1;
  }

  // Reorders the items.
  void build() {
    if (count > 0) build(0, items, count);
  }

  // Calls `visit(item)` for each item whose box meets `wanted`, and for a few beside those.
  template <class Visit>
  void search(const Box& wanted, const Visit& visit) const {
    if (count > 0) search(0, items, count, wanted, visit);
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

  void build(size_t node, Item* first, uint32_t size) {
    if (size <= kLeafSize) {
      boxes[node] = box_of(first[0]);
      for (uint32_t i = 1; i < size; ++i) boxes[node].add(box_of(first[i]));
      return;
    }
    const uint32_t half = size / 2;
    std::nth_element(first, first + half, first + size, order_along(widest_axis(first, size)));
    build(2 * node + 1, first, half);
    build(2 * node + 2, first + half, size - half);
    boxes[node] = boxes[2 * node + 1];
    boxes[node].add(boxes[2 * node + 2]);
  }

  template <class Visit>
  void search(size_t node, const Item* first, uint32_t size, const Box& wanted, const Visit& visit) const {
    if (!boxes[node].meets(wanted)) return;
    if (size <= kLeafSize) {
      for (uint32_t i = 0; i < size; ++i) visit(first[i]);
      return;
    }
    const uint32_t half = size / 2;
    search(2 * node + 1, first, half, wanted, visit);
    search(2 * node + 2, first + half, size - half, wanted, visit);
  }
};

}  // namespace granary::runtime::collision
