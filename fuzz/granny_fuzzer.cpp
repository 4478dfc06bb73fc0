// The Granny container, type tree and scene reader, and the promises that they make to the rest of the program.
// Seeds: *.gr2

#include <algorithm>
#include <cmath>

#include "asset/pose.hpp"
#include "asset/spline.hpp"
#include "base/encoding.hpp"
#include "formats/granny/container.hpp"
#include "formats/granny/reader.hpp"
#include "formats/granny/tree_text.hpp"
#include "support/fuzz.hpp"

namespace granary::fuzz {
namespace {

constexpr size_t kMaxPosed = 2;

void check_mesh(const Mesh& mesh, const Model& model) {
  const size_t count = mesh.positions.size();
  require(is_utf8(mesh.name) && mesh.normals.size() == count);
  for (const size_t size : {mesh.uv0.size(), mesh.uv1.size(), mesh.colours.size(), mesh.influences.size()}) {
    require(size == 0 || size == count);
  }
  for (const vec3& position : mesh.positions) require(std::isfinite(position.x + position.y + position.z));
  for (const vec3& normal : mesh.normals) require(std::abs(glm::length(normal) - 1) < 1e-3f);
  for (const uint32_t index : mesh.indices) require(index < count);
  for (const MorphTarget& target : mesh.morph_targets) require(target.positions.size() == count);
  for (const TriangleGroup& group : mesh.groups) {
    require(group.material < model.materials.size());
    require(fits(group.first_triangle, group.triangle_count, mesh.indices.size() / 3));
  }
  for (size_t i = 0; i < mesh.influences.size(); ++i) {
    const vec4 more = mesh.more_influences.empty() ? vec4(0) : mesh.more_influences[i].weights;
    require(std::abs(glm::dot(mesh.influences[i].weights + more, vec4(1)) - 1) < 1e-4f);
    require(std::ranges::max(mesh.influences[i].bindings) < mesh.bindings.size());
  }
}

void check_model(const Model& model) {
  for (const Mesh& mesh : model.meshes) check_mesh(mesh, model);
  for (const Material& material : model.materials) {
    for (const TextureStage& stage : material.stages) require(stage.texture < std::ssize(model.textures));
  }
  for (const TextureSlot& slot : model.textures) {
    if (!slot.image) continue;
    for (const Image& level : slot.image->levels) {
      require(level.data.size() == image_size(level.format, level.width, level.height));
    }
  }
  posed_bounds(model, rest_pose(model));
}

void play(const Clip& clip, const Model& model) {
  SplineMotion(clip).pose(model, 1.4f * clip.duration, Playback::WithRootMotion);
  for (const TrackGroup& group : clip.groups) {
    for (const Track& track : group.tracks) sample_track(track, 0.3f * clip.duration);
  }
}

void read(ByteView file) {
  Diagnostics warnings;
  const Result<granny::Document> document = granny::read_document(file, warnings);
  if (!document) return;
  const std::vector<Model> models = granny::make_models(*document, granny::Rules::Guess, warnings);
  for (size_t i = 0; i < std::min(models.size(), kMaxPosed); ++i) check_model(models[i]);
  for (size_t i = 0; i < std::min(document->clips.size(), kMaxPosed); ++i) {
    play(document->clips[i], models.empty() ? Model() : models[0]);
  }
}

}  // namespace
}  // namespace granary::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace granary;
  std::ignore = granny::read_header({data, size});
  // With a stale size or checksum, no mutation would get past the header.
  Bytes file(data, data + size);
  granny::update_checksum(file);
  fuzz::read(file);
  // Printing is slow, and shares most of its work with reading.
  if (size % 8 == 0 && size < 16384) std::ignore = granny::print_tree(file, [](std::string_view) {});
  return 0;
}
