#pragma once

// What stands on a map's ground, and where a ray meets it.

#include <span>

#include "asset/world.hpp"

namespace granary {

// In centimetres, for a tree that nothing is known of but its name.
inline constexpr float kUsualTreeHeight = 1100;
inline constexpr float kUsualPlantHeight = 100;

// Whether its file's name says that it is grass, a bush or their like.
bool is_named_like_plant(std::string_view package);

// A plain green tree, or a bush if it is low.
Model tree_stand_in(float height);

// The models that show a prop. A tree or an effect that has none gets a plain stand-in, and a building that has
// none is not shown.
std::span<const std::shared_ptr<const Model>> models_of(const World& world, const Prop& prop);

// Calls `visit(collision, transform)` for each placement whose collision is loaded.
template <class Visit>
void for_each_collision(const World& world, Visit visit) {
  for (const Sector& sector : world.sectors) {
    for (const Placement& placement : sector.placements) {
      const auto found = world.collisions.find(sector.props[placement.prop].file);
      if (found != world.collisions.end()) visit(*found->second, placement.transform);
    }
  }
}

struct Ray {
  vec3 origin{0};
  vec3 direction{0, 0, -1};  // Unit length.
};

struct Hit {
  vec3 point{0};
  const Sector* sector = nullptr;
  const Placement* placement = nullptr;  // Null on the ground.
};

// The nearest surface that faces the ray, in the map's space. Water is no obstacle.
std::optional<Hit> pick(const World& world, const Ray& ray);

// The height of the floor that shows at that point: a dungeon block's, else the ground, but at most `wading` below its
// water. Nothing outside the sectors. It knows no collision, and so no bridge.
std::optional<float> floor_height(const World& world, vec2 point, float wading = 0);

}  // namespace granary
