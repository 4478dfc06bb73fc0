// Real maps, against the game's own minimaps and collision files.
//
// They are also the evidence that a map's placement replaces the model's own. Of 158 buildings and blocks, only five
// move by over 40 cm if their own placement is kept:
//
// - A dungeon block moves by 15 m, and is placed 26 times. Its minimaps and its collision file both say "dropped".
// - Four props of the town move by 0.4 to 1.4 m. That changes 124 pixels of its minimaps, too few to tell: they
//   correlate at 0.55 dropped and 0.52 kept. Two of their collision files say "kept", and two say neither.
//
// So the rule rests on the dungeon block.

#include "asset/pose.hpp"
#include "base/folder_source.hpp"
#include "drawing.hpp"
#include "formats/metin2/collision.hpp"
#include "kinds/model/load.hpp"
#include "minimaps.hpp"

namespace granary::test {
namespace {

using glm::ivec2;

const FolderSource& client() {
  static const FolderSource files(to_text(corpus("metin2")));
  return files;
}

// The other answer to the question of pivots: the model stays where the artist's scene had it.
World with_placements_kept(World world) {
  Diagnostics ignored;
  for (auto& [file, models] : world.models) {
    if (!kinds::is_granny_name(file)) continue;
    const auto stored =
        must(kinds::load_models(kinds::source_library(client()), file, {.decode_textures = false}, ignored));
    for (size_t i = 0; i < models.size(); ++i) {
      auto kept = std::make_shared<Model>(*models[i]);
      kept->placement = stored.at(i).placement;
      models[i] = kept;
    }
  }
  return world;
}

TEST(Minimaps, EachSectorOfTheTownFitsBetterThanMirroredTurnedOrShifted) {
  REQUIRE_CORPUS();
  const World town = load_corpus_map("metin2_map_a1");
  const Lumas ours = top_view(town);
  const Lumas theirs = minimaps_of(town);
  ASSERT_EQ(town.sectors.size(), 20U);
  double sum = 0;
  for (const Sector& sector : town.sectors) {
    constexpr int kLast = kSectorTiles - 1;
    const ivec2 corner = ivec2(sector.place.column, sector.place.row) * (kLast + 1);
    const auto score = [&](const std::function<ivec2(ivec2)>& move) {
      Correlation both;
      for (int y = 0; y <= kLast; ++y) {
        for (int x = 0; x <= kLast; ++x) both.add(ours.at(corner + move({x, y})), theirs.at(corner + ivec2(x, y)));
      }
      return both.value();
    };
    double rival = -1;
    for (int symmetry = 1; symmetry < 8; ++symmetry) {
      rival = std::max(rival, score([&](ivec2 p) {
                         if ((symmetry & 4) != 0) p = {p.y, p.x};
                         return glm::mix(p, kLast - p, glm::bvec2(symmetry & 1, symmetry & 2));
                       }));
    }
    for (const int metres : {1, 2, 8, kLast + 1}) {
      for (const ivec2 way : {ivec2(1, 0), {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}) {
        rival = std::max(rival, score([&](ivec2 p) { return p + way * metres; }));
      }
    }
    const double as_drawn = score(std::identity());
    fmt::println("{}: {:.3f}; the best rival {:.3f}", sector_name(sector.place), as_drawn, rival);
    EXPECT_GT(as_drawn, 0.88) << sector_name(sector.place);
    EXPECT_GT(as_drawn, rival) << sector_name(sector.place);
    sum += as_drawn;
  }
  fmt::println("the mean: {:.4f}", sum / 20);
  EXPECT_GT(sum / 20, 0.93);  // Release 0.1.0 has 0.925.
}

TEST(Minimaps, OfTheDungeonShowThatABlocksOwnPlacementIsDropped) {
  REQUIRE_CORPUS();
  const World world = load_corpus_map("metin2_map_monkeydungeon");
  const Lumas dropped = top_view(world);
  const Lumas kept = top_view(with_placements_kept(world));
  const Lumas theirs = minimaps_of(world);
  Correlation with_dropped;
  Correlation with_kept;
  for (size_t i = 0; i < theirs.values.size(); ++i) {
    if (std::abs(dropped.values[i] - kept.values[i]) < 8) continue;
    with_dropped.add(dropped.values[i], theirs.values[i]);
    with_kept.add(kept.values[i], theirs.values[i]);
  }
  // Over the 3,359 pixels that differ, the correlation is 0.11 dropped and -0.19 kept.
  EXPECT_GT(with_kept.count, 3000);
  EXPECT_GT(with_dropped.value(), 0);
  EXPECT_GT(with_dropped.value(), with_kept.value() + 0.2);
}

// In centimetres, seen from above: from the corners of a collision file's floors, or from the centres of its shapes if
// it has no floor, to the model's nearest vertices.
float mean_gap(const metin2::CollisionFile& collision, const Model& model) {
  std::vector<vec2> vertices;
  for (const Mesh& mesh : model.meshes) {
    const std::vector<mat4> skin = skin_matrices(mesh, model.skeleton, rest_pose(model));
    for (size_t i = 0; i < mesh.positions.size(); ++i) {
      vertices.emplace_back(transform_point(vertex_matrix(mesh, skin, i), mesh.positions[i]));
    }
  }
  std::vector<vec2> points;
  for (const metin2::Floor& floor : collision.floors) {
    for (const vec3 corner : floor.corners) points.emplace_back(corner);
  }
  if (collision.floors.empty()) {
    for (const metin2::CollisionShape& shape : collision.shapes) points.emplace_back(shape.position);
  }
  float sum = 0;
  for (const vec2 point : points) {
    const auto gap = [&](vec2 vertex) { return glm::distance(vertex, point); };
    sum += gap(std::ranges::min(vertices, {}, gap));
  }
  return sum / static_cast<float>(points.size());
}

TEST(Collision, ShowsTheSameOfTheOneBlockWhosePlacementIsFarOff) {
  REQUIRE_CORPUS();
  const std::string cave = "ymir work/zone/dungeon/monkey_dungeon/monkey_dungeon_cave04";
  Diagnostics ignored;
  const auto collision = must(kinds::read_with(metin2::read_collision, client(), cave + ".mdatr", ignored));
  const World dungeon = load_corpus_map("metin2_map_monkeydungeon");
  EXPECT_LT(mean_gap(collision, *dungeon.models.at(cave + ".gr2").at(0)), 20);
  EXPECT_GT(mean_gap(collision, *with_placements_kept(dungeon).models.at(cave + ".gr2").at(0)), 100);
}

// The evidence against the rule. These files would look like this if they were exported in the scene's space.
TEST(Collision, OfTwoPropsOfTheTownFitsAKeptPlacementBetterAndOfTwoFitsBoth) {
  REQUIRE_CORPUS();
  const World town = load_corpus_map("metin2_map_a1");
  const World kept = with_placements_kept(town);
  const auto gain_if_kept = [&](const std::string& prop) {
    const std::string stem = "ymir work/zone/b/obj/" + prop;
    Diagnostics ignored;
    const auto collision = must(kinds::read_with(metin2::read_collision, client(), stem + ".mdatr", ignored));
    return mean_gap(collision, *town.models.at(stem + ".gr2").at(0)) -
           mean_gap(collision, *kept.models.at(stem + ".gr2").at(0));
  };
  EXPECT_NEAR(gain_if_kept("hay_01"), 24, 3);
  EXPECT_NEAR(gain_if_kept("b_general_obj_01_1"), 28, 3);
  EXPECT_NEAR(gain_if_kept("hay_02"), 0, 3);
  EXPECT_NEAR(gain_if_kept("general_obj_stone11"), 0, 3);
}

}  // namespace
}  // namespace granary::test
