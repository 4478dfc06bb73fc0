#include "kinds/tree/cutout.hpp"

#include <algorithm>
#include <array>

#include "asset/block_codec.hpp"
#include "asset/mips.hpp"

namespace granary::kinds {
namespace {

using glm::ivec2;

constexpr uint32_t kLeastSide = 4;  // One block.
constexpr uint32_t kMaxSide = 1024;

Image blank(PixelFormat format, glm::uvec2 size) {
  return {format, size.x, size.y, Bytes(image_size(format, size.x, size.y))};
}

// Decodes the blocks that hold the texels from `first` to `last`, and moves `first` to the corner of those.
Image decode_part(const Image& image, ivec2& first, ivec2 last) {
  const int block = is_block_format(image.format) ? 4 : 1;
  first = first / block * block;
  Image part = blank(image.format, last + 1 - first);
  const size_t row_size = image_size(image.format, part.width, 1);
  for (size_t row = 0; row * row_size < part.data.size(); ++row) {
    const size_t start = image_size(image.format, image.width, first.y + row * block);
    std::memcpy(&part.data[row * row_size], &image.data[start + image_size(image.format, first.x, 1)], row_size);
  }
  return decode_image(part);
}

uint32_t nearest_side(vec2 edge) {
  return std::clamp(std::bit_floor(static_cast<uint32_t>(glm::length(edge) * 1.5f)), kLeastSide, kMaxSide);
}

// A cell may be turned or mirrored.
Image copy_cell(const Image& atlas, const metin2::TreeCell& cell) {
  const ivec2 size(atlas.width, atlas.height);
  const auto texel_of = [&](vec2 uv) { return glm::clamp(vec2(uv.x, 1 - uv.y), 0.0f, 1.0f) * vec2(size); };
  const vec2 origin = texel_of(cell.top_left);
  const vec2 across = texel_of(cell.top_right) - origin;
  const vec2 down = texel_of(cell.bottom_left) - origin;
  const auto within = [&](vec2 texel) { return glm::clamp(ivec2(texel), ivec2(0), size - 1); };
  ivec2 first = within(origin + glm::min(across, 0.0f) + glm::min(down, 0.0f));
  const ivec2 last = within(origin + glm::max(across, 0.0f) + glm::max(down, 0.0f));
  const Image part = decode_part(atlas, first, last);

  Image copy = blank(PixelFormat::Rgba8, {nearest_side(across), nearest_side(down)});
  for (uint32_t y = 0; y < copy.height; ++y) {
    for (uint32_t x = 0; x < copy.width; ++x) {
      const vec2 share = (vec2(x, y) + 0.5f) / vec2(copy.width, copy.height);
      const ivec2 from = glm::clamp(ivec2(origin + across * share.x + down * share.y), first, last) - first;
      std::memcpy(&copy.data[(size_t{y} * copy.width + x) * 4], &part.data[(from.y * size_t{part.width} + from.x) * 4],
                  4);
    }
  }
  return copy;
}

// Atlases have noise in their alpha, which the game fades trees with. What is drawn becomes solid, and the rest takes
// its mean colour, so that filtering gives no dark fringe. Returns the share that is drawn.
double harden(Image& image) {
  glm::u64vec4 sum(0);
  for (size_t i = 0; i < image.data.size(); i += 4) {
    if (image.data[i + 3] >= kLeastTreeAlpha) sum += glm::u64vec4(load<glm::u8vec3>(&image.data[i]), 1);
  }
  const glm::u8vec3 mean(sum / std::max<uint64_t>(sum.a, 1));
  for (size_t i = 0; i < image.data.size(); i += 4) {
    if (image.data[i + 3] >= kLeastTreeAlpha) {
      image.data[i + 3] = 255;
    } else {
      store(&image.data[i], mean);
    }
  }
  return static_cast<double>(sum.a) / (image.width * image.height);
}

// Scales the alpha so that this share of the level is drawn, going by four filtered samples in each texel.
void keep_coverage(Image& level, double coverage) {
  const ivec2 last(level.width - 1, level.height - 1);
  const auto alpha = [&](int x, int y) {
    return level.data[(std::clamp(y, 0, last.y) * size_t{level.width} + std::clamp(x, 0, last.x)) * 4 + 3];
  };
  std::array<uint32_t, 256> counts{};
  for (int y = 0; y <= last.y; ++y) {
    for (int x = 0; x <= last.x; ++x) {
      for (const ivec2 other : {ivec2(x - 1, y - 1), ivec2(x + 1, y - 1), ivec2(x - 1, y + 1), ivec2(x + 1, y + 1)}) {
        ++counts[(9 * alpha(x, y) + 3 * (alpha(other.x, y) + alpha(x, other.y)) + alpha(other.x, other.y)) / 16];
      }
    }
  }
  const double wanted = coverage * 4 * level.width * level.height;
  uint32_t least = 255;
  for (uint32_t drawn = counts[least]; drawn < wanted && least > 1;) drawn += counts[--least];
  for (size_t i = 3; i < level.data.size(); i += 4) {
    level.data[i] = std::min<uint32_t>((level.data[i] * kLeastTreeAlpha + least - 1) / least, 255);
  }
}

Texture with_mips(Image top) {
  const double coverage = harden(top);
  Texture texture = complete_mips({.levels = {std::move(top)}});
  for (Image& level : std::span(texture.levels).subspan(1)) keep_coverage(level, coverage);
  return texture;
}

}  // namespace

Texture cut_out(const Image& atlas, const metin2::TreeCell& cell) { return with_mips(copy_cell(atlas, cell)); }

Texture blank_cutout() {
  constexpr uint32_t kSide = 32;
  Image oval = blank(PixelFormat::Rgba8, {kSide, kSide});
  for (size_t i = 0; i < oval.data.size() / 4; ++i) {
    const vec2 offset = (vec2(i % kSide, i / kSide) + 0.5f) / float{kSide} - 0.5f;
    if (glm::length(offset) < 0.35f) store(&oval.data[4 * i], ~uint32_t{0});
  }
  return with_mips(std::move(oval));
}

Extent extent_of(const Texture& cutout) {
  const Image& top = cutout.levels[0];
  const vec2 size(top.width, top.height);
  Bounds drawn;
  for (uint32_t y = 0; y < top.height; ++y) {
    for (uint32_t x = 0; x < top.width; ++x) {
      if (top.data[(size_t{y} * top.width + x) * 4 + 3] >= kLeastTreeAlpha) drawn.add(vec3(x, y, 0));
    }
  }
  if (drawn.empty()) return {};
  // It stops half a texel from the edges, which a sampler that repeats would mix.
  return {.min = glm::max(vec2(drawn.min) - 0.5f, 0.5f) / size,
          .max = glm::min(vec2(drawn.max) + 1.5f, size - 0.5f) / size};
}

}  // namespace granary::kinds
