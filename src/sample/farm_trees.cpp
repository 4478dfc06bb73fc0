// The farm's trees, bushes and reeds: .spt files, their bark, and one atlas of their leaves.

#include <ranges>

#include <fmt/format.h>

#include "formats/metin2/tree.hpp"
#include "sample/farm.hpp"
#include "sample/paint.hpp"

namespace granary::sample::farm {
namespace {

using metin2::ShapeKind;
using metin2::TreeCurve;
using metin2::TreeLevel;
using metin2::TreeValues;

constexpr Patch kOakLeaves{0, 0, 256, 256};
constexpr Patch kPoplarLeaves{256, 0, 256, 256};
constexpr Patch kElderFlowers{0, 256, 256, 256};
constexpr Patch kTwig{256, 256, 128, 256};
constexpr Patch kReed{384, 256, 128, 256};

// ---- Pictures.

struct Blade {
  vec2 centre;
  vec2 way;  // Unit length.
  vec2 radii;
  vec3 colour;
};

// Ovals with a vein, each over those before it.
Paint blades(std::vector<Blade> all) {
  return [all = std::move(all)](vec2 uv) {
    for (const Blade& blade : std::views::reverse(all)) {
      const vec2 offset = uv - blade.centre;
      const vec2 local = vec2(glm::dot(offset, blade.way), offset.x * blade.way.y - offset.y * blade.way.x);
      const vec2 share = local / blade.radii;
      if (glm::dot(share, share) < 1) return vec4(blade.colour * (1 + 0.1f * share.x + 0.08f * share.y), 1);
    }
    return vec4(all.front().colour, 0);
  };
}

// Leaves that point away from the middle, darker at the back.
std::vector<Blade> bunch(int count, vec2 radii, uint32_t dark, uint32_t light) {
  std::vector<Blade> leaves;
  for (int i = 0; std::ssize(leaves) < count; ++i) {
    const vec2 offset(scatter(i, count), scatter(count, -i));
    if (glm::length(offset) > 1) continue;
    const float depth = static_cast<float>(leaves.size()) / static_cast<float>(count);
    leaves.push_back({.centre = 0.5f + offset * (0.47f - radii.x),
                      .way = glm::normalize(offset + vec2(0.7f * scatter(i, 3), 0.5f)),
                      .radii = radii,
                      .colour = glm::mix(rgb(dark), rgb(light), depth + 0.2f * scatter(i, 5) - 0.2f * offset.y)});
  }
  return leaves;
}

Blade stroke(vec2 from, vec2 to, float half_width, vec3 colour) {
  return {(from + to) / 2.0f, glm::normalize(to - from), {glm::distance(from, to) * 0.55f, half_width}, colour};
}

std::vector<Blade> twig() {
  constexpr vec3 kWood = rgb(0x5d4a36);
  std::vector<Blade> strokes{stroke({0.5f, 1.5f}, {0.5f, 0.15f}, 0.04f, kWood)};
  for (int i = 0; i < 5; ++i) {
    const vec2 fork(0.5f, 0.85f - 0.12f * static_cast<float>(i));
    strokes.push_back(stroke(fork, fork + vec2(i % 2 == 0 ? 0.32f : -0.32f, -0.22f), 0.016f, kWood));
  }
  return strokes;
}

std::vector<Blade> reeds() {
  std::vector<Blade> strokes;
  for (int i = 0; i < 7; ++i) {
    const vec2 tip(0.14f + 0.12f * static_cast<float>(i), 0.22f + 0.14f * scatter(i, 7));
    strokes.push_back(
        stroke({0.5f, 1.2f}, tip, 0.03f, glm::mix(rgb(0x62853a), rgb(0xa9b65c), 0.5f + scatter(i, 9) / 2)));
  }
  return strokes;
}

Image atlas() {
  Image image = paint_image(256, 256, [](vec2) { return vec4(0); });
  paint_patch(image, kOakLeaves, blades(bunch(90, {0.06f, 0.034f}, 0x2c521c, 0x79a33c)));
  paint_patch(image, kPoplarLeaves, blades(bunch(110, {0.045f, 0.033f}, 0x4b6f22, 0xa9bd52)));
  std::vector<Blade> flowers = bunch(60, {0.07f, 0.03f}, 0x2c521c, 0x63923a);
  flowers.append_range(bunch(14, {0.045f, 0.04f}, 0xd9d7ac, 0xf8f4de));
  paint_patch(image, kElderFlowers, blades(std::move(flowers)));
  paint_patch(image, kTwig, blades(twig()));
  paint_patch(image, kReed, blades(reeds()));
  return image;
}

vec4 bark(vec2 uv) {
  const float furrow = ridges(uv.x * 6 + 0.5f * noise(uv, 6, 3));
  return {shade(rgb(0x84705a) * (1 + 0.12f * noise(uv, 16, 6)), 0.45f * furrow * furrow), 1};
}

// ---- Values.

metin2::TreeCell cell_of(const Patch& patch) {
  const auto corner = [&](vec2 uv) { return vec2(0, 1) + vec2(1, -1) * patch.to_texture(uv); };
  return {corner({1, 0}), corner({0, 0}), corner({0, 1}), corner({1, 1})};
}

// A straight run from the base to the tip.
TreeCurve run(float first, float last, float variance = 0) {
  return {.low = last, .high = first, .variance = variance};
}
TreeCurve about(float value, float variance = 0) { return run(value, value, variance); }

TreeLevel leaves_at(float distance) { return {.length = about(distance, distance), .angle = about(90)}; }

TreeValues broadleaf(float size, const Patch& leaves, float card, float gap) {
  return {.size = size,
          .leaves = {.maps = {{.size = {card, card, 0}, .brightness_variance = 0.3f}},
                     .gap = gap,
                     .spacing = metin2::kSpacedInTree,
                     .inner_shade = 0.5f},
          .bark = "bark.tga",
          .atlas = "foliage",
          .leaf_cells = {cell_of(leaves)}};
}

TreeValues oak() {
  TreeValues tree = broadleaf(900, kOakLeaves, 0.3f, 0.36f);
  tree.levels = {{.length = about(0.72f),
                  .radius = about(0.05f),
                  .angle = about(-90),
                  .radius_profile = run(1, 0.15f),
                  .crookedness = about(0, 8),
                  .sides = 7,
                  .segments = 5,
                  .first_child = 0.38f,
                  .child_density = 16,
                  .bark_around = 2,
                  .bark_along = 5},
                 {.length = run(0.36f, 0.2f, 0.04f),
                  .radius = about(0.022f),
                  .angle = run(80, 15, 8),
                  .bending = about(0.4f),
                  .radius_profile = run(1, 0.1f),
                  .bending_profile = run(0.5f, 0.8f),
                  .crookedness = about(0, 25),
                  .sides = 4,
                  .segments = 3,
                  .first_child = 0.35f,
                  .child_density = 13,
                  .bark_along = 5},
                 {.length = about(0.17f, 0.03f), .angle = about(45, 10), .first_child = 0.4f, .child_density = 80},
                 leaves_at(0.03f)};
  tree.fronds = {.enabled = true, .first_level = 2, .aspect = 0.6f, .roll = 40};
  tree.frond_cells = {cell_of(kTwig)};
  tree.collision = {{.kind = ShapeKind::Cylinder, .size = {55, 560, 0}},
                    {.kind = ShapeKind::Sphere, .position = {0, 0, 570}, .size = {400, 0, 0}}};
  return tree;
}

TreeValues poplar() {
  TreeValues tree = broadleaf(1300, kPoplarLeaves, 0.14f, 0.42f);
  tree.levels = {{.length = about(0.92f),
                  .radius = about(0.022f),
                  .angle = about(-90),
                  .radius_profile = run(1, 0.05f),
                  .crookedness = about(0, 2),
                  .sides = 6,
                  .segments = 4,
                  .first_child = 0.14f,
                  .last_child = 0.97f,
                  .child_density = 32,
                  .bark_along = 8},
                 {.length = run(0.22f, 0.07f, 0.02f),
                  .radius = about(0.004f),
                  .angle = run(38, 12, 4),
                  .bending = about(0.5f),
                  .radius_profile = run(1, 0.1f),
                  .bending_profile = run(0.5f, 1),
                  .segments = 2,
                  .first_child = 0.25f,
                  .child_density = 150,
                  .bark_along = 8},
                 leaves_at(0.01f)};
  tree.collision = {{.kind = ShapeKind::Cylinder, .size = {35, 800, 0}}};
  return tree;
}

// Its stems start from a trunk that has no thickness.
TreeValues elder() {
  TreeValues tree = broadleaf(240, kOakLeaves, 0.5f, 0.36f);
  tree.leaves.maps.push_back({.size = {0.5f, 0.5f, 0}, .is_blossom = true});
  tree.leaves.first_blossom = 0.6f;
  tree.leaves.blossom_chance = 0.8f;
  tree.leaf_cells.push_back(cell_of(kElderFlowers));
  tree.levels = {{.length = about(0.02f), .angle = about(-90), .child_density = 450},
                 {.length = run(0.6f, 0.85f, 0.08f),
                  .radius = about(0.014f),
                  .angle = run(65, 5, 5),
                  .radius_profile = run(1, 0.2f),
                  .crookedness = about(0, 20),
                  .segments = 2,
                  .first_child = 0.35f,
                  .child_density = 30},
                 leaves_at(0.05f)};
  tree.collision = {{.kind = ShapeKind::Cylinder, .size = {60, 150, 0}}};
  return tree;
}

// Fronds alone.
TreeValues reed() {
  return {.size = 150,
          .levels = {{.length = about(0.02f), .angle = about(-90), .child_density = 350},
                     {.length = about(1, 0.2f),
                      .angle = run(22, 4, 3),
                      .bending = about(0.5f),
                      .bending_profile = run(0.5f, 0),
                      .segments = 3},
                     leaves_at(0)},
          .fronds = {.enabled = true, .first_level = 1, .aspect = 0.5f, .roll = 60},
          .bark = "bark.tga",
          .atlas = "foliage",
          .frond_cells = {cell_of(kReed)}};
}

}  // namespace

void add_trees(std::vector<File>& all) {
  const auto add = [&](std::string_view name, Bytes bytes) {
    all.push_back({fmt::format("ymir work/tree/farm/{}", name), std::move(bytes)});
  };
  add("bark.dds", dds_file(paint_image(64, 128, bark), PixelFormat::Bc1));
  add("foliage.dds", dds_file(atlas(), PixelFormat::Bc2));
  for (const auto& [kind, tree] : {std::pair(kOak, oak()), {kPoplar, poplar()}, {kElder, elder()}, {kReeds, reed()}}) {
    const std::string_view name = kThings[kind].name;
    add(fmt::format("{}.spt", name), metin2::write_tree(tree));
    all.push_back({fmt::format("property/farm/{}.prt", name),
                   to_bytes(fmt::format("YPRT\r\n{0}\r\npropertyname\t\t\"{1}\"\r\npropertytype\t\t\"Tree\"\r\n"
                                        "treefile\t\t\"d:/ymir work/tree/farm/{1}.spt\"\r\n"
                                        "treesize\t\t\"1000.000000\"\r\ntreevariance\t\t\"0.000000\"\r\n",
                                        property_id(kind), name))});
  }
}

}  // namespace granary::sample::farm
