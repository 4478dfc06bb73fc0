#pragma once

// The planar mode: the least-squares plane through each channel.

#include "asset/blocks/etc2_encoder/candidate.hpp"

namespace granary::blocks::etc2::GRANARY_ETC2_PATH {

// One channel at (0, 0), (4, 0) and (0, 4).
struct Plane {
  Lanes origin;
  Lanes right;
  Lanes below;
  Errors error{};
};

inline Errors error_of(const Batch& batch, int channel, const Plane& plane) {
  const int bits = kPlanarBits[channel];
  const Lanes origin = widen(plane.origin, bits);
  const Lanes across = widen(plane.right, bits) - origin, down = widen(plane.below, bits) - origin;
  Errors sum{};
  Lanes top = 4 * origin + 2;
  for (int x = 0; x < 4; ++x, top += across) {
    Lanes quarters = top;
    for (int y = 0; y < 4; ++y, quarters += down) {
      const Lanes miss = clamp(quarters >> 2, 0, 255) - batch.texels[4 * x + y][channel];
      sum = capped_sum(sum, batch.counted(square(miss)));
    }
  }
  return sum;
}

inline Plane fit_plane(const Batch& batch, int channel) {
  // The slopes are 40 times the change from one texel to the next.
  Lanes sum{}, slope_x{}, slope_y{};
  for (int i = 0; i < 16; ++i) {
    const Lanes value = batch.texels[i][channel];
    sum += value;
    slope_x += value * all(i / 4 * 2 - 3);
    slope_y += value * all(i % 4 * 2 - 3);
  }
  // The corners, in eighths.
  const Lanes origin = (5 * sum - 3 * (slope_x + slope_y) + 5) / 10;
  const Lanes right = origin + 4 * slope_x / 5, below = origin + 4 * slope_y / 5;
  const int bits = kPlanarBits[channel];
  Plane best{.origin = narrow(origin, bits), .right = narrow(right, bits), .below = narrow(below, bits)};
  best.error = error_of(batch, channel, best);

  // Those two corners share most texels, so one can be rounded down or up and the other make up for it.
  const int half_step = 1 << (10 - bits);
  for (const int nudge : {-half_step, half_step}) {
    Plane plane{.origin = best.origin, .right = narrow(right + all(nudge), bits)};
    plane.below = narrow(below + (5 * (right - 8 * widen(plane.right, bits)) >> 3), bits);
    plane.error = error_of(batch, channel, plane);
    const Mask better = plane.error < best.error;
    best = {best.origin, select(better, plane.right, best.right), select(better, plane.below, best.below),
            min(plane.error, best.error)};
  }
  return best;
}

inline Candidate fit_planar(const Batch& batch) {
  const Plane red = fit_plane(batch, 0), green = fit_plane(batch, 1), blue = fit_plane(batch, 2);
  Words words;
  words.place(red.origin, 57, 6);
  words.place(green.origin >> 6, 56, 1);
  words.place(green.origin, 49, 6);
  words.place(blue.origin >> 5, 48, 1);
  words.place(blue.origin >> 3, 43, 2);
  words.place(blue.origin, 39, 3);
  words.place(red.right >> 1, 34, 5);
  words.place(red.right, 32, 1);
  words.place(green.right, 25, 7);
  words.place(blue.right, 19, 6);
  words.place(red.below, 13, 6);
  words.place(green.below, 6, 7);
  words.place(blue.below, 0, 6);
  words.mark_mode(2);
  return {words, capped_sum(capped_sum(red.error, green.error), blue.error)};
}

}  // namespace granary::blocks::etc2::GRANARY_ETC2_PATH
