#include "render/gpu_ground.hpp"

#include <algorithm>

#include <granary_runtime_map.h>

#include "asset/bake_ground.hpp"
#include "asset/mips.hpp"
#include "base/parallel.hpp"
#include "render/edges.hpp"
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

gpu::Texture upload_levels(gpu::Device& device, std::span<const Image> levels) {
  gpu::TextureDesc desc{.size = {levels[0].width, levels[0].height}};
  for (const Image& level : levels) desc.levels.emplace_back(level.data);
  return device.texture(desc);
}

}  // namespace

// What a sector lacks, worked out on any thread ahead of the upload.
struct GpuGround::Prepared {
  std::vector<std::vector<Image>> weights;  // The levels of each pass,
  std::vector<Patches> shown;               // and where it has any weight.
  Texture baked;

  Prepared() = default;
  Prepared(const Map& map, const Sight& sight) {
    const Sector& sector = *sight.sector->source;
    std::vector<Image> all = ground_weights(sector, granary_blend_layers);
    if (sight.lacks_baked()) baked = complete_mips({.levels = {bake_ground(map, sector, all, kSectorTiles)}});
    if (!sight.lacks_passes()) return;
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
  triangles_ = renderer.device().buffer(gpu::BufferKind::Index, memory_of(corners));
  edges_ = renderer.device().buffer(gpu::BufferKind::Index, memory_of(edge_indices(corners)));

  for (const Sector& sector : world.sectors) {
    std::vector<Bounds>& patches = sectors_.emplace_back(&sector).patches;
    for (uint32_t i = 0; i < Patches().size(); ++i) patches.push_back(patch_bounds(sector, i));
  }
}

void GpuGround::upload_missing(std::span<const Sight> sights) {
  std::vector<Sight> lacking;
  std::ranges::copy_if(sights, std::back_inserter(lacking),
                       [](const Sight& sight) { return sight.lacks_passes() || sight.lacks_baked(); });
  // A few at a time, so that memory does not grow with the map.
  const size_t step = 4 * static_cast<size_t>(job_count());
  for (size_t first = 0; first < lacking.size(); first += step) {
    std::vector<Prepared> prepared(std::min(step, lacking.size() - first));
    parallel_for(prepared.size(), [&](size_t i) { prepared[i] = Prepared(map_, lacking[first + i]); });
    for (size_t i = 0; i < prepared.size(); ++i) upload(*lacking[first + i].sector, prepared[i]);
  }
}

void GpuGround::upload(GpuSector& sector, const Prepared& prepared) {
  gpu::Device& device = renderer_.device();
  const Sector& source = *sector.source;
  Patches opened;
  for (size_t pass = 0; pass < prepared.weights.size(); ++pass) {
    const gpu::Texture weights = upload_levels(device, prepared.weights[pass]);
    const Patches& shown = prepared.shown[pass];
    const ByteView layers = ByteView(source.layers).subspan(pass * kPassLayers);
    sector.passes.push_back({.bindings = bind(source, layers, weights, keep(source.shadow.image)),
                             .opens = shown & ~opened,
                             .adds = shown & opened});
    opened |= shown;
  }
  if (!prepared.baked.levels.empty()) {
    sector.baked = bind(source, {}, keep(nullptr), upload_levels(device, prepared.baked.levels));
  }
}

// On the device for as long as the ground is. Null gives white.
const gpu::Texture& GpuGround::keep(const std::shared_ptr<const Texture>& texture) {
  return (*textures_.insert(renderer_.textures().upload(texture)).first)->texture;
}

// Of `layers`, the first kPassLayers are bound.
std::array<gpu::Bindings, 2> GpuGround::bind(const Sector& sector, ByteView layers, const gpu::Texture& weights,
                                             const gpu::Texture& shadow) {
  const vec2 corner = corner_of(sector.place);
  LayersUniform uniform{.tint = vec4(group_colour(sector.place.column * map_.rows + sector.place.row), 1),
                        .corner = vec4(corner, 0, 0)};
  std::vector<const gpu::Texture*> colours{&shadow};
  for (size_t i = 0; i < kPassLayers; ++i) {
    const GroundLayer* layer = i < layers.size() ? find_layer(map_, layers[i]) : nullptr;
    colours.push_back(&keep(layer != nullptr ? layer->texture.image : nullptr));
    if (layer == nullptr) continue;
    uniform.uv[i] = {layer->scale, glm::fract(vec2(corner.x, -corner.y) * layer->scale + layer->offset)};
  }

  const gpu::Buffer buffer = renderer_.device().buffer(gpu::BufferKind::Uniform, memory_of(std::span(&uniform, 1)));
  const auto bind_as = [&](gpu::Encoding encoding) {
    std::vector<gpu::Resource> resources{buffer, clamping_, weights.raw};
    for (const gpu::Texture* texture : colours) resources.emplace_back(texture->view(encoding));
    return renderer_.device().bindings(resources);
  };
  return {bind_as(gpu::Encoding::Raw), bind_as(gpu::Encoding::Srgb)};
}

GpuGround::Patches GpuGround::visible_patches(const DrawContext& context, const GpuSector& sector) {
  Patches visible;
  for (size_t i = 0; i < visible.size(); ++i) visible[i] = context.frustum.may_see(sector.patches[i], kMetin2Basis);
  return visible;
}

// One draw for each run of patches.
void GpuGround::draw_patches(DrawContext& context, const gpu::ProgramDesc& program, GpuSector& sector,
                             const gpu::Bindings& bindings, Patches patches) {
  if (patches.none()) return;
  if (!sector.positions.handle) {
    const Mesh vertices = ground_vertices(*sector.source);
    sector.positions = context.device.buffer(gpu::BufferKind::Vertex, memory_of(vertices.positions));
    sector.normals = context.device.buffer(gpu::BufferKind::Vertex, memory_of(vertices.normals));
  }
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

void GpuGround::draw(DrawContext& context) {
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

  std::vector<Sight> sights;
  for (GpuSector& sector : sectors_) {
    if (!map_.shows_ground || sector.source->layers.empty()) continue;
    const Patches visible = visible_patches(context, sector);
    const Patches beyond = far_patches(context, sector);
    if (visible.any()) sights.push_back({.sector = &sector, .detailed = visible & ~beyond, .baked = visible & beyond});
  }
  upload_missing(sights);

  // From front to back, so that little is shaded and then hidden.
  std::ranges::stable_sort(sights, {}, [&](const Sight& sight) {
    const vec3 centre = (sight.sector->patches.front().centre() + sight.sector->patches.back().centre()) / 2.0f;
    return glm::distance(transform_point(kMetin2Basis, centre), context.scene.camera.eye);
  });
  for (const Sight& sight : sights) {
    GpuSector& sector = *sight.sector;
    for (const LayerPass& pass : sector.passes) {
      draw_patches(context, opening, sector, pass.bindings.at(encoding), pass.opens & sight.detailed);
      if (style.mode != Mode::Textured) continue;
      draw_patches(context, adding, sector, pass.bindings.at(encoding), pass.adds & sight.detailed);
    }
    draw_patches(context, baked, sector, sector.baked.at(encoding), sight.baked);
  }
}

void GpuGround::draw_attributes(DrawContext& context) {
  for (GpuSector& sector : sectors_) {
    const Sector& source = *sector.source;
    const Patches visible = visible_patches(context, sector);
    if (visible.none()) continue;
    if (!sector.attributes.handle) {
      const Bytes colours = attribute_colours(source.attributes);
      const gpu::Texture marks = context.device.texture({.size = {kSectorTiles, kSectorTiles}, .levels = {colours}});
      sector.attributes = bind(source, {}, marks, keep(nullptr))[0];
    }
    // A dungeon's floors hide its ground.
    const bool is_covered =
        !map_.shows_ground || std::ranges::contains(source.props, PropKind::DungeonBlock, &Prop::kind);
    gpu::ProgramDesc program = ground_program(gpu::Blend::Alpha, is_covered ? gpu::Depth::Ignore : gpu::Depth::Test);
    program.fragment_entry = "marks";
    draw_patches(context, program, sector, sector.attributes, visible);
  }
}

}  // namespace granary::render
