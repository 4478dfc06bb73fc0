#include "kinds/texture/load.hpp"

#include <algorithm>

#include "asset/strips.hpp"
#include "formats/cooked/texture.hpp"
#include "formats/image/image.hpp"
#include "kinds/cooked_file.hpp"
#include "kinds/texture/cache.hpp"
#include "kinds/texture/sub_image.hpp"

namespace granary::kinds {
namespace {

Result<SharedTexture> decode(const Library& library, std::string_view package, Diagnostics& warnings) {
  if (library.is_cooked) {
    GRANARY_TRY(const cooked::File file, open_cooked(library, package, GRANARY_KIND_TEXTURE));
    return std::make_shared<const Texture>(cooked::read_texture(granary_file_texture(&file.view)));
  }
  GRANARY_TRY(Texture texture, read_with(image::read_image, *library.files, package, warnings));
  return std::make_shared<const Texture>(std::move(texture));
}

bool is_black_image(const Image& image) {
  constexpr uint8_t kBlack = 8;
  return all_strips(image, [&](ByteView pixels) {
    for (size_t i = 0; i < pixels.size(); i += 4) {
      if (std::max({pixels[i], pixels[i + 1], pixels[i + 2]}) > kBlack) return false;
    }
    return true;
  });
}

}  // namespace

bool is_texture_name(std::string_view package) { return image::has_image_extension(package); }

Result<SharedTexture> load_texture(const Library& library, std::string_view package, Diagnostics& warnings) {
  // It is not cached, since its version would not show that its picture has changed.
  if (is_sub_image_name(package)) {
    GRANARY_TRY(Texture part, load_sub_image(library, package, warnings));
    return std::make_shared<const Texture>(std::move(part));
  }
  return load_whole_texture(library, package, warnings);
}

Result<SharedTexture> load_whole_texture(const Library& library, std::string_view package, Diagnostics& warnings) {
  const std::optional<FileVersion> version = library.textures ? library.files->version(package) : std::nullopt;
  if (!version) return decode(library, package, warnings);
  const auto decode_it = [&](Diagnostics& found) { return decode(library, package, found); };
  return library.textures->find_or_decode(library.file_of(package), *version, decode_it, warnings);
}

// The smallest level rules out nearly every texture at no cost.
bool is_black(const Texture& texture) {
  return is_black_image(texture.levels.back()) && is_black_image(texture.levels.front());
}

}  // namespace granary::kinds
