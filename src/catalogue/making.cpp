#include "catalogue/making.hpp"

#include <algorithm>

#include <granary_runtime_map.h>

#include "asset/bake_ground.hpp"
#include "asset/block_codec.hpp"
#include "asset/mips.hpp"
#include "base/codes.hpp"
#include "catalogue/opening.hpp"
#include "catalogue/site_plan.hpp"
#include "formats/image/image.hpp"
#include "kinds/map/load.hpp"
#include "kinds/map/source.hpp"
#include "kinds/texture/load.hpp"

namespace granary::catalogue {
namespace {

constexpr uint32_t kLargestTexture = 1024;
constexpr uint32_t kLargestIcon = 512;
constexpr int kJpegQuality = 88;

Image crossed_box() {
  constexpr int kSide = 64;
  Image box{.width = kSide, .height = kSide};
  box.data.reserve(image_size(box.format, kSide, kSide));
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      const int from_line =
          std::min({x, y, kSide - 1 - x, kSide - 1 - y, std::abs(x - y), std::abs(kSide - 1 - x - y)});
      const uint8_t grey = from_line < 2 ? 128 : 88;
      box.data.insert(box.data.end(), {grey, grey, grey, 255});
    }
  }
  return box;
}

// Rgba8, and halved until no side is above `largest`.
Image shrunk(const Image& image, uint32_t largest) {
  glm::uvec2 size(image.width, image.height);
  while (std::max(size.x, size.y) > largest) size = glm::max(size / 2u, 1u);
  return size == glm::uvec2(image.width, image.height) ? decode_image(image) : resize_image(image, size.x, size.y);
}

Bytes to_jpeg(const Image& image) { return image::write_jpeg(image, kJpegQuality); }

struct FileMaker {
  const Workshop& workshop;
  kinds::Library library;
  Diagnostics& warnings;

  Result<Bytes> operator()(const Given& given) const { return to_bytes(*given.bytes); }
  Result<Bytes> operator()(const ModelFile& model) const { return make_glb(library, model, workshop.needs, warnings); }
  Result<Bytes> operator()(const SashFile& sash) const { return make_glb(library, sash, workshop.needs, warnings); }
  Result<Bytes> operator()(const ClipFile& clip) const { return make_glb(library, clip, warnings); }
  Result<Bytes> operator()(const MapFile& map) const { return make_glb(library, map, workshop.needs, warnings); }

  Result<Bytes> operator()(const TextureFile& texture) const {
    GRANARY_TRY(Image picture, load(texture.file, kLargestTexture));
    if (texture.channels == gltf::Channels::All) return image::write_png(picture);
    if (texture.channels == gltf::Channels::Gloss) {
      for (size_t i = 0; i < picture.data.size(); i += 4) std::fill_n(&picture.data[i], 3, picture.data[i + 3]);
    }
    return to_jpeg(picture);
  }

  Result<Bytes> operator()(const Icon& icon) const { return load(icon.file, kLargestIcon).transform(image::write_png); }

  Result<Bytes> operator()(const GroundTexture& ground) const {
    Diagnostics told_with_the_map;
    GRANARY_TRY(kinds::MapSource source, kinds::load_map(workshop.files, ground.folder, told_with_the_map));
    const auto no_property = [](uint32_t /*id*/) { return std::string(); };
    GRANARY_TRY(Sector sector,
                kinds::load_sector(workshop.files, source.sectors, ground.place, no_property, told_with_the_map));
    World world{.name = ground.folder, .map = std::move(source.map), .sectors = {std::move(sector)}};
    kinds::load_scenery(library, world, {.decode_textures = false}, told_with_the_map);
    const std::vector<Image> weights = ground_weights(world.sectors[0], granary_blend_layers);
    return to_jpeg(bake_ground(world.map, world.sectors[0], weights, kGroundPictureSide));
  }

  Result<Bytes> operator()(const Portrait& portrait) const {
    // The figure has said why it has no body.
    if (portrait.body.file.empty()) return image::write_png(crossed_box());
    GRANARY_TRY(kinds::Opened opened, open_portrait(library, portrait, warnings));
    Framing framing = portrait.of_head ? Framing::Head : Framing::Figure;
    if (portrait.body.is_held) framing = Framing::Weapon;
    return workshop.studio->draw(opened, framing, warnings).transform(image::write_png);
  }

  Result<Bytes> operator()(const MapPicture& map) const {
    GRANARY_TRY(kinds::Opened opened, open_map(library, map.folder, Pixels::Decoded, warnings));
    return workshop.studio->draw(opened, Framing::Map, warnings).transform(to_jpeg);
  }

  Result<Bytes> operator()(const EffectPicture& effect) const {
    GRANARY_TRY(kinds::Opened opened, open_effect(library, effect.file, warnings));
    return workshop.studio->draw(opened, Framing::Effect, warnings).transform(to_jpeg);
  }

  Result<Bytes> operator()(const EffectMovie& effect) const {
    GRANARY_TRY(kinds::Opened opened, open_effect(library, effect.file, warnings));
    return workshop.studio->film(opened, warnings);
  }

  Result<Image> load(const std::string& file, uint32_t largest) const {
    GRANARY_TRY(const kinds::SharedTexture texture, kinds::load_texture(library, file, warnings));
    return shrunk(texture->levels[0], largest);
  }
};

}  // namespace

Result<Bytes> make_file(const Order& order, const Workshop& workshop, Diagnostics& warnings) {
  Diagnostics found;
  const FileMaker maker{.workshop = workshop, .library = kinds::source_library(workshop.files), .warnings = found};
  Result<Bytes> made = std::visit(maker, order);
  if (!made && made.error().is(kOutOfMemory)) return Failure(std::move(made.error()).in(subject_of(order)));
  if (!made) {
    found.push_back(std::move(made.error()));
    made = placeholder_for(name_of(order));
  }
  if (found.empty()) return made;
  make_warnings(found);
  append(warnings, std::move(found), subject_of(order));
  return made;
}

Bytes placeholder_for(std::string_view name) {
  if (name.ends_with(".glb")) return empty_glb();
  return name.ends_with(".jpg") ? to_jpeg(crossed_box()) : image::write_png(crossed_box());
}

}  // namespace granary::catalogue
