#include "asset/bake_ground.hpp"

#include <algorithm>
#include <cmath>

#include "asset/lanes.hpp"
#include "asset/mips.hpp"
#include "asset/terrain.hpp"

namespace granary {
namespace {

using lanes::Floats;

// The two texels that one coordinate falls between.
struct Tap {
  uint32_t first = 0;
  uint32_t second = 0;
  float share = 0;  // Of the second.
};

// For the middles of `count` even steps from `start` over `length`, in widths of an image with `size` texels.
std::vector<Tap> taps_along(double start, double length, uint32_t count, uint32_t size, bool repeats) {
  std::vector<Tap> taps(count);
  for (uint32_t i = 0; i < count; ++i) {
    const double uv = start + length * (i + 0.5) / count;
    const double texel =
        repeats ? (uv - std::floor(uv)) * size - 0.5 + size : std::clamp(uv * size - 0.5, 0.0, size - 1.0);
    const auto first = static_cast<uint32_t>(texel);
    taps[i] = {first % size, (first + 1) % size, static_cast<float>(texel - first)};
  }
  return taps;
}

// Samples Rgba8 pixels bilinearly, at the pixels of the baked picture, one row at a time.
class Sampler {
 public:
  Sampler(Bytes pixels, glm::uvec2 size, glm::dvec2 start, glm::dvec2 length, uint32_t side, bool repeats)
      : pixels_(std::move(pixels)),
        blended_(size.x),
        columns_(taps_along(start.x, length.x, side, size.x, repeats)),
        rows_(taps_along(start.y, length.y, side, size.y, repeats)) {}

  // Gives the greatest value of each channel in that row.
  Floats go_to_row(uint32_t y) {
    const auto [top, bottom, down] = rows_[y];
    const uint8_t* upper = &pixels_[4 * blended_.size() * top];
    const uint8_t* lower = &pixels_[4 * blended_.size() * bottom];
    Floats greatest{};
    for (size_t x = 0; x < blended_.size(); ++x) {
      const Floats above = lanes::load_bytes(upper + 4 * x);
      blended_[x] = above + (lanes::load_bytes(lower + 4 * x) - above) * down;
      greatest = lanes::max(blended_[x], greatest);
    }
    return greatest;
  }

  // From 0 to 255.
  Floats at(uint32_t x) const {
    const auto [left, right, across] = columns_[x];
    return blended_[left] + (blended_[right] - blended_[left]) * across;
  }

 private:
  Bytes pixels_;
  std::vector<Floats> blended_;  // The two rows of texels around the current row.
  std::vector<Tap> columns_;
  std::vector<Tap> rows_;
};

// The texture is first reduced until its texels are as large as the picture's. With none it is white.
Sampler sampler_of(const Texture* texture, glm::dvec2 start, glm::dvec2 repeats_across, uint32_t side, bool repeats) {
  if (texture == nullptr) return {Bytes(4, 255), {1, 1}, start, repeats_across, side, repeats};
  const Image& top = texture->levels.front();
  const glm::dvec2 wanted = glm::round(static_cast<double>(side) / glm::max(glm::abs(repeats_across), 1e-3));
  const glm::uvec2 size = glm::clamp(wanted, glm::dvec2(1), glm::dvec2(top.width, top.height));
  const auto is_large_enough = [&](const Image& level) { return level.width >= size.x && level.height >= size.y; };
  const Image& level = *std::find_if(texture->levels.rbegin(), texture->levels.rend(), is_large_enough);
  return {resize_image(level, size.x, size.y).data, size, start, repeats_across, side, repeats};
}

// Adds one layer to a row of the picture, by one channel of `shares`.
void add_paint(std::span<Floats> colours, Sampler& paint, uint32_t y, std::span<const Floats> shares, int channel) {
  paint.go_to_row(y);
  for (uint32_t x = 0; x < colours.size(); ++x) {
    if (const float share = shares[x][channel]; share > 0) colours[x] += paint.at(x) * share;
  }
}

}  // namespace

std::vector<Image> ground_weights(const Sector& sector, BlendLayers& blend) {
  constexpr size_t kImageSize = image_size(PixelFormat::Rgba8, kSectorTiles, kSectorTiles);
  Bytes all(round_up(sector.layers.size(), 4) / 4 * kImageSize);
  blend(sector.tiles.data(), sector.layers.data(), sector.layers.size(), all.data());
  std::vector<Image> images;
  for (ByteView rest = all; !rest.empty(); rest = rest.subspan(kImageSize)) {
    images.push_back({PixelFormat::Rgba8, kSectorTiles, kSectorTiles, to_bytes(rest.first(kImageSize))});
  }
  return images;
}

Image bake_ground(const Map& map, const Sector& sector, std::span<const Image> weights, uint32_t side) {
  std::vector<Sampler> masks;
  masks.reserve(weights.size());
  for (const Image& image : weights) {
    masks.emplace_back(image.data, glm::uvec2(kSectorTiles), glm::dvec2(0), glm::dvec2(1), side, false);
  }
  std::vector<Sampler> paints;
  for (const uint8_t number : sector.layers) {
    const GroundLayer* found = find_layer(map, number);
    const GroundLayer layer = found != nullptr ? *found : GroundLayer();
    const glm::dvec2 across = glm::dvec2(layer.scale) * double{kSectorSize};
    const glm::dvec2 start = across * glm::dvec2(sector.place.column, sector.place.row) + glm::dvec2(layer.offset);
    paints.push_back(sampler_of(layer.texture.image.get(), start, across, side, true));
  }
  Sampler shadow = sampler_of(sector.shadow.image.get(), glm::dvec2(0), glm::dvec2(1), side, false);

  Image baked{PixelFormat::Rgba8, side, side, Bytes(image_size(PixelFormat::Rgba8, side, side))};
  std::vector<Floats> shares(side);
  std::vector<Floats> colours(side);
  for (uint32_t y = 0; y < side; ++y) {
    std::ranges::fill(colours, Floats{});
    for (size_t i = 0; i < masks.size(); ++i) {
      const Floats greatest = masks[i].go_to_row(y);
      if (lanes::largest(greatest) == 0) continue;
      for (uint32_t x = 0; x < side; ++x) shares[x] = masks[i].at(x);
      for (int channel = 0; channel < 4; ++channel) {
        if (greatest[channel] > 0) add_paint(colours, paints[4 * i + channel], y, shares, channel);
      }
    }
    shadow.go_to_row(y);
    uint8_t* pixel = &baked.data[size_t{4} * side * y];
    for (uint32_t x = 0; x < side; ++x, pixel += 4) {
      lanes::store_bytes(pixel, colours[x] * shadow.at(x) * (1 / (255.0f * 255)) + 0.5f);
      pixel[3] = 255;
    }
  }
  return baked;
}

}  // namespace granary
