// Where a ray meets a map: the second half of scenery.hpp.

#include <algorithm>

#include "asset/cards.hpp"
#include "asset/pose.hpp"
#include "asset/scenery.hpp"
#include "asset/terrain.hpp"

namespace granary {
namespace {

constexpr float kNoHit = std::numeric_limits<float>::infinity();

// Möller and Trumbore's test.
float distance_to(const Ray& ray, vec3 a, vec3 b, vec3 c, bool two_sided) {
  const vec3 across = glm::cross(ray.direction, c - a);
  const float facing = glm::dot(b - a, across);
  if (two_sided ? facing == 0 : facing <= 0) return kNoHit;
  const vec3 offset = (ray.origin - a) / facing;
  const vec3 along = glm::cross(offset, b - a);
  const float u = glm::dot(offset, across);
  const float v = glm::dot(ray.direction, along);
  const float distance = glm::dot(c - a, along);
  return u >= 0 && v >= 0 && u + v <= 1 && distance >= 0 ? distance : kNoHit;
}

bool meets(const Ray& ray, const Bounds& box) {
  float enter = 0;
  float leave = kNoHit;
  for (int axis = 0; axis < 3; ++axis) {
    const vec2 sides = vec2(box.min[axis], box.max[axis]) - ray.origin[axis];
    if (ray.direction[axis] == 0) {
      if (sides.x > 0 || sides.y < 0) return false;
      continue;
    }
    const vec2 distances = sides / ray.direction[axis];
    enter = std::max(enter, std::min(distances.x, distances.y));
    leave = std::min(leave, std::max(distances.x, distances.y));
  }
  return enter <= leave;
}

float distance_to(const Ray& ray, const Model& model, const Mesh& mesh, const Pose& pose) {
  if (mesh.faces_camera) return distance_to(ray, model, cross_cards(mesh), pose);
  const std::vector<mat4> skin = skin_matrices(mesh, model.skeleton, pose);
  const auto corner = [&](size_t i) {
    return transform_point(vertex_matrix(mesh, skin, mesh.indices[i]), mesh.positions[mesh.indices[i]]);
  };
  float nearest = kNoHit;
  for (const TriangleGroup& group : mesh.groups) {
    const bool two_sided = model.materials[group.material].two_sided;
    for (size_t i = group.first_triangle; i < size_t{group.first_triangle} + group.triangle_count; ++i) {
      nearest = std::min(nearest, distance_to(ray, corner(3 * i), corner(3 * i + 1), corner(3 * i + 2), two_sided));
    }
  }
  return nearest;
}

float distance_to(const Ray& ray, const Model& model) {
  const Pose rest = rest_pose(model);
  float nearest = kNoHit;
  for (const Mesh& mesh : model.meshes) nearest = std::min(nearest, distance_to(ray, model, mesh, rest));
  return nearest;
}

float distance_to_ground(const Ray& ray, const Sector& sector) {
  float nearest = kNoHit;
  for (uint32_t patch = 0; patch < kSectorPatches * kSectorPatches; ++patch) {
    if (!meets(ray, patch_bounds(sector, patch))) continue;
    for (uint32_t cell = 0; cell < kPatchCells * kPatchCells; ++cell) {
      const glm::ivec2 first(patch % kSectorPatches * kPatchCells + cell % kPatchCells,
                             patch / kSectorPatches * kPatchCells + cell / kPatchCells);
      const auto corner = [&](int east, int south) {
        const glm::ivec2 at = first + glm::ivec2(east, south);
        return vec3(corner_of(sector.place) + vec2(at.x, -at.y) * kCellSize, vertex_height(sector, at.x, at.y));
      };
      nearest = std::min({nearest, distance_to(ray, corner(0, 0), corner(0, 1), corner(1, 1), false),
                          distance_to(ray, corner(0, 0), corner(1, 1), corner(1, 0), false)});
    }
  }
  return nearest;
}

// Calls `found(sector, placement, distance)` for each placement that the ray meets, of those that `wanted` accepts.
template <class Wanted, class Found>
void for_each_hit(const World& world, const Ray& ray, Wanted wanted, Found found) {
  std::map<const Model*, Bounds> bounds;
  for (const Sector& sector : world.sectors) {
    for (const Placement& placement : sector.placements) {
      if (!wanted(sector.props[placement.prop])) continue;
      const mat3 undo_turn = glm::transpose(mat3(placement.transform));
      const Ray local{undo_turn * (ray.origin - vec3(placement.transform[3])), undo_turn * ray.direction};
      for (const auto& model : models_of(world, sector.props[placement.prop])) {
        const auto [box, is_new] = bounds.try_emplace(model.get());
        if (is_new) box->second = posed_bounds(*model, rest_pose(*model));
        const float distance = meets(local, box->second) ? distance_to(local, *model) : kNoHit;
        if (distance != kNoHit) found(sector, placement, distance);
      }
    }
  }
}

}  // namespace

std::optional<Hit> pick(const World& world, const Ray& ray) {
  std::optional<Hit> hit;
  float nearest = kNoHit;
  const auto consider = [&](const Sector& sector, const Placement* placement, float distance) {
    if (distance >= nearest) return;
    nearest = distance;
    hit = {ray.origin + ray.direction * distance, &sector, placement};
  };
  for (const Sector& sector : world.sectors) {
    if (world.map.shows_ground && !sector.layers.empty()) consider(sector, nullptr, distance_to_ground(ray, sector));
  }
  for_each_hit(
      world, ray, [](const Prop&) { return true; },
      [&](const Sector& sector, const Placement& placement, float distance) {
        consider(sector, &placement, distance);
      });
  return hit;
}

std::optional<float> floor_height(const World& world, vec2 point, float wading) {
  const Sector* sector = sector_at(world, point);
  if (sector == nullptr) return std::nullopt;
  float ground = ground_height(*sector, point);
  if (!sector->water.empty()) {
    const vec2 cells = (point - corner_of(sector->place)) * vec2(1, -1) / kCellSize;
    const glm::uvec2 cell = glm::clamp(cells, 0.0f, kSectorCells - 1.0f);
    const uint8_t level = sector->water[cell.y * kSectorCells + cell.x];
    if (level != kDry) ground = std::max(ground, sector->water_levels[level] - wading);
  }

  // Ceilings face down, so a ray from above passes through them.
  const Ray down{vec3(point, ground + kSectorSize)};
  std::optional<float> floor;
  for_each_hit(
      world, down, [](const Prop& prop) { return prop.kind == PropKind::DungeonBlock; },
      [&](const Sector&, const Placement&, float distance) {
        floor = std::min(floor.value_or(kNoHit), down.origin.z - distance);
      });
  return floor.value_or(ground);
}

}  // namespace granary
