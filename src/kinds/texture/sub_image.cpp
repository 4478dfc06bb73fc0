#include "kinds/texture/sub_image.hpp"

#include "asset/block_codec.hpp"
#include "base/codes.hpp"
#include "base/json_writer.hpp"
#include "formats/cooked/builder.hpp"
#include "formats/image/image.hpp"
#include "formats/metin2/codes.hpp"
#include "formats/metin2/lists.hpp"
#include "kinds/cooked_file.hpp"
#include "kinds/resolver.hpp"
#include "kinds/texture/load.hpp"
#include "runtime/table_layout.hpp"

namespace granary::kinds {
namespace {

constexpr int kSubImageJsonVersion = 1;

Result<std::string> picture_of(const FileSource& files, const metin2::SubImage& sub, std::string_view package) {
  GRANARY_TRY(std::string picture, follow(files, sub.image, kNeedTexture, package));
  if (is_sub_image_name(picture)) return Failure(error(metin2::kIncomplete, "its image is another .sub").in(package));
  return picture;
}

// A cooked file, whose rectangle is cut to the picture.
Result<cooked::File> compile_sub_image(const FileSource& files, const metin2::SubImage& sub, std::string_view package) {
  GRANARY_TRY(const std::string picture, picture_of(files, sub, package));
  GRANARY_TRY(const Bytes bytes, files.read(picture));
  GRANARY_TRY(const image::Description whole, in_file(picture, image::describe_image(bytes)));
  if (sub.left >= whole.width || sub.top >= whole.height) {
    return Failure(
        error(metin2::kIncomplete, "its rectangle lies outside {}, which is {}x{}", picture, whole.width, whole.height)
            .in(package));
  }
  cooked::Builder builder(sizeof(layout::SubImage));
  const layout::SubImage root{.texture = builder.text(picture),
                              .left = sub.left,
                              .top = sub.top,
                              .width = std::min(sub.right, whole.width) - sub.left,
                              .height = std::min(sub.bottom, whole.height) - sub.top,
                              .picture_width = whole.width,
                              .picture_height = whole.height};
  return in_file(package, cooked::open_file(builder.finish(GRANARY_KIND_SUB_IMAGE, root)));
}

Result<cooked::File> open_sub_image(const Library& library, std::string_view package, Diagnostics& warnings) {
  if (library.is_cooked) return open_cooked(library, package, GRANARY_KIND_SUB_IMAGE);
  GRANARY_TRY(const metin2::SubImage sub, read_with(metin2::read_sub_image, *library.files, package, warnings));
  return compile_sub_image(*library.files, sub, package);
}

struct PixelRun {
  uint32_t first = 0;
  uint32_t count = 0;
};

// Of the `size` pixels in a row or a column, those between two edges. There is at least one.
PixelRun pixels_between(float from, float to, uint32_t size) {
  const auto nearest = [&](float edge) { return static_cast<uint32_t>(std::lround(edge * static_cast<float>(size))); };
  const uint32_t first = std::min(nearest(from), size - 1);
  return {.first = first, .count = std::clamp(nearest(to), first + 1, size) - first};
}

std::string sub_image_as_json(const granary_sub_image& sub) {
  JsonWriter json;
  json.object([&] {
    json.field("version", kSubImageJsonVersion);
    json.field("texture", sub.texture);
    json.field("left", sub.left);
    json.field("top", sub.top);
    json.field("width", sub.width);
    json.field("height", sub.height);
    json.key("uv").values(sub.uv);
  });
  return json.text();
}

Result<> cook_sub_image(cook::Context& context, OutputFormat format) {
  GRANARY_TRY(const metin2::SubImage sub,
              read_with(metin2::read_sub_image, context, context.name(), context.diagnostics()));
  Result<cooked::File> file = compile_sub_image(context, sub, context.name());
  if (!file && file.error().is(kFileUnreadable)) return Failure(std::move(file.error()));
  if (!file) {  // A fault of its picture is a warning, as it is for a model.
    context.diagnostics().push_back(std::move(file.error()).as(Severity::Warning));
    return {};
  }
  const granary_sub_image view = granary_file_sub_image(&file->view);
  context.needs(view.texture);
  if (format == OutputFormat::Gltf) {
    context.write(".json", to_bytes(sub_image_as_json(view)));
  } else {
    context.write(cooked::kSuffix, *file->bytes);
  }
  return {};
}

}  // namespace

bool is_sub_image_name(std::string_view package) { return package.ends_with(".sub"); }

Result<Texture> load_sub_image(const Library& library, std::string_view package, Diagnostics& warnings) {
  GRANARY_TRY(const cooked::File file, open_sub_image(library, package, warnings));
  const granary_sub_image sub = granary_file_sub_image(&file.view);
  GRANARY_TRY(const SharedTexture texture, load_whole_texture(library, sub.texture, warnings));
  const Image whole = decode_image(texture->levels[0]);
  const PixelRun across = pixels_between(sub.uv[0], sub.uv[2], whole.width);
  const PixelRun down = pixels_between(sub.uv[1], sub.uv[3], whole.height);
  Image part{.width = across.count, .height = down.count};
  for (size_t row = down.first; row < down.first + down.count; ++row) {
    const size_t start = 4 * (row * whole.width + across.first);
    part.data.append_range(ByteView(whole.data).subspan(start, 4 * size_t{part.width}));
  }
  return Texture{.levels = {std::move(part)}};
}

std::vector<cook::Recipe> sub_image_recipes(const Target& target) {
  return {{.name = "sub-image",
           .version = 1,
           .claims = is_sub_image_name,
           .cook = [format = target.format](cook::Context& context) { return cook_sub_image(context, format); }}};
}

}  // namespace granary::kinds
