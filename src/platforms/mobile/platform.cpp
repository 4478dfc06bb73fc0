#include "kinds/target.hpp"

namespace granary::platforms {

// Vertices are quantised, and every texture becomes ETC2.
cook::Platform mobile_platform(const kinds::KindTable& kinds) {
  const kinds::Target target{.kinds = &kinds,
                             .max_texture_size = 1024,
                             .precision = cooked::VertexPrecision::Quantised,
                             .opaque_pixels = PixelFormat::Etc2Rgb,
                             .pixels_with_alpha = PixelFormat::Etc2Rgba,
                             .keeps_blocks = false};
  return {.name = "mobile", .recipes = kinds::recipes_for(target)};
}

}  // namespace granary::platforms
