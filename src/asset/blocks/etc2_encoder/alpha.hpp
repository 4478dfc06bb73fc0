#pragma once

// Alpha. Each table is stretched over the block's range, and the best one is then nudged.

#include "asset/blocks/etc2_encoder/candidate.hpp"

namespace granary::blocks::etc2::GRANARY_ETC2_PATH {

using Alphas = std::array<Lanes, 16>;  // Column by column.

inline constexpr int kFineTable = 13;  // It has every step from -3 to 2.

// For a block whose texels all have that alpha.
constexpr uint64_t flat_alpha_word(uint64_t alpha) {
  constexpr uint64_t kZeroSteps = 04444'4444'4444'4444;
  return alpha << 56 | uint64_t{1} << 52 | uint64_t{kFineTable} << 48 | kZeroSteps;
}

struct AlphaFit {
  Lanes base{};
  Lanes multiplier{};
  Lanes table{};
  std::array<Lanes, 4> steps{};  // That table's row of kAlphaSteps.
  Errors error = kAllWorst;

  std::array<Lanes, 8> values() const {
    std::array<Lanes, 8> values;
    for (int i = 0; i < 4; ++i) {
      values[i] = max(base + multiplier * steps[i], Lanes{});
      values[4 + i] = min(base + multiplier * (-1 - steps[i]), all(255));
    }
    return values;
  }
};

inline AlphaFit with_table(int table) {
  const auto& steps = kAlphaSteps[table];
  return {.table = all(table), .steps = {all(steps[0]), all(steps[1]), all(steps[2]), all(steps[3])}};
}

inline void try_alpha(const Alphas& alphas, AlphaFit fit, Lanes base, Lanes multiplier, AlphaFit& best) {
  fit.base = clamp(base, 0, 255);
  fit.multiplier = clamp(multiplier, 1, 15);
  const std::array<Lanes, 8> values = fit.values();
  fit.error = Errors{};
  for (const Lanes alpha : alphas) {
    Lanes nearest = all(255);
    for (const Lanes value : values) nearest = min(nearest, abs(alpha - value));
    fit.error = capped_sum(fit.error, square(nearest));
  }
  const Mask better = fit.error < best.error;
  best = {select(better, fit.base, best.base), select(better, fit.multiplier, best.multiplier),
          select(better, fit.table, best.table), select(better, fit.steps, best.steps), min(fit.error, best.error)};
}

inline Words pack_alpha(const Alphas& alphas, const AlphaFit& fit) {
  Words words;
  words.place(fit.base, 56, 8);
  words.place(fit.multiplier, 52, 4);
  words.place(fit.table, 48, 4);
  const std::array<Lanes, 8> values = fit.values();
  for (int i = 0; i < 16; ++i) {
    Lanes nearest = all(INT16_MAX);  // The distance, above three bits of index.
    for (int index = 0; index < 8; ++index) nearest = min(nearest, abs(alphas[i] - values[index]) << 3 | all(index));
    words.place(nearest, 45 - 3 * i, 3);
  }
  return words;
}

inline Words fit_alpha(const Alphas& alphas) {
  Lanes low = all(255), high{};
  for (const Lanes alpha : alphas) {
    low = min(low, alpha);
    high = max(high, alpha);
  }
  AlphaFit best;
  try_alpha(alphas, with_table(kFineTable), high - 2, all(1), best);
  for (int table = 0; table < 16 && any(best.error > 0); ++table) {
    const int span = -1 - 2 * kAlphaSteps[table][3];
    const Lanes multiplier = max(divide(high - low + all(span / 2), all(span), 4), all(1));
    try_alpha(alphas, with_table(table), (low + high + multiplier + 1) >> 1, multiplier, best);
  }
  const AlphaFit found = best;
  for (const int sign : {-1, 1}) {
    try_alpha(alphas, found, found.base + all(sign) * ((found.multiplier + 2) / 3), found.multiplier, best);
    try_alpha(alphas, found, found.base, found.multiplier + all(sign), best);
  }
  return pack_alpha(alphas, best);
}

}  // namespace granary::blocks::etc2::GRANARY_ETC2_PATH
