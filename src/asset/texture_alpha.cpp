#include "asset/texture_alpha.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "asset/block_codec.hpp"
#include "asset/strips.hpp"

namespace granary {
namespace {

using Histogram = std::array<uint64_t, 256>;

Histogram count_alphas(const Image& image) {
  if (is_block_format(image.format)) return count_alphas(decode_image(image));
  Histogram counts{};
  for (size_t i = 3; i < image.data.size(); i += 4) ++counts[image.data[i]];
  return counts;
}

bool top_is_opaque(const std::vector<Image>& levels) {
  return all_strips(levels.front(), [](ByteView pixels) {
    uint8_t common = 255;
    for (size_t i = 3; i < pixels.size(); i += 4) common &= pixels[i];
    return common == 255;
  });
}

}  // namespace

bool is_opaque(const Texture& texture) {
  return top_is_opaque(texture.levels) && std::ranges::all_of(texture.other_faces, top_is_opaque);
}

bool looks_cut_out(const Texture& texture) {
  constexpr int kNear = 16;  // Values counted at each end: one step of Bc2's alpha.
  const Image& top = texture.levels.front();
  const Histogram counts = count_alphas(top);
  const uint64_t all = uint64_t{top.width} * top.height;
  const uint64_t clear = std::accumulate(counts.begin(), counts.begin() + kNear, uint64_t{0});
  const uint64_t solid = std::accumulate(counts.end() - kNear, counts.end(), uint64_t{0});
  return clear * 100 > all * 5 && solid * 100 > all * 20;
}

}  // namespace granary
