#pragma once

// Oodle1's adaptive models. Decoding is one long chain of divide, search and multiply, so each kind of symbol has the
// search that shortens its part of that chain most.

#include <array>

#include "formats/granny/oodle1_coder.hpp"

namespace granary::granny::oodle1 {

// Slot 0 is the escape, and the others hold the values seen so far. The edges lag behind the weights: they are
// rebuilt at growing intervals, and slots admitted since then are reached through the escape.
struct AdaptiveModel {
  uint16_t* edges;
  uint16_t* weights;
  uint16_t* values;
  int32_t until_rebuild;  // `due` less the sum of the weights.
  uint32_t last_slot;
  uint32_t last_with_edges;
  uint32_t max_values;
  uint32_t due;
  uint32_t step;
  uint32_t max_step;
  uint32_t thinning_limit;

  // In words. A search may read kSearchWidth edges past the last.
  static size_t storage_for(uint32_t max_values) { return 3 * (max_values + 2) + kSearchWidth; }

  void start(uint32_t alphabet, uint32_t value_limit, uint16_t*& storage) {
    const uint32_t limit = std::clamp(32 * (alphabet - 1), 256U, 15160U);
    *this = {.edges = storage + 2 * (value_limit + 2),
             .weights = storage,
             .values = storage + value_limit + 2,
             .until_rebuild = 4,
             .last_slot = 0,
             .last_with_edges = 0,
             .max_values = value_limit,
             .due = 8,
             .step = 4,
             .max_step = alphabet <= 65 ? 128 : std::min(2 * (alphabet - 1), limit / 2 - 32),
             .thinning_limit = limit};
    storage += storage_for(value_limit);
    weights[0] = 4;
    edges[0] = 0;
    std::fill_n(edges + 1, kSearchWidth + 1, kOpenEdge);
  }

  GRANARY_INLINE void add_weight(uint32_t slot, int32_t amount) {
    weights[slot] += amount;
    until_rebuild -= amount;
  }

  // False if the model is full.
  bool admit(uint32_t value) {
    if (last_slot >= max_values) return false;
    values[++last_slot] = value;
    weights[last_slot] = 0;
    add_weight(last_slot, 2);
    if (last_slot == max_values) add_weight(0, -weights[0]);
    return true;
  }

  // Halves the weights, forgets the values that fall to zero and moves the heaviest to the end. Gives the new sum.
  uint32_t thin() {
    uint32_t total = 0;
    for (uint32_t i = 0; i <= last_slot; ++i) total += weights[i] /= 2;
    uint32_t heaviest = 0;
    uint32_t greatest = 0;
    for (uint32_t i = 1; i <= last_slot;) {
      if (weights[i] == 0) {
        weights[i] = weights[last_slot];
        values[i] = values[last_slot--];
        continue;
      }
      heaviest = weights[i] > greatest ? i : heaviest;
      greatest = std::max<uint32_t>(greatest, weights[i++]);
    }
    if (heaviest != 0) {
      std::swap(weights[heaviest], weights[last_slot]);
      std::swap(values[heaviest], values[last_slot]);
    }
    if (last_slot < max_values && weights[0] == 0) total += weights[0] = 1;
    return total;
  }

  void rebuild_edges() {
    const uint32_t total = due >= thinning_limit ? thin() : due - until_rebuild;
    const uint32_t factor = 8 * kScale / std::max(total, 1U);
    uint32_t edge = 0;
    for (uint32_t i = 0; i < last_slot; ++i) edges[i + 1] = edge += weights[i] * factor / 8;
    last_with_edges = last_slot;
    std::fill_n(edges + last_slot + 1, kSearchWidth + 1, kOpenEdge);
    for (uint32_t i = last_slot; edges[i] == kScale; --i) edges[i] = kOpenEdge;

    const bool grows = 2 * step <= max_step;
    if (grows) step *= 2;
    until_rebuild = grows ? step : max_step;
    due = total + until_rebuild;
  }

  GRANARY_NOINLINE uint32_t search_slowly(uint32_t target) const {
    return std::upper_bound(edges + 1, edges + last_with_edges + 1, target) - (edges + 1);
  }

  GRANARY_INLINE uint32_t search(uint32_t target) const {
    const uint32_t slot = count_edges(edges + 1, target);
    if (slot == kSearchWidth) [[unlikely]]
      return search_slowly(target);
    return slot;
  }
};

// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): the decoder is a template on these models.

// A model with one value so likely that testing for it, which needs no division, comes before any search.
template <uint32_t LikelyValue>
struct BiasedModel : AdaptiveModel {
  uint32_t likely_slot;
  Share likely;

  void start(uint32_t alphabet, uint32_t value_limit, uint16_t*& storage) {
    AdaptiveModel::start(alphabet, value_limit, storage);
    likely_slot = 0;
    likely = {};
  }

  GRANARY_NOINLINE void rebuild() {
    rebuild_edges();
    if (likely_slot == 0 || likely_slot > last_slot || values[likely_slot] != LikelyValue) {
      likely_slot = std::find(values + 1, values + last_slot + 1, LikelyValue) - values;
    }
    const bool present = likely_slot <= last_slot && edges[likely_slot] != kOpenEdge;
    likely = present ? Share::between(edges[likely_slot], edges[likely_slot + 1]) : Share{};
  }

  // False, with nothing taken, if the next symbol is another.
  GRANARY_INLINE bool take_likely(RangeDecoder& coder) {
    if (until_rebuild <= 0) [[unlikely]]
      rebuild();
    const Interval interval = coder.scaled(likely);
    if (!coder.holds(interval)) return false;
    coder.take_wide(interval);
    add_weight(likely_slot, 1);
    return true;
  }
};

// A model with many values. A table guesses the slot from the target's top bits, and the edges confirm it.
template <uint32_t Entries>
struct TableModel : AdaptiveModel {
  static constexpr uint32_t kTargetsEach = kScale / Entries;
  static constexpr uint32_t kUsed = kMaxTarget / kTargetsEach + 1;
  // A younger model is rebuilt too soon to repay a table, and so guesses the escape.
  static constexpr uint32_t kLeastStep = 64;

  std::array<uint8_t, kUsed + 16> guesses;  // The slot of the middle one of each entry's targets.

  void start(uint32_t alphabet, uint32_t value_limit, uint16_t*& storage) {
    AdaptiveModel::start(alphabet, value_limit, storage);
    guesses.fill(0);
  }

  GRANARY_NOINLINE void rebuild() {
    rebuild_edges();
    if (step < kLeastStep) return;
    const uint16_t* const high_edges = edges + 1;
    uint32_t entry = 0;
    for (uint32_t slot = 0; entry < kUsed; ++slot) {
      const uint32_t end = std::min((high_edges[slot] + kTargetsEach / 2) / kTargetsEach, kUsed);
      const uint64_t pattern = std::min(slot, 255U) * uint64_t{0x0101010101010101};
      do {
        store(&guesses[entry], std::array{pattern, pattern});
        entry += 16;
      } while (entry < end);
      entry = end;
    }
  }

  GRANARY_INLINE size_t search(uint32_t target) const {
    const size_t slot = guesses[target / kTargetsEach];
    if (target >= edges[slot + 1]) [[unlikely]]
      return target < edges[slot + 2] ? slot + 1 : AdaptiveModel::search(target);
    if (target < edges[slot]) [[unlikely]]
      return target >= edges[slot - 1] ? slot - 1 : AdaptiveModel::search(target);
    return slot;
  }
};

// NOLINTEND(bugprone-derived-method-shadowing-base-method)

}  // namespace granary::granny::oodle1
