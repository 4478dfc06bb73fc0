// Trees as they are drawn, against the pictures that the game's own trees left in a client: billboards and shadows.

#include <numeric>

#include "asset/pose.hpp"
#include "asset/terrain.hpp"
#include "base/folder_source.hpp"
#include "drawing.hpp"
#include "formats/metin2/map_grids.hpp"
#include "kinds/tree/cutout.hpp"
#include "kinds/tree/load.hpp"
#include "minimaps.hpp"
#include "render/map_drawable.hpp"

namespace granary::test {
namespace {

using glm::ivec2;

Model tree_in(const FileSource& files, std::string_view package) {
  Diagnostics warnings;
  return must(kinds::load_tree(kinds::source_library(files), package, true, warnings)).model;
}

// A square picture of a tree, along `forward` in the map's space. Its alpha is coverage.
struct View {
  View(const Model& tree, vec3 forward, uint32_t side, render::Mode mode = render::Mode::Textured) {
    const Bounds bounds = posed_bounds(tree, {}, kMetin2Basis);
    const float reach = glm::distance(bounds.min, bounds.max);
    camera = {.forward = glm::normalize(render::to_display(forward)), .box = {reach, reach, 2 * reach}};
    camera.eye = bounds.centre() - camera.forward * reach;
    if (std::abs(camera.forward.y) > 0.99f) camera.up = {0, 0, -1};
    picture = picture_of({tree}, {.camera = camera, .style = {.mode = mode, .background = vec4(0)}}, {side, side});
    to_view = render::view_matrix(camera) * kMetin2Basis;
  }

  // At a point of the tree's space.
  float cover(vec3 point) const {
    const vec2 seen = vec2(transform_point(to_view, point)) / vec2(camera.box.x, -camera.box.y) + 0.5f;
    if (std::min(seen.x, seen.y) < 0 || std::max(seen.x, seen.y) >= 1) return 0;
    const glm::uvec2 at = seen * static_cast<float>(picture.width);
    return static_cast<float>(pixel(picture, at.x, at.y).a) / 255;
  }

  // As a share of the picture.
  double area() const {
    double sum = 0;
    for (size_t i = 3; i < picture.data.size(); i += 4) sum += picture.data[i];
    return sum / 255 / (picture.width * picture.height);
  }

  render::Camera camera;
  mat4 to_view{1};
  Image picture;
};

TEST(Trees, LeavesFaceTheCameraFromEverySideInEveryMode) {
  Model card = square(plain({255, 255, 255, 255}));
  card.is_tree = true;
  Mesh& mesh = card.meshes[0];
  mesh.faces_camera = true;
  for (const vec3 corner : mesh.positions) mesh.uv1.push_back(vec2(corner) * 0.25f + vec2(0.25f, 0));
  mesh.positions.assign(4, vec3(0));
  card.basis = mat4(mat3(2));
  for (const vec3 forward : {vec3(0, 0, -1), vec3(1, 0, 0), glm::normalize(vec3(1, -3, 1))}) {
    for (const render::Mode mode : {render::Mode::Textured, render::Mode::White}) {
      render::Scene scene = flat_scene();
      scene.camera.forward = forward;
      scene.camera.eye = forward * -5.0f;
      scene.style.mode = mode;
      const Image picture = picture_of({card}, scene);
      for (uint32_t i = 0; i < 16 * 16; ++i) {
        const bool is_on_card = i % 16 >= 8 && i / 16 >= 4 && i / 16 < 12;
        ASSERT_EQ(pixel(picture, i % 16, i / 16).r > 200, is_on_card) << i;
      }
    }
  }
}

TEST(Trees, AFarCrownIsAsDenseAsANearOne) {
  REQUIRE_CORPUS();
  const FolderSource files(to_text(corpus("metin2/ymir work/tree")));
  for (const char* name : {"b1_pagodatree_rt.spt", "n1_beech_rt_winter.spt", "n2_coconutpalm_rt_01.spt"}) {
    const Model tree = tree_in(files, name);
    const double close = View(tree, {0, 1, 0}, 512).area();
    for (const uint32_t side : {96, 32}) {
      EXPECT_NEAR(View(tree, {0, 1, 0}, side).area() / close, 1, 0.15) << name << " in " << side << " pixels";
    }
  }
}

constexpr int kGrid = 24;
using Silhouette = std::array<bool, size_t{kGrid} * kGrid>;

// Cut to its bounds, and scaled to the grid.
Silhouette silhouette_of(const Image& picture) {
  const auto is_covered = [&](int x, int y) { return pixel(picture, x, y).a >= 128; };
  ivec2 first(picture.width, picture.height);
  ivec2 last(0);
  for (uint32_t i = 0; i < picture.width * picture.height; ++i) {
    const ivec2 at(i % picture.width, i / picture.width);
    if (!is_covered(at.x, at.y)) continue;
    first = glm::min(first, at);
    last = glm::max(last, at);
  }
  constexpr int kSamples = 4;  // Along each side of a square.
  Silhouette grid{};
  for (int i = 0; i < kGrid * kGrid; ++i) {
    int covered = 0;
    for (int j = 0; j < kSamples * kSamples; ++j) {
      const ivec2 sample = ivec2(i % kGrid, i / kGrid) * kSamples + ivec2(j % kSamples, j / kSamples);
      const ivec2 at = first + (2 * sample + 1) * (last + 1 - first) / (2 * kGrid * kSamples);
      if (is_covered(at.x, at.y)) ++covered;
    }
    grid[i] = 2 * covered >= kSamples * kSamples;
  }
  return grid;
}

// Intersection over union, of the better of two mirrorings.
double overlap(const Silhouette& a, const Silhouette& b) {
  double best = 0;
  for (const bool mirrored : {false, true}) {
    double both = 0;
    double either = 0;
    for (int i = 0; i < kGrid * kGrid; ++i) {
      const bool other = b[mirrored ? i / kGrid * kGrid + kGrid - 1 - i % kGrid : i];
      if (a[i] && other) ++both;
      if (a[i] || other) ++either;
    }
    best = std::max(best, both / either);
  }
  return best;
}

TEST(Trees, LookMoreLikeTheirOwnBillboardsThanLikeOtherSpecies) {
  REQUIRE_CORPUS();
  struct Pair {
    std::string species;
    Silhouette ours;
    Silhouette billboard;
  };
  const Path folder = corpus("metin2/ymir work/tree");
  const FolderSource files(to_text(folder));
  std::vector<Pair> pairs;
  for (const Path& path : files_below(folder, ".spt")) {
    Diagnostics warnings;
    const metin2::TreeValues values = must(metin2::read_tree(read_bytes(path), warnings));
    if (values.billboard_cells.empty()) continue;
    const std::string name = to_text(path.filename());
    const Texture atlas = must(image::read_image(must(files.read(kinds::tree_picture(values.atlas).path)), warnings));
    pairs.push_back({.species = values.bark,
                     .ours = silhouette_of(View(tree_in(files, name), {0, 1, 0}, 192).picture),
                     .billboard = silhouette_of(kinds::cut_out(atlas.levels[0], values.billboard_cells[0]).levels[0])});
    fmt::println("{}: {:.2f}", name, overlap(pairs.back().ours, pairs.back().billboard));
  }
  ASSERT_EQ(pairs.size(), 20);

  std::vector<double> own;
  std::vector<double> others;
  for (const Pair& pair : pairs) {
    own.push_back(overlap(pair.ours, pair.billboard));
    for (const Pair& other : pairs) {
      if (other.species != pair.species) others.push_back(overlap(pair.ours, other.billboard));
    }
  }
  const auto mean = [](const std::vector<double>& all) { return std::reduce(all.begin(), all.end()) / all.size(); };
  fmt::println("{:.3f} with their own, {:.3f} with other species", mean(own), mean(others));
  EXPECT_GT(mean(own), 0.6);
  EXPECT_GT(mean(own), mean(others) + 0.1);
}

// Between the shade that our trees would cast and the town's baked shadows, within 30 m of a tree.
double shadow_correlation(const World& town, vec3 sunlight) {
  constexpr int kReach = 30;  // In tiles.
  const ivec2 size = ivec2(town.map.columns, town.map.rows) * int{kSectorTiles};
  std::vector<float> shade(static_cast<size_t>(size.x) * size.y, -1);
  std::map<std::string, View> views;
  size_t trees = 0;
  for (const Sector& home : town.sectors) {
    for (const Placement& placement : home.placements) {
      const Prop& prop = home.props[placement.prop];
      if (prop.kind != PropKind::Tree) continue;
      ++trees;
      const View& view = views.try_emplace(prop.file, *town.models.at(prop.file).at(0), sunlight, 48).first->second;
      const vec3 foot = placement.transform[3];
      for (int i = 0; i < 4 * kReach * kReach; ++i) {
        const ivec2 offset = ivec2(i % (2 * kReach), i / (2 * kReach)) - kReach;
        const ivec2 tile = ivec2(vec2(foot.x, -foot.y) / kTileSize) + offset;
        const vec2 point = (vec2(tile) + 0.5f) * vec2(kTileSize, -kTileSize);
        const Sector* sector = glm::length(vec2(offset)) <= kReach ? sector_at(town, point) : nullptr;
        if (sector == nullptr) continue;
        float& darkest = shade.at(tile.y * size.x + tile.x);
        darkest = std::max(darkest, view.cover(vec3(point, ground_height(*sector, point)) - foot));
      }
    }
  }
  EXPECT_EQ(trees, 368);

  Correlation both;
  for (const Sector& sector : town.sectors) {
    Diagnostics warnings;
    const Path file = corpus("metin2") / town.name / sector_name(sector.place) / "shadowmap.raw";
    const Image baked = must(metin2::read_shadows(read_bytes(file), warnings));
    for (uint32_t i = 0; i < kSectorTiles * kSectorTiles; ++i) {
      const glm::uvec2 at(i % kSectorTiles, i / kSectorTiles);
      const glm::uvec2 tile = glm::uvec2(sector.place.column, sector.place.row) * kSectorTiles + at;
      const float ours = shade[tile.y * size.x + tile.x];
      if (ours >= 0) both.add(ours, -pixel(baked, at.x, at.y).g);
    }
  }
  return both.value();
}

TEST(Trees, OfTheTownCastTheShadowsThatAreBakedIntoItsGround) {
  REQUIRE_CORPUS();
  const World town = load_corpus_map("metin2_map_a1");
  // The shadows were baked with light that travels 25 degrees north of east, and 55 down.
  const vec3 sunlight(0.5198f, 0.2424f, -0.8192f);
  const double score = shadow_correlation(town, sunlight);
  const double opposite = shadow_correlation(town, sunlight * vec3(-1, -1, 1));
  fmt::println("{:.3f}; {:.3f} with the sun opposite", score, opposite);
  EXPECT_GT(score, 0.55);
  EXPECT_LT(opposite, 0.25);
}

}  // namespace
}  // namespace granary::test
