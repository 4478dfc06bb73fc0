#include "asset/scenery.hpp"

#include <algorithm>

#include "base/virtual_path.hpp"

namespace granary {
namespace {

// One ring of a solid that is turned about Z.
struct Ring {
  float radius;
  float height;
  vec3 colour;
};

// Rings run from the bottom up.
Model turned_model(const std::string& name, std::span<const Ring> rings) {
  constexpr float kHalfRoot = 0.70710678f;
  constexpr std::array<vec2, 8> kAround{{{1, 0},
                                         {kHalfRoot, kHalfRoot},
                                         {0, 1},
                                         {-kHalfRoot, kHalfRoot},
                                         {-1, 0},
                                         {-kHalfRoot, -kHalfRoot},
                                         {0, -1},
                                         {kHalfRoot, -kHalfRoot}}};
  constexpr uint32_t kSides = kAround.size();
  Mesh mesh{.name = name};
  for (uint32_t i = 0; i < rings.size(); ++i) {
    const Ring& below = rings[i == 0 ? 0 : i - 1];
    const Ring& above = rings[std::min<size_t>(i + 1, rings.size() - 1)];
    for (uint32_t side = 0; side < kSides; ++side) {
      mesh.positions.emplace_back(kAround[side] * rings[i].radius, rings[i].height);
      mesh.normals.push_back(
          glm::normalize(vec3(kAround[side] * (above.height - below.height), below.radius - above.radius)));
      mesh.colours.emplace_back(rings[i].colour, 1);
      if (i == 0) continue;
      const uint32_t here = i * kSides + side;
      const uint32_t next = i * kSides + (side + 1) % kSides;
      mesh.indices.insert(mesh.indices.end(), {here - kSides, next - kSides, next, here - kSides, next, here});
    }
  }
  mesh.groups = {{.triangle_count = static_cast<uint32_t>(mesh.indices.size() / 3)}};
  return {.name = name, .meshes = {mesh}, .materials = {{.name = name}}};
}

std::span<const std::shared_ptr<const Model>> stand_in(const Prop& prop) {
  constexpr vec3 kGlow{1.0f, 0.72f, 0.25f};
  constexpr std::array<Ring, 3> kEffect{{{0, 0, kGlow}, {18, 30, kGlow}, {0, 60, kGlow}}};
  static const std::array tree{std::make_shared<const Model>(tree_stand_in(kUsualTreeHeight))};
  static const std::array plant{std::make_shared<const Model>(tree_stand_in(kUsualPlantHeight))};
  static const std::array effect{std::make_shared<const Model>(turned_model("effect stand-in", kEffect))};
  if (prop.kind == PropKind::Tree) return is_named_like_plant(prop.file) ? plant : tree;
  if (prop.kind == PropKind::Effect) return effect;
  return {};
}

}  // namespace

Model tree_stand_in(float height) {
  constexpr float kTallestBush = 250;
  constexpr vec3 kBark{0.36f, 0.27f, 0.19f};
  constexpr vec3 kShade{0.14f, 0.24f, 0.11f};
  constexpr vec3 kLeaf{0.25f, 0.39f, 0.16f};
  // Both are kUsualTreeHeight tall.
  const std::vector<Ring> tree{{48, -100, kBark}, {30, 120, kBark},   {26, 380, kBark},
                               {30, 390, kShade}, {270, 470, kShade}, {370, 660, kLeaf},
                               {320, 880, kLeaf}, {180, 1040, kLeaf}, {0, 1100, kLeaf}};
  const std::vector<Ring> bush{{300, -100, kShade}, {560, 400, kLeaf}, {400, 880, kLeaf}, {0, 1100, kLeaf}};
  Model model = turned_model("tree stand-in", height > kTallestBush ? tree : bush);
  for (vec3& position : model.meshes[0].positions) position *= height / kUsualTreeHeight;
  return model;
}

bool is_named_like_plant(std::string_view package) {
  constexpr std::array kWords{"aloe", "bush", "fern", "flower", "grass", "ivy", "plant", "reed", "shrub", "weed"};
  return std::ranges::any_of(kWords, [&](std::string_view word) { return stem_of(package).contains(word); });
}

std::span<const std::shared_ptr<const Model>> models_of(const World& world, const Prop& prop) {
  const auto found = world.models.find(prop.file);
  if (found == world.models.end()) return stand_in(prop);
  return found->second;
}

}  // namespace granary
