#pragma once

#include "asset/texture.hpp"
#include "formats/cooked/scene.hpp"
#include "kinds/kind.hpp"

namespace granary::kinds {

enum class OutputFormat : uint8_t {
  Runtime,  // Cooked files, which granary_runtime loads.
  Gltf,     // .glb and .png files.
};

// What a platform asks of the kinds' recipes.
struct Target {
  const KindTable* kinds = nullptr;  // Must outlive the recipes.
  OutputFormat format = OutputFormat::Runtime;
  uint32_t max_texture_size = kMaxTextureSize;  // Unless a setting gives another.

  // The rest is for the runtime alone.
  cooked::VertexPrecision precision = cooked::VertexPrecision::Full;
  PixelFormat opaque_pixels = PixelFormat::Bc1;
  PixelFormat pixels_with_alpha = PixelFormat::Bc3;
  bool keeps_blocks = true;  // Whether a texture that is block-compressed already stays as it is.
};

// Those of every kind in the target's table.
std::vector<cook::Recipe> recipes_for(const Target& target);

}  // namespace granary::kinds
