#include "asset/scenery.hpp"

#include <algorithm>

#include "asset/cards.hpp"
#include "asset/pose.hpp"
#include "asset/terrain.hpp"
#include "base/virtual_path.hpp"

namespace granary {
namespace {

constexpr float kNoHit = std::numeric_limits<float>::infinity();

// One ring of a solid that is turned about Z.
struct Ring {
  float radius;
  float height;
  vec3 colour;
};

// Rings run from the bottom up.
Model turned_model(const std::string& name, std::span<const Ring> rings) {
  constexpr float kHalfRoot = 0.70710678f;
  constexpr std::array<vec2, 8> kAround{{{1, 0},
                                         {kHalfRoot, kHalfRoot},
                                         {0, 1},
                                         {-kHalfRoot, kHalfRoot},
                                         {-1, 0},
                                         {-kHalfRoot, -kHalfRoot},
                                         {0, -1},
                                         {kHalfRoot, -kHalfRoot}}};
  constexpr uint32_t kSides = kAround.size();
  Mesh mesh{.name = name};
  for (uint32_t i = 0; i < rings.size(); ++i) {
    const Ring& below = rings[i == 0 ? 0 : i - 1];
    const Ring& above = rings[std::min<size_t>(i + 1, rings.size() - 1)];
    for (uint32_t side = 0; side < kSides; ++side) {
      mesh.positions.emplace_back(kAround[side] * rings[i].radius, rings[i].height);
      mesh.normals.push_back(
          glm::normalize(vec3(kAround[side] * (above.height - below.height), below.radius - above.radius)));
      mesh.colours.emplace_back(rings[i].colour, 1);
      if (i == 0) continue;
      const uint32_t here = i * kSides + side;
      const uint32_t next = i * kSides + (side + 1) % kSides;
      mesh.indices.insert(mesh.indices.end(), {here - kSides, next - kSides, next, here - kSides, next, here});
    }
  }
  mesh.groups = {{.triangle_count = static_cast<uint32_t>(mesh.indices.size() / 3)}};
  return {.name = name, .meshes = {mesh}, .materials = {{.name = name}}};
}

std::span<const std::shared_ptr<const Model>> stand_in(const Prop& prop) {
  constexpr vec3 kGlow{1.0f, 0.72f, 0.25f};
  constexpr std::array<Ring, 3> kEffect{{{0, 0, kGlow}, {18, 30, kGlow}, {0, 60, kGlow}}};
  static const std::array tree{std::make_shared<const Model>(tree_stand_in(kUsualTreeHeight))};
  static const std::array plant{std::make_shared<const Model>(tree_stand_in(kUsualPlantHeight))};
  static const std::array effect{std::make_shared<const Model>(turned_model("effect stand-in", kEffect))};
  if (prop.kind == PropKind::Tree) return is_named_like_plant(prop.file) ? plant : tree;
  if (prop.kind == PropKind::Effect) return effect;
  return {};
}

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

Model tree_stand_in(float height) {
  constexpr float kTallestBush = 250;
  constexpr vec3 kBark{0.36f, 0.27f, 0.19f};
  constexpr vec3 kShade{0.14f, 0.24f, 0.11f};
  constexpr vec3 kLeaf{0.25f, 0.39f, 0.16f};
  // Both are kUsualTreeHeight tall.
  const std::vector<Ring> tree{{48, -100, kBark}, {30, 120, kBark},   {26, 380, kBark},
                               {30, 390, kShade}, {270, 470, kShade}, {370, 660, kLeaf},
                               {320, 880, kLeaf}, {180, 1040, kLeaf}, {0, 1100, kLeaf}};
  const std::vector<Ring> bush{{300, -100, kShade}, {560, 400, kLeaf}, {400, 880, kLeaf}, {0, 1100, kLeaf}};
  Model model = turned_model("tree stand-in", height > kTallestBush ? tree : bush);
  for (vec3& position : model.meshes[0].positions) position *= height / kUsualTreeHeight;
  return model;
}

bool is_named_like_plant(std::string_view package) {
  constexpr std::array kWords{"aloe", "bush", "fern", "flower", "grass", "ivy", "plant", "reed", "shrub", "weed"};
  return std::ranges::any_of(kWords, [&](std::string_view word) { return stem_of(package).contains(word); });
}

std::span<const std::shared_ptr<const Model>> models_of(const World& world, const Prop& prop) {
  const auto found = world.models.find(prop.file);
  if (found == world.models.end()) return stand_in(prop);
  return found->second;
}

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
