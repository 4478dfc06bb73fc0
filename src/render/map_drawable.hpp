#pragma once

#include "render/drawable.hpp"
#include "render/gpu_ground.hpp"
#include "render/gpu_sky.hpp"
#include "render/gpu_water.hpp"
#include "render/map_effects.hpp"

namespace granary::render {

class CollisionOverlay;

inline constexpr float kMapFieldOfView = 45;  // Vertical, in degrees.

inline vec3 to_display(vec3 map_point) { return transform_point(kMetin2Basis, map_point); }
inline vec3 to_map(vec3 point) { return vec3(point.x, -point.z, point.y) * 100.0f; }

// A camera that stands at `eye`, turned as an Orbit with those angles is.
Camera standing_camera(vec3 eye, float yaw, float pitch);

// A map: its ground, water, placed objects, light, fog and sky.
class MapDrawable final : public Drawable {
 public:
  // The seed is its effects'.
  explicit MapDrawable(World world, uint64_t seed = 0);

  const World& world() const { return world_; }
  // In display space: the map's rectangle, or its one sector's, from its lowest ground or object to its highest.
  const Bounds& bounds() const { return bounds_; }
  // Of a point in display space: how far it is from the ground below it, or from the map if it is beyond that.
  float clearance(vec3 point) const;
  void show_attributes(bool shown) { attributes_shown_ = shown; }
  // Whether its picture changes with the time.
  bool moves() const;

  // One frame of the water.
  float turntable_step() const override;
  // From the top, a pixel for each tile, as in the game's minimaps.
  gpu::Size natural_size(const Shot& shot) const override;
  bool has_running_effects() const override { return moves(); }
  float start_time(std::optional<float> asked, uint32_t /*frames*/) const override {
    return effects_.start_time(asked);
  }
  std::vector<Camera> cameras(const Shot& shot, std::span<const Moment> moments, float aspect) const override;
  void add_to(Scene& scene, Renderer& renderer) override;

 private:
  float overview_distance(const Orbit& orbit, float aspect) const;
  void upload(Renderer& renderer);
  void add_environment(Scene& scene);
  void add_collision(Scene& scene);

  World world_;
  Bounds bounds_;
  MapEffects effects_;
  bool attributes_shown_ = false;

  std::optional<GpuGround> ground_;
  std::optional<GpuWater> water_;
  std::optional<GpuSky> sky_;
  std::map<const Model*, std::unique_ptr<GpuModel>> models_;
  std::vector<Instance> instances_;
  std::shared_ptr<CollisionOverlay> collision_;  // Made when it is first shown.
};

}  // namespace granary::render
