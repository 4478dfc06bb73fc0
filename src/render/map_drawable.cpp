#include "render/map_drawable.hpp"

#include <algorithm>

#include "asset/scenery.hpp"
#include "asset/water.hpp"
#include "render/collision_overlay.hpp"
#include "render/footing.hpp"

namespace granary::render {
namespace {

constexpr float kOverviewPitch = 40;
constexpr float kHeadroom = 500;  // In metres: no object reaches further from where it stands.
// Fog is made for a figure on the ground, and would hide all of a map from above. Beyond this many metres from the
// ground, it recedes in proportion.
constexpr float kFogHeight = 15;

Bounds bounds_of(const World& world) {
  Bounds held;
  for (const Sector& sector : world.sectors) {
    const auto [lowest, highest] = std::ranges::minmax(sector.heights);
    for (const float height : {lowest, highest}) held.add({0, 0, height * sector.height_scale});
    for (const Placement& placement : sector.placements) held.add(placement.transform[3]);
  }
  const SectorPlace first = world.only.value_or(SectorPlace{});
  const SectorPlace end =
      world.only ? SectorPlace{first.column + 1, first.row + 1} : SectorPlace{world.map.columns, world.map.rows};
  Bounds bounds;
  bounds.add(to_display({corner_of(first), held.min.z}));
  bounds.add(to_display({corner_of(end), held.max.z}));
  return bounds;
}

}  // namespace

Camera standing_camera(vec3 eye, float yaw, float pitch) {
  Camera camera = orbit_camera({.yaw = yaw, .pitch = pitch});
  camera.eye = eye;
  camera.field_of_view = kMapFieldOfView;
  camera.near_plane = 0.1f;
  return camera;
}

MapDrawable::MapDrawable(World world, uint64_t seed)
    : world_(std::move(world)), bounds_(bounds_of(world_)), effects_(world_, seed) {}

float MapDrawable::clearance(vec3 point) const {
  constexpr float kInside = 0.01f;
  vec3 nearest = to_map(glm::min(glm::max(point, bounds_.min), bounds_.max - kInside));
  if (const Sector* sector = sector_at(world_, nearest)) nearest.z = ground_height(*sector, nearest);
  return glm::distance(point, to_display(nearest));
}

bool MapDrawable::moves() const {
  const Environment& environment = world_.map.environment;
  return !effects_.empty() || !environment.water_frames.empty() ||
         (environment.clouds && environment.clouds->speed != vec2(0));
}

float MapDrawable::turntable_step() const { return kWaterFrameMilliseconds / 1000.0f; }

gpu::Size MapDrawable::natural_size(const Shot& shot) const {
  if (!shot.top) return {1280, 800};
  const vec2 metres = glm::round(vec2(bounds_.max.x - bounds_.min.x, bounds_.max.z - bounds_.min.z));
  const glm::uvec2 pixels = metres * std::min(1.0f, kMaxPictureSize / 2.0f / std::max(metres.x, metres.y));
  return {pixels.x, pixels.y};
}

float MapDrawable::overview_distance(const Orbit& orbit, float aspect) const {
  const vec2 slopes = std::tan(glm::radians(kMapFieldOfView) / 2) * vec2(aspect, 1) * 0.97f;
  const mat3 to_view(view_matrix(orbit_camera(orbit)));
  float distance = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::bvec3 is_far(corner & 1, corner & 2, corner & 4);
    const vec3 seen = to_view * (glm::mix(bounds_.min, bounds_.max, is_far) - orbit.target);
    distance = std::max({distance, seen.z + std::abs(seen.x) / slopes.x, seen.z + std::abs(seen.y) / slopes.y});
  }
  return distance;
}

std::vector<Camera> MapDrawable::cameras(const Shot& shot, std::span<const Moment> moments, float aspect) const {
  const vec3 centre = bounds_.centre();
  const vec3 size = bounds_.max - bounds_.min;
  std::vector<Camera> cameras;
  if (shot.top) {
    // A picture of another shape than the map's has background on two sides.
    const vec2 seen(std::max(size.x, size.z * aspect), std::max(size.z, size.x / aspect));
    cameras.assign(moments.size(), {.eye = {centre.x, bounds_.max.y + kHeadroom, centre.z},
                                    .forward = {0, -1, 0},
                                    .up = {0, 0, -1},
                                    .box = {seen * shot.distance, size.y + 2 * kHeadroom}});
    return cameras;
  }
  if (shot.eye) {
    const vec2 point = vec2(shot.eye->x, -shot.eye->y) * 100.0f;
    const float floor = standing_height(world_, point).value_or(to_map(centre).z);
    const vec3 eye = to_display({point, floor}) + vec3(0, shot.eye->z, 0);
    for (const Moment& moment : moments) {
      cameras.push_back(standing_camera(eye, shot.yaw.value_or(0) + moment.turn, shot.pitch.value_or(0)));
    }
    return cameras;
  }

  const auto orbit_at = [&](const Moment& moment, float distance) {
    return Orbit{.target = centre,
                 .yaw = shot.yaw.value_or(0) + moment.turn,
                 .pitch = shot.pitch.value_or(kOverviewPitch),
                 .distance = distance};
  };
  float distance = 0;
  for (const Moment& moment : moments) distance = std::max(distance, overview_distance(orbit_at(moment, 1), aspect));
  for (const Moment& moment : moments) {
    const Orbit orbit = orbit_at(moment, distance * shot.distance);
    cameras.push_back(standing_camera(orbit_camera(orbit).eye, orbit.yaw, orbit.pitch));
  }
  return cameras;
}

void MapDrawable::upload(Renderer& renderer) {
  ground_.emplace(renderer, world_);
  water_.emplace(renderer, world_);
  if (!world_.map.environment.sky.empty()) sky_.emplace(renderer, world_.map.environment);
  const auto place = [&](const std::shared_ptr<const Model>& model, const mat4& transform) {
    std::unique_ptr<GpuModel>& uploaded = models_[model.get()];
    if (!uploaded) uploaded = renderer.upload(model);
    instances_.push_back({uploaded.get(), kMetin2Basis * transform});
  };
  for (const Sector& sector : world_.sectors) {
    for (const Placement& placement : sector.placements) {
      if (!needs_model(world_, sector.props[placement.prop])) continue;
      for (const auto& model : models_of(world_, sector.props[placement.prop])) place(model, placement.transform);
    }
  }
}

void MapDrawable::add_environment(Scene& scene) {
  const Environment& environment = world_.map.environment;
  scene.light = Light{.towards = to_display(environment.sun * -100.0f),
                      .diffuse = environment.scenery.diffuse,
                      .ambient = environment.scenery.ambient};
  if (scene.camera.is_orthographic() || scene.style.mode != Mode::Textured) return;

  if (const std::optional<Environment::Fog>& fog = environment.fog) {
    const float scale = std::max(clearance(scene.camera.eye) / kFogHeight, 1.0f) / 100;
    const float start = std::min(fog->start / 100, 0.0f) + std::max(fog->start, 0.0f) * scale;
    scene.fog = Fog{.colour = fog->colour, .start = start, .end = fog->end * scale};
  }
  // A background that the user chose stays.
  if (!sky_ || scene.style.background != Style().background) return;
  scene.custom.push_back({Phase::BeforeBlended, [this](DrawContext& context) { sky_->draw(context); }});
}

void MapDrawable::add_collision(Scene& scene) {
  if (!collision_) {
    collision_ = std::make_shared<CollisionOverlay>();
    for_each_collision(world_, [&](const Collision& collision, const mat4& transform) {
      collision_->add(collision, kMetin2Basis * transform);
    });
  }
  collision_->add_to(scene);
}

void MapDrawable::add_to(Scene& scene, Renderer& renderer) {
  if (!ground_) upload(renderer);
  add_environment(scene);
  scene.instances.insert(scene.instances.end(), instances_.begin(), instances_.end());
  scene.custom.push_back({Phase::BeforeOpaque, [this](DrawContext& context) { ground_->draw(context); }});
  water_->add_to(scene);
  effects_.add_to(scene, renderer);
  if (scene.style.collision) add_collision(scene);
  if (attributes_shown_) {
    scene.custom.push_back({Phase::BeforeBlended, [this](DrawContext& context) { ground_->draw_attributes(context); }});
  }
}

}  // namespace granary::render
