#include "kinds/target.hpp"

namespace granary::platforms {

// Vertices are floats. Block-compressed textures pass through, and others become BC1 or BC3.
cook::Platform desktop_platform(const kinds::KindTable& kinds) {
  const kinds::Target target{.kinds = &kinds,
                             .precision = cooked::VertexPrecision::Full,
                             .opaque_pixels = PixelFormat::Bc1,
                             .pixels_with_alpha = PixelFormat::Bc3,
                             .keeps_blocks = true};
  return {.name = "desktop", .recipes = kinds::recipes_for(target)};
}

}  // namespace granary::platforms
