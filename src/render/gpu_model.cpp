#include "render/gpu_model.hpp"

#include <algorithm>

#include "asset/block_codec.hpp"
#include "asset/mips.hpp"
#include "asset/pose.hpp"
#include "render/edges.hpp"

namespace granary::render {
namespace {

using gpu::Attribute;

// These three mirror shaders/model.wgsl.
struct Vertex {
  vec3 position;
  vec3 normal;
  vec2 uv0;
  vec2 uv1;
  uint32_t colour;
};

struct StageUniform {
  glm::uvec3 colour;
  uint32_t uv;
  glm::uvec3 alpha;
  uint32_t padding;
};

struct MaterialUniform {
  std::array<StageUniform, kMaxStages> stages;
  vec4 factor;
  vec3 group_colour;
  float alpha_cutoff;
};

// Nothing for the formats whose samples would differ from decode_image's, or that have no sRGB view.
std::optional<gpu::Format> device_format(PixelFormat format) {
  switch (format) {
    case PixelFormat::Rgba8: return gpu::Format::Rgba8;
    case PixelFormat::Bc1: return gpu::Format::Bc1;
    case PixelFormat::Bc2: return gpu::Format::Bc2;
    case PixelFormat::Bc3: return gpu::Format::Bc3;
    case PixelFormat::Bc7: return gpu::Format::Bc7;
    case PixelFormat::Etc2Rgb: return gpu::Format::Etc2Rgb;
    case PixelFormat::Etc2Rgba: return gpu::Format::Etc2Rgba;
    default: return std::nullopt;
  }
}

bool can_sample(const gpu::Device& device, const Image& top) {
  const std::optional<gpu::Format> format = device_format(top.format);
  const bool whole_blocks = !is_block_format(top.format) || fills_whole_blocks(top);
  return format && device.supports(*format) && whole_blocks;
}

// A software driver decodes a block for every texel that it reads, and takes long to compile the code for that.
bool is_faster_decoded(const gpu::Device& device, const Image& top) {
  return device.is_software() && is_block_format(top.format) && top.width * top.height <= 1024 * 1024;
}

gpu::Texture upload_texture(gpu::Device& device, const Texture& source) {
  Texture texture = limit_size({.levels = source.levels}, device.max_texture_size());
  if (!can_sample(device, texture.levels[0]) || is_faster_decoded(device, texture.levels[0])) {
    texture = convert_texture(texture, PixelFormat::Rgba8);
  }

  const Image& top = texture.levels[0];
  gpu::TextureDesc desc{.format = *device_format(top.format), .size = {top.width, top.height}};
  for (const Image& level : texture.levels) desc.levels.emplace_back(level.data);
  return device.texture(desc);
}

std::vector<Vertex> interleave(const Mesh& mesh) {
  std::vector<Vertex> vertices(mesh.positions.size());
  for (size_t i = 0; i < vertices.size(); ++i) {
    const vec2 uv0 = mesh.uv0.empty() ? vec2(0) : mesh.uv0[i];
    vertices[i] = {mesh.positions[i], mesh.normals[i], uv0, mesh.uv1.empty() ? uv0 : mesh.uv1[i],
                   mesh.colours.empty() ? ~0u : glm::packUnorm4x8(mesh.colours[i])};
  }
  return vertices;
}

GpuMesh upload_geometry(gpu::Device& device, const Mesh& mesh) {
  GpuMesh uploaded{.source = &mesh, .triangles = device.buffer(gpu::BufferKind::Index, memory_of(mesh.indices))};
  uploaded.streams.push_back(device.buffer(gpu::BufferKind::Vertex, memory_of(interleave(mesh))));
  for (const std::vector<Influences>* four : {&mesh.influences, &mesh.more_influences}) {
    if (four->empty()) break;
    uploaded.streams.push_back(device.buffer(gpu::BufferKind::Vertex, memory_of(*four)));
    uploaded.influence_count += 4;
  }
  return uploaded;
}

glm::uvec3 pack(const StageFunction& function) {
  return {std::to_underlying(function.op), std::to_underlying(function.arg1), std::to_underlying(function.arg2)};
}

// `textures` has the model's slots, and then white.
std::array<gpu::Bindings, 2> bind_material(gpu::Device& device, const Material& material, uint32_t group_number,
                                           std::span<const std::shared_ptr<const GpuTexture>> textures,
                                           const std::optional<gpu::Sampler>& own_sampler) {
  MaterialUniform uniform{
      .factor = material.factor, .group_colour = group_colour(group_number), .alpha_cutoff = material.alpha_cutoff};
  std::array<const gpu::Texture*, kMaxStages> used{};
  used.fill(&textures.back()->texture);
  for (size_t i = 0; i < material.stages.size(); ++i) {
    const TextureStage& stage = material.stages[i];
    uniform.stages.at(i) = {
        .colour = pack(stage.colour), .uv = std::to_underlying(stage.uv), .alpha = pack(stage.alpha)};
    if (stage.texture != kNoTexture) used[i] = &textures[stage.texture]->texture;
  }
  const gpu::Buffer buffer = device.buffer(gpu::BufferKind::Uniform, memory_of(std::span(&uniform, 1)));
  const auto bind = [&](gpu::Encoding encoding) {
    std::vector<gpu::Resource> resources{buffer, used[0]->view(encoding), used[1]->view(encoding)};
    if (own_sampler) resources.emplace_back(*own_sampler);
    return device.bindings(resources);
  };
  return {bind(gpu::Encoding::Raw), bind(gpu::Encoding::Srgb)};
}

// Only a tree's material has one. Its bark repeats, and its cutouts, which are embedded, do not.
std::optional<gpu::Sampler> own_sampler(gpu::Device& device, const Model& model, const Material& material) {
  if (!model.is_tree) return std::nullopt;
  const int32_t slot = material.stages[0].texture;
  return device.sampler({.repeat = slot != kNoTexture && !model.textures[slot].package.empty()});
}

// A card may turn any way about its pivot.
void add_turning_cards(Bounds& bounds, const Mesh& mesh) {
  if (!mesh.faces_camera) return;
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    bounds.add(mesh.positions[i] - glm::length(mesh.uv1[i]));
    bounds.add(mesh.positions[i] + glm::length(mesh.uv1[i]));
  }
}

vec3 centre_of(const Mesh& mesh, const TriangleGroup& group) {
  Bounds bounds;
  const auto corners =
      std::span(mesh.indices).subspan(size_t{group.first_triangle} * 3, size_t{group.triangle_count} * 3);
  for (const uint32_t index : corners) bounds.add(mesh.positions[index]);
  return bounds.centre();
}

}  // namespace

GpuTextures::GpuTextures(gpu::Device& device) : device_(device) {
  white_ = upload(std::make_shared<Texture>(Texture{.levels = {{PixelFormat::Rgba8, 1, 1, Bytes(4, 255)}}}));
}

std::shared_ptr<const GpuTexture> GpuTextures::upload(const std::shared_ptr<const Texture>& source) {
  if (!source) return white_;
  if (auto known = uploaded_[source.get()].lock()) return known;

  std::erase_if(uploaded_, [](const auto& entry) { return entry.second.expired(); });
  auto uploaded = std::make_shared<const GpuTexture>(source, upload_texture(device_, *source));
  uploaded_[source.get()] = uploaded;
  return uploaded;
}

std::vector<gpu::VertexStream> vertex_streams(uint32_t influence_count) {
  static_assert(sizeof(Vertex) == 44 && sizeof(Influences) == 24);
  std::vector<gpu::VertexStream> streams(1 + influence_count / 4, {{Attribute::Uint16x4, Attribute::Float4}});
  streams[0] = {{Attribute::Float3, Attribute::Float3, Attribute::Float2, Attribute::Float2, Attribute::Unorm8x4}};
  return streams;
}

std::vector<gpu::Slot> material_slots() { return {gpu::Slot::Uniform, gpu::Slot::Texture, gpu::Slot::Texture}; }

GpuModel::GpuModel(gpu::Device& device, GpuTextures& textures, std::shared_ptr<const Model> model)
    : source_(std::move(model)) {
  for (const TextureSlot& slot : source_->textures) textures_.push_back(textures.upload(slot.image));
  textures_.push_back(textures.upload(nullptr));

  const Pose rest = rest_pose(*source_);
  rest_bounds_ = posed_bounds(*source_, rest);
  for (const Mesh& mesh : source_->meshes) add_turning_cards(rest_bounds_, mesh);
  uint32_t group_count = 0;
  for (const Mesh& mesh : source_->meshes) {
    std::vector<GpuGroup> groups;
    for (const TriangleGroup& group : mesh.groups) {
      const uint32_t number = group_count++;
      if (group.triangle_count == 0) continue;
      const Material& material = source_->materials[group.material];
      groups.push_back(
          {.range = group,
           .number = number,
           .centre = centre_of(mesh, group),
           .kind = {material.alpha, static_cast<uint8_t>(material.stages.size())},
           .two_sided = material.two_sided,
           .bindings = bind_material(device, material, number, textures_, own_sampler(device, *source_, material))});
    }
    if (groups.empty()) continue;
    GpuMesh& uploaded = meshes_.emplace_back(upload_geometry(device, mesh));
    uploaded.groups = std::move(groups);
    uploaded.rest_skin = skin_matrices(mesh, source_->skeleton, rest);
  }
}

void GpuModel::prepare_edges(gpu::Device& device) {
  for (GpuMesh& mesh : meshes_) {
    if (mesh.edges.handle) continue;
    mesh.edges = device.buffer(gpu::BufferKind::Index, memory_of(edge_indices(mesh.source->indices)));
  }
}

// Steps of the golden ratio round the hue circle keep neighbours apart, however many there are.
vec3 group_colour(uint32_t number) {
  const float hue = glm::fract(0.58f + static_cast<float>(number) * 0.618034f);
  const vec3 pure = glm::clamp(glm::abs(glm::fract(hue + vec3(0, 2, 1) / 3.0f) * 6.0f - 3.0f) - 1.0f, 0.0f, 1.0f);
  return glm::mix(vec3(0.3f), vec3(0.95f), pure);
}

}  // namespace granary::render
