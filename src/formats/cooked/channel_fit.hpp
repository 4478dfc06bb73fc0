#pragma once

// Fits one part of one track with quantised parabolas. For clip_compressor.cpp.

#include <vector>

#include "asset/clip.hpp"
#include "base/bytes.hpp"

namespace granary::cooked {

// The part's bytes in a track stream (runtime/track_stream.hpp), or none if the identity is near enough.
// `tolerance` is a distance between values: file units, unit quaternions, or columns of the scale.
Bytes fit_channel(const Track& track, uint32_t part, float duration, float tolerance);

}  // namespace granary::cooked
