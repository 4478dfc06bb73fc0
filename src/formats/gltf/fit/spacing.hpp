#pragma once

// Chooses the times of keys. A line strays from a smooth curve by the square of its length, so one trial tells how long
// the line may be, and a second is seldom needed.

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "asset/piecewise.hpp"

namespace granary::gltf {

// No fit can be closer than floats are exact.
inline constexpr float kFloatRounding = 4e-7f;

// A stretch of a clip, in seconds.
struct Period {
  float start = 0;
  float end = 0;
};

// How far a bone's channels may each move what hangs from it, in metres, for each of a clip's equal blocks of time.
struct Allowance {
  std::vector<float> by_block;
  float blocks_per_second = 0;

  size_t block_at(float time) const {
    return static_cast<uint32_t>(std::min(time * blocks_per_second, static_cast<float>(by_block.size() - 1)));
  }

  float least(Period period) const {
    const size_t last = block_at(period.end);
    float found = by_block[last];
    for (size_t block = block_at(period.start); block < last; ++block) found = std::min(found, by_block[block]);
    return found;
  }
};

// Where the pieces of some curves meet.
class Landmarks {
 public:
  Landmarks(std::span<const Piecewise* const> curves, float duration);

  // The start and the middle of every piece, and the clip's end. Four infinite times follow.
  std::span<const float> times() const { return times_; }
  size_t count() const { return times_.size() - 4; }
  size_t first_after(float time) const { return std::ranges::upper_bound(times_, time) - times_.begin(); }

  // The times where a curve's speed may change at once.
  std::span<const float> corners_within(Period period) const;

 private:
  std::vector<float> times_;
  std::vector<float> corners_;
};

// Finds one line after another. `strain(line, landmark)` is the square of the line's error over what it may have, where
// `landmark` is the index of the first after the line's start.
class KeySpacer {
 public:
  KeySpacer(const Landmarks& landmarks, Period whole, float first_guess)
      : landmarks_(landmarks),
        corners_(landmarks.corners_within(whole)),
        landmark_(landmarks.first_after(whole.start)),
        start_(whole.start),
        end_(whole.end),
        guess_(first_guess) {}

  // The time of the next key, or nothing if the next is the one at the end.
  std::optional<float> next(auto strain) {
    const std::span<const float> landmarks = landmarks_.times();
    for (; landmarks[landmark_] <= start_; ++landmark_) keys_at_landmark_ = 0;
    while (!corners_.empty() && corners_[0] <= start_) corners_ = corners_.subspan(1);
    float shortest = Piecewise::ramp_at(start_);
    if (++keys_at_landmark_ > kManyKeys) {
      shortest = std::max(shortest, (landmarks[landmark_] - landmarks[landmark_ - 1]) / kManyKeys);
    }
    const float time = reach(shortest, strain);
    guess_ = time - std::exchange(start_, time);
    return time < end_ ? std::optional(time) : std::nullopt;
  }

 private:
  // Two landmarks have at most twice this between them, which bounds the work on a curve that no line can follow.
  static constexpr int kManyKeys = 512;
  // A trial whose length should change by no more than these factors needs no other.
  static constexpr float kNearlyShortEnough = 0.8f;
  static constexpr float kNearlyLongEnough = 1.06f;
  static constexpr float kUnknown = std::numeric_limits<float>::infinity();

  // It ends whatever `strain` gives, NaN too: each trial makes the line longer by a factor, cuts the doubt by a
  // quarter, or uses up a corner.
  float reach(float shortest, auto strain) const {
    float good = start_;
    float bad = kUnknown;
    float trial = start_ + 1.1f * guess_;
    std::span<const float> corners = corners_;  // Those between `good` and `bad`.
    bool is_good_a_corner = false;
    while (true) {
      trial = std::min(std::max(trial, start_ + shortest), end_);
      // The best place for a key is a corner, so those are tried first.
      const bool passes_corner = !corners.empty() && (corners[0] <= trial || bad != kUnknown);
      if (passes_corner) trial = *std::max(std::ranges::upper_bound(corners, trial) - 1, corners.begin());

      const float room = 1 / std::sqrt(std::sqrt(strain(Period{start_, trial}, landmark_)));
      const float length = trial - start_;
      if (room < 1) {
        const bool is_smooth = corners_.empty() || corners_[0] >= trial;
        if (trial <= start_ + shortest) return trial;
        if (is_smooth && room > kNearlyShortEnough) return std::max({good, start_ + length * room, start_ + shortest});
        bad = trial;
        corners = {corners.begin(), std::ranges::lower_bound(corners, bad)};
      } else {
        if (trial == end_ || room < kNearlyLongEnough) return trial;
        good = trial;
        is_good_a_corner = passes_corner;
        if (passes_corner) corners = {std::ranges::upper_bound(corners, good), corners.end()};
      }

      trial = start_ + length * (room < 6 ? 1.05f * room : 6);  // NaN too.
      if (bad == kUnknown) continue;
      const float doubt = bad - good;
      const bool is_settled = is_good_a_corner || doubt <= std::max(shortest, (good - start_) / 8);
      if (corners.empty() && good > start_ && is_settled) return good;
      trial = std::clamp(trial, good + doubt / 4, bad - doubt / 4);
    }
  }

  const Landmarks& landmarks_;
  std::span<const float> corners_;  // After `start_`.
  size_t landmark_;                 // The first after `start_`.
  int keys_at_landmark_ = 0;
  float start_;
  float end_;
  float guess_;
};

// The keys at or around a period's ends, with `margin` more on each side if there are so many.
struct KeyRange {
  size_t first = 0;
  size_t last = 0;
};
KeyRange keys_around(std::span<const float> times, Period period, size_t margin);

// Whatever changes is measured again, so lines that reach far beyond the period are left alone while there is no
// margin.
inline bool is_worth_fitting(Period lines, Period period, size_t margin) {
  constexpr float kFarSeconds = 1.5f;
  return margin > 0 || (lines.end - lines.start) - (period.end - period.start) < kFarSeconds;
}

// Puts `fresh` in the place of what lies between the two keys.
template <class T>
void replace_between(std::vector<T>& items, KeyRange range, const std::vector<T>& fresh) {
  const auto first = items.begin() + static_cast<ptrdiff_t>(range.first);
  const auto place = items.erase(first + 1, first + static_cast<ptrdiff_t>(range.last - range.first));
  items.insert(place, fresh.begin(), fresh.end());
}

}  // namespace granary::gltf
