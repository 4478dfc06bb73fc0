#include "kinds/target.hpp"

namespace granary::platforms {

// Each model, actor and sector is a .glb that names the cooked PNG files by relative path.
cook::Platform gltf_platform(const kinds::KindTable& kinds) {
  const kinds::Target target{.kinds = &kinds, .format = kinds::OutputFormat::Gltf};
  return {.name = "gltf", .recipes = kinds::recipes_for(target)};
}

}  // namespace granary::platforms
