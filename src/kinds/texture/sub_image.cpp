#include "kinds/texture/sub_image.hpp"

#include "asset/block_codec.hpp"
#include "formats/metin2/codes.hpp"
#include "formats/metin2/lists.hpp"
#include "kinds/resolver.hpp"
#include "kinds/texture/load.hpp"

namespace granary::kinds {

bool is_sub_image_name(std::string_view package) { return package.ends_with(".sub"); }

Result<Texture> load_sub_image(const Library& library, std::string_view package, Diagnostics& warnings) {
  GRANARY_TRY(const metin2::SubImage sub, read_with(metin2::read_sub_image, *library.files, package, warnings));
  GRANARY_TRY(const std::string picture, follow(*library.files, sub.image, kNeedTexture, package));
  if (is_sub_image_name(picture)) return Failure(error(metin2::kIncomplete, "its image is another .sub").in(package));
  GRANARY_TRY(const SharedTexture texture, load_texture(library, picture, warnings));
  const Image whole = decode_image(texture->levels[0]);
  if (sub.left >= whole.width || sub.top >= whole.height) {
    return Failure(
        error(metin2::kIncomplete, "its rectangle lies outside {}, which is {}x{}", picture, whole.width, whole.height)
            .in(package));
  }
  Image part{.width = std::min(sub.right, whole.width) - sub.left,
             .height = std::min(sub.bottom, whole.height) - sub.top};
  for (size_t row = sub.top; row < sub.top + part.height; ++row) {
    part.data.append_range(ByteView(whole.data).subspan(4 * (row * whole.width + sub.left), 4 * size_t{part.width}));
  }
  return Texture{.levels = {std::move(part)}};
}

}  // namespace granary::kinds
