#include "render/draw_list.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "asset/pose.hpp"
#include "render/shaders/model.hpp"
#include "render/shaders/tree.hpp"

namespace granary::render {
namespace {

bool mirrors(const mat4& transform) { return glm::determinant(glm::dmat3(transform)) < 0; }

// Instances that one draw of each rigid group can serve.
using Batch = std::vector<const Instance*>;

// Of a tree's foot. Other models count as 0, and so keep their order.
float tree_depth(const Instance& instance, const Camera& camera) {
  if (!instance.model->source().is_tree) return 0;
  const float depth = glm::dot(vec3(instance.transform[3]) - camera.eye, camera.forward);
  return std::isfinite(depth) ? std::max(depth, 0.0f) : 0;
}

// In the scene's order, so that surfaces at one depth always overlap in the same way. Trees hide much of each other,
// so they go from front to back, and share a batch only with those at a like depth.
std::vector<Batch> batch_instances(const Scene& scene, const Frustum& frustum) {
  std::vector<Batch> batches;
  std::map<std::tuple<const GpuModel*, bool, int>, size_t> shared;
  for (const Instance& instance : scene.instances) {
    if (!instance.pose && !frustum.may_see(instance.model->rest_bounds(), instance.transform)) continue;
    size_t batch = batches.size();
    if (!instance.pose && instance.hidden.empty()) {
      const int band = static_cast<int>(2 * std::log2(1 + tree_depth(instance, scene.camera) / 10));
      batch = shared.try_emplace({instance.model, mirrors(instance.transform), band}, batch).first->second;
    }
    if (batch == batches.size()) batches.emplace_back();
    batches[batch].push_back(&instance);
  }
  for (Batch& batch : batches) {
    std::ranges::stable_sort(batch, {}, [&](const Instance* instance) { return tree_depth(*instance, scene.camera); });
  }
  return batches;
}

Variant variant_of(const Model& model, const GpuMesh& mesh, const GpuGroup& group, const Style& style, bool mirrored) {
  Variant variant{.influence_count = mesh.influence_count};
  if (model.is_tree) variant.shading = mesh.source->faces_camera ? Shading::Cards : Shading::Tree;
  if (style.mode == Mode::Textured) variant.material = group.kind;
  const bool culled = style.culling == Culling::On || (style.culling == Culling::ByMaterial && !group.two_sided);
  if (culled) variant.cull = mirrored ? gpu::Cull::Front : gpu::Cull::Back;
  return variant;
}

// The group's centre is taken to move as its first corner does.
float depth_of(const Draw& draw, std::span<const mat4> matrices, const Camera& camera) {
  const Mesh& mesh = *draw.mesh->source;
  const uint32_t corner = mesh.indices[size_t{draw.group->range.first_triangle} * 3];
  const vec3 centre =
      transform_point(vertex_matrix(mesh, matrices.subspan(draw.first_matrix), corner), draw.group->centre);
  const float depth = glm::dot(centre - camera.eye, camera.forward);
  return std::isfinite(depth) ? depth : 0;
}

void add_mesh(DrawList& list, const Scene& scene, const Batch& batch, const GpuMesh& mesh) {
  const Instance& first = *batch.front();
  const bool rigid = mesh.influence_count == 0;
  std::vector<mat4> skin =
      first.pose ? skin_matrices(*mesh.source, first.model->source().skeleton, *first.pose) : mesh.rest_skin;
  if (rigid) skin.resize(1);

  const auto first_matrix = static_cast<uint32_t>(list.matrices.size());
  for (const Instance* instance : batch) {
    for (const mat4& matrix : skin) list.matrices.push_back(instance->transform * matrix);
  }

  const bool mirrored = mirrors(rigid ? list.matrices.back() : first.transform);
  for (const GpuGroup& group : mesh.groups) {
    if (group.number < first.hidden.size() && first.hidden[group.number]) continue;
    Draw draw{.mesh = &mesh,
              .group = &group,
              .variant = variant_of(first.model->source(), mesh, group, scene.style, mirrored),
              .first_matrix = first_matrix,
              .depth = tree_depth(first, scene.camera)};
    const bool blended = draw.variant.material.alpha == AlphaMode::Blend;
    if (rigid && !blended) {
      draw.instance_count = static_cast<uint32_t>(batch.size());
      list.opaque.push_back(draw);
      continue;
    }
    for (; draw.first_matrix < list.matrices.size(); draw.first_matrix += static_cast<uint32_t>(skin.size())) {
      if (blended) {
        draw.depth = depth_of(draw, list.matrices, scene.camera);
        list.blended.push_back(draw);
      } else {
        list.opaque.push_back(draw);
      }
    }
  }
}

// Blended surfaces write depth too, as the game's do.
gpu::ProgramDesc program_for(const Variant& variant, Mode mode) {
  constexpr std::array<std::string_view, 3> kEntries{"rigid", "four_bones", "eight_bones"};
  gpu::ProgramDesc desc{.sources = {kModelShader},
                        .vertex_entry = kEntries.at(variant.influence_count / 4),
                        .constants = {{"stage_count", static_cast<double>(variant.material.stage_count)},
                                      {"alpha_mode", static_cast<double>(variant.material.alpha)}},
                        .streams = vertex_streams(variant.influence_count),
                        .groups = {material_slots()},
                        .topology = mode == Mode::Wireframe ? gpu::Topology::Lines : gpu::Topology::Triangles,
                        .cull = mode == Mode::Wireframe ? gpu::Cull::None : variant.cull,
                        .blend = variant.material.alpha == AlphaMode::Blend ? gpu::Blend::Alpha : gpu::Blend::None,
                        .depth = gpu::Depth::TestAndWrite};
  if (variant.shading == Shading::Stages) return desc;

  desc.sources.push_back(kTreeShader);
  desc.vertex_entry = mode == Mode::Textured ? "tree" : "plain_tree";
  if (mode == Mode::Textured) desc.fragment_entry = "foliage";
  desc.constants.push_back({"faces_camera", variant.shading == Shading::Cards ? 1.0 : 0.0});
  desc.groups[0].push_back(gpu::Slot::Sampler);
  return desc;
}

}  // namespace

DrawList list_draws(const Scene& scene, const Frustum& frustum) {
  DrawList list;
  for (const Batch& batch : batch_instances(scene, frustum)) {
    for (const GpuMesh& mesh : batch.front()->model->meshes()) add_mesh(list, scene, batch, mesh);
  }
  std::ranges::stable_sort(list.opaque, {}, [](const Draw& draw) { return std::tie(draw.variant, draw.depth); });
  std::ranges::stable_sort(list.blended, std::greater(), &Draw::depth);
  return list;
}

void record_draws(DrawContext& context, std::span<const Draw> draws) {
  const Mode mode = context.scene.style.mode;
  const uint32_t indices_each = mode == Mode::Wireframe ? 6 : 3;
  const Draw* last = nullptr;
  for (const Draw& draw : draws) {
    if (!last || draw.variant != last->variant) context.use(program_for(draw.variant, mode));
    if (!last || draw.mesh != last->mesh) {
      for (uint32_t i = 0; i < draw.mesh->streams.size(); ++i) context.pass.set_vertices(i, draw.mesh->streams[i]);
      context.pass.set_indices(mode == Mode::Wireframe ? draw.mesh->edges : draw.mesh->triangles);
    }
    context.pass.set_bindings(1, draw.group->bindings.at(std::to_underlying(context.encoding)));
    const TriangleGroup& range = draw.group->range;
    context.pass.draw_indexed(range.first_triangle * indices_each, range.triangle_count * indices_each,
                              draw.instance_count, draw.first_matrix);
    last = &draw;
  }
}

}  // namespace granary::render
