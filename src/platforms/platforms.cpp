#include "platforms/platforms.hpp"

#include "recipes/actor.hpp"
#include "recipes/gltf.hpp"
#include "recipes/map.hpp"
#include "recipes/scene.hpp"
#include "recipes/texture.hpp"

namespace granary::platforms {

using namespace recipes;

std::vector<cook::Platform> all() {
  cook::Platform desktop{"desktop"};
  desktop.recipes.push_back(scene_recipe(cooked::VertexPrecision::Full));
  desktop.recipes.push_back(desktop_texture_recipe());
  desktop.recipes.append_range(actor_recipes());
  desktop.recipes.append_range(map_recipes(PixelFormat::Bc1));

  cook::Platform gltf{"gltf"};
  gltf.recipes.push_back(png_texture_recipe());
  gltf.recipes.append_range(gltf_recipes());
  gltf.recipes.append_range(gltf_map_recipes());

  cook::Platform mobile{"mobile"};
  mobile.recipes.push_back(scene_recipe(cooked::VertexPrecision::Quantised));
  mobile.recipes.push_back(mobile_texture_recipe());
  mobile.recipes.append_range(actor_recipes());
  mobile.recipes.append_range(map_recipes(PixelFormat::Etc2Rgb));

  return {desktop, gltf, mobile};
}

}  // namespace granary::platforms
