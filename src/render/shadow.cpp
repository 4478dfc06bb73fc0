#include "render/shadow.hpp"

#include <algorithm>

#include <granary_runtime_sky.h>

#include "asset/pose.hpp"
#include "render/shaders/shadow.hpp"

namespace granary::render {
namespace {

constexpr float kMargin = 1.06f;  // Keeps the silhouette's border clear, since the sampler repeats that outwards.
constexpr float kLowestKeyLight = 0.75f;  // The sine of its elevation.

// Mirrors `Projector` in shaders/shadow.wgsl.
struct ProjectorUniform {
  mat4 view_projection;
  vec4 shade;
};

std::array<vec3, 8> corners_of(const Bounds& box) {
  std::array<vec3, 8> corners{};
  for (int i = 0; i < 8; ++i) corners[i] = glm::mix(box.min, box.max, glm::bvec3(i & 1, i & 2, i & 4));
  return corners;
}

Bounds bounds_of(const Instance& instance) {
  const Model& model = instance.model->source();
  return posed_bounds(model, instance.pose.value_or(rest_pose(model)), instance.transform);
}

Camera light_camera(const Bounds& casters, vec3 towards) {
  Camera camera{.eye = casters.centre(), .forward = -towards};
  if (towards.y > 0.99f) camera.up = {0, 0, -1};
  const mat4 view = view_matrix(camera);
  vec3 half(0);
  for (const vec3 corner : corners_of(casters)) half = glm::max(half, glm::abs(transform_point(view, corner)));
  camera.box = glm::max(half, 1e-4f) * 2.0f * kMargin;
  camera.eye += towards * camera.box.z / 2.0f;
  return camera;
}

// The key light, kept high enough for a shadow of a fitting length.
vec3 floor_light(const Camera& camera) {
  const vec3 key = light_of({.camera = camera}).towards;
  if (key.y >= kLowestKeyLight) return key;
  const vec3 level = glm::normalize(vec3(key.x, 0, key.z));
  return level * std::sqrt(1 - kLowestKeyLight * kLowestKeyLight) + vec3(0, kLowestKeyLight, 0);
}

// A figure stands on 0, though its feet may dip below. A weapon has its grip there.
float floor_under(const Bounds& figure) {
  const bool stands = figure.min.y > -0.15f * (figure.max.y - figure.min.y);
  return stands ? 0 : figure.min.y;
}

}  // namespace

std::shared_ptr<Shadow> shadow_of(const Scene& scene, vec3 towards) {
  if (scene.style.mode == Mode::Wireframe || scene.style.mode == Mode::Normals) return nullptr;
  Bounds casters;
  for (const Instance& instance : scene.instances) casters.add(bounds_of(instance));
  if (casters.empty() || !std::isfinite(glm::distance(casters.min, casters.max))) return nullptr;
  return std::make_shared<Shadow>(Shadow{.light = light_camera(casters, towards), .casters = casters});
}

Bounds reach_of(const Shadow& shadow, float lowest, const mat4& transform) {
  Bounds reach;
  for (const vec3 corner : corners_of(shadow.casters)) {
    reach.add(transform_point(transform, corner));
    reach.add(transform_point(transform, cast_down(corner, -shadow.light.forward, lowest)));
  }
  return reach;
}

std::shared_ptr<const Shadow> floor_shadow(const Scene& scene) {
  const std::shared_ptr<Shadow> shadow = shadow_of(scene, floor_light(scene.camera));
  if (!shadow) return nullptr;
  const float floor = floor_under(shadow->casters);
  const Bounds reach = reach_of(*shadow, floor);
  const vec3 north_west(reach.min.x, floor, reach.min.z);
  const vec3 north_east(reach.max.x, floor, reach.min.z);
  const vec3 south_west(reach.min.x, floor, reach.max.z);
  const vec3 south_east(reach.max.x, floor, reach.max.z);
  shadow->receivers = {
      {.corners = {{north_west}, {south_west}, {south_east}, {north_west}, {south_east}, {north_east}}}};
  return shadow;
}

std::vector<vec3> floor_shadow_of(std::span<const vec3> points, const Camera& camera) {
  Bounds figure;
  for (const vec3 point : points) figure.add(point);
  const vec3 towards = floor_light(camera);
  std::vector<vec3> fallen;
  fallen.reserve(points.size());
  for (const vec3 point : points) fallen.push_back(cast_down(point, towards, floor_under(figure)));
  return fallen;
}

// The style is the scene's where it decides on a program, so that none need be compiled for this.
Scene seen_by_light(const Scene& scene) {
  Scene seen{.camera = scene.shadow->light, .style = scene.style, .time = scene.time, .instances = scene.instances};
  seen.style.background = vec4(0);
  return seen;
}

gpu::Size silhouette_size(gpu::Size picture) {
  const uint32_t side = std::clamp(picture.height / 2, 256u, 2048u);
  return {side, side};
}

void draw_shadow(DrawContext& context, const gpu::Texture& silhouette, GpuTextures& textures) {
  using enum gpu::Slot;
  const Shadow& shadow = *context.scene.shadow;
  gpu::Device& device = context.device;
  const ProjectorUniform uniform{.view_projection = projection_matrix(shadow.light, 1) * view_matrix(shadow.light),
                                 .shade = vec4(GRANARY_SHADOW_SHADE)};
  const gpu::Buffer projector = device.buffer(gpu::BufferKind::Uniform, memory_of(std::span(&uniform, 1)));
  const gpu::Sampler clamping = device.sampler({.repeat = false});
  context.use({.sources = {kShadowShader},
               .streams = {{{gpu::Attribute::Float3, gpu::Attribute::Float2}}},
               .groups = {{Uniform, Sampler, Texture, Texture}},
               .cull = gpu::Cull::Back,
               .blend = gpu::Blend::Alpha,
               .depth = gpu::Depth::Test});
  for (const Receiver& receiver : shadow.receivers) {
    const gpu::Texture& baked = (receiver.baked ? receiver.baked : textures.upload(nullptr))->texture;
    context.pass.set_bindings(1, device.bindings({projector, clamping, silhouette.raw, baked.view(context.encoding)}));
    context.pass.set_vertices(0, device.buffer(gpu::BufferKind::Vertex, memory_of(receiver.corners)));
    context.pass.draw(static_cast<uint32_t>(receiver.corners.size()));
  }
}

}  // namespace granary::render
