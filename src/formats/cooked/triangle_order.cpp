// After Sander, Nehab and Barczak, "Fast triangle reordering for vertex locality and reduced overdraw" (2007): draw all
// the triangles round one vertex, then go on from a neighbour that will still be in the cache when its own are drawn.
// There is no float in it, so every system finds the same order.

#include "formats/cooked/triangle_order.hpp"

#include <algorithm>

namespace granary::cooked {
namespace {

// Vertices, first in and first out. An order for a small cache suits a larger one too.
constexpr size_t kCacheSize = 16;
constexpr uint32_t kNone = ~0u;

class Walk {
 public:
  explicit Walk(std::span<const uint32_t> indices)
      : indices_(indices), least_(std::ranges::min(indices)), is_drawn_(indices.size() / 3) {
    vertices_.resize(size_t{std::ranges::max(indices)} - least_ + 1);
    for (const uint32_t index : indices) ++vertex(index).corners;
    size_t end = 0;
    for (Vertex& each : vertices_) {
      each.first = end;
      end += each.corners;
    }
    triangles_.resize(end);
    ordered_.reserve(indices.size());
    recent_.reserve(indices.size());
    for (size_t corner = 0; corner < indices.size(); ++corner) {
      Vertex& owner = vertex(indices[corner]);
      triangles_[owner.first + owner.waiting++] = static_cast<uint32_t>(corner / 3);
    }
  }

  std::vector<uint32_t> run() && {
    for (uint32_t centre = restart(); centre != kNone;) {
      const size_t start = ordered_.size();
      draw_round(vertex(centre));
      centre = best_of(std::span(ordered_).subspan(start));
      if (centre == kNone) centre = restart();
    }
    return std::move(ordered_);
  }

 private:
  struct Vertex {
    size_t first = 0;  // Its triangles in triangles_: one for each of its corners.
    size_t corners = 0;
    size_t waiting = 0;    // How many of those are not drawn yet.
    size_t cached_at = 0;  // What misses_ was when it last entered the cache.
  };

  Vertex& vertex(uint32_t index) { return vertices_[index - least_]; }
  size_t age_of(const Vertex& cached) const { return misses_ - cached.cached_at; }

  void draw_round(const Vertex& centre) {
    for (const uint32_t triangle : std::span(triangles_).subspan(centre.first, centre.corners)) {
      if (is_drawn_[triangle]) continue;
      is_drawn_[triangle] = 1;
      for (const uint32_t index : indices_.subspan(size_t{triangle} * 3, 3)) {
        ordered_.push_back(index);
        recent_.push_back(index);
        Vertex& used = vertex(index);
        --used.waiting;
        if (age_of(used) > kCacheSize) used.cached_at = misses_++;
      }
    }
  }

  // The oldest that can be finished before it leaves the cache; failing that, any with triangles left.
  uint32_t best_of(std::span<const uint32_t> neighbours) {
    uint32_t best = kNone;
    size_t best_score = 0;
    for (const uint32_t index : neighbours) {
      const Vertex& candidate = vertex(index);
      const bool stays = age_of(candidate) + 2 * candidate.waiting <= kCacheSize;
      // Products, since a branch on these could not be predicted.
      const size_t score = size_t{candidate.waiting > 0} * (1 + size_t{stays} * age_of(candidate));
      best = score > best_score ? index : best;
      best_score = std::max(score, best_score);
    }
    return best;
  }

  // The vertex used last that has triangles left; failing that, the first such in the source.
  uint32_t restart() {
    for (; !recent_.empty(); recent_.pop_back()) {
      if (vertex(recent_.back()).waiting > 0) return recent_.back();
    }
    for (; next_corner_ < indices_.size(); ++next_corner_) {
      if (vertex(indices_[next_corner_]).waiting > 0) return indices_[next_corner_];
    }
    return kNone;
  }

  std::span<const uint32_t> indices_;
  uint32_t least_;
  std::vector<Vertex> vertices_;
  std::vector<uint32_t> triangles_;
  std::vector<uint8_t> is_drawn_;
  std::vector<uint32_t> recent_;
  std::vector<uint32_t> ordered_;
  size_t misses_ = kCacheSize + 1;  // So that no vertex starts in the cache.
  size_t next_corner_ = 0;
};

}  // namespace

std::vector<uint32_t> order_for_vertex_cache(std::span<const uint32_t> indices) {
  if (indices.empty()) return {};
  return Walk(indices).run();
}

std::vector<uint32_t> order_for_vertex_fetch(std::span<uint32_t> indices, size_t vertex_count) {
  std::vector<uint32_t> places(vertex_count, kNone);
  std::vector<uint32_t> sources;
  sources.reserve(vertex_count);
  const auto place_of = [&](uint32_t vertex) {
    if (places[vertex] == kNone) {
      places[vertex] = static_cast<uint32_t>(sources.size());
      sources.push_back(vertex);
    }
    return places[vertex];
  };
  for (uint32_t& index : indices) index = place_of(index);
  for (uint32_t vertex = 0; vertex < vertex_count; ++vertex) place_of(vertex);
  return sources;
}

}  // namespace granary::cooked
