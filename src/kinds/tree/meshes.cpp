#include "kinds/tree/meshes.hpp"

#include <algorithm>

#include "asset/cards.hpp"
#include "asset/portable_math.hpp"
#include "asset/texture_alpha.hpp"
#include "kinds/tree/cutout.hpp"

namespace granary::kinds {
namespace {

using metin2::TreeValues;

constexpr const char* kBranches = "branches";
constexpr const char* kFronds = "fronds";
constexpr const char* kLeaves = "leaves";

constexpr int32_t kMaxSides = 16;
constexpr int32_t kMaxBlades = 8;
constexpr float kMaxRepeats = 1000;
constexpr float kWoodShade = 0.4f;       // How much darker wood is in the middle of the crown.
constexpr float kUndersideLight = 0.8f;  // At the bottom of a card, which parts it from those below.

// Foliage is shaded as one ball, and not card by card.
class Crown {
 public:
  explicit Crown(const Bounds& bounds)
      : centre_(bounds.centre()), radii_(glm::max((bounds.max - bounds.min) / 2.0f, 1.0f)) {}

  // It leans up, since the sky lights the underside through the leaves.
  vec3 normal(vec3 point) const {
    const vec3 outward = (point - centre_) / radii_;
    return glm::normalize(outward / std::max(glm::length(outward), 1.0f) + 1.8f * kUp);
  }

  // 1 outside, and `1 - shade` in the middle.
  float light(vec3 point, float shade) const {
    return 1 - std::clamp(shade, 0.0f, 1.0f) * std::max(1 - glm::length((point - centre_) / radii_), 0.0f);
  }

 private:
  vec3 centre_;
  vec3 radii_;
};

Crown crown_of(const Growth& growth) {
  Bounds bounds;
  for (const Leaf& leaf : growth.leaves) bounds.add(leaf.position);
  if (!bounds.empty()) return Crown(bounds);
  for (const Branch& branch : growth.branches) {
    bounds.add(branch.joints.back().position);
    if (branch.level > 0) bounds.add(branch.joints.front().position);
  }
  return Crown(bounds);
}

void add_vertex(Mesh& mesh, vec3 position, vec3 normal, vec2 uv, float light) {
  mesh.positions.push_back(position);
  mesh.normals.push_back(normal);
  mesh.uv0.push_back(uv);
  mesh.colours.emplace_back(vec3(light), 1);
}

// Joins the last vertices, which are rows from the bottom up, each from left to right.
void add_grid(Mesh& mesh, size_t columns, size_t rows) {
  const size_t first = mesh.positions.size() - columns * rows;
  for (size_t row = 1; row < rows; ++row) {
    for (size_t column = 1; column < columns; ++column) {
      const auto here = static_cast<uint32_t>(first + row * columns + column);
      const auto below = static_cast<uint32_t>(here - columns);
      mesh.indices.insert(mesh.indices.end(), {below - 1, below, here, below - 1, here, here - 1});
    }
  }
}

// Gives the triangles that are in no group yet a material of their own, if there are any.
void close_group(Model& model, Mesh& mesh, const TextureSlot& picture, AlphaMode alpha, bool two_sided) {
  const uint32_t first =
      mesh.groups.empty() ? 0 : mesh.groups.back().first_triangle + mesh.groups.back().triangle_count;
  const auto count = static_cast<uint32_t>(mesh.indices.size() / 3 - first);
  if (count == 0) return;
  mesh.groups.push_back(
      {.material = static_cast<uint32_t>(model.materials.size()), .first_triangle = first, .triangle_count = count});
  Material material{.name = mesh.name,
                    .has_opacity_map = alpha == AlphaMode::Mask,
                    .alpha = alpha,
                    .alpha_cutoff = kTreeCutoff,
                    .two_sided = two_sided};
  if (!picture.path.empty()) {
    material.stages[0].texture = static_cast<int32_t>(model.textures.size());
    model.textures.push_back(picture);
  }
  model.materials.push_back(std::move(material));
}

class TreeBuilder {
 public:
  TreeBuilder(const TreeValues& tree, const Growth& growth) : tree_(tree), growth_(growth), crown_(crown_of(growth)) {}

  Model build(const TreePictures& pictures) const {
    Model model{.is_tree = true};
    Mesh wood{.name = kBranches};
    Mesh fronds{.name = kFronds};
    const Extent frond_extent = pictures.frond ? extent_of(*pictures.frond->image) : Extent();
    for (const Branch& branch : growth_.branches) {
      if (!tree_.fronds.enabled || std::cmp_less(branch.level, tree_.fronds.first_level)) {
        add_tube(wood, branch);
      } else if (pictures.frond) {
        add_frond(fronds, branch, frond_extent);
      }
    }
    face_along_normals(fronds);
    // Ferns and aloes have their flowers cut out of their bark.
    const bool is_solid = !pictures.bark.image || is_opaque(*pictures.bark.image);
    close_group(model, wood, pictures.bark, is_solid ? AlphaMode::Opaque : AlphaMode::Mask, !is_solid);
    if (pictures.frond) close_group(model, fronds, *pictures.frond, AlphaMode::Mask, true);

    Mesh leaves{.name = kLeaves, .faces_camera = true};
    for (uint32_t map = 0; map < pictures.leaves.size(); ++map) {
      const Extent extent = extent_of(*pictures.leaves[map].image);
      for (const Leaf& leaf : growth_.leaves) {
        if (leaf.map == map) add_card(leaves, leaf, extent);
      }
      close_group(model, leaves, pictures.leaves[map], AlphaMode::Mask, true);
    }
    for (Mesh* mesh : {&wood, &fronds, &leaves}) {
      if (!mesh->groups.empty()) model.meshes.push_back(std::move(*mesh));
    }
    return model;
  }

 private:
  float wood_light(vec3 point) const { return growth_.leaves.empty() ? 1 : crown_.light(point, kWoodShade); }

  void add_tube(Mesh& mesh, const Branch& branch) const {
    if (std::ranges::none_of(branch.joints, [](const Joint& joint) { return joint.radius > 0; })) return;
    const metin2::TreeLevel& level = tree_.levels[branch.level];
    const int32_t sides = std::clamp(level.sides, 3, kMaxSides);
    vec2 repeats = glm::clamp(vec2(level.bark_around, level.bark_along), -kMaxRepeats, kMaxRepeats);
    if (!level.bark_fits_branch) repeats.y *= branch.length / tree_.size;
    for (size_t i = 0; i < branch.joints.size(); ++i) {
      const Joint& joint = branch.joints[i];
      for (int32_t side = 0; side <= sides; ++side) {
        const vec2 share = vec2(side, i) / vec2(sides, branch.joints.size() - 1);
        const float angle = side == sides ? 0 : 2 * kPi * share.x;
        const vec3 normal = joint.turn * vec3(portable::cos(angle), portable::sin(angle), 0);
        add_vertex(mesh, joint.position + normal * joint.radius, normal, {share.x * repeats.x, 1 - share.y * repeats.y},
                   wood_light(joint.position));
      }
    }
    add_grid(mesh, sides + 1, branch.joints.size());
  }

  void add_frond(Mesh& mesh, const Branch& branch, const Extent& extent) const {
    // In the branch's own axes, so that the strip follows its bends with no twist.
    const vec3 up = glm::conjugate(branch.joints[0].turn) * kUp;
    const vec3 level = glm::length(vec2(up)) > 1e-3f ? glm::normalize(vec3(up.y, -up.x, 0)) : vec3(1, 0, 0);
    const int32_t blades = tree_.fronds.folded != 0 ? 1 : std::clamp(tree_.fronds.blades, 1, kMaxBlades);
    for (int32_t blade = 0; blade < blades; ++blade) {
      const float roll = branch.roll + kPi * static_cast<float>(blade) / static_cast<float>(blades);
      add_blade(mesh, branch, portable::angle_axis(roll, kUp) * level, extent);
    }
  }

  void add_blade(Mesh& mesh, const Branch& branch, vec3 across, const Extent& extent) const {
    const float width = branch.length * std::clamp(tree_.fronds.aspect * tree_.fronds.scale, 0.0f, 10.0f);
    const vec3 sag = tree_.fronds.folded != 0 ? glm::cross(across, kUp) * growth_.fold : vec3(0);
    std::vector<float> columns{extent.min.x, extent.max.x};
    if (tree_.fronds.folded != 0 && extent.min.x < 0.5f && extent.max.x > 0.5f) {
      columns.insert(columns.begin() + 1, 0.5f);
    }
    // The base is at the bottom of the picture.
    std::vector<float> rows{1 - extent.max.y};
    for (size_t i = 1; i + 1 < branch.joints.size(); ++i) {
      const float along = static_cast<float>(i) / static_cast<float>(branch.joints.size() - 1);
      if (along > rows.front() && along < 1 - extent.min.y) rows.push_back(along);
    }
    rows.push_back(1 - extent.min.y);

    for (const float along : rows) {
      const Joint joint = branch.at(along);
      for (const float u : columns) {
        const vec3 position = joint.position + joint.turn * (across * (u - 0.5f) + sag * std::abs(2 * u - 1)) * width;
        add_vertex(mesh, position, crown_.normal(position), {u, 1 - along}, wood_light(position));
      }
    }
    add_grid(mesh, columns.size(), rows.size());
  }

  void add_card(Mesh& mesh, const Leaf& leaf, const Extent& extent) const {
    const metin2::LeafMap& map = tree_.leaves.maps[leaf.map];
    const vec2 size = card_size(tree_, map) * vec2(leaf.mirrored ? -1 : 1, -1);
    const vec2 pivot = glm::clamp(vec2(map.pivot), 0.0f, 1.0f);
    const float light = leaf.brightness * crown_.light(leaf.position, tree_.leaves.inner_shade);
    std::array columns{extent.min.x, extent.max.x};
    if (leaf.mirrored) std::swap(columns[0], columns[1]);
    for (const float v : {extent.max.y, extent.min.y}) {
      for (const float u : columns) {
        const vec2 corner = (vec2(u, v) - pivot) * size;
        add_vertex(mesh, leaf.position, crown_.normal(leaf.position + kUp * corner.y), {u, v},
                   v == extent.max.y ? light * kUndersideLight : light);
        mesh.uv1.push_back(corner);
      }
    }
    add_grid(mesh, 2, 2);
  }

  const TreeValues& tree_;
  const Growth& growth_;
  Crown crown_;
};

}  // namespace

Model tree_model(const TreeValues& tree, const Growth& growth, const TreePictures& pictures) {
  return TreeBuilder(tree, growth).build(pictures);
}

bool is_grown(const Model& tree) {
  return !tree.meshes.empty() && std::ranges::contains(std::array{kBranches, kFronds, kLeaves}, tree.meshes[0].name);
}

Model billboard_model(const TextureSlot& cutout, float aspect, float height) {
  const Extent extent = extent_of(*cutout.image);
  const float cell_height = height / (extent.max.y - extent.min.y);
  Model model{.is_tree = true};
  Mesh mesh{.name = "billboard"};
  for (const vec3 across : {vec3(1, 0, 0), vec3(0, 1, 0)}) {
    for (const float v : {extent.max.y, extent.min.y}) {
      for (const float u : {extent.min.x, extent.max.x}) {
        add_vertex(mesh, (across * (u - 0.5f) * aspect + kUp * (extent.max.y - v)) * cell_height, kUp, {u, v}, 1);
      }
    }
    add_grid(mesh, 2, 2);
  }
  close_group(model, mesh, cutout, AlphaMode::Mask, true);
  model.meshes.push_back(std::move(mesh));
  return model;
}

}  // namespace granary::kinds
