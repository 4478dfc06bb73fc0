#include "formats/cooked/effect.hpp"

namespace granary::cooked {

static_assert(sizeof(layout::EmitterRules) == 68 && sizeof(layout::MeshRules) == 32, "records have no padding");

uint32_t EffectWriter::add_texture(const std::string& package, const std::string& source_path) {
  const auto [entry, is_first] =
      texture_numbers_.try_emplace({package, source_path}, static_cast<uint32_t>(textures_.size()));
  if (is_first) textures_.push_back({.package = builder_.text(package), .source_path = builder_.text(source_path)});
  return entry->second;
}

uint32_t EffectWriter::add_shape(const metin2::EffectMesh& mesh, std::span<const uint32_t> textures) {
  const auto record_of = [&](const metin2::EffectTriangles& triangles) {
    return layout::Triangles{.vertex_count = triangles.vertex_count, .indices = builder_.array(triangles.indices)};
  };
  shapes_.push_back({.vertices = builder_.array(mesh.vertices),
                     .triangles = builder_.records(mesh.triangles, record_of),
                     .frames = builder_.array(mesh.frames),
                     .textures = builder_.array(textures)});
  return static_cast<uint32_t>(shapes_.size() - 1);
}

layout::EffectBlock& EffectWriter::add_block(const metin2::EffectBlock& block, std::string_view name) {
  blocks_.push_back(
      {.name = builder_.text(name), .start = block.start, .cycles = block.cycles, .path = builder_.array(block.path)});
  return blocks_.back();
}

void EffectWriter::add_emitter(const metin2::EffectBlock& block, const metin2::EffectEmitter& emitter,
                               std::string_view name, std::span<const uint32_t> frames) {
  layout::Emitter record{.rules = emitter.rules, .frames = builder_.array(frames)};
  for (size_t i = 0; i < emitter.curves.size(); ++i) record.curves[i] = builder_.array(emitter.curves[i]);
  const layout::Array<layout::Emitter> one = builder_.array(std::vector{record});
  add_block(block, name).emitter = one;
}

void EffectWriter::add_meshes(const metin2::EffectBlock& block, std::string_view name,
                              std::span<const uint32_t> shapes) {
  std::vector<layout::EffectMesh> records;
  for (size_t i = 0; i < shapes.size(); ++i) {
    const metin2::EffectElement& element = i < block.elements.size() ? block.elements[i] : block.plain_element;
    records.push_back({.rules = element.rules, .shape = shapes[i], .alpha = builder_.array(element.alpha)});
  }
  const layout::Array<layout::EffectMesh> meshes = builder_.array(records);
  add_block(block, name).meshes = meshes;
}

Bytes EffectWriter::finish() {
  const layout::Effect root{
      .blocks = builder_.array(blocks_), .shapes = builder_.array(shapes_), .textures = builder_.array(textures_)};
  return builder_.finish(GRANARY_KIND_EFFECT, root);
}

}  // namespace granary::cooked
