#include "formats/cooked/triangle_order.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <random>

#include <gmock/gmock.h>

namespace granary::cooked {
namespace {

using Indices = std::vector<uint32_t>;

std::vector<std::array<uint32_t, 3>> sorted_triangles(const Indices& indices) {
  std::vector<std::array<uint32_t, 3>> triangles;
  for (size_t i = 0; i < indices.size(); i += 3) triangles.push_back({indices[i], indices[i + 1], indices[i + 2]});
  std::ranges::sort(triangles);
  return triangles;
}

// In a first-in, first-out cache of 16 vertices.
double misses_a_triangle(const Indices& indices) {
  std::deque<uint32_t> cache(16, ~0u);
  size_t misses = 0;
  for (const uint32_t index : indices) {
    if (std::ranges::contains(cache, index)) continue;
    cache.pop_front();
    cache.push_back(index);
    ++misses;
  }
  return 3.0 * static_cast<double>(misses) / static_cast<double>(indices.size());
}

TEST(TriangleOrder, AScatteredGridIsDrawnWithFewMisses) {
  constexpr uint32_t kSide = 50;
  Indices grid;
  for (uint32_t i = 0; i < kSide * kSide; ++i) {
    const uint32_t cell = i * 733 % (kSide * kSide);
    const uint32_t corner = 1000 + cell / kSide * (kSide + 1) + cell % kSide;
    grid.insert(grid.end(),
                {corner, corner + 1, corner + kSide + 1, corner + kSide + 1, corner + 1, corner + kSide + 2});
  }
  const Indices ordered = order_for_vertex_cache(grid);
  EXPECT_EQ(sorted_triangles(ordered), sorted_triangles(grid));
  EXPECT_GT(misses_a_triangle(grid), 1.9);
  EXPECT_LT(misses_a_triangle(ordered), 0.7);  // Each vertex once would be 0.52.
}

TEST(TriangleOrder, KeepsEveryTriangleOfAnyHeap) {
  std::mt19937 random(2004);
  for (int round = 0; round < 200; ++round) {
    const uint32_t vertex_count = 1 + random() % 40;
    Indices indices(3 * (random() % 60));
    for (uint32_t& index : indices) index = random() % vertex_count;
    ASSERT_EQ(sorted_triangles(order_for_vertex_cache(indices)), sorted_triangles(indices));
  }
}

TEST(TriangleOrder, VerticesFollowTheirFirstUseAndUnusedOnesComeLast) {
  Indices indices{4, 2, 5, 5, 2, 0};
  EXPECT_THAT(order_for_vertex_fetch(indices, 6), testing::ElementsAre(4, 2, 5, 0, 1, 3));
  EXPECT_THAT(indices, testing::ElementsAre(0, 1, 2, 2, 1, 3));
}

}  // namespace
}  // namespace granary::cooked
