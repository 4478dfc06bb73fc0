#pragma once

// A bone's transforms at many moments, as curves of degree 1 with few keys.

#include <span>

#include "asset/clip.hpp"

namespace granary::kinds {

// `times` rise from 0, and there is a pose for each. `reach` is how far from the joint the keys must still be true, in
// centimetres. A part that never changes gets one key, or none if it is the identity.
Track fit_track(std::span<const float> times, std::span<const Transform> poses, float reach);

}  // namespace granary::kinds
