// Cooked files, and the images that textures are cooked from.

#include <fmt/format.h>

#include "asset/block_codec.hpp"
#include "base/text.hpp"
#include "cli/info/description.hpp"
#include "cli/info/map.hpp"
#include "formats/cooked/actor.hpp"
#include "formats/cooked/map.hpp"
#include "formats/cooked/scene.hpp"
#include "formats/cooked/texture.hpp"
#include "formats/image/image.hpp"
#include "runtime/layout.hpp"

namespace granary::cli {
namespace {

void describe_picture(Description& out, const image::Description& picture) {
  out.json.field("encoding", picture.encoding);
  out.json.field("width", picture.width);
  out.json.field("height", picture.height);
  out.json.field("levels", picture.levels);
  out.json.field("faces", picture.faces);
  out.lines.push_back(fmt::format("{}x{}, {}, {}{}", picture.width, picture.height, picture.encoding,
                                  count_of(picture.levels, "level"), picture.faces == 1 ? "" : ", a cube map"));
}

void describe_cooked_texture(Description& out, const Texture& texture) {
  const Image& top = texture.levels[0];
  describe_picture(
      out, {"", std::string(to_string(top.format)), top.width, top.height, static_cast<uint32_t>(texture.levels.size()),
            static_cast<uint32_t>(texture.other_faces.size() + 1)});
}

size_t track_count(const granary_clip& clip) {
  const auto& groups = static_cast<const layout::Clip*>(clip.record)->groups;
  size_t count = 0;
  for (uint32_t i = 0; i < groups.count; ++i) count += groups.at(clip.bytes, i).track_count;
  return count;
}

void describe_cooked_scene(Description& out, const cooked::File& file) {
  const std::vector<Model> models = cooked::read_models(file);
  std::vector<const Model*> pointers(models.size());
  for (size_t i = 0; i < models.size(); ++i) pointers[i] = &models[i];
  describe_models(out, pointers);

  std::vector<granary_clip> clips(file.view.clip_count);
  for (uint32_t i = 0; i < clips.size(); ++i) clips[i] = granary_file_clip(&file.view, i);
  out.list("animations", "Animations", clips, [&](const granary_clip& clip) {
    std::string line = describe_clip(out, clip.name, clip.duration, track_count(clip));
    if (clip.error < 0) return line;
    out.json.field("error_in_metres", clip.error);
    return fmt::format("{}, within {:.2f} mm", line, clip.error * 1000);
  });
}

void describe_cooked_actor(Description& out, const ActorPlan& actor) {
  out.json.field("model", actor.model);
  out.lines.push_back("Model: " + actor.model);
  const auto describe_choice = [&](const Choice& choice) {
    out.json.field("index", choice.id);
    out.json.field("package", choice.package);
    return fmt::format("{}: {}", choice.id, choice.package);
  };
  out.list("shapes", "Shapes", actor.shapes, describe_choice);
  out.list("hair", "Hair", actor.hair, describe_choice);
  out.list("clips", "Clips", actor.clips, [&](const ClipEntry& motion) {
    out.json.field("name", motion.name);
    out.json.field("file", motion.package);
    out.json.field("weight", motion.weight);
    return fmt::format("{}: {}", motion.name, motion.package);
  });
}

void describe_cooked_variant(Description& out, const VariantPlan& variant) {
  out.json.field("model", variant.model);
  out.json.field("lods", variant.lods.size() + 1);
  out.lines.push_back(
      fmt::format("Model: {}, with {} of detail", variant.model, count_of(variant.lods.size() + 1, "level")));
  out.list("skins", "Skins", variant.remaps, [&](const Remap& remap) {
    out.json.field("from", remap.from);
    out.json.field("to", remap.to);
    return fmt::format("{} becomes {}", remap.from, remap.to);
  });
}

}  // namespace

Result<> describe_image(Description& out, ByteView file) {
  GRANARY_TRY(const image::Description picture, image::describe_image(file));
  out.json.field("kind", "texture");
  out.json.field("container", picture.container);
  out.lines.push_back(fmt::format("{} image; {} bytes", picture.container, file.size()));
  describe_picture(out, picture);
  return {};
}

Result<> describe_cooked(Description& out, Bytes bytes) {
  GRANARY_TRY(const cooked::File file, cooked::open_file(std::move(bytes)));
  const std::string_view kind = cooked::to_string(file.view.kind);
  out.json.field("kind", kind);
  out.json.field("cooked_version", file.view.version);
  out.lines.push_back(fmt::format("Cooked {}, version {}; {} bytes", kind, file.view.version, file.bytes->size()));
  switch (file.view.kind) {
    case GRANARY_KIND_TEXTURE:
      describe_cooked_texture(out, cooked::read_texture(granary_file_texture(&file.view)));
      break;
    case GRANARY_KIND_SCENE: describe_cooked_scene(out, file); break;
    case GRANARY_KIND_ACTOR: describe_cooked_actor(out, cooked::read_actor(granary_file_actor(&file.view))); break;
    case GRANARY_KIND_VARIANT:
      describe_cooked_variant(out, cooked::read_variant(granary_file_variant(&file.view)));
      break;
    case GRANARY_KIND_MAP: describe_map(out, cooked::read_map(granary_file_map(&file.view))); break;
    case GRANARY_KIND_SECTOR: describe_sector(out, cooked::read_sector(granary_file_sector(&file.view))); break;
    case GRANARY_KIND_NONE: std::unreachable();
  }
  return {};
}

}  // namespace granary::cli
