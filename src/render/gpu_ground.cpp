#include "render/gpu_ground.hpp"

#include <algorithm>

#include <granary_runtime_map.h>

#include "asset/bake_ground.hpp"
#include "asset/mips.hpp"
#include "base/parallel.hpp"
#include "render/shaders/ground.hpp"

namespace granary::render {
namespace {

constexpr size_t kPassLayers = 4;
constexpr uint32_t kPatchTiles = kSectorTiles / kSectorPatches;
// The weights' levels stop at texels this many tiles wide, so a layer reaches no further beyond its patch.
constexpr uint32_t kWeightReach = 4;

// The baked picture has a texel for each metre. It takes over where a pixel is this many metres wide.
constexpr float kBakedFrom = 0.7f;

// Mirrors `Layers` in shaders/ground.wgsl.
struct LayersUniform {
  std::array<vec4, kPassLayers> uv;
  vec4 tint;
  vec4 corner;
};

gpu::ProgramDesc ground_program(gpu::Blend blend, gpu::Depth depth) {
  using enum gpu::Slot;
  return {.sources = {kGroundShader},
          .streams = {{{gpu::Attribute::Float3}}, {{gpu::Attribute::Float3}}},
          .groups = {{Uniform, Sampler, Texture, Texture, Texture, Texture, Texture, Texture}},
          .blend = blend,
          .depth = depth};
}

// Whether any weight is above 0 in or near the patch.
bool shows_in(const Image& weights, uint32_t patch) {
  const glm::uvec2 corner = glm::uvec2(patch % kSectorPatches, patch / kSectorPatches) * kPatchTiles;
  const glm::uvec2 first = glm::max(corner, kWeightReach) - kWeightReach;
  const glm::uvec2 end = glm::min(corner + kPatchTiles + kWeightReach, kSectorTiles);
  for (size_t y = first.y; y < end.y; ++y) {
    const ByteView row = ByteView(weights.data).subspan(4 * (y * kSectorTiles + first.x), 4 * size_t{end.x - first.x});
    if (std::ranges::max(row) > 0) return true;
  }
  return false;
}

Bytes attribute_colours(ByteView attributes) {
  constexpr glm::u8vec4 kRed{235, 40, 30, 125};
  constexpr glm::u8vec4 kGreen{60, 220, 110, 70};
  Bytes colours(attributes.size() * 4);
  for (size_t i = 0; i < attributes.size(); ++i) {
    if ((attributes[i] & kBlocked) != 0) {
      store(&colours[4 * i], kRed);
    } else if ((attributes[i] & kSafeZone) != 0) {
      store(&colours[4 * i], kGreen);
    }
  }
  return colours;
}

}  // namespace

// What is worked out for a sector on any thread, ahead of the upload.
struct GpuGround::Prepared {
  Mesh vertices;
  std::vector<Bounds> patches;
  std::vector<std::vector<Image>> weights;  // The levels of each pass,
  std::vector<Patches> shown;               // and where it has any weight.
  std::shared_ptr<const Texture> baked;

  Prepared() = default;
  Prepared(const Map& map, const Sector& sector) : vertices(ground_vertices(sector)) {
    for (uint32_t i = 0; i < Patches().size(); ++i) patches.push_back(patch_bounds(sector, i));
    if (!map.shows_ground || sector.layers.empty()) return;
    std::vector<Image> all = ground_weights(sector, granary_blend_layers);
    baked = std::make_shared<Texture>(complete_mips({.levels = {bake_ground(map, sector, all, kSectorTiles)}}));
    for (Image& image : all) {
      Patches& where = shown.emplace_back();
      for (uint32_t i = 0; i < where.size(); ++i) where[i] = shows_in(image, i);
      std::vector<Image>& levels = weights.emplace_back();
      levels.push_back(std::move(image));
      for (uint32_t side = kSectorTiles / 2; side >= kSectorTiles / kWeightReach; side /= 2) {
        levels.push_back(resize_image(levels.back(), side, side));
      }
    }
  }
};

GpuGround::GpuGround(Renderer& renderer, const World& world)
    : renderer_(renderer), map_(world.map), clamping_(renderer.device().sampler({.repeat = false})) {
  const std::vector<uint32_t> corners = ground_indices();
  std::vector<uint32_t> edges;
  for (size_t i = 0; i < corners.size(); i += 3) {
    edges.insert(edges.end(), {corners[i], corners[i + 1], corners[i + 1], corners[i + 2], corners[i + 2], corners[i]});
  }
  triangles_ = renderer.device().buffer(gpu::BufferKind::Index, memory_of(corners));
  edges_ = renderer.device().buffer(gpu::BufferKind::Index, memory_of(edges));

  // A few at a time, so that memory does not grow with the map.
  const size_t step = 4 * static_cast<size_t>(job_count());
  for (size_t first = 0; first < world.sectors.size(); first += step) {
    std::vector<Prepared> prepared(std::min(step, world.sectors.size() - first));
    parallel_for(prepared.size(), [&](size_t i) { prepared[i] = Prepared(map_, world.sectors[first + i]); });
    for (size_t i = 0; i < prepared.size(); ++i) sectors_.push_back(upload(world.sectors[first + i], prepared[i]));
  }
}

GpuGround::GpuSector GpuGround::upload(const Sector& sector, const Prepared& prepared) {
  gpu::Device& device = renderer_.device();
  GpuSector uploaded{.source = &sector,
                     .positions = device.buffer(gpu::BufferKind::Vertex, memory_of(prepared.vertices.positions)),
                     .normals = device.buffer(gpu::BufferKind::Vertex, memory_of(prepared.vertices.normals)),
                     .patches = prepared.patches};
  Patches opened;
  for (size_t pass = 0; pass < prepared.weights.size(); ++pass) {
    gpu::TextureDesc weights{.size = {kSectorTiles, kSectorTiles}};
    for (const Image& level : prepared.weights[pass]) weights.levels.emplace_back(level.data);
    const Patches& shown = prepared.shown[pass];
    const ByteView layers = ByteView(sector.layers).subspan(pass * kPassLayers);
    uploaded.passes.push_back({.bindings = bind(sector, layers, device.texture(weights), sector.shadow.image),
                               .opens = shown & ~opened,
                               .adds = shown & opened});
    opened |= shown;
  }
  uploaded.baked = bind(sector, {}, renderer_.textures().upload(nullptr)->texture, prepared.baked);
  return uploaded;
}

// Of `layers`, the first kPassLayers are bound.
std::array<gpu::Bindings, 2> GpuGround::bind(const Sector& sector, ByteView layers, const gpu::Texture& weights,
                                             const std::shared_ptr<const Texture>& shadow) {
  const vec2 corner = corner_of(sector.place);
  LayersUniform uniform{.tint = vec4(group_colour(sector.place.column * map_.rows + sector.place.row), 1),
                        .corner = vec4(corner, 0, 0)};
  const size_t first_texture = textures_.size();
  textures_.push_back(renderer_.textures().upload(shadow));
  for (size_t i = 0; i < kPassLayers; ++i) {
    const GroundLayer* layer = i < layers.size() ? find_layer(map_, layers[i]) : nullptr;
    textures_.push_back(renderer_.textures().upload(layer != nullptr ? layer->texture.image : nullptr));
    if (layer == nullptr) continue;
    uniform.uv[i] = {layer->scale, glm::fract(vec2(corner.x, -corner.y) * layer->scale + layer->offset)};
  }

  const gpu::Buffer buffer = renderer_.device().buffer(gpu::BufferKind::Uniform, memory_of(std::span(&uniform, 1)));
  const auto bind_as = [&](gpu::Encoding encoding) {
    std::vector<gpu::Resource> resources{buffer, clamping_, weights.raw};
    for (const auto& used : std::span(textures_).subspan(first_texture)) {
      resources.emplace_back(used->texture.view(encoding));
    }
    return renderer_.device().bindings(resources);
  };
  return {bind_as(gpu::Encoding::Raw), bind_as(gpu::Encoding::Srgb)};
}

// One draw for each run of patches in sight.
void GpuGround::draw_patches(DrawContext& context, const gpu::ProgramDesc& program, const GpuSector& sector,
                             const gpu::Bindings& bindings, Patches patches) const {
  for (size_t i = 0; i < patches.size(); ++i) {
    patches[i] = patches[i] && context.frustum.may_see(sector.patches[i], kMetin2Basis);
  }
  if (patches.none()) return;
  const bool as_edges = program.topology == gpu::Topology::Lines;
  context.use(program);
  context.pass.set_bindings(1, bindings);
  context.pass.set_vertices(0, sector.positions);
  context.pass.set_vertices(1, sector.normals);
  context.pass.set_indices(as_edges ? edges_ : triangles_);
  const uint32_t indices_each = kPatchCells * kPatchCells * (as_edges ? 12 : 6);
  uint32_t first = 0;
  while (first < patches.size()) {
    uint32_t end = first;
    while (end < patches.size() && patches[end]) ++end;
    if (end > first) context.pass.draw_indexed(first * indices_each, (end - first) * indices_each);
    first = end + 1;
  }
}

// Those whose nearest point is too small for detail, or is lost in the fog.
GpuGround::Patches GpuGround::far_patches(const DrawContext& context, const GpuSector& sector) {
  const Camera& camera = context.scene.camera;
  const vec2 pixels(context.size.width, context.size.height);
  if (context.scene.style.mode != Mode::Textured) return {};
  if (camera.is_orthographic()) {
    return glm::all(glm::greaterThanEqual(vec2(camera.box), pixels * kBakedFrom)) ? ~Patches() : Patches();
  }
  float limit = kBakedFrom * pixels.y / (2 * std::tan(glm::radians(camera.field_of_view) / 2));
  if (context.scene.fog) limit = std::min(limit, context.scene.fog->end);
  const vec4 depth = vec4(camera.forward, -glm::dot(camera.forward, camera.eye)) * kMetin2Basis;
  Patches beyond;
  for (size_t i = 0; i < beyond.size(); ++i) {
    const Bounds& box = sector.patches[i];
    beyond[i] = glm::dot(depth, vec4(glm::mix(box.min, box.max, glm::lessThan(vec3(depth), vec3(0))), 1)) > limit;
  }
  return beyond;
}

void GpuGround::draw(DrawContext& context) const {
  const Style& style = context.scene.style;
  const size_t encoding = std::to_underlying(context.encoding);
  const bool as_edges = style.mode == Mode::Wireframe;
  gpu::ProgramDesc opening = ground_program(gpu::Blend::None, gpu::Depth::TestAndWrite);
  if (as_edges) opening.topology = gpu::Topology::Lines;
  if (!as_edges && style.culling != Culling::Off) opening.cull = gpu::Cull::Back;
  gpu::ProgramDesc adding = opening;
  adding.blend = gpu::Blend::Add;
  adding.depth = gpu::Depth::Test;
  gpu::ProgramDesc baked = opening;
  baked.fragment_entry = "baked";

  // From front to back, so that little is shaded and then hidden.
  std::vector<const GpuSector*> order;
  for (const GpuSector& sector : sectors_) {
    if (!sector.passes.empty()) order.push_back(&sector);
  }
  std::ranges::stable_sort(order, {}, [&](const GpuSector* sector) {
    const vec3 centre = (sector->patches.front().centre() + sector->patches.back().centre()) / 2.0f;
    return glm::distance(transform_point(kMetin2Basis, centre), context.scene.camera.eye);
  });
  for (const GpuSector* sector : order) {
    const Patches beyond = far_patches(context, *sector);
    for (const LayerPass& pass : sector->passes) {
      draw_patches(context, opening, *sector, pass.bindings.at(encoding), pass.opens & ~beyond);
      if (style.mode != Mode::Textured) continue;
      draw_patches(context, adding, *sector, pass.bindings.at(encoding), pass.adds & ~beyond);
    }
    draw_patches(context, baked, *sector, sector->baked.at(encoding), beyond);
  }
}

void GpuGround::draw_attributes(DrawContext& context) {
  for (GpuSector& sector : sectors_) {
    const Sector& source = *sector.source;
    if (!sector.attributes.handle) {
      const Bytes colours = attribute_colours(source.attributes);
      const gpu::Texture marks = context.device.texture({.size = {kSectorTiles, kSectorTiles}, .levels = {colours}});
      sector.attributes = bind(source, {}, marks, nullptr)[0];
    }
    // A dungeon's floors hide its ground.
    const bool is_covered =
        !map_.shows_ground || std::ranges::contains(source.props, PropKind::DungeonBlock, &Prop::kind);
    gpu::ProgramDesc program = ground_program(gpu::Blend::Alpha, is_covered ? gpu::Depth::Ignore : gpu::Depth::Test);
    program.fragment_entry = "marks";
    draw_patches(context, program, sector, sector.attributes, Patches().set());
  }
}

}  // namespace granary::render
