#include "render/renderer.hpp"

#include <algorithm>
#include <cassert>

#include <glm/gtc/color_space.hpp>

#include "render/draw_list.hpp"
#include "render/effect_layer.hpp"
#include "render/shaders/common.hpp"
#include "render/shaders/lines.hpp"
#include "render/shadow.hpp"

namespace granary::render {
namespace {

constexpr uint32_t kSamples = 4;
constexpr uint16_t kAnisotropy = 16;
constexpr uint16_t kSoftwareAnisotropy = 4;  // There every tap costs, and 16 makes a frame 40% slower.

// Mirrors `Frame` in shaders/common.wgsl.
struct FrameUniform {
  mat4 view;
  mat4 view_projection;
  mat4 inverse_view_projection;
  vec3 eye;
  float time;
  vec3 sun;
  float lit;
  vec3 fill;
  float fog_start;
  vec3 diffuse;
  float fog_density;
  vec3 ambient;
  float width;
  vec3 fog_colour;
  float height;
  vec4 ink;
};

// Normals are data, which no curve may bend.
gpu::Encoding encoding_of(const Style& style) {
  return style.look == Look::Studio && style.mode != Mode::Normals ? gpu::Encoding::Srgb : gpu::Encoding::Raw;
}

vec3 working_colour(vec3 colour, gpu::Encoding encoding) {
  return encoding == gpu::Encoding::Srgb ? glm::convertSRGBToLinear(colour) : colour;
}

FrameUniform frame_uniform(const Scene& scene, gpu::Size size) {
  const gpu::Encoding encoding = encoding_of(scene.style);
  const mat4 view = view_matrix(scene.camera);
  const mat4 view_projection = projection_matrix(scene.camera, size.aspect()) * view;
  const Light light = light_of(scene);
  const Fog fog = scene.fog.value_or(Fog{});
  // The fill light is low, and a quarter turn round from the key.
  const vec3 fill = glm::normalize(vec3(light.towards.z, 0.1f, -light.towards.x));
  const bool pale_background = glm::dot(vec3(scene.style.background), vec3(0.3f, 0.6f, 0.1f)) > 0.55f;
  return {
      .view = view,
      .view_projection = view_projection,
      .inverse_view_projection = glm::inverse(glm::dmat4(view_projection)),
      .eye = scene.camera.eye,
      .time = scene.time,
      .sun = light.towards,
      .lit = scene.style.lit ? 1.0f : 0.0f,
      .fill = fill,
      .fog_start = fog.start,
      .diffuse = light.diffuse,
      .fog_density = scene.fog ? 1 / std::max(fog.end - fog.start, 1e-3f) : 0,
      .ambient = light.ambient,
      .width = static_cast<float>(size.width),
      .fog_colour = working_colour(fog.colour, encoding),
      .height = static_cast<float>(size.height),
      .ink = vec4(working_colour(pale_background ? vec3(0.1f, 0.12f, 0.16f) : vec3(0.8f, 0.86f, 0.94f), encoding), 1)};
}

void draw_custom(DrawContext& context, Phase phase) {
  for (const CustomDraw& custom : context.scene.custom) {
    if (custom.phase == phase) custom.draw(context);
  }
}

void draw_lines(DrawContext& context, const gpu::Buffer& lines, size_t first, size_t count, gpu::Depth depth) {
  using enum gpu::Attribute;
  static_assert(sizeof(Line) == 44);
  if (count == 0) return;
  context.use({.sources = {kLinesShader},
               .streams = {{.attributes = {Float3, Float3, Float4, Float}, .per_instance = true}},
               .blend = gpu::Blend::Alpha,
               .depth = depth});
  context.pass.set_vertices(0, lines);
  context.pass.draw(6, static_cast<uint32_t>(count), static_cast<uint32_t>(first));
}

// The host comes first.
std::vector<const Scene*> with_guests(const Scene& host) {
  std::vector<const Scene*> scenes{&host};
  for (const Scene& guest : host.guests) scenes.push_back(&guest);
  return scenes;
}

bool has_effects(const Scene& host) {
  return std::ranges::any_of(with_guests(host), [](const Scene* scene) { return scene->effects != nullptr; });
}

// Added light covers nothing, and a picture file can hold no colour without coverage. It gets the least that carries
// it, so that over black the picture is exact.
void cover_light(Bytes& pixels) {
  for (size_t i = 0; i < pixels.size(); i += 4) {
    pixels[i + 3] = std::max({pixels[i], pixels[i + 1], pixels[i + 2], pixels[i + 3]});
  }
}

// Edge pixels were averaged with an empty background, in the target's own arithmetic.
void unpremultiply(Bytes& pixels, gpu::Encoding encoding) {
  for (size_t i = 0; i < pixels.size(); i += 4) {
    if (pixels[i + 3] == 0 || pixels[i + 3] == 255) continue;
    const vec4 stored = glm::unpackUnorm4x8(load<uint32_t>(&pixels[i]));
    vec3 colour = working_colour(stored, encoding) / stored.a;
    if (encoding == gpu::Encoding::Srgb) colour = glm::convertLinearToSRGB(colour);
    store(&pixels[i], glm::packUnorm4x8(vec4(colour, stored.a)));
  }
}

}  // namespace

Light light_of(const Scene& scene) {
  if (scene.light) return *scene.light;
  const mat3 to_world = glm::transpose(mat3(view_matrix(scene.camera)));
  return {.towards = to_world * glm::normalize(vec3(-0.45f, 0.5f, 0.75f))};
}

void DrawContext::use(gpu::ProgramDesc desc) {
  desc.sources.insert(desc.sources.begin(), kCommonShader);
  desc.groups.insert(desc.groups.begin(), {gpu::Slot::Uniform, gpu::Slot::Storage, gpu::Slot::Sampler});
  desc.constants.push_back({"studio", encoding == gpu::Encoding::Srgb ? 1.0 : 0.0});
  desc.constants.push_back({"mode", static_cast<double>(scene.style.mode)});
  if (desc.depth == gpu::Depth::NoBuffer) desc.depth = gpu::Depth::Ignore;
  desc.encoding = encoding;
  desc.samples = kSamples;
  pass.set_program(device.program(desc));
  pass.set_bindings(0, frame);
}

Renderer::Renderer(gpu::Device& device)
    : device_(device),
      textures_(device),
      plain_sampler_(device.sampler({})),
      anisotropic_sampler_(device.sampler({.anisotropy = device.is_software() ? kSoftwareAnisotropy : kAnisotropy})) {}

std::unique_ptr<GpuModel> Renderer::upload(std::shared_ptr<const Model> model) {
  return std::make_unique<GpuModel>(device_, textures_, std::move(model));
}

// A scene whose buffers are on the device.
struct Renderer::ReadyScene {
  const Scene& scene;
  Frustum frustum;
  DrawList draws;
  gpu::Buffer lines;
  gpu::Bindings frame;
};

void Renderer::prepare_targets(Targets& targets, gpu::Size size, gpu::Encoding encoding) {
  if (targets.resolved.size == size && targets.encoding == encoding) return;
  targets = {};
  targets = {.encoding = encoding,
             .colour = device_.texture({.size = size, .samples = kSamples, .encoding = encoding}),
             .depth = device_.texture({.format = gpu::Format::Depth, .size = size, .samples = kSamples}),
             .resolved = device_.texture({.size = size, .encoding = encoding})};
}

Renderer::ReadyScene Renderer::make_ready(const Scene& scene, gpu::Size size, SceneBuffers& buffers) {
  if (scene.style.mode == Mode::Wireframe) {
    for (const Instance& instance : scene.instances) instance.model->prepare_edges(device_);
  }
  const Frustum frustum(scene.camera, size.aspect());
  DrawList draws = list_draws(scene, frustum);
  const FrameUniform uniform = frame_uniform(scene, size);
  std::vector<Line> lines = scene.lines;
  lines.insert(lines.end(), scene.overlay.begin(), scene.overlay.end());
  device_.write(buffers.frame, memory_of(std::span(&uniform, 1)));
  device_.write(buffers.matrices, memory_of(draws.matrices));
  device_.write(buffers.lines, memory_of(lines));
  const gpu::Sampler& sampler = scene.style.anisotropy ? anisotropic_sampler_ : plain_sampler_;
  return {.scene = scene,
          .frustum = frustum,
          .draws = std::move(draws),
          .lines = buffers.lines,
          .frame = device_.bindings({buffers.frame, buffers.matrices, sampler})};
}

Result<gpu::Texture> Renderer::draw_into(Targets& targets, const Scene& host, gpu::Size size,
                                         const gpu::Texture* silhouettes) {
  const gpu::Encoding encoding = encoding_of(host.style);
  prepare_targets(targets, size, encoding);
  buffers_.resize(std::max(buffers_.size(), host.guests.size() + 1));
  std::vector<ReadyScene> scenes;
  for (const Scene* scene : with_guests(host)) scenes.push_back(make_ready(*scene, size, buffers_[scenes.size()]));

  // One step of the frame, for each scene in turn.
  gpu::Encoding pass_encoding = encoding;
  const auto for_each_scene = [&](gpu::Pass& pass, const std::function<void(DrawContext&, const ReadyScene&)>& step) {
    for (const ReadyScene& ready : scenes) {
      DrawContext context{.device = device_,
                          .pass = pass,
                          .scene = ready.scene,
                          .frustum = ready.frustum,
                          .size = size,
                          .encoding = pass_encoding,
                          .frame = ready.frame};
      step(context, ready);
    }
  };
  statistics_ = {};
  const auto count_draws = [&](const gpu::Pass& pass) {
    statistics_.draws += pass.draw_count();
    // A wireframe takes six indices for each triangle, and so is counted twice.
    statistics_.triangles += pass.triangle_count() / (host.style.mode == Mode::Wireframe ? 2 : 1);
  };
  const auto finish = [&](gpu::Pass& pass) {
    for_each_scene(pass, [&](DrawContext& context, const ReadyScene& ready) {
      if (ready.scene.effects) draw_effects(context, *ready.scene.effects, textures_);
    });
    for_each_scene(pass, [](DrawContext& context, const ReadyScene& ready) {
      draw_lines(context, ready.lines, ready.scene.lines.size(), ready.scene.overlay.size(), gpu::Depth::Ignore);
    });
    count_draws(pass);
  };

  // Effects blend the stored values, so a pass in linear light leaves them to a second one.
  const bool in_two_passes = encoding == gpu::Encoding::Srgb && has_effects(host);
  const vec4 clear = vec4(working_colour(host.style.background, encoding), 1) * host.style.background.a;
  const gpu::PassDesc desc{.colour = targets.colour.view(encoding),
                           .resolve = in_two_passes ? gpu::TextureView() : targets.resolved.view(encoding),
                           .depth = targets.depth.raw,
                           .clear = {clear.r, clear.g, clear.b, clear.a},
                           .is_continued = in_two_passes};
  Result<> drawn = device_.render(desc, [&](gpu::Pass& pass) {
    for_each_scene(pass, [](DrawContext& context, const ReadyScene& ready) {
      draw_custom(context, Phase::BeforeOpaque);
      record_draws(context, ready.draws.opaque);
    });
    for_each_scene(pass, [&](DrawContext& context, const ReadyScene& ready) {
      draw_custom(context, Phase::BeforeBlended);
      if (ready.scene.shadow) draw_shadow(context, *silhouettes, textures_);
      draw_lines(context, ready.lines, 0, ready.scene.lines.size(), gpu::Depth::Test);
    });
    for_each_scene(pass,
                   [](DrawContext& context, const ReadyScene& ready) { record_draws(context, ready.draws.blended); });
    for_each_scene(pass, [](DrawContext& context, const ReadyScene&) { draw_custom(context, Phase::Water); });
    for_each_scene(pass, [](DrawContext& context, const ReadyScene&) { draw_custom(context, Phase::AfterBlended); });
    if (in_two_passes) {
      count_draws(pass);
    } else {
      finish(pass);
    }
  });
  if (drawn && in_two_passes) {
    pass_encoding = gpu::Encoding::Raw;
    drawn = device_.render(
        {.colour = targets.colour.raw, .resolve = targets.resolved.raw, .depth = targets.depth.raw, .continues = true},
        finish);
  }
  if (drawn) return targets.resolved;
  targets = {};  // They may be what the device could not make.
  return Failure(drawn.error());
}

Result<gpu::Texture> Renderer::draw(const Scene& scene, gpu::Size size) {
  assert(size.width > 0 && size.height > 0);
  for (const Scene* caster : with_guests(scene)) {
    if (!caster->shadow) continue;
    GRANARY_TRY(const gpu::Texture silhouettes,
                draw_into(silhouette_targets_, seen_by_light(*caster), silhouette_size(size), nullptr));
    return draw_into(targets_, scene, size, &silhouettes);
  }
  return draw_into(targets_, scene, size, nullptr);
}

Result<Image> Renderer::picture(const Scene& scene, gpu::Size size) {
  GRANARY_TRY(const gpu::Texture drawn, draw(scene, size));
  GRANARY_TRY(Bytes pixels, device_.read(drawn));
  if (scene.style.background.a < 1) {
    if (has_effects(scene)) cover_light(pixels);
    unpremultiply(pixels, has_effects(scene) ? gpu::Encoding::Raw : targets_.encoding);
  }
  return Image{PixelFormat::Rgba8, size.width, size.height, std::move(pixels)};
}

}  // namespace granary::render
