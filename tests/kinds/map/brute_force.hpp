#pragma once

// A second opinion on heights and collisions, which the benchmark shares. It starts from the source files, tries every
// shape and every floor of the map, and has no code in common with the runtime or the cook of collision files.

#include <optional>

#include "asset/world.hpp"
#include "base/file_source.hpp"

namespace granary::test {

struct Question {
  vec3 point{0};  // The sphere's centre, and where the search for the ground starts.
  float radius = 0;
};

class BruteForce {
 public:
  enum class Search : uint8_t {
    Plain,      // Each part gets the exact test.
    WithGuard,  // Only if the ball around it is near enough. That gives the same answers sooner.
  };

  // The world's sectors must outlive it.
  BruteForce(const FileSource& files, const World& world);

  size_t shape_count() const { return shapes_.size(); }
  size_t floor_count() const { return floors_.size(); }

  // A third each: anywhere on the map or just beside it, near a shape, and near a floor.
  std::vector<Question> questions(size_t count, uint32_t seed) const;

  struct Ground {
    double height = 0;
    bool is_floor = false;
  };
  std::optional<Ground> ground(vec3 from, Search search) const;
  uint32_t attributes(vec2 point) const;

  // How deep the sphere is in the worst place; 0 if it is free.
  double depth_in_shapes(const Question& sphere, Search search) const;
  double depth_in_floors(const Question& sphere, Search search) const;
  // It tries the cells within 4 m, so the radius must be below that.
  double depth_in_terrain(const Question& sphere) const;

 private:
  struct Shape {
    uint32_t kind;
    glm::dvec3 size;
    glm::dmat4 from_map;
  };
  using Triangle = std::array<glm::dvec3, 3>;

  void add_prop(const FileSource& files, const Sector& sector, uint32_t index);
  std::optional<double> terrain_height(vec2 point) const;

  const World& world_;
  std::vector<Shape> shapes_;
  std::vector<Triangle> floors_;
  std::vector<vec4> shape_balls_;  // Centre and radius.
  std::vector<vec4> floor_balls_;
};

}  // namespace granary::test
