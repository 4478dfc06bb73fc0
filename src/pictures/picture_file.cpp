#include "pictures/picture_file.hpp"

#include <algorithm>

#include "base/byte_writer.hpp"
#include "base/codes.hpp"
#include "base/disk.hpp"
#include "formats/image/game_texture.hpp"
#include "formats/image/image.hpp"
#include "pictures/codes.hpp"
#include "tasks/codes.hpp"

namespace granary::pictures {
namespace {

// Stands where each format names the program that made a file. It tells an earlier picture from a texture.
constexpr std::string_view kMark = "Granary render";

// The mark is the software id of TGA 2's extension area.
Bytes marked_tga(const Image& picture) {
  constexpr uint16_t kAreaSize = 495;
  constexpr size_t kSoftwareAt = 426;
  constexpr uint8_t kUsefulAlpha = 3;
  ByteWriter file;
  file.bytes(image::write_game_tga(picture));
  const auto area_at = static_cast<uint32_t>(file.size());
  file.write(kAreaSize);
  file.zeros(area_at + kSoftwareAt - file.size());
  file.text(kMark);
  file.zeros(area_at + kAreaSize - 1 - file.size());
  file.write(kUsefulAlpha);
  file.write(area_at);
  file.zeros(4);  // No developer area.
  file.text("TRUEVISION-XFILE.");
  file.zeros(1);
  return file.take();
}

// The mark is in the header's reserved words.
Bytes marked_dds(const Image& picture) {
  constexpr ptrdiff_t kReservedAt = 32;
  Bytes file = image::write_dds({.levels = {picture}});
  std::ranges::copy(kMark, file.begin() + kReservedAt);
  return file;
}

// The mark is a comment after the JFIF segment, which must come first.
Bytes marked_jpeg(const Image& picture) {
  constexpr ptrdiff_t kJfifEnd = 20;
  Bytes comment{0xff, 0xfe, 0, kMark.size() + 2};
  comment.append_range(as_bytes(kMark));
  Bytes file = image::write_jpeg(picture);
  file.insert_range(file.begin() + kJfifEnd, comment);
  return file;
}

struct MarkedFormat {
  std::string_view ending;
  Bytes (*write)(const Image&);
  bool has_alpha = true;
};

constexpr std::array<MarkedFormat, 4> kMarkedFormats{{{.ending = ".tga", .write = marked_tga},
                                                      {.ending = ".dds", .write = marked_dds},
                                                      {.ending = ".jpg", .write = marked_jpeg, .has_alpha = false},
                                                      {.ending = ".jpeg", .write = marked_jpeg, .has_alpha = false}}};

constexpr auto kUnwrittenFormats =
    std::to_array<std::string_view>({".avif", ".bmp", ".exr", ".gif", ".hdr", ".ico", ".jxl", ".ktx", ".ktx2", ".ppm",
                                     ".psd", ".svg", ".tif", ".tiff", ".webp"});

const MarkedFormat* marked_format_of(const Path& path) {
  const auto found = std::ranges::find(kMarkedFormats, tasks::extension_of_path(path), &MarkedFormat::ending);
  return found == kMarkedFormats.end() ? nullptr : &*found;
}

// Any PNG counts under a name that the game would not read.
Result<> check_replaceable(const Path& path) {
  if (real_disk().status(to_text(path)).kind != FileKind::File) return {};
  GRANARY_TRY(const Bytes old, read_file(path));
  const std::string_view text = as_text(old);
  const bool is_picture = marked_format_of(path) ? text.contains(kMark) : text.starts_with("\x89PNG");
  if (is_picture || old.empty()) return {};
  return fail(tasks::kOutputIsSource, "its picture would replace {}, which is not a picture of Granary's",
              to_text(path));
}

}  // namespace

bool names_picture_file(const Path& output) {
  return (tasks::extension_of_path(output) == ".png" || marked_format_of(output)) && !tasks::names_folder(output);
}

bool names_moving_picture(const Path& output) {
  return tasks::extension_of_path(output) == ".apng" && !tasks::names_folder(output);
}

Result<> check_picture_format(const Path& output, bool is_transparent) {
  if (tasks::names_folder(output)) return {};
  const std::string ending = tasks::extension_of_path(output);
  if (std::ranges::contains(kUnwrittenFormats, ending)) {
    return fail(
        kUsage,
        "-o: Granary writes no {} files; end the name in .png, .tga, .dds or .jpg, or in .apng for a moving picture",
        ending);
  }
  const MarkedFormat* format = marked_format_of(output);
  if (format && is_transparent && !format->has_alpha) {
    return fail(kUsage, "-o: a {} file cannot be transparent; end the name in .png, .tga or .dds", ending);
  }
  return {};
}

Result<> write_picture(const tasks::Outputs& outputs, const Path& path, const Image& picture, Diagnostics& warnings) {
  const std::string ending = tasks::extension_of_path(path);
  if (ending != ".png") GRANARY_CHECK(check_replaceable(path));
  if (const MarkedFormat* format = marked_format_of(path)) return outputs.write(path, format->write(picture));

  GRANARY_CHECK(outputs.write(path, image::write_png(picture)));
  if (!ending.empty() && ending != ".png") {
    warnings.push_back(
        warning(kMisnamedPicture, "it is a PNG file, but its name ends in {}", ending).in(to_text(path)));
  }
  return {};
}

Result<> write_moving_picture(const tasks::Outputs& outputs, const Path& path, ByteView file) {
  GRANARY_CHECK(check_replaceable(path));
  return outputs.write(path, file);
}

}  // namespace granary::pictures
