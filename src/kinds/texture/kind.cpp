// Image files, of any format that is read.

#include <fmt/format.h>
#include <granary_runtime_table.h>

#include "asset/block_codec.hpp"
#include "base/text.hpp"
#include "formats/cooked/texture.hpp"
#include "formats/image/image.hpp"
#include "formats/metin2/lists.hpp"
#include "kinds/checking.hpp"
#include "kinds/description.hpp"
#include "kinds/texture/load.hpp"
#include "kinds/texture/recipes.hpp"
#include "kinds/texture/sub_image.hpp"

namespace granary::kinds {
namespace {

constexpr Need kNeedPicture{kMissingTexture, "picture", Severity::Warning, true};

Result<> open_texture(Opened& opened, const Outfit& /*outfit*/, const OpenOptions& /*options*/, Diagnostics& warnings) {
  GRANARY_TRY(opened.content, load_texture(opened.library, opened.package, warnings));
  return {};
}

Result<> check_texture(Checking& checking, ByteView bytes) {
  GRANARY_CHECK(image::read_image(bytes, checking.findings));
  return {};
}

void describe_picture(Description& out, const image::Description& picture) {
  out.json.field("encoding", picture.encoding);
  out.json.field("width", picture.width);
  out.json.field("height", picture.height);
  out.json.field("levels", picture.levels);
  out.json.field("faces", picture.faces);
  out.lines.push_back(fmt::format("{}x{}, {}, {}{}", picture.width, picture.height, picture.encoding,
                                  count_of(picture.levels, "level"), picture.faces == 1 ? "" : ", a cube map"));
}

Result<> describe_image(Description& out, const Describing& input) {
  GRANARY_TRY(const image::Description picture, image::describe_image(input.bytes));
  out.json.field("kind", "texture");
  out.json.field("container", picture.container);
  out.lines.push_back(fmt::format("{} image; {} bytes", picture.container, input.bytes.size()));
  describe_picture(out, picture);
  return {};
}

void describe_cooked_texture(Description& out, const cooked::File& file) {
  const Texture texture = cooked::read_texture(granary_file_texture(&file.view));
  const Image& top = texture.levels[0];
  describe_picture(out, {.encoding = std::string(to_string(top.format)),
                         .width = top.width,
                         .height = top.height,
                         .levels = static_cast<uint32_t>(texture.levels.size()),
                         .faces = static_cast<uint32_t>(texture.other_faces.size() + 1)});
}

Result<> check_sub_image(Checking& checking, ByteView bytes) {
  GRANARY_TRY(const metin2::SubImage sub, metin2::read_sub_image(bytes, checking.findings));
  checking.follow(sub.image, kNeedPicture);
  return {};
}

void describe_rectangle(Description& out, const granary_sub_image& sub) {
  out.json.field("image", sub.texture);
  out.json.field("left", sub.left);
  out.json.field("top", sub.top);
  out.json.field("width", sub.width);
  out.json.field("height", sub.height);
  out.lines.push_back(
      fmt::format("{}x{} pixels of {}, from {},{}", sub.width, sub.height, sub.texture, sub.left, sub.top));
}

Result<> describe_sub_image(Description& out, const Describing& input) {
  Diagnostics ignored;
  GRANARY_TRY(const metin2::SubImage sub, metin2::read_sub_image(input.bytes, ignored));
  out.json.field("kind", "sub-image");
  describe_rectangle(out, {.texture = sub.image.path.c_str(),
                           .left = sub.left,
                           .top = sub.top,
                           .width = sub.right - sub.left,
                           .height = sub.bottom - sub.top});
  return {};
}

void describe_cooked_sub_image(Description& out, const cooked::File& file) {
  describe_rectangle(out, granary_file_sub_image(&file.view));
}

}  // namespace

void add_texture_kinds(KindTable& table) {
  table.rows.push_back({.name = "texture",
                        .claims = is_texture_name,
                        .sniffs = image::is_image,
                        .cooked_as = GRANARY_KIND_TEXTURE,
                        .open = open_texture,
                        .in_batch = [](std::string_view) { return InBatch::IfNoOthers; },
                        .check = check_texture,
                        .needs_referrer = true,
                        .describe = describe_image,
                        .describe_cooked = describe_cooked_texture,
                        .recipes = texture_recipes});
  table.rows.push_back({.name = "sub-image",
                        .claims = is_sub_image_name,
                        .cooked_as = GRANARY_KIND_SUB_IMAGE,
                        .open = open_texture,
                        .check = check_sub_image,
                        .describe = describe_sub_image,
                        .describe_cooked = describe_cooked_sub_image,
                        .recipes = sub_image_recipes});
}

}  // namespace granary::kinds
