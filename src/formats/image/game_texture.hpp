#pragma once

// Textures and icons in the forms that the game's own have. None has been tried in the game.

#include "asset/texture.hpp"
#include "base/diagnostic.hpp"

namespace granary::image {

inline constexpr uint32_t kMinGameTextureSize = 4;
inline constexpr uint32_t kMaxGameTextureSize = 2048;

// A DDS file with a full chain of levels, whose sides are powers of two within the limits above. A texture of another
// size is stretched to the nearest, with a warning. It is DXT5 if `keep_alpha` is set and there is any, and else DXT1.
// Levels that are in a fitting DXT format already are copied, so they lose nothing. Of a cube map it takes one face,
// and warns.
Bytes write_game_dds(const Texture& texture, bool keep_alpha, Diagnostics& warnings);

// A 32-bit TGA file, also where the image is opaque.
Bytes write_game_tga(const Image& image);

}  // namespace granary::image
