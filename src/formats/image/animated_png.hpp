#pragma once

// Animated PNG. Frames are packed one by one, on any thread, so that their pixels need not be kept.

#include "asset/texture.hpp"

namespace granary::image {

struct AnimatedPng {
  uint32_t width = 0;
  uint32_t height = 0;
  bool with_alpha = false;
  float seconds = 0;          // Of one play, which the frames share evenly. It loops for ever.
  std::vector<Bytes> frames;  // From pack_png_frame; at least one.
};

// `frame` is Rgba8.
Bytes pack_png_frame(const Image& frame, bool with_alpha);

Bytes write_animated_png(const AnimatedPng& animation);

}  // namespace granary::image
