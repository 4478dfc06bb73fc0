// Cooked collision files, and the edges of what a world is asked. tests/kinds/map has whole maps.

#include "formats/cooked/collision.hpp"

#include <gmock/gmock.h>

#include "formats/cooked/builder.hpp"
#include "formats/cooked/map.hpp"
#include "formats/metin2/collision.hpp"
#include "runtime/collision_layout.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"

namespace granary::cooked {
namespace {

using test::must;

constexpr uint32_t kEveryPart = GRANARY_TERRAIN | GRANARY_FLOORS | GRANARY_SOLIDS;

// The fixture was cooked from this, which therefore never changes. It has two storeys, 1 m and 4 m up.
Collision tower_of_two_storeys() {
  return {.solids = {{.kind = SolidKind::Plane,
                      .position = {500, 0, 0},
                      .size = {80, 60, 0},
                      .axes = {0, 1, 0, 0, 0, 1, 1, 0, 0}},
                     {.kind = SolidKind::Box, .position = {1000, 0, 0}, .size = {20, 40, 60}},
                     {.kind = SolidKind::Sphere, .position = {1500, 0, 0}, .size = {25, 0, 0}},
                     {.kind = SolidKind::Cylinder, .position = {2000, 0, 0}, .size = {30, 200, 0}}},
          .floors = {{vec3(0, 0, 100), vec3(200, 0, 100), vec3(200, -200, 100)},
                     {vec3(0, 0, 100), vec3(200, -200, 100), vec3(0, -200, 100)},
                     {vec3(0, 0, 400), vec3(200, 0, 400), vec3(200, -200, 400)}}};
}

Bytes frozen_tower() {
  return test::read_bytes(test::project_folder() / "tests/formats/cooked/fixtures/collision/v2/tower.mdatr.cooked");
}

// A flat sector at the height 0, whose one prop stands on its north-west corner.
class Plot {
 public:
  explicit Plot(File collision, Prop prop = {.kind = PropKind::Building, .file = "zone/tower.gr2"}, size_t times = 1)
      : collision_(std::move(collision)),
        file_(must(open_file(write_sector({.heights = std::vector<uint16_t>(size_t{kHeightSide} * kHeightSide),
                                           .tiles = Bytes(size_t{kTileSide} * kTileSide),
                                           .attributes = Bytes(size_t{kSectorTiles} * kSectorTiles, 0xF4),
                                           .props = {std::move(prop)},
                                           .placements = std::vector<Placement>(times)})))),
        sector_(granary_file_sector(&file_.view)),
        memory_(granary_world_size(&sector_, 1, find, this)) {}

  size_t size() const { return memory_.size(); }
  const granary_world* make(size_t size) { return granary_world_init(memory_.data(), size, &sector_, 1, find, this); }

  std::vector<std::string> asked;

 private:
  static const granary_file* find(void* user, const char* package) {
    auto* self = static_cast<Plot*>(user);
    self->asked.emplace_back(package);
    return &self->collision_.view;
  }

  File collision_;
  File file_;
  granary_sector sector_;
  Bytes memory_;
};

TEST(CookedCollision, VersionTwoStillOpensAndIsWrittenTheSame) {
  EXPECT_EQ(read_collision(must(open_file(frozen_tower()))), tower_of_two_storeys());
  EXPECT_EQ(write_collision(tower_of_two_storeys()), frozen_tower());
}

TEST(CookedCollision, WhatBreaksItsRulesIsRefused) {
  const std::vector<void (*)(Collision&)> faults{
      [](Collision& it) { it.solids[0].kind = std::bit_cast<SolidKind>(4); },
      [](Collision& it) { it.solids[0].position.y = NAN; },
      [](Collision& it) { it.solids[0].position.y = 2 * kMaxCollisionReach; },
      [](Collision& it) { it.solids[1].size.z = -1; },
      [](Collision& it) { it.solids[1].axes *= 2; },
      [](Collision& it) { it.solids[1].axes[2].z = -1; },
      [](Collision& it) { it.solids.resize(kMaxSolids + 1); },
      [](Collision& it) { it.floors[2][1].z = INFINITY; }};
  for (size_t i = 0; i < faults.size(); ++i) {
    Collision broken = tower_of_two_storeys();
    faults[i](broken);
    EXPECT_FALSE(open_file(write_collision(broken))) << i;
  }
}

TEST(CookedCollision, EveryCutIsRefusedAndEveryChangedByteIsSafe) {
  const Bytes whole = write_collision(tower_of_two_storeys());
  size_t accepted = 0;
  for (size_t i = 0; i < whole.size(); ++i) {
    EXPECT_FALSE(open_file(to_bytes(ByteView(whole).first(i))));
    Bytes changed = whole;
    changed[i] ^= 0x7F;
    seal(changed, GRANARY_KIND_COLLISION);
    const Result<File> file = open_file(changed);
    if (!file) continue;
    ++accepted;
    Plot plot(*file);
    const std::array<float, 3> centre{1000, -10, 5};
    granary_contact contact{};
    ASSERT_EQ(granary_world_hit(plot.make(plot.size()), centre.data(), 1100, GRANARY_SOLIDS, &contact), 1) << i;
    EXPECT_NEAR(glm::length(std::bit_cast<vec3>(contact.normal)), 1, 1e-4) << i;
  }
  EXPECT_GT(accepted, 100);
  EXPECT_LT(accepted, whole.size() - 50);
}

TEST(CookedCollision, OddSourceValuesStillGiveAFileThatOpens) {
  using metin2::ShapeKind;
  const Collision collision =
      metin2::to_collision({.shapes = {{.kind = ShapeKind::Sphere, .size = {-5, 0, 0}, .orientation = quat(0, 0, 0, 0)},
                                       {.kind = ShapeKind::AlignedBox, .orientation = quat(0, 1, 0, 0)},
                                       {.kind = ShapeKind::Plane, .orientation = quat(3e38f, 0, 0, 0)},
                                       {.kind = ShapeKind::Plane, .position = vec3(1e30f)}},
                            .floors = {{.corners = {vec3(0), vec3(1), vec3(1e30f)}}}});
  EXPECT_EQ(read_collision(must(open_file(write_collision(collision)))),
            (Collision{.solids = {{.kind = SolidKind::Sphere, .size = {5, 0, 0}}, {.kind = SolidKind::Box}, {}}}));

  Diagnostics warnings;
  must(metin2::read_collision(metin2::write_collision({.shapes = {{.position = vec3(1e30f)}}}), warnings));
  EXPECT_THAT(test::codes_of(warnings), testing::ElementsAre("mdatr-corrupt"));
  const Bytes many = metin2::write_collision({.shapes = std::vector<metin2::CollisionShape>(kMaxSolids + 1)});
  EXPECT_EQ(test::code_of(metin2::read_collision(many, warnings)), "mdatr-corrupt");
}

class TowerPlot : public testing::Test {
 protected:
  // -1 if there is no ground.
  float height(vec3 from) const {
    granary_ground ground{.height = -1};
    granary_world_ground(world, from.x, from.y, from.z, &ground);
    return ground.height;
  }

  // The normal and the depth.
  vec4 push(vec3 centre, float radius, uint32_t parts = GRANARY_SOLIDS) const {
    granary_contact contact{};
    granary_world_hit(world, &centre.x, radius, parts, &contact);
    return {std::bit_cast<vec3>(contact.normal), contact.depth};
  }

  File tower = must(open_file(write_collision(tower_of_two_storeys())));
  Plot plot{tower};
  const granary_world* world = plot.make(plot.size());
};

TEST_F(TowerPlot, TheGroundIsTheHighestStoreyThatIsNotAbove) {
  EXPECT_EQ(height({150, -50, GRANARY_SKY_HIGH}), 400);
  EXPECT_EQ(height({150, -50, 400}), 400);
  EXPECT_EQ(height({150, -50, 399}), 100);
  EXPECT_EQ(height({150, -50, 99}), 0);
  EXPECT_EQ(height({150, -50, -500}), 0) << "below all, it is the terrain";
  for (int i = 0; i <= 600; ++i) ASSERT_EQ(height({i / 3.0f, i / -3.0f, 200}), 100) << "on the shared edge";
}

TEST_F(TowerPlot, OutsideItsSectorsAndAtNoNumberThereIsNothing) {
  EXPECT_EQ(granary_world_attributes(world, 0, 0), GRANARY_SAFE_ZONE);
  for (const vec2 point : {vec2(-1, -1), vec2(1, 1), vec2(25600, -1), vec2(NAN, -1), vec2(1, -INFINITY), vec2(1e30f)}) {
    float level = 0;
    EXPECT_EQ(height({point, 1000}), -1);
    EXPECT_EQ(granary_world_attributes(world, point.x, point.y), GRANARY_BLOCKED);
    EXPECT_EQ(granary_world_water(world, point.x, point.y, &level), 0);
    EXPECT_EQ(push({point, 1000}, 10, kEveryPart).w, 0);
  }
  EXPECT_EQ(push({1500, 0, 0}, NAN, kEveryPart).w, 0);
  EXPECT_GT(push({-1e6f, 1e6f, 0}, INFINITY, kEveryPart).w, 0);
}

TEST_F(TowerPlot, EachPartPushesASphereOutByTheShortestWay) {
  EXPECT_EQ(push({510, 0, 0}, 25), vec4(1, 0, 0, 15));
  EXPECT_EQ(push({490, 0, 0}, 25), vec4(-1, 0, 0, 15));
  EXPECT_EQ(push({500, 60, 0}, 25), vec4(0, 1, 0, 5));
  EXPECT_EQ(push({1000, -18, 0}, 0), vec4(0, -1, 0, 2));
  EXPECT_EQ(push({1500, 0, 0}, 10), vec4(0, 0, 1, 35));
  EXPECT_EQ(push({2000, 35, 100}, 10), vec4(0, 1, 0, 5));
  EXPECT_EQ(push({2000, 0, 204}, 10), vec4(0, 0, 1, 6));
  EXPECT_EQ(push({2000, 40, 100}, 10).w, 0) << "touching is no hit";
  EXPECT_EQ(push({150, -50, 390}, 25).w, 0);
  EXPECT_EQ(push({150, -50, 390}, 25, kEveryPart), vec4(0, 0, -1, 15));
  EXPECT_EQ(push({9000, -9000, -30}, 25, kEveryPart), vec4(0, 0, 1, 55));
}

TEST_F(TowerPlot, TooLittleMemoryAndTooManyPartsAreRefused) {
  EXPECT_EQ(plot.make(plot.size() - 1), nullptr);
  const File forest = must(open_file(write_collision({.solids = std::vector<Solid>(kMaxSolids)})));
  Plot crowded(forest, {.kind = PropKind::Building, .file = "a.gr2"}, GRANARY_MAX_WORLD_PARTS / kMaxSolids + 1);
  EXPECT_EQ(crowded.size(), 0);
  EXPECT_EQ(crowded.make(0), nullptr);
}

TEST_F(TowerPlot, OnlySafeNamesAreAskedForAndAFileOfAnotherKindCountsAsNone) {
  EXPECT_THAT(plot.asked, testing::Each("zone/tower.mdatr"));
  for (const std::string& name : {std::string("../oak.spt"), std::string("/oak.spt"), std::string()}) {
    EXPECT_THAT(Plot(tower, {.kind = PropKind::Tree, .file = name}).asked, testing::IsEmpty()) << name;
  }
  EXPECT_THAT(Plot(tower, {.kind = PropKind::Building, .file = std::string(2000, 'a')}).asked, testing::IsEmpty());
  Plot wood(tower, {.kind = PropKind::Tree, .file = "oak.spt"});
  EXPECT_EQ(granary_world_collision(wood.make(wood.size())).solid_count, 0);
  EXPECT_THAT(wood.asked, testing::Contains("oak.spt"));
}

TEST_F(TowerPlot, ObstaclesMakeAWorldWithNoTerrain) {
  const granary_obstacle obstacle{.collision = granary_file_collision(&tower.view),
                                  .transform = to_runtime(to_matrix({.position = {-5000, 0, 7}}))};
  Bytes memory(granary_obstacles_size(&obstacle, 1));
  world = granary_obstacles_init(memory.data(), memory.size(), &obstacle, 1);
  EXPECT_EQ(height({-4850, -50, 200}), 107);
  EXPECT_EQ(height({150, -50, 200}), -1);
  EXPECT_EQ(push({-4490, 0, 0}, 25), vec4(1, 0, 0, 15));
}

}  // namespace
}  // namespace granary::cooked
