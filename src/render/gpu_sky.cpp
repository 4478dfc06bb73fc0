#include "render/gpu_sky.hpp"

#include <algorithm>

#include "render/shaders/sky.hpp"

namespace granary::render {
namespace {

constexpr uint32_t kGradientRows = 1024;

// These two mirror shaders/sky.wgsl.
struct FaceUniform {
  vec4 centre;
  vec4 right;
  vec4 down;
};

struct CloudsUniform {
  vec2 reach{1};
  vec2 repeats{0};
  vec4 speed{0};
  vec4 colour{0};
};

constexpr vec4 kEast{1, 0, 0, 0};
constexpr vec4 kUp{0, 1, 0, 0};
constexpr vec4 kSouth{0, 0, 1, 0};

FaceUniform axes_of(SkyFace face, vec3 proportions) {
  const vec4 east = kEast * proportions.x;
  const vec4 south = kSouth * proportions.y;
  const vec4 up = kUp * proportions.z;
  switch (face) {
    case SkyFace::Front: return {.centre = south, .right = -east, .down = -up};
    case SkyFace::Back: return {.centre = -south, .right = east, .down = -up};
    case SkyFace::Left: return {.centre = east, .right = south, .down = -up};
    case SkyFace::Right: return {.centre = -east, .right = -south, .down = -up};
    case SkyFace::Top: return {.centre = up, .right = -east, .down = south};
    case SkyFace::Bottom: return {.centre = -up, .right = -east, .down = -south};
  }
  std::unreachable();
}

bool is_in_sight(const FaceUniform& face, const DrawContext& context) {
  constexpr float kFarAway = 1e5f;  // In metres: beyond the near plane, however flat the box is.
  const vec3 half = glm::abs(face.right) + glm::abs(face.down);
  const Bounds box{.min = vec3(face.centre) - half, .max = vec3(face.centre) + half};
  return context.frustum.may_see(box, to_matrix({.position = context.scene.camera.eye, .scale_shear = mat3(kFarAway)}));
}

vec3 gradient_at(std::span<const Environment::SkyStop> stops, float height) {
  const auto below = std::ranges::find_if(stops, [&](const auto& stop) { return stop.height <= height; });
  if (below == stops.end()) return stops.back().colour;
  if (below == stops.begin()) return below->colour;
  const Environment::SkyStop& above = below[-1];
  return glm::mix(below->colour, above.colour, (height - below->height) / (above.height - below->height));
}

// One column, from the height `top` down to `bottom`.
Bytes gradient_pixels(std::span<const Environment::SkyStop> stops, float top, float bottom) {
  Bytes pixels(size_t{4} * kGradientRows);
  for (size_t row = 0; row < kGradientRows; ++row) {
    const float height = top + (bottom - top) * (static_cast<float>(row) + 0.5f) / kGradientRows;
    store(&pixels[4 * row], glm::packUnorm4x8(vec4(gradient_at(stops, height), 1)));
  }
  return pixels;
}

CloudsUniform clouds_uniform(const std::optional<Environment::Clouds>& clouds) {
  if (!clouds) return {};
  return {.reach = clouds->half_size / clouds->height,
          .repeats = clouds->repeats,
          .speed = vec4(clouds->speed, 0, 0),
          .colour = vec4(clouds->colour, 0)};
}

}  // namespace

GpuSky::GpuSky(Renderer& renderer, const Environment& environment)
    : renderer_(renderer),
      environment_(environment),
      clamping_(renderer.device().sampler({.repeat = false})),
      cloud_picture_(renderer.textures().upload(environment.clouds ? environment.clouds->texture.image : nullptr)) {
  const CloudsUniform clouds = clouds_uniform(environment.clouds);
  clouds_ = renderer.device().buffer(gpu::BufferKind::Uniform, memory_of(std::span(&clouds, 1)));
}

gpu::Texture GpuSky::picture_of(SkyFace face) {
  if (const auto& image = environment_.sky_faces.at(std::to_underlying(face)).image) {
    return renderer_.textures().upload(image)->texture;
  }
  const float top = face == SkyFace::Bottom ? -1.0f : 1.0f;
  const float bottom = face == SkyFace::Top ? 1.0f : -1.0f;
  const Bytes pixels = gradient_pixels(environment_.sky, top, bottom);
  return renderer_.device().texture({.size = {1, kGradientRows}, .levels = {pixels}});
}

gpu::Bindings GpuSky::bind(SkyFace face) {
  gpu::Device& device = renderer_.device();
  const FaceUniform axes = axes_of(face, environment_.sky_proportions);
  const gpu::Buffer uniform = device.buffer(gpu::BufferKind::Uniform, memory_of(std::span(&axes, 1)));
  return device.bindings({uniform, clouds_, clamping_, picture_of(face).raw, cloud_picture_->texture.raw});
}

void GpuSky::draw(DrawContext& context) {
  using enum gpu::Slot;
  const bool has_clouds = environment_.clouds && environment_.clouds->texture.image;
  context.use({.sources = {kSkyShader},
               .constants = {{"has_clouds", has_clouds ? 1.0 : 0.0}},
               .groups = {{Uniform, Uniform, Sampler, Texture, Texture}},
               .depth = gpu::Depth::Test});
  for (size_t i = 0; i < kSkyFaceCount; ++i) {
    const auto face = static_cast<SkyFace>(i);
    if (!is_in_sight(axes_of(face, environment_.sky_proportions), context)) continue;
    if (!faces_[i].handle) faces_[i] = bind(face);
    context.pass.set_bindings(1, faces_[i]);
    context.pass.draw(6);
  }
}

}  // namespace granary::render
