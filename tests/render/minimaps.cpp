#include "minimaps.hpp"

#include "asset/mips.hpp"
#include "base/folder_source.hpp"
#include "drawing.hpp"
#include "kinds/map/load.hpp"
#include "render/map_drawable.hpp"

namespace granary::test {
namespace {

Lumas blank_for(const Map& map) {
  const glm::ivec2 size(map.columns * kSectorTiles, map.rows * kSectorTiles);
  return {size, std::vector<float>(static_cast<size_t>(size.x) * size.y)};
}

void paste(Lumas& lumas, const Image& image, glm::uvec2 corner) {
  for (uint32_t y = 0; y < image.height; ++y) {
    for (uint32_t x = 0; x < image.width; ++x) {
      lumas.values.at(size_t{corner.y + y} * lumas.size.x + corner.x + x) =
          glm::dot(vec3(pixel(image, x, y)), vec3(0.3f, 0.59f, 0.11f));
    }
  }
}

}  // namespace

World load_corpus_map(std::string_view folder) {
  Diagnostics ignored;
  const FolderSource files(to_text(corpus("metin2")));
  const kinds::Library library = kinds::source_library(files);
  return must(kinds::load_world(library, kinds::find_map(library, folder), {}, ignored));
}

float Lumas::at(glm::ivec2 pixel) const {
  return values[(pixel.y + size.y) % size.y * size.x + (pixel.x + size.x) % size.x];
}

Lumas top_view(World world) {
  Lumas lumas = blank_for(world.map);
  render::MapDrawable drawable(std::move(world));
  const gpu::Size size = drawable.natural_size({.top = true});
  const render::Style style{.look = render::Look::Game, .background = {0, 0, 0, 1}};
  paste(lumas, must(renderer().picture(scene_of(drawable, style, size, {.top = true}), size)), {0, 0});
  return lumas;
}

Lumas minimaps_of(const World& world) {
  Lumas lumas = blank_for(world.map);
  for (const Sector& sector : world.sectors) {
    paste(lumas, resize_image(load_image(corpus("metin2/" + sector.minimap)), kSectorTiles, kSectorTiles),
          glm::uvec2(sector.place.column, sector.place.row) * kSectorTiles);
  }
  return lumas;
}

void Correlation::add(double a, double b) {
  count += 1;
  sums += glm::dvec2(a, b);
  squares += glm::dvec2(a * a, b * b);
  products += a * b;
}

double Correlation::value() const {
  const glm::dvec2 spreads = count * squares - sums * sums;
  return (count * products - sums.x * sums.y) / std::sqrt(spreads.x * spreads.y);
}

}  // namespace granary::test
