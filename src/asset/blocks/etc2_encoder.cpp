// Each mode is solved for directly, where a search would try thousands of base colours; the best result wins.

#include <climits>
#include <span>
#include <utility>

#include "asset/blocks/etc2.hpp"
#include "base/bytes.hpp"

namespace granary::blocks {
namespace etc2 {
namespace {

using Colour = std::array<float, 3>;

struct Candidate {
  uint64_t word = 0;
  int error = INT_MAX;
};

void keep_better(Candidate& best, const Candidate& other) {
  if (other.error < best.error) best = other;
}

constexpr uint64_t place(int value, int lowest_bit, int bits) {
  return static_cast<uint64_t>(value & ((1 << bits) - 1)) << lowest_bit;
}

uint64_t place_index(int index, int texel) {
  return place(index >> 1, 16 + transposed(texel), 1) | place(index, transposed(texel), 1);
}

inline Rgb narrow(const Colour& colour, float brightness, int bits) {
  return {blocks::narrow(colour[0] + brightness, bits), blocks::narrow(colour[1] + brightness, bits),
          blocks::narrow(colour[2] + brightness, bits)};
}

// --- Individual and differential modes ---

constexpr int texel_of_half(bool stacked, int half, int i) { return stacked ? half * 8 + i : transposed(half * 8 + i); }

// A table of steps, and the base colour's brightness that suits it, relative to the half's mean.
struct Guess {
  int table = 0;
  float brightness = 0;
};

constexpr size_t kGuesses = 2;

struct Half {
  Planes<8> planes;
  Colour mean;
  std::array<Guess, kGuesses> guesses;
};

using Lanes = std::array<int16_t, 8>;  // One for each table.

// How far `level` lies from its nearest step around each centre. All are sums of three channels.
inline Lanes misses_of(int16_t level, const Lanes& centres) {
  static constexpr auto kTripled = [](const auto& steps) {
    Lanes tripled;
    std::ranges::transform(steps, tripled.begin(), [](int step) { return 3 * step; });
    return tripled;
  };
  static constexpr Lanes kSmall = kTripled(kSmallSteps), kLarge = kTripled(kLargeSteps);
  Lanes misses;
  for (int table = 0; table < 8; ++table) {
    const int16_t offset = level - centres[table], sign = offset >> 15, size = (offset ^ sign) - sign;
    const int16_t over_small = size - kSmall[table], over_large = size - kLarge[table];
    const int16_t miss = static_cast<int16_t>(over_small + over_large) < 0 ? over_small : over_large;
    misses[table] = (miss ^ sign) - sign;
  }
  return misses;
}

// Steps change only brightness, so a table is chosen in one dimension: on r + g + b, by k-means, with all eight
// tables side by side.
void guess_tables(Half& half) {
  Lanes levels;
  for (int i = 0; i < 8; ++i) levels[i] = static_cast<int>(half.planes[0][i] + half.planes[1][i] + half.planes[2][i]);
  int16_t total = 0, low = INT16_MAX, high = 0;
  for (const int16_t level : levels) {
    total += level;
    low = std::min(low, level);
    high = std::max(high, level);
  }
  Lanes centres;
  centres.fill((total + 12 * (low + high) + 16) / 32);
  std::array<int, 8> ranking{0, 1, 2, 3, 4, 5, 6, 7};  // The error, above three bits of table.
  for (const bool last : {false, true}) {
    Lanes pull{};
    for (const int16_t level : levels) {
      const Lanes misses = misses_of(level, centres);
      for (int table = 0; table < 8; ++table) pull[table] += misses[table];
      if (!last) continue;
      for (int table = 0; table < 8; ++table) ranking[table] += misses[table] * misses[table] << 3;
    }
    for (int table = 0; table < 8; ++table) centres[table] += static_cast<int16_t>(pull[table] + 4) >> 3;
  }
  for (Guess& guess : half.guesses) {
    int least = INT_MAX;
    for (const int rank : ranking) least = std::min(least, rank);
    guess = {least & 7, static_cast<float>(8 * centres[least & 7] - total) / 24};
    ranking[guess.table] = INT_MAX;
  }
}

Half make_half(const Planes<16>& planes, bool stacked, int which) {
  Half half;
  for (int c = 0; c < 3; ++c) {
    for (int i = 0; i < 8; ++i) half.planes[c][i] = planes[c][texel_of_half(stacked, which, i)];
    half.mean[c] = sum(half.planes[c]) / 8;
  }
  guess_tables(half);
  return half;
}

struct HalfFit {
  Rgb base{};
  int table = 0;
  Match<8> match{.error = INT_MAX / 2};
};

// The base colours that a half may take.
struct Range {
  int bits = 5;
  Rgb low{};
  Rgb high{31, 31, 31};
};
constexpr Range kIndividualRange{4, {}, {15, 15, 15}};

Range range_around(const Rgb& base, int below, int above) {
  Range range;
  for (int c = 0; c < 3; ++c) {
    range.low[c] = std::max(base[c] - below, 0);
    range.high[c] = std::min(base[c] + above, 31);
  }
  return range;
}

HalfFit fit_half(const Half& half, const Range& range) {
  HalfFit best;
  const auto attempt = [&](const Guess& guess, float nudge) {
    Rgb base = narrow(half.mean, guess.brightness + nudge, range.bits);
    for (int c = 0; c < 3; ++c) base[c] = std::clamp(base[c], range.low[c], range.high[c]);
    if (nudge != 0 && base == best.base) return false;
    const Match<8> match = match_palette(half.planes, half_palette(widen(base, range.bits), guess.table));
    if (match.error >= best.match.error) return false;
    best = {base, guess.table, match};
    return true;
  };
  const Guess* chosen = half.guesses.data();
  for (const Guess& guess : half.guesses) {
    if (attempt(guess, 0)) chosen = &guess;
  }
  // Rounding a little brighter or darker may keep the hue better.
  const float nudge = range.bits == 5 ? 2.5f : 5.0f;
  if (!attempt(*chosen, nudge)) attempt(*chosen, -nudge);
  return best;
}

Candidate pack_halves(const HalfFit& first, const HalfFit& second, bool differential, bool stacked) {
  uint64_t word =
      place(first.table, 37, 3) | place(second.table, 34, 3) | place(differential, 33, 1) | place(stacked, 32, 1);
  for (int c = 0; c < 3; ++c) {
    const int at = 56 - 8 * c;
    word |= differential ? place(first.base[c], at + 3, 5) | place(second.base[c] - first.base[c], at, 3)
                         : place(first.base[c], at + 4, 4) | place(second.base[c], at, 4);
  }
  for (int i = 0; i < 8; ++i) {
    word |= place_index(first.match.indices[i], texel_of_half(stacked, 0, i)) |
            place_index(second.match.indices[i], texel_of_half(stacked, 1, i));
  }
  return {word, first.match.error + second.match.error};
}

void try_halves(const Planes<16>& planes, bool stacked, Candidate& best) {
  const Half a = make_half(planes, stacked, 0), b = make_half(planes, stacked, 1);
  const HalfFit first = fit_half(a, {}), second = fit_half(b, {});
  if (first.match.error + second.match.error >= best.error) return;
  bool near = true;
  for (int c = 0; c < 3; ++c) {
    const int step = second.base[c] - first.base[c];
    near = near && step >= -4 && step <= 3;
  }
  if (near) {
    keep_better(best, pack_halves(first, second, true, stacked));
    return;
  }

  keep_better(best, pack_halves(first, fit_half(b, range_around(first.base, 4, 3)), true, stacked));
  keep_better(best, pack_halves(fit_half(a, range_around(second.base, 3, 4)), second, true, stacked));
  keep_better(best, pack_halves(fit_half(a, kIndividualRange), fit_half(b, kIndividualRange), false, stacked));
}

// --- Modes chosen by overflow ---

// Sets the spare bits around a mode's fields, so that `channel` is the first to overflow.
uint64_t mark_mode(uint64_t word, int channel) {
  for (int c = 0; c < channel; ++c) {
    if (overflows(word, c)) word |= place(1, 63 - 8 * c, 1);
  }
  const int at = 56 - 8 * channel;
  const bool upwards = field(word, at + 3, 2) + field(word, at, 2) >= 4;
  return word | place(1, 33, 1) | (upwards ? place(7, at + 5, 3) : place(1, at + 2, 1));
}

// The least-squares plane through each channel.
void try_planar(const Planes<16>& planes, Candidate& best) {
  static constexpr std::array<float, 16> kFromMiddleX{-3, -1, 1, 3, -3, -1, 1, 3, -3, -1, 1, 3, -3, -1, 1, 3};
  static constexpr std::array<float, 16> kFromMiddleY{-3, -3, -3, -3, -1, -1, -1, -1, 1, 1, 1, 1, 3, 3, 3, 3};
  std::array<Rgb, 3> corners;  // For each channel: origin, right, below.
  int error = 0;
  for (int c = 0; c < 3 && error < best.error; ++c) {
    const float dx = dot(planes[c], kFromMiddleX) / 40, dy = dot(planes[c], kFromMiddleY) / 40;
    corners[c] = narrow({0, 4 * dx, 4 * dy}, sum(planes[c]) / 16 - 1.5f * (dx + dy), kPlanarBits[c]);
    const Rgb wide = widen(corners[c], kPlanarBits[c]);
    for (int i = 0; i < 16; ++i) {
      const int miss = planar_value(wide[0], wide[1], wide[2], i & 3, i >> 2) - static_cast<int>(planes[c][i]);
      error += miss * miss;
    }
  }
  if (error >= best.error) return;
  const auto& [r, g, b] = corners;
  const uint64_t origin = place(r[0], 57, 6) | place(g[0] >> 6, 56, 1) | place(g[0], 49, 6) | place(b[0] >> 5, 48, 1) |
                          place(b[0] >> 3, 43, 2) | place(b[0], 39, 3);
  const uint64_t right = place(r[1] >> 1, 34, 5) | place(r[1], 32, 1) | place(g[1], 25, 7) | place(b[1], 19, 6);
  const uint64_t below = place(r[2], 13, 6) | place(g[2], 6, 7) | place(b[2], 0, 6);
  best = {mark_mode(origin | right | below, 2), error};
}

// A block in mode T or H.
struct PairFit {
  bool is_h = false;
  Rgb first{};
  Rgb second{};
  int distance = 0;
  Match<16> match{.error = INT_MAX};
};

PairFit try_pair(const Planes<16>& planes, bool is_h, Rgb first, Rgb second, int distance) {
  if (is_h && first == second) distance |= 1;
  if (is_h && (first >= second) != (distance % 2 == 1)) std::swap(first, second);
  const Palette palette = (is_h ? h_palette : t_palette)(widen(first, 4), widen(second, 4), distance);
  return {is_h, first, second, distance, match_palette(planes, palette)};
}

// The mean of the texels whose `share` is 1, and that of the others.
std::array<Colour, 2> split_means(const Planes<16>& planes, const std::array<float, 16>& share) {
  const float count = sum(share);
  std::array<Colour, 2> means;
  for (int c = 0; c < 3; ++c) {
    const float part = dot(planes[c], share);
    means[0][c] = part / std::max(count, 1.0f);
    means[1][c] = (sum(planes[c]) - part) / std::max(16 - count, 1.0f);
  }
  return means;
}

// One round of k-means: the base colours that suit the fit's indices, with its distance and the two beside it.
PairFit refine_pair(const Planes<16>& planes, const PairFit& fit) {
  static constexpr std::array<float, 4> kTSigns{0, 1, 0, -1}, kHSigns{1, -1, 1, -1};
  Planes<16> bases = planes;
  const int colours_of_first = fit.is_h ? 2 : 1;
  std::array<float, 16> of_first;
  for (int i = 0; i < 16; ++i) {
    const int index = fit.match.indices[i];
    of_first[i] = index < colours_of_first ? 1 : 0;
    for (auto& plane : bases) plane[i] -= (fit.is_h ? kHSigns : kTSigns)[index] * kDistances[fit.distance];
  }
  const auto means = split_means(bases, of_first);
  const Rgb first = narrow(means[0], 0, 4), second = narrow(means[1], 0, 4);
  PairFit best = fit;
  for (int distance = std::max(fit.distance - 1, 0); distance <= std::min(fit.distance + 1, 7); ++distance) {
    const PairFit next = try_pair(planes, fit.is_h, first, second, distance);
    if (next.match.error < best.match.error) best = next;
  }
  return best;
}

int nearest_distance(float step) {
  int distance = 0;
  while (distance < 7 && 2 * step > static_cast<float>(kDistances[distance] + kDistances[distance + 1])) ++distance;
  return distance;
}

// Starts modes H and T from a split of the texels at the middle of a line.
void try_split(const Planes<16>& planes, const Line<3>& line, std::array<PairFit, 2>& best) {
  const float middle = (std::ranges::min(line.positions) + std::ranges::max(line.positions)) / 2;
  std::array<float, 16> share, spread;
  for (int i = 0; i < 16; ++i) share[i] = line.positions[i] > middle ? 1 : 0;
  const auto means = split_means(planes, share);
  const float first_level = means[0][0] + means[0][1] + means[0][2];
  const float second_level = means[1][0] + means[1][1] + means[1][2];
  for (int i = 0; i < 16; ++i) {
    const float level = planes[0][i] + planes[1][i] + planes[2][i];
    spread[i] = std::abs(level - (second_level + share[i] * (first_level - second_level))) / 3;
  }
  const float count = sum(share), all_spread = sum(spread), first_spread = dot(spread, share);
  const Rgb first = narrow(means[0], 0, 4), second = narrow(means[1], 0, 4);
  const auto attempt = [&](bool is_h, const Rgb& a, const Rgb& b, float step) {
    const PairFit fit = try_pair(planes, is_h, a, b, nearest_distance(step));
    if (fit.match.error < best[is_h].match.error) best[is_h] = fit;
  };
  // Mode T also has the base colour itself, so its steps reach further.
  attempt(true, first, second, all_spread / 16);
  attempt(false, first, second, 1.4f * (all_spread - first_spread) / std::max(16 - count, 1.0f));
  attempt(false, second, first, 1.4f * first_spread / std::max(count, 1.0f));
}

Candidate pack_pair(const PairFit& fit) {
  const Rgb &a = fit.first, &b = fit.second;
  const int second = b[0] << 8 | b[1] << 4 | b[2];
  uint64_t word = 0;
  for (int i = 0; i < 16; ++i) word |= place_index(fit.match.indices[i], i);
  if (fit.is_h) {
    word |= place(a[0], 59, 4) | place(a[1] >> 1, 56, 3) | place(a[1], 52, 1) | place(a[2] >> 3, 51, 1) |
            place(a[2], 47, 3) | place(second, 35, 12) | place(fit.distance >> 2, 34, 1) |
            place(fit.distance >> 1, 32, 1);
  } else {
    word |= place(a[0] >> 2, 59, 2) | place(a[0], 56, 2) | place(a[1], 52, 4) | place(a[2], 48, 4) |
            place(second, 36, 12) | place(fit.distance >> 1, 34, 2) | place(fit.distance, 32, 1);
  }
  return {mark_mode(word, fit.is_h ? 1 : 0), fit.match.error};
}

// Splits the texels by colour, and by hue alone.
void try_pairs(const Planes<16>& planes, Candidate& best) {
  constexpr int kMaxRefinements = 3;
  Planes<16> hues = planes;
  for (int i = 0; i < 16; ++i) {
    const float grey = (planes[0][i] + planes[1][i] + planes[2][i]) / 3;
    for (auto& plane : hues) plane[i] -= grey;
  }
  std::array<PairFit, 2> fits;
  try_split(planes, fit_line(planes), fits);
  try_split(planes, fit_line(hues), fits);
  for (PairFit& fit : fits) {
    for (int step = 0; step < kMaxRefinements && fit.match.error < best.error * 3 / 2; ++step) {
      const int before = fit.match.error;
      fit = refine_pair(planes, fit);
      if (fit.match.error == before) break;
    }
    if (fit.match.error < best.error) best = pack_pair(fit);
  }
}

uint64_t encode_colours(const Texels& texels) {
  // Errors below these are not worth a further search: about 1 a channel, and what 4-bit base colours cost anyway.
  constexpr int kNearlyExact = 48, kPairFloor = 500;
  const Planes<16> planes = to_planes(texels);
  Candidate best;
  try_planar(planes, best);
  if (best.error > kNearlyExact) try_halves(planes, false, best);
  if (best.error > kNearlyExact) try_halves(planes, true, best);
  if (best.error > kPairFloor) try_pairs(planes, best);
  return best.word;
}

// --- Alpha ---

using Alphas = std::array<int16_t, 16>;

// For each texel, the distance to its nearest value, above three bits of index.
Alphas match_alphas(const Alphas& alphas, int base, int multiplier, int table) {
  Alphas nearest;
  nearest.fill(INT16_MAX);
  for (int index = 0; index < 8; ++index) {
    const auto value = static_cast<int16_t>(alpha_value(base, multiplier, table, index));
    for (int i = 0; i < 16; ++i) {
      const auto difference = static_cast<int16_t>(alphas[i] - value);
      const int16_t distance = std::max(difference, static_cast<int16_t>(-difference));
      nearest[i] = std::min(nearest[i], static_cast<int16_t>(distance << 3 | index));
    }
  }
  return nearest;
}

uint64_t encode_alpha(const Texels& texels) {
  Alphas alphas;
  for (int i = 0; i < 16; ++i) alphas[i] = texels[transposed(i)][3];
  const int low = std::ranges::min(alphas), high = std::ranges::max(alphas);

  Candidate best;
  Alphas best_match{};
  const auto attempt = [&](int base, int multiplier, int table) {
    base = clamp_byte(base);
    multiplier = std::clamp(multiplier, 1, 15);
    const Alphas match = match_alphas(alphas, base, multiplier, table);
    int error = 0;
    for (const int16_t key : match) error += static_cast<int16_t>(key >> 3) * static_cast<int16_t>(key >> 3);
    if (error >= best.error) return;
    best = {place(base, 56, 8) | place(multiplier, 52, 4) | place(table, 48, 4), error};
    best_match = match;
  };
  // Table 13 has every step from -3 to 2.
  if (high - low <= 5) attempt(high - 2 < 0 ? low : high - 2, 1, 13);
  for (int table = 0; table < 16 && best.error > 0; ++table) {
    const int span = -1 - 2 * kAlphaSteps[table][3];
    const int multiplier = std::clamp((high - low + span / 2) / span, 1, 15);
    attempt((low + high + multiplier + 1) / 2, multiplier, table);
  }
  const int base = field(best.word, 56, 8), multiplier = field(best.word, 52, 4), table = field(best.word, 48, 4);
  for (const int nudge : {-1, 1}) {
    if (best.error > 0) attempt(base + nudge * (multiplier + 2) / 3, multiplier, table);
    if (best.error > 0) attempt(base, multiplier + nudge, table);
  }
  for (int i = 0; i < 16; ++i) best.word |= place(best_match[i], 45 - 3 * i, 3);
  return best.word;
}

}  // namespace
}  // namespace etc2

void encode_etc2_rgb(const Texels& texels, uint8_t* block) {
  store(block, std::byteswap(etc2::encode_colours(texels)));
}

void encode_etc2_rgba(const Texels& texels, uint8_t* block) {
  store(block, std::byteswap(etc2::encode_alpha(texels)));
  encode_etc2_rgb(texels, block + 8);
}

}  // namespace granary::blocks
