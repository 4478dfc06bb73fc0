#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/info/description.hpp"
#include "formats/granny/container.hpp"
#include "formats/granny/reader.hpp"

namespace granary::cli {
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

}  // namespace

Result<> describe_granny(Description& out, ByteView file, Diagnostics& warnings) {
  GRANARY_TRY(const granny::Header header, granny::read_header(file));
  GRANARY_TRY(const granny::Document document, granny::read_document(file, warnings));
  describe_container(out, header, file.size());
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
        describe_clip(out, clip.name, clip.duration, document.stored_tracks[&clip - document.clips.data()]);
    out.json.key("track_groups").array([&] {
      for (const TrackGroup& group : clip.groups) out.json.object([&] { describe_group(out, group); });
    });
    return line;
  });
  return {};
}

}  // namespace granary::cli
