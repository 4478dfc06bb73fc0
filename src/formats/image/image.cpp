#include "formats/image/image.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/image/readers.hpp"

namespace granary::image {
namespace {

struct Container {
  std::string_view signature;
  Result<Description> (*describe)(ByteView);
  Result<Texture> (*read)(ByteView, Diagnostics&);
};

template <Result<Image> (*Read)(ByteView)>
Result<Texture> read_one_level(ByteView bytes, Diagnostics& /*warnings*/) {
  Texture texture;
  GRANARY_TRY(texture.levels.emplace_back(), Read(bytes));
  return texture;
}

constexpr Container kTga{"", describe_tga, read_one_level<read_tga>};
constexpr std::array<Container, 4> kSignedContainers{{{kDdsSignature, describe_dds, read_dds},
                                                      {"\x89PNG", describe_png, read_one_level<read_png>},
                                                      {"\xff\xd8\xff", describe_jpeg, read_one_level<read_jpeg>},
                                                      {"BM", describe_bmp, read_one_level<read_bmp>}}};

// What else turns up under a texture's name.
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kOtherSignatures{{
    {"8BPS", "Photoshop"},
    {"GIF8", "GIF"},
    {"II*", "TIFF"},
    {std::string_view("MM\0*", 4), "TIFF"},
    {"RIFF", "WebP or other RIFF"},
    {"\xabKTX", "KTX"},
    {"#?RADIANCE", "Radiance HDR"},
}};

Result<const Container*> container_of(ByteView bytes) {
  for (const Container& container : kSignedContainers) {
    if (as_text(bytes).starts_with(container.signature)) return &container;
  }
  if (looks_like_tga(bytes)) return &kTga;
  for (const auto& [signature, name] : kOtherSignatures) {
    if (as_text(bytes).starts_with(signature)) return fail(kUnsupported, "{} files are not read", name);
  }
  if (bytes.empty()) return fail(kTruncated, "the file is empty");
  return fail(kUnknownFormat, "the file does not start like a DDS, TGA, BMP, PNG or JPEG image");
}

}  // namespace

Result<> check_size(std::string_view container, uint64_t width, uint64_t height) {
  if (width == 0 || height == 0) return fail(kCorrupt, "the {} header gives a size of {}x{}", container, width, height);
  if (std::max(width, height) <= kMaxTextureSize) return {};
  return fail(kTooLarge, "the {} header gives a size of {}x{}; the limit is {} a side", container, width, height,
              kMaxTextureSize);
}

Result<> check_plausible(const Description& description, uint64_t bytes, uint64_t most_pixels_per_byte) {
  if (uint64_t{description.width} * description.height <= bytes * most_pixels_per_byte) return {};
  return fail(kTruncated, "{} bytes cannot hold a {}x{} {} image", bytes, description.width, description.height,
              description.container);
}

bool has_image_extension(std::string_view name) {
  static constexpr std::array<std::string_view, 6> kExtensions{".dds", ".tga", ".bmp", ".png", ".jpg", ".jpeg"};
  const std::string_view extension = extension_of(name);
  return std::ranges::any_of(kExtensions, [&](auto known) { return equal_ignoring_case(extension, known); });
}

bool is_image(ByteView bytes) { return container_of(bytes).has_value(); }

Result<Description> describe_image(ByteView bytes) {
  GRANARY_TRY(const Container* container, container_of(bytes));
  return container->describe(bytes);
}

Result<Texture> read_image(ByteView bytes, Diagnostics& warnings) {
  GRANARY_TRY(const Container* container, container_of(bytes));
  return container->read(bytes, warnings);
}

}  // namespace granary::image
