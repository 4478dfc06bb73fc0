#pragma once

// Pictures with no margin, such as the icons of the game's inventory. They are drawn large, cut to what shows and
// scaled down, which also gives a small picture smooth edges.

#include "kinds/opened.hpp"
#include "pictures/photographer.hpp"

namespace granary::pictures {

enum class Crop : uint8_t {
  None,
  Tight,  // Where the series has no size, the picture is as large as what shows.
  Icon,   // There it is 32 pixels wide, and 32 tall for each cell. A weapon leans along the diagonal.
};

// One picture. `opened` tells what the drawable is; its content is not read.
Result<Image> shoot_cropped(Photographer& photographer, render::Drawable& drawable, render::Shot shot, Series series,
                            Crop crop, const kinds::Opened& opened);

// The least rectangle that holds all but the background, which is as in Style. All of a picture that shows nothing.
Image trimmed(const Image& picture, vec4 background);

// As large as fits, in the middle. Clear pixels lend no colour to their neighbours.
Image scaled_into(const Image& picture, gpu::Size size, vec4 background);

// Opaque, as it looks on paper of that colour.
Image flattened(Image picture, vec3 paper);

}  // namespace granary::pictures
