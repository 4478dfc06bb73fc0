#include "render/map_effects.hpp"

#include <algorithm>
#include <bit>

namespace granary::render {
namespace {

constexpr float kLeastShare = 1.0f / 100;  // Of the picture's height, that an effect must fill to be drawn.
constexpr float kWidestAspect = 4;         // A scene does not know its picture's shape.

// In seconds. The longest-lived smoke has built up after the least of them.
constexpr float kLeastHeadStart = 8;
constexpr float kHeadStartRange = 4;

// Of its place, so that it stays the same when other things are placed or a lone sector is opened.
uint64_t seed_of(uint64_t seed, const mat4& transform) {
  for (int axis = 0; axis < 3; ++axis) seed = seed_for(seed, std::bit_cast<uint32_t>(transform[3][axis]));
  return seed;
}

// How many metres the picture's height covers at that distance.
float height_seen(const Camera& camera, float distance) {
  if (camera.is_orthographic()) return camera.box.y;
  return 2 * std::max(distance, camera.near_plane) * std::tan(glm::radians(camera.field_of_view) / 2);
}

}  // namespace

bool needs_model(const World& world, const Prop& prop) {
  return prop.kind != PropKind::Effect || !world.effects.contains(prop.file);
}

MapEffects::MapEffects(const World& world, uint64_t seed) : seed_(seed) {
  std::map<std::string_view, Bounds> bounds;
  for (const auto& [file, effect] : world.effects) {
    if (effect) bounds[file] = bounds_of(effect);
  }
  for (const Sector& sector : world.sectors) {
    for (const Placement& placement : sector.placements) {
      const Prop& prop = sector.props[placement.prop];
      const auto known = bounds.find(prop.file);
      if (prop.kind != PropKind::Effect || known == bounds.end() || known->second.empty()) continue;
      placed_.push_back(
          {.effect = world.effects.at(prop.file), .transform = placement.transform, .bounds = known->second});
    }
  }
}

float MapEffects::start_time(std::optional<float> asked) const {
  return empty() ? asked.value_or(0) : std::min(asked.value_or(0), kLatestEffectTime);
}

// The farthest first, so that near smoke covers far smoke.
std::vector<size_t> MapEffects::in_sight(const Camera& camera) const {
  struct Seen {
    size_t place;
    float distance;
    float share;
  };
  const Frustum frustum(camera, kWidestAspect);
  std::vector<Seen> seen;
  for (size_t i = 0; i < placed_.size(); ++i) {
    const Bounds& bounds = placed_[i].bounds;
    const mat4 to_scene = kMetin2Basis * placed_[i].transform;
    const float distance = glm::distance(camera.eye, transform_point(to_scene, bounds.centre()));
    const float share = glm::length(mat3(to_scene) * (bounds.max - bounds.min)) / height_seen(camera, distance);
    if (share >= kLeastShare && frustum.may_see(bounds, to_scene)) {
      seen.push_back({.place = i, .distance = distance, .share = share});
    }
  }
  std::ranges::stable_sort(seen, std::greater(), &Seen::share);
  seen.resize(std::min(seen.size(), kMostMapEffects));
  std::ranges::stable_sort(seen, std::greater(), &Seen::distance);
  std::vector<size_t> places(seen.size());
  std::ranges::transform(seen, places.begin(), &Seen::place);
  return places;
}

EffectInstance MapEffects::start(const Placed& placed) const {
  const uint64_t seed = seed_of(seed_, placed.transform);
  const float share = static_cast<float>(seed % 1024) / 1024;
  return EffectInstance(placed.effect, {.seed = seed,
                                        .start = -kLeastHeadStart - share * kHeadStartRange,
                                        .repeats = true,
                                        .fogged = true,
                                        .matrix = [transform = placed.transform](float) { return transform; }});
}

void MapEffects::add_to(Scene& scene, Renderer& renderer) {
  std::map<size_t, EffectInstance> before = std::exchange(playing_, {});
  if (scene.style.mode != Mode::Textured) return;
  for (const size_t place : in_sight(scene.camera)) {
    const auto known = before.find(place);
    EffectInstance instance = known != before.end() ? std::move(known->second) : start(placed_[place]);
    instance.add_to(scene, renderer);
    playing_.emplace(place, std::move(instance));
  }
}

}  // namespace granary::render
