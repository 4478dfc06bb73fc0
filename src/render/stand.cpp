#include "render/stand.hpp"

#include <granary_runtime_sky.h>

#include "asset/block_codec.hpp"
#include "asset/collision.hpp"
#include "asset/pose.hpp"
#include "asset/scenery.hpp"
#include "asset/terrain.hpp"
#include "render/footing.hpp"

namespace granary::render {
namespace {

constexpr vec3 kShadowDirection{GRANARY_SHADOW_X, GRANARY_SHADOW_Y, GRANARY_SHADOW_Z};
constexpr float kFloorReach = 5000;  // Floors that are further from the feet take no shadow.
constexpr float kHighestStep = 100;  // Nor does one that is further above them: it belongs to another storey.

Camera moved(Camera camera, const mat4& transform) {
  camera.eye = transform_point(transform, camera.eye);
  camera.forward = mat3(transform) * camera.forward;
  camera.up = mat3(transform) * camera.up;
  return camera;
}

bool overlap(const Bounds& one, const Bounds& other) {
  return glm::all(glm::lessThanEqual(one.min, other.max)) && glm::all(glm::lessThanEqual(other.min, one.max));
}

Bounds bounds_of(std::span<const vec3> points) {
  Bounds bounds;
  for (const vec3 point : points) bounds.add(point);
  return bounds;
}

// From 0 to 1 across the sector, eastwards and southwards.
vec2 share_of(const Sector& sector, vec2 point) {
  return (point - corner_of(sector.place)) * vec2(1, -1) / kSectorSize;
}

float baked_shade_at(const World& world, vec2 point) {
  const Sector* sector = sector_at(world, point);
  if (sector == nullptr || !sector->shadow.image || !world.map.shows_ground) return 1;
  const Image image = decode_image(sector->shadow.image->levels[0]);
  const vec2 size(image.width, image.height);
  const glm::uvec2 texel = glm::clamp(share_of(*sector, point) * size, vec2(0), size - 1.0f);
  return glm::unpackUnorm4x8(load<uint32_t>(&image.data[4 * (size_t{texel.y} * image.width + texel.x)])).g;
}

// Adds the triangles that face upwards and reach into `around`.
void add_floors_of(std::vector<vec3>& floors, const Model& model, const mat4& transform, const Bounds& around) {
  const Pose rest = rest_pose(model);
  for (const Mesh& mesh : model.meshes) {
    const std::vector<mat4> skin = skin_matrices(mesh, model.skeleton, rest);
    for (size_t first = 0; first < mesh.indices.size(); first += 3) {
      std::array<vec3, 3> corners{};
      for (size_t i = 0; i < 3; ++i) {
        const uint32_t index = mesh.indices[first + i];
        corners[i] =
            transform_point(transform, transform_point(vertex_matrix(mesh, skin, index), mesh.positions[index]));
      }
      const vec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
      if (normal.z > 0.3f * glm::length(normal) && overlap(bounds_of(corners), around)) floors.append_range(corners);
    }
  }
}

bool has_floors(const World& world, const Prop& prop) {
  const auto found = world.collisions.find(prop.file);
  return found != world.collisions.end() && !found->second->floors.empty();
}

std::vector<vec3> floors_around(const World& world, vec3 feet) {
  const Bounds around{.min = feet - kFloorReach, .max = feet + vec3(kFloorReach, kFloorReach, kHighestStep)};
  std::vector<vec3> floors;
  for (const Sector& sector : world.sectors) {
    for (const Placement& placement : sector.placements) {
      const Prop& prop = sector.props[placement.prop];
      if (prop.kind != PropKind::DungeonBlock && !has_floors(world, prop)) continue;
      for (const auto& model : models_of(world, prop)) add_floors_of(floors, *model, placement.transform, around);
    }
  }
  return floors;
}

}  // namespace

Stand::Stand(std::unique_ptr<MapDrawable> map, vec3 feet, float facing)
    : map_(std::move(map)),
      place_(to_matrix({.position = to_display(feet), .orientation = quat(vec3(0, glm::radians(facing), 0))})),
      from_map_(glm::inverse(place_) * kMetin2Basis),
      floor_(std::min(standing_height(map_->world(), feet, 0, feet.z).value_or(feet.z) - feet.z, 0.0f) / 100),
      baked_shade_(baked_shade_at(map_->world(), feet)),
      floors_(floors_around(map_->world(), feet)) {}

Shot Stand::shot_around(Shot shot) {
  constexpr float kRoom = 2.2f;
  if (!shot.portrait) shot.distance *= kRoom;
  shot.floor_shadow = false;
  return shot;
}

Camera Stand::to_figure(const Camera& camera) const { return moved(camera, glm::inverse(place_)); }

Light Stand::light_on_figure() const {
  const Environment& environment = map_->world().map.environment;
  return {.towards = glm::normalize(mat3(from_map_) * -environment.sun),
          .diffuse = environment.characters.diffuse * baked_shade_,
          .ambient = environment.characters.ambient};
}

void Stand::add_ground(Shadow& shadow, const Bounds& reach, GpuTextures& textures) {
  // As the ground's own triangles.
  constexpr std::array<glm::ivec2, 6> kCell{{{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}}};
  constexpr float kCells = kSectorCells;
  const World& world = map_->world();
  for (const Sector& sector : world.sectors) {
    if (!world.map.shows_ground || sector.layers.empty()) continue;
    const glm::ivec2 first = glm::clamp(share_of(sector, {reach.min.x, reach.max.y}) * kCells, 0.0f, kCells);
    const glm::ivec2 end = glm::clamp(share_of(sector, {reach.max.x, reach.min.y}) * kCells + 1.0f, 0.0f, kCells);
    const vec3 origin(corner_of(sector.place), 0);
    Receiver receiver;
    for (int row = first.y; row < end.y; ++row) {
      for (int column = first.x; column < end.x; ++column) {
        for (const glm::ivec2 corner : kCell) {
          const glm::ivec2 at = corner + glm::ivec2(column, row);
          const vec3 point = origin + vertex_position(at.x, at.y, vertex_height(sector, at.x, at.y));
          receiver.corners.push_back({.place = transform_point(from_map_, point), .baked_uv = vec2(at) / kCells});
        }
      }
    }
    if (receiver.corners.empty()) continue;
    baked_shadows_[&sector] = textures.upload(sector.shadow.image);
    receiver.baked = baked_shadows_[&sector];
    shadow.receivers.push_back(std::move(receiver));
  }
}

void Stand::add_floors(Shadow& shadow, const Bounds& reach) const {
  Receiver receiver;
  for (size_t first = 0; first < floors_.size(); first += 3) {
    const auto corners = std::span(floors_).subspan(first, 3);
    if (!overlap(bounds_of(corners), reach)) continue;
    for (const vec3 corner : corners) receiver.corners.push_back({.place = transform_point(from_map_, corner)});
  }
  if (!receiver.corners.empty()) shadow.receivers.push_back(std::move(receiver));
}

void Stand::add_to(Scene& scene, Scene figure, Renderer& renderer) {
  scene.camera = moved(figure.camera, place_);
  map_->add_to(scene, renderer);
  figure.light = light_on_figure();
  figure.fog = scene.fog;

  const std::shared_ptr<Shadow> shadow = shadow_of(figure, glm::normalize(mat3(from_map_) * -kShadowDirection));
  if (shadow) {
    // On a slope the shadow falls below the floor that the figure stands on.
    const float lowest = floor_ - (shadow->casters.max.y - shadow->casters.min.y) - 1;
    const Bounds reach = reach_of(*shadow, lowest, glm::inverse(from_map_));
    add_ground(*shadow, reach, renderer.textures());
    add_floors(*shadow, reach);
  }
  figure.shadow = shadow;
  scene.guests.push_back(std::move(figure));
}

std::vector<Camera> StandingDrawable::cameras(const Shot& shot, std::span<const Moment> moments, float aspect) const {
  if (!shot.eye) return figure_->cameras(Stand::shot_around(shot), moments, aspect);
  std::vector<Camera> cameras = stand_->map().cameras(shot, moments, aspect);
  for (Camera& camera : cameras) camera = stand_->to_figure(camera);
  return cameras;
}

void StandingDrawable::add_to(Scene& scene, Renderer& renderer) {
  Scene figure{.camera = scene.camera, .style = scene.style, .time = scene.time};
  figure_->add_to(figure, renderer);
  stand_->add_to(scene, std::move(figure), renderer);
}

}  // namespace granary::render
