#pragma once

// A clip, an effect or a turntable as one picture that moves and loops.

#include "pictures/photographer.hpp"

namespace granary::pictures {

// An animated PNG. By default it has 30 frames for each second, and half the drawable's natural size.
Result<Bytes> film(Photographer& photographer, render::Drawable& drawable, const render::Shot& shot, Series series,
                   std::optional<uint32_t> frames);

}  // namespace granary::pictures
