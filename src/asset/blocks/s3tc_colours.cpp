// Four blocks are fitted at once, one in each lane. The ends start on the line along which the colours vary most, and
// are then moved by least squares while that helps. No lane's result depends on another's.

#include "asset/blocks/s3tc_colours.hpp"

#include <algorithm>
#include <climits>

#include "asset/blocks/fitting.hpp"
#include "asset/lane_masks.hpp"
#include "base/bytes.hpp"

namespace granary::blocks {
namespace {

using lanes::Floats;
using lanes::Integers;
using lanes::Vec3;

constexpr size_t kBlocksAtOnce = 4;

// Sums term(i) over the texels: in four running sums, so that few additions wait for each other.
auto sum_over_texels(auto term) {
  auto a = term(0), b = term(1), c = term(2), d = term(3);
  for (int i = 4; i < 16; i += 4) {
    a = a + term(i);
    b = b + term(i + 1);
    c = c + term(i + 2);
    d = d + term(i + 3);
  }
  return (a + c) + (b + d);
}

struct FourBlocks {
  std::array<Vec3, 16> colours;
  Integers three_colours;  // A mask: the block has holes, and its fourth entry stands for them.
  Integers squares;        // The sum of those of all its colours.
};

struct EndsFit {
  Integers first;
  Integers second;
  Integers indices;  // Two bits for each texel.
  Integers error;    // The sum of squared differences.

  void take(const EndsFit& other, Integers mask) {
    first = mask ? other.first : first;
    second = mask ? other.second : second;
    indices = mask ? other.indices : indices;
    error = mask ? other.error : error;
  }
};

// As `narrow`.
Integers narrowed(Floats value, float largest) {
  const Floats raised = value * largest * (1.0f / 255) + 0.5f;
  return lanes::truncate(lanes::clamp(raised, 0, largest));
}

Integers round_to_565(const Vec3& colour) {
  return narrowed(colour.x, 31) << 11 | narrowed(colour.y, 63) << 5 | narrowed(colour.z, 31);
}

// Gives each texel the nearest entry of the palette between two ends.
EndsFit try_ends(const FourBlocks& blocks, Integers one_end, Integers other_end) {
  // The order of the ends is what tells a decoder how many colours there are.
  const Integers three = blocks.three_colours, swaps = (one_end > other_end) == three;
  EndsFit fit{.first = swaps ? other_end : one_end,
              .second = swaps ? one_end : other_end,
              .indices = Integers{},
              .error = blocks.squares};
  const std::array<Integers, 3> from = unpack_565(fit.first), to = unpack_565(fit.second);
  const auto entry = [&](auto channel_of) {
    return Vec3{lanes::to_floats(channel_of(from[0], to[0])), lanes::to_floats(channel_of(from[1], to[1])),
                lanes::to_floats(channel_of(from[2], to[2]))};
  };
  // With three colours the fourth entry repeats the first, so that no texel takes it.
  const std::array palette{entry([](Integers a, Integers) { return a; }), entry([](Integers, Integers b) { return b; }),
                           entry([&](Integers a, Integers b) { return three ? half_way(a, b) : third_way(a, b); }),
                           entry([&](Integers a, Integers b) { return three ? a : third_way(b, a); })};

  // A key is four times the squared distance, less the texel's own square, plus the index. Floats hold it exactly.
  std::array<Vec3, 4> slopes;
  std::array<Floats, 4> offsets;
  for (int index = 0; index < 4; ++index) {
    slopes[index] = palette[index] * lanes::splat(-8);
    offsets[index] = 4 * dot(palette[index], palette[index]) + static_cast<float>(index);
  }
  for (int i = 16; i-- > 0;) {
    const auto key_of = [&](int index) { return dot(blocks.colours[i], slopes[index]) + offsets[index]; };
    const Integers key =
        lanes::truncate(lanes::min(lanes::min(key_of(0), key_of(1)), lanes::min(key_of(2), key_of(3))));
    fit.indices = fit.indices << 2 | (key & 3);
    fit.error += key >> 2;
  }
  return fit;
}

// The ends that suit the fit's indices best, by least squares. Where those do not decide them, the fit's own.
std::pair<Integers, Integers> ends_for_indices(const FourBlocks& blocks, const EndsFit& fit) {
  const Floats third_entry = blocks.three_colours ? lanes::splat(0.5f) : lanes::splat(1.0f / 3);
  std::array<Floats, 16> of_first, of_second;
  Integers indices = fit.indices;
  for (int i = 0; i < 16; ++i, indices >>= 2) {
    const Integers is_odd = (indices & 1) == 1;
    const Floats at_an_end = is_odd ? lanes::splat(1) : Floats{};
    const Floats between = is_odd ? lanes::splat(2.0f / 3) : third_entry;
    of_second[i] = (indices & 2) == 2 ? between : at_an_end;
    of_first[i] = 1 - of_second[i];
  }
  const Floats aa = sum_over_texels([&](int i) { return of_first[i] * of_first[i]; });
  const Floats ab = sum_over_texels([&](int i) { return of_first[i] * of_second[i]; });
  const Floats bb = sum_over_texels([&](int i) { return of_second[i] * of_second[i]; });
  const Vec3 ax = sum_over_texels([&](int i) { return blocks.colours[i] * of_first[i]; });
  const Vec3 bx = sum_over_texels([&](int i) { return blocks.colours[i] * of_second[i]; });
  const Floats determinant = aa * bb - ab * ab, least = lanes::splat(0.01f), divisor = lanes::max(determinant, least);
  const auto end_of = [&](const Vec3& v) { return round_to_565({v.x / divisor, v.y / divisor, v.z / divisor}); };
  return {determinant < least ? fit.first : end_of(ax * bb - bx * ab),
          determinant < least ? fit.second : end_of(bx * aa - ax * ab)};
}

// Where the colours lie along a line through their mean.
struct Spread {
  Vec3 mean;
  Vec3 direction;  // Unit length, or zero if all colours are equal.
  Floats low;
  Floats high;
};

// Principal component analysis, by power iteration from the channel that varies most.
Spread spread_of(const FourBlocks& blocks) {
  const Vec3 mean = sum_over_texels([&](int i) { return blocks.colours[i]; }) * lanes::splat(1.0f / 16);
  std::array<Vec3, 16> offsets;
  for (int i = 0; i < 16; ++i) offsets[i] = blocks.colours[i] - mean;
  const auto covariance = [&](Floats Vec3::* a, Floats Vec3::* b) {
    return sum_over_texels([&](int i) { return offsets[i].*a * offsets[i].*b; });
  };
  const Floats xx = covariance(&Vec3::x, &Vec3::x), yy = covariance(&Vec3::y, &Vec3::y);
  const Floats zz = covariance(&Vec3::z, &Vec3::z), xy = covariance(&Vec3::x, &Vec3::y);
  const Floats xz = covariance(&Vec3::x, &Vec3::z), yz = covariance(&Vec3::y, &Vec3::z);

  const Floats one = lanes::splat(1), widest = lanes::max(lanes::max(xx, yy), zz);
  const Integers is_flat = widest<1e-3f, is_z = zz> lanes::max(xx, yy), is_y = (yy > xx) & ~is_z;
  const Floats scale = is_flat ? Floats{} : 1 / lanes::max(widest, lanes::splat(1e-3f));
  const lanes::Mat3 matrix{Vec3{xx, xy, xz} * scale, Vec3{xy, yy, yz} * scale, Vec3{xz, yz, zz} * scale};
  Vec3 direction{(is_y | is_z) ? Floats{} : one, is_y ? one : Floats{}, is_z ? one : Floats{}};
  for (int step = 0; step < 4; ++step) direction = matrix * direction;
  const Floats length = is_flat ? one : lanes::sqrt(dot(direction, direction));
  direction = {direction.x / length, direction.y / length, direction.z / length};

  Floats low = dot(offsets[0], direction), high = low;
  for (const Vec3& offset : offsets) {
    low = lanes::min(low, dot(offset, direction));
    high = lanes::max(high, dot(offset, direction));
  }
  return {.mean = mean, .direction = direction, .low = low, .high = high};
}

// For each byte, the two ends whose interpolation comes nearest to it. Near ends win, as GPUs interpolate unequally.
constexpr auto ends_for_bytes(int bits) {
  std::array<std::array<uint8_t, 2>, 256> table{};
  for (int value = 0; value < 256; ++value) {
    const int low = std::max((value >> (8 - bits)) - 2, 0), high = std::min(low + 4, (1 << bits) - 1);
    int least = INT_MAX;
    for (int a = low; a <= high; ++a) {
      for (int b = low; b <= high; ++b) {
        const int miss = third_way(widen(a, bits), widen(b, bits)) - value;
        const int cost = miss * miss * 100 + (a - b) * (a - b);
        if (cost < least) table[value] = {static_cast<uint8_t>(a), static_cast<uint8_t>(b)};
        least = std::min(least, cost);
      }
    }
  }
  return table;
}

// Smooth blocks do better with one interpolated colour than with ends rounded to 5 and 6 bits.
EndsFit fit_flat(const FourBlocks& blocks, const Vec3& mean) {
  static constexpr auto kFiveBits = ends_for_bytes(5), kSixBits = ends_for_bytes(6);
  const Integers red = narrowed(mean.x, 255), green = narrowed(mean.y, 255), blue = narrowed(mean.z, 255);
  const auto end_of = [&](size_t end) {
    const auto in_lane = [&](int lane) {
      return kFiveBits[red[lane]][end] << 11 | kSixBits[green[lane]][end] << 5 | kFiveBits[blue[lane]][end];
    };
    return Integers{in_lane(0), in_lane(1), in_lane(2), in_lane(3)};
  };
  return try_ends(blocks, end_of(0), end_of(1));
}

EndsFit fit_ends(const FourBlocks& blocks) {
  constexpr int kMaxRefinements = 3;
  constexpr float kSmoothSpan = 16;
  const auto [mean, direction, low, high] = spread_of(blocks);
  EndsFit best = try_ends(blocks, round_to_565(mean + direction * low), round_to_565(mean + direction * high));
  Integers may_improve = best.error > 0;
  for (int step = 0; step < kMaxRefinements && lanes::any(may_improve); ++step) {
    const auto [first, second] = ends_for_indices(blocks, best);
    may_improve &= (first != best.first) | (second != best.second);
    if (!lanes::any(may_improve)) break;
    const EndsFit next = try_ends(blocks, first, second);
    may_improve &= next.error < best.error;
    best.take(next, may_improve);
  }
  const Integers is_smooth = ~blocks.three_colours & (high - low <= kSmoothSpan) & (best.error > 0);
  if (lanes::any(is_smooth)) {
    const EndsFit flat = fit_flat(blocks, mean);
    best.take(flat, is_smooth & (flat.error < best.error));
  }
  return best;
}

// The colours of holes must not pull at the line, so they take that of a texel that shows. Returns their indices.
uint32_t fill_holes(Texels& texels) {
  const auto is_hole = [](const Texel& texel) { return texel[3] < 128; };
  uint8_t all_alphas = 255;
  for (const Texel& texel : texels) all_alphas &= texel[3];
  if (all_alphas >= 128) return 0;
  uint32_t indices = 0;
  for (int i = 0; i < 16; ++i) indices |= is_hole(texels[i]) ? 3u << 2 * i : 0;
  const auto shown = std::ranges::find_if_not(texels, is_hole);
  const Texel filling = shown == texels.end() ? Texel{} : *shown;
  std::ranges::replace_if(texels, is_hole, filling);
  return indices;
}

FourBlocks side_by_side(const std::array<Texels, kBlocksAtOnce>& four, Integers three_colours) {
  FourBlocks blocks;
  Floats squares{};
  for (int i = 0; i < 16; ++i) {
    const auto texel_of = [&](size_t lane) { return std::bit_cast<int32_t>(four[lane][i]); };
    const Integers texels{texel_of(0), texel_of(1), texel_of(2), texel_of(3)};
    blocks.colours[i] = {lanes::to_floats(texels & 255), lanes::to_floats(texels >> 8 & 255),
                         lanes::to_floats(texels >> 16 & 255)};
    squares += dot(blocks.colours[i], blocks.colours[i]);
  }
  blocks.three_colours = three_colours;
  blocks.squares = lanes::truncate(squares);
  return blocks;
}

}  // namespace

[[gnu::flatten]] void encode_colours(std::span<const Texels> run, bool keeps_holes, uint8_t* blocks, size_t stride) {
  for (size_t first = 0; first < run.size(); first += kBlocksAtOnce) {
    const size_t count = std::min(run.size() - first, kBlocksAtOnce);
    std::array<Texels, kBlocksAtOnce> four;
    Integers holes{};
    for (size_t lane = 0; lane < kBlocksAtOnce; ++lane) {
      four[lane] = run[first + std::min(lane, count - 1)];
      if (keeps_holes) holes[lane] = static_cast<int32_t>(fill_holes(four[lane]));
    }
    const EndsFit fit = fit_ends(side_by_side(four, holes != 0));
    for (size_t lane = 0; lane < count; ++lane) {
      uint8_t* block = blocks + (first + lane) * stride;
      store(block, static_cast<uint16_t>(fit.first[lane]));
      store(block + 2, static_cast<uint16_t>(fit.second[lane]));
      store<int32_t>(block + 4, fit.indices[lane] | holes[lane]);
    }
  }
}

}  // namespace granary::blocks
