#pragma once

#include "asset/clip.hpp"
#include "formats/granny/tree.hpp"

namespace granary::granny {

// Decodes a curve of any format, old or new, to plain knots and controls of `dimension` floats. `time_step` spaces
// the frames of the one format that has no knots. Fails with kBadTrack and a phrase that says what is wrong.
Result<Curve> read_curve(Tree& tree, const Object& source, size_t dimension, float time_step);

}  // namespace granary::granny
