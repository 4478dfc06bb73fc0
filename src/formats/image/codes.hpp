#pragma once

#include "base/diagnostic.hpp"

namespace granary::image {

inline constexpr Code kUnknownFormat{"image-unknown-format", "Save the image as DDS, TGA, BMP, PNG or JPEG."};
inline constexpr Code kTruncated{"image-truncated", "Copy or unpack the file again."};
inline constexpr Code kCorrupt{"image-corrupt", "Copy the file again, or save it again from an image editor."};
inline constexpr Code kTooLarge{"image-too-large", "Scale the image down to at most 16384 pixels a side."};
inline constexpr Code kUnsupported{
    .id = "image-unsupported", .remedy = "Save the image as DXT1, DXT5 or 8 bits a channel.", .unsupported = true};
inline constexpr Code kMissingLevels{"image-missing-levels", "Save the texture again, with its mip levels."};
inline constexpr Code kPartlyRead{"image-partly-read", "Save each face, slice or layer as a texture of its own."};
inline constexpr Code kOneFaceForGame{"image-one-face", "The game has no cube maps. Save each face as a picture."};
inline constexpr Code kResizedForGame{"image-resized",
                                      "Give each side a power of two from 4 to 2048 pixels, as the game wants."};

}  // namespace granary::image
