#pragma once

// An opaque material's texture keeps gloss in its alpha. Importers take any alpha for coverage, so it is written apart.

#include "asset/texture.hpp"

namespace granary::gltf {

enum class Channels : uint8_t {
  All,
  Colour,  // With no alpha.
  Gloss,   // The alpha, as grey.
};

// Of the top level.
Bytes to_png(const Texture& texture, Channels channels);

}  // namespace granary::gltf
