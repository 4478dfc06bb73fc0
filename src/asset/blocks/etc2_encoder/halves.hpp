#pragma once

// The individual and differential modes. Each half's base colour is solved for, where a search would try thousands.

#include "asset/blocks/etc2_encoder/candidate.hpp"

namespace granary::blocks::etc2::GRANARY_ETC2_PATH {

constexpr int texel_of_half(bool stacked, int half, int i) { return stacked ? transposed(half * 8 + i) : half * 8 + i; }

// A table's two sizes of step.
struct Steps {
  Lanes lesser{};
  Lanes greater{};
};

// A table, and the brightness of the base colour that suits it, in eighths above the half's mean.
struct Guess {
  Lanes table{};
  Steps steps;
  Lanes brightness{};
};

inline Guess select(Mask mask, const Guess& yes, const Guess& no) {
  return {.table = select(mask, yes.table, no.table),
          .steps = {select(mask, yes.steps.lesser, no.steps.lesser), select(mask, yes.steps.greater, no.steps.greater)},
          .brightness = select(mask, yes.brightness, no.brightness)};
}

struct Half {
  std::array<Colours, 8> texels;
  Colours sum{};                 // Which is the mean, in eighths.
  std::array<Guess, 2> guesses;  // The likelier first.
};

// Steps change only brightness, so a table is chosen in one dimension: by k-means on levels, which are r + g + b.
using Levels = std::array<Lanes, 8>;

// One round of k-means: the centre that suits the steps which the levels take around `centre`.
inline Lanes recentre(const Levels& levels, Lanes total, Lanes centre, const Steps& steps) {
  const Lanes middle = (steps.lesser + steps.greater) >> 1;
  Lanes signs{}, greater_signs{};
  for (const Lanes level : levels) {
    const Lanes sign = (level - centre) >> 15 | 1;
    signs += sign;
    greater_signs += sign & (abs(level - centre) > middle);
  }
  return (total - signs * steps.lesser - greater_signs * (steps.greater - steps.lesser) + 4) >> 3;
}

inline Errors error_of(const Levels& levels, Lanes centre, const Steps& steps) {
  const Lanes middle = (steps.lesser + steps.greater) >> 1, reach = steps.greater - middle;
  Errors sum{};
  for (const Lanes level : levels) sum = capped_sum(sum, square(abs(abs(level - centre) - middle) - reach));
  return sum;
}

struct RankedTable {
  Lanes table{};
  Lanes centre{};
  Errors error = kAllWorst;
};

inline RankedTable select(Mask mask, const RankedTable& yes, const RankedTable& no) {
  return {select(mask, yes.table, no.table), select(mask, yes.centre, no.centre), select(mask, yes.error, no.error)};
}

// The two tables that suit the levels best.
inline std::array<RankedTable, 2> rank_tables(const Levels& levels) {
  Lanes low = all(INT16_MAX), high{};
  for (const Lanes level : levels) {
    low = min(low, level);
    high = max(high, level);
  }
  // Levels so far apart are ranked at a quarter of their size, or the squares would overflow.
  const Mask wide = high - low > 180;
  const auto scaled = [wide](Lanes level) { return select(wide, (level + 2) >> 2, level); };
  Levels scaled_levels;
  Lanes total{};
  for (int i = 0; i < 8; ++i) {
    scaled_levels[i] = scaled(levels[i]);
    total += scaled_levels[i];
  }
  const Lanes start = (total + 12 * (scaled(low) + scaled(high)) + 16) >> 5;

  RankedTable first, second;
  for (int table = 0; table < 8; ++table) {
    const Steps steps{scaled(all(3 * kSmallSteps[table])), scaled(all(3 * kLargeSteps[table]))};
    const Lanes centre = recentre(scaled_levels, total, start, steps);
    const RankedTable next{all(table), select(wide, 4 * centre, centre), error_of(scaled_levels, centre, steps)};
    const Mask is_first = next.error < first.error;
    second = select(is_first, first, select(next.error < second.error, next, second));
    first = select(is_first, next, first);
  }
  return {first, second};
}

inline Half make_half(const Batch& batch, bool stacked, int which) {
  Half half;
  Levels levels;
  for (int i = 0; i < 8; ++i) {
    half.texels[i] = batch.texels[texel_of_half(stacked, which, i)];
    levels[i] = level_of(half.texels[i]);
    for (int c = 0; c < 3; ++c) half.sum[c] += half.texels[i][c];
  }
  const Lanes total = level_of(half.sum);
  const std::array<RankedTable, 2> ranked = rank_tables(levels);
  for (int i = 0; i < 2; ++i) {
    const Lanes table = ranked[i].table;
    const Steps steps{look_up(kSmallSteps, table), look_up(kLargeSteps, table)};
    const Lanes centre = recentre(levels, total, ranked[i].centre, {3 * steps.lesser, 3 * steps.greater});
    half.guesses[i] = {table, steps, (8 * centre - total) / 3};
  }
  return half;
}

struct HalfFit {
  Colours base{};
  Guess guess;
  Errors error = kAllWorst;
};

inline HalfFit select(Mask mask, const HalfFit& yes, const HalfFit& no) {
  return {select(mask, yes.base, no.base), select(mask, yes.guess, no.guess), select(mask, yes.error, no.error)};
}

inline Palettes half_palettes(const Colours& wide_base, const Steps& steps) {
  return {brighten(wide_base, steps.lesser), brighten(wide_base, steps.greater), darken(wide_base, steps.lesser),
          darken(wide_base, steps.greater)};
}

// The base colours that a half may take.
struct Range {
  Colours low{};
  Colours high{Lanes{} + 31, Lanes{} + 31, Lanes{} + 31};
};

inline Range range_around(const Colours& base, int below, int above) {
  return {darken(base, all(below)), brighten(base, all(above))};
}

inline HalfFit try_base(const Batch& batch, const Half& half, const Guess& guess, int nudge, int bits,
                        const Range& range) {
  HalfFit fit{.guess = guess};
  for (int c = 0; c < 3; ++c) {
    const Lanes wanted = narrow(half.sum[c] + guess.brightness + all(nudge), bits);
    fit.base[c] = min(max(wanted, range.low[c]), range.high[c]);
  }
  fit.error = error_of(batch, half.texels, half_palettes(widen(fit.base, bits), guess.steps));
  return fit;
}

inline HalfFit better_of(const HalfFit& a, const HalfFit& b) { return select(b.error < a.error, b, a); }

inline HalfFit try_guesses(const Batch& batch, const Half& half, int bits, const Range& range) {
  return better_of(try_base(batch, half, half.guesses[0], 0, bits, range),
                   try_base(batch, half, half.guesses[1], 0, bits, range));
}

// With any base colour of that many bits. Rounding it a little brighter or darker may keep the hue better.
inline HalfFit fit_half(const Batch& batch, const Half& half, int bits) {
  const int nudge = bits == 5 ? 20 : 40;
  HalfFit best = try_guesses(batch, half, bits, {});
  for (const int sign : {1, -1}) best = better_of(best, try_base(batch, half, best.guess, sign * nudge, bits, {}));
  return best;
}

struct HalvesFit {
  HalfFit first;
  HalfFit second;
  Mask individual{};

  Errors error() const { return capped_sum(first.error, second.error); }
};

inline HalvesFit select(Mask mask, const HalvesFit& yes, const HalvesFit& no) {
  return {select(mask, yes.first, no.first), select(mask, yes.second, no.second),
          select(mask, yes.individual, no.individual)};
}

inline HalvesFit better_of(const HalvesFit& a, const HalvesFit& b) { return select(b.error() < a.error(), b, a); }

inline Words pack_halves(const std::array<Half, 2>& halves, const HalvesFit& fit, bool stacked) {
  Words words;
  for (int c = 0; c < 3; ++c) {
    const Lanes first = fit.first.base[c], second = fit.second.base[c];
    words.place(select(fit.individual, first << 4 | second, first << 3 | ((second - first) & 7)), 56 - 8 * c, 8);
  }
  words.place(fit.first.guess.table, 37, 3);
  words.place(fit.second.guess.table, 34, 3);
  words.place(~fit.individual, 33, 1);
  words.place(all(stacked ? 1 : 0), 32, 1);
  for (int which = 0; which < 2; ++which) {
    const HalfFit& half = which == 0 ? fit.first : fit.second;
    const Colours base = select(fit.individual, widen(half.base, 4), widen(half.base, 5));
    const Palettes palette = half_palettes(base, half.guess.steps);
    for (int i = 0; i < 8; ++i) {
      words.place_index(nearest_entry(halves[which].texels[i], palette), texel_of_half(stacked, which, i));
    }
  }
  return words;
}

inline void try_halves(const Batch& batch, bool stacked, Candidate& best) {
  // Below about 1 a channel, an error is not worth a further search.
  constexpr uint16_t kNearlyExact = 48;
  Mask wanted = best.error > kNearlyExact;
  if (!any(wanted)) return;
  const std::array halves{make_half(batch, stacked, 0), make_half(batch, stacked, 1)};
  HalvesFit fit{fit_half(batch, halves[0], 5), fit_half(batch, halves[1], 5)};
  wanted &= fit.error() < best.error;

  Mask apart{};  // Too far for the differential mode.
  for (int c = 0; c < 3; ++c) {
    const Lanes step = fit.second.base[c] - fit.first.base[c];
    apart |= (step < -4) | (step > 3);
  }
  if (any(apart & wanted)) {
    const HalvesFit second_moved{fit.first, try_guesses(batch, halves[1], 5, range_around(fit.first.base, 4, 3))};
    const HalvesFit first_moved{try_guesses(batch, halves[0], 5, range_around(fit.second.base, 3, 4)), fit.second};
    const HalvesFit individual{fit_half(batch, halves[0], 4), fit_half(batch, halves[1], 4), all(-1)};
    fit = select(apart, better_of(better_of(second_moved, first_moved), individual), fit);
  }
  if (any(wanted)) best.keep_better(pack_halves(halves, fit, stacked), select(wanted, fit.error(), kAllWorst));
}

}  // namespace granary::blocks::etc2::GRANARY_ETC2_PATH
