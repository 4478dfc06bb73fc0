#include "kinds/model/describe.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/cooked/scene.hpp"
#include "formats/granny/container.hpp"
#include "formats/granny/reader.hpp"

namespace granary::kinds {
namespace {

void describe_container(Description& out, const granny::Header& header, size_t file_size) {
  const std::string_view order = header.order == std::endian::big ? "big" : "little";
  out.json.field("kind", "granny");
  out.json.field("version", header.version);
  out.json.field("pointer_bits", 8 * header.pointer_size);
  out.json.field("byte_order", order);
  std::vector<std::string> codecs;
  size_t expanded = 0;
  out.json.key("sections").array([&] {
    for (const granny::SectionRecord& section : header.sections) {
      const std::string codec(to_string(section.codec));
      if (section.size != 0 && !std::ranges::contains(codecs, codec)) codecs.push_back(codec);
      expanded += section.size;
      out.json.object([&] {
        out.json.field("compression", codec);
        out.json.field("stored", section.payload.size());
        out.json.field("expanded", section.size);
      });
    }
  });
  out.lines.push_back(fmt::format("Granny version {}, {}-bit, {}-endian; {} bytes, {} expanded; compression: {}",
                                  header.version, 8 * header.pointer_size, order, file_size, expanded,
                                  join(codecs, ", ")));
}

void describe_origin(Description& out, const granny::Document& document) {
  out.json.field("source", document.source_path);
  out.json.field("exporter", document.exporter);
  if (!document.source_path.empty()) out.lines.push_back("Source: " + document.source_path);
  if (!document.exporter.empty()) out.lines.push_back("Exporter: " + document.exporter);
  out.json.key("art_tool").object([&] {
    const granny::ArtTool& tool = document.art_tool;
    out.json.field("name", tool.name);
    out.json.field("units_per_metre", tool.units_per_metre);
    out.vector("right", tool.right);
    const std::string up = out.vector("up", tool.up);
    out.vector("back", tool.back);
    if (tool.name.empty()) return;
    out.lines.push_back(
        fmt::format("Art tool: {}; claims {:g} units a metre, and up {}", tool.name, tool.units_per_metre, up));
  });
}

void describe_group(Description& out, const TrackGroup& group) {
  out.json.field("name", group.name);
  out.json.field("tracks", group.tracks.size());
  out.lines.push_back(fmt::format("    group {}: {}, travel {}", group.name, count_of(group.tracks.size(), "track"),
                                  out.vector("travel", group.loop_translation)));
  out.json.key("marks").array([&] {
    for (const TextMark& mark : group.marks) {
      out.lines.push_back(fmt::format("      at {:g} s: {}", mark.time, mark.text));
      out.json.object([&] {
        out.json.field("time", mark.time);
        out.json.field("text", mark.text);
      });
    }
  });
}

std::string describe_mesh(Description& out, const Mesh& mesh, const std::vector<std::string>& textures) {
  out.json.field("name", mesh.name);
  out.json.field("vertices", mesh.positions.size());
  out.json.field("triangles", mesh.indices.size() / 3);
  out.json.field("groups", mesh.groups.size());
  out.json.key("textures").values(textures);
  out.json.field("skinned", !mesh.influences.empty());
  out.json.field("morph_targets", mesh.morph_targets.size());
  for (const std::string& texture : textures) {
    if (!texture.empty()) out.lines.push_back("    " + texture);
  }
  std::string line = fmt::format("{}: {}, {}, {}, {}", mesh.name, count_of(mesh.positions.size(), "vertex", "vertices"),
                                 count_of(mesh.indices.size() / 3, "triangle"), count_of(mesh.groups.size(), "group"),
                                 mesh.influences.empty() ? "rigid" : "skinned");
  if (!mesh.morph_targets.empty()) line += ", " + count_of(mesh.morph_targets.size(), "morph target");
  return line;
}

std::string describe_skeleton(Description& out, const Skeleton& skeleton) {
  out.json.field("name", skeleton.name);
  out.json.field("bones", skeleton.bones.size());
  return fmt::format("{}: {}", skeleton.name, count_of(skeleton.bones.size(), "bone"));
}

}  // namespace

Result<> describe_granny(Description& out, const Describing& input) {
  GRANARY_TRY(const granny::Header header, granny::read_header(input.bytes));
  GRANARY_TRY(const granny::Document document, granny::read_document(input.bytes, input.warnings));
  describe_container(out, header, input.bytes.size());
  describe_origin(out, document);
  out.list("models", "Models", document.models, [&](const granny::SourceModel& model) {
    out.json.field("name", model.name);
    out.json.field("meshes", model.meshes.size());
    return fmt::format("{}: {}", model.name, count_of(model.meshes.size(), "mesh", "meshes"));
  });
  out.list("meshes", "Meshes", document.meshes, [&](const granny::SourceMesh& source) {
    std::vector<std::string> textures;
    for (const int32_t material : source.materials) {
      const int32_t texture = granny::first_texture(document, material);
      textures.push_back(texture == granny::kNone ? "" : document.textures[texture].path);
    }
    return describe_mesh(out, source.mesh, textures);
  });
  out.list("skeletons", "Skeletons", document.skeletons,
           [&](const Skeleton& skeleton) { return describe_skeleton(out, skeleton); });
  out.list("animations", "Animations", document.clips, [&](const Clip& clip) {
    std::string line =
        describe_animation(out, clip.name, clip.duration, document.stored_tracks[&clip - document.clips.data()]);
    out.json.key("track_groups").array([&] {
      for (const TrackGroup& group : clip.groups) out.json.object([&] { describe_group(out, group); });
    });
    return line;
  });
  return {};
}

void describe_cooked_scene(Description& out, const cooked::File& file) {
  const std::vector<Model> models = cooked::read_models(file);
  std::vector<const Model*> pointers(models.size());
  for (size_t i = 0; i < models.size(); ++i) pointers[i] = &models[i];
  describe_models(out, pointers);

  std::vector<granary_clip> clips(file.view.clip_count);
  for (uint32_t i = 0; i < clips.size(); ++i) clips[i] = granary_file_clip(&file.view, i);
  out.list("animations", "Animations", clips, [&](const granary_clip& clip) {
    std::string line = describe_animation(out, clip.name, clip.duration, granary_clip_track_count(&clip));
    if (clip.error < 0) return line;
    out.json.field("error_in_metres", clip.error);
    return fmt::format("{}, within {:.2f} mm", line, clip.error * 1000);
  });
}

std::string describe_animation(Description& out, std::string_view name, float duration, size_t tracks) {
  out.json.field("name", name);
  out.json.field("duration", static_cast<double>(duration));
  out.json.field("tracks", tracks);
  return fmt::format("{}: {:g} s, {}", name, duration, count_of(tracks, "track"));
}

void describe_meshes(Description& out, const std::vector<const Model*>& models) {
  std::vector<std::pair<const Model*, const Mesh*>> meshes;
  for (const Model* model : models) {
    for (const Mesh& mesh : model->meshes) meshes.emplace_back(model, &mesh);
  }
  out.list("meshes", "Meshes", meshes, [&](const auto& entry) {
    const auto [model, mesh] = entry;
    std::vector<std::string> textures;
    for (const TriangleGroup& group : mesh->groups) {
      const int32_t slot = model->materials[group.material].stages[0].texture;
      textures.push_back(slot == kNoTexture ? "" : model->textures[slot].path);
    }
    return describe_mesh(out, *mesh, textures);
  });
}

void describe_models(Description& out, const std::vector<const Model*>& models) {
  describe_meshes(out, models);
  out.list("skeletons", "Skeletons", models,
           [&](const Model* model) { return describe_skeleton(out, model->skeleton); });
}

}  // namespace granary::kinds
