#include "recipes/platforms.hpp"

#include "recipes/scene.hpp"

namespace granary::recipes {

std::vector<cook::Platform> platforms() {
  cook::Platform desktop{"desktop"};
  desktop.recipes.push_back(scene_recipe(cooked::VertexPrecision::Full));

  cook::Platform gltf{"gltf"};

  cook::Platform mobile{"mobile"};
  mobile.recipes.push_back(scene_recipe(cooked::VertexPrecision::Quantised));

  return {desktop, gltf, mobile};
}

}  // namespace granary::recipes
