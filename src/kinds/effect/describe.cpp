#include "kinds/effect/describe.hpp"

#include <ranges>

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/metin2/effect_mesh.hpp"
#include "kinds/effect/compile.hpp"
#include "kinds/effect/names.hpp"

namespace granary::kinds {
namespace {

double seconds_at(uint32_t step) { return static_cast<double>(step) / GRANARY_EFFECT_STEPS_PER_SECOND; }

std::string describe_end(Description& out, uint32_t step) {
  if (step == GRANARY_EFFECT_NEVER) {
    out.json.key("end").null();
    return "never ends";
  }
  out.json.field("end", seconds_at(step));
  return fmt::format("over by {:.2f} s", seconds_at(step));
}

std::string describe_block(Description& out, const granary_effect_block& block) {
  out.json.field("name", block.name);
  out.json.field("particles", block.max_particles);
  out.json.field("meshes", block.mesh_count);
  out.json.field("start", seconds_at(block.start_step));
  std::string content = "nothing";
  if (block.max_particles > 0) content = "up to " + count_of(block.max_particles, "particle");
  if (block.mesh_count > 0) content = count_of(block.mesh_count, "mesh", "meshes");
  return fmt::format("{}: {} from {:.2f} s, {}", *block.name != '\0' ? block.name : "no file", content,
                     seconds_at(block.start_step), describe_end(out, block.end_step));
}

}  // namespace

void describe_cooked_effect(Description& out, const cooked::File& file) {
  const granary_effect effect = granary_file_effect(&file.view);
  out.lines.push_back(fmt::format("{}; {}", count_of(effect.block_count, "block"), describe_end(out, effect.end_step)));
  out.list("blocks", "Blocks", std::views::iota(0u, effect.block_count),
           [&](uint32_t i) { return describe_block(out, granary_effect_get_block(&effect, i)); });
  out.list("textures", "Textures", std::views::iota(0u, effect.texture_count), [&](uint32_t i) {
    const granary_effect_texture texture = granary_effect_get_texture(&effect, i);
    out.json.field("path", texture.source_path);
    out.json.field("package", texture.package);
    return *texture.package != '\0' ? std::string(texture.package) : fmt::format("{} (missing)", texture.source_path);
  });
}

Result<> describe_effect(Description& out, const Describing& input) {
  GRANARY_TRY(const LibraryFile source, input.locate());
  GRANARY_TRY(Bytes bytes, compile_effect(*source.library.files, source.package, input.warnings));
  GRANARY_TRY(const cooked::File file, cooked::open_file(std::move(bytes)));
  const bool is_list = is_image_list_name(source.package);
  out.json.field("kind", is_list ? "image list" : "effect");
  out.lines.push_back(fmt::format("{}; {} bytes", is_list ? "Image list" : "Effect script", input.bytes.size()));
  describe_cooked_effect(out, file);
  return {};
}

Result<> describe_effect_meshes(Description& out, const Describing& input) {
  GRANARY_TRY(const auto meshes, metin2::read_effect_meshes(input.bytes, input.warnings));
  out.json.field("kind", "effect mesh");
  out.lines.push_back(fmt::format("Effect mesh; {} bytes", input.bytes.size()));
  out.list("meshes", "Meshes", meshes, [&](const metin2::EffectMesh& mesh) {
    const metin2::EffectTriangles first = mesh.triangles.empty() ? metin2::EffectTriangles() : mesh.triangles.front();
    out.json.field("name", mesh.name);
    out.json.field("vertices", first.vertex_count);
    out.json.field("triangles", first.indices.size() / 3);
    out.json.field("frames", mesh.frames.size());
    out.json.key("textures").values(std::span(&mesh.texture.path, mesh.texture.path.empty() ? 0 : 1));
    return fmt::format("{}: {}, {}; {}", mesh.name, count_of(first.indices.size() / 3, "triangle"),
                       count_of(mesh.frames.size(), "frame"),
                       mesh.texture.path.empty() ? "no texture" : mesh.texture.path);
  });
  return {};
}

}  // namespace granary::kinds
