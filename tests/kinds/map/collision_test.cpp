// Collision from source files to an engine's answers, to glTF and to pictures.

#include "formats/metin2/collision.hpp"

#include <gmock/gmock.h>

#include "base/folder_source.hpp"
#include "brute_force.hpp"
#include "cooked_world.hpp"
#include "kinds/map/load.hpp"
#include "map_client.hpp"
#include "sample/farm.hpp"

namespace granary::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;

constexpr const char* kFarmBridge = "ymir work/zone/farm/bridge.mdatr";

granary_ground ground_below(const CookedWorld& world, vec3 from) {
  granary_ground ground{};
  EXPECT_EQ(granary_world_ground(world.get(), from.x, from.y, from.z, &ground), 1);
  return ground;
}

double depth_in(const CookedWorld& world, const Question& sphere, uint32_t parts) {
  granary_contact contact{};
  granary_world_hit(world.get(), &sphere.point.x, sphere.radius, parts, &contact);
  return contact.depth;
}

class Collisions : public MapClient {
 protected:
  World source_world(const std::string& map) const {
    Diagnostics problems;
    const FolderSource files(to_text(at("")));
    return must(kinds::load_world(kinds::source_library(files), map + "/setting.txt",
                                  {.decode_textures = false, .collision = true}, problems));
  }

  // The places of a map are floats, which at 1 km are 0.08 mm apart.
  void expect_brute_force_answers(const std::string& map, size_t count) const {
    constexpr double kTolerance = 0.05;
    constexpr auto kSearch = BruteForce::Search::WithGuard;
    const CookedWorld world(outside("out/desktop"), map);
    const World source = source_world(map);
    const BruteForce brute(FolderSource(to_text(at(""))), source);
    ASSERT_EQ(granary_world_collision(world.get()).solid_count, brute.shape_count());
    ASSERT_EQ(granary_world_collision(world.get()).floor_count, brute.floor_count());

    std::map<std::string_view, size_t> met;
    for (const Question& question : brute.questions(count, 21)) {
      const vec3 point = question.point;
      const auto where = [&] { return testing::PrintToString(std::array{point.x, point.y, point.z, question.radius}); };
      granary_ground ground{};
      const std::optional<BruteForce::Ground> expected = brute.ground(point, kSearch);
      ASSERT_EQ(granary_world_ground(world.get(), point.x, point.y, point.z, &ground), expected ? 1 : 0) << where();
      ASSERT_NEAR(ground.height, expected ? expected->height : 0, kTolerance) << where();
      ASSERT_EQ(granary_world_attributes(world.get(), point.x, point.y), brute.attributes(point)) << where();
      const std::array depths{brute.depth_in_shapes(question, kSearch), brute.depth_in_floors(question, kSearch),
                              brute.depth_in_terrain(question)};
      ASSERT_NEAR(depth_in(world, question, GRANARY_SOLIDS), depths[0], kTolerance) << where();
      ASSERT_NEAR(depth_in(world, question, GRANARY_FLOORS), depths[1], kTolerance) << where();
      ASSERT_NEAR(depth_in(world, question, GRANARY_TERRAIN), depths[2], kTolerance) << where();
      met["stand on a floor"] += ground.part == GRANARY_FLOORS;
      met["hit a shape"] += depths[0] > 0;
      met["hit a floor"] += depths[1] > 0;
      met["hit the terrain"] += depths[2] > 0;
    }
    for (const auto& [what, times] : met) EXPECT_GT(times, count / 100) << "too few points " << what;
  }

  static json gltf_of(const Path& glb) {
    const Bytes bytes = read_bytes(glb);
    return json::parse(as_text(ByteView(bytes).subspan(20, load<uint32_t>(&bytes.at(12)))));
  }
};

class FarmCollisions : public Collisions {
 protected:
  FarmCollisions() {
    add_farm();
    cook();
  }

  // The middle of the bridge, at the level of the banks. It runs from west to east.
  vec3 bridge() const {
    for (const Sector& sector : source_world("farm").sectors) {
      for (const Placement& placement : sector.placements) {
        if (sector.props[placement.prop].name == "bridge") return placement.transform[3];
      }
    }
    throw std::runtime_error("the farm has no bridge");
  }

  json exported(const Path& input, Names flags = {}) const {
    flags.insert(flags.begin(), {"export", input, "-o", outside("exported.gltf")});
    const Outcome outcome = run_granary(flags);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return json::parse(read_text(outside("exported.gltf")));
  }
};

json node_named(const json& file, std::string_view name) {
  for (const json& node : file.at("nodes")) {
    if (node.at("name") == name) return node;
  }
  return nullptr;
}

TEST_F(FarmCollisions, EqualABruteForceSearchAt100000Points) { expect_brute_force_answers("farm", 100'000); }

TEST_F(FarmCollisions, EveryKindOfShapeEqualsItWhenTurnedAndTilted) {
  metin2::CollisionFile file{.floors = {{.corners = {{0, 0, 50}, {900, 0, 200}, {0, 700, 90}}}}};
  using enum metin2::ShapeKind;
  for (float x = 0; const metin2::ShapeKind kind : {Plane, Box, Sphere, Cylinder, TurnedBox}) {
    file.shapes.push_back(
        {.kind = kind, .position = {x, 30, 100}, .size = {150, -260, 90}, .orientation = quat(2, 0.7f, -1, x / 500)});
    x += 400;
  }
  write_bytes(at("ymir work/zone/farm/fence.mdatr"), metin2::write_collision(file));
  edit_objects("farm/000001", [](std::vector<metin2::AreaObject>& objects) {
    for (metin2::AreaObject& object : objects) object.angles = {20, -35, object.position.x / 10};
  });
  cook();
  expect_brute_force_answers("farm", 20'000);
}

TEST_F(FarmCollisions, TheBridgeCarriesAWalkerOverTheWaterAndLetsAnotherPassBelow) {
  const CookedWorld world(outside("out/desktop"), "farm");
  const vec3 middle = bridge();
  vec3 feet = middle - vec3(2500, 0, 0);
  float highest = 0;
  for (; feet.x < middle.x + 2500; feet.x += 20) {
    const float height = ground_below(world, feet + vec3(0, 0, 40)).height;
    ASSERT_NEAR(height, feet.z, 40) << feet.x;
    feet.z = height;
    highest = std::max(highest, height);
    ASSERT_EQ(depth_in(world, {feet + vec3(0, 0, 90), 40}, GRANARY_SOLIDS), 0) << feet.x;
    ASSERT_EQ(granary_world_attributes(world.get(), feet.x, feet.y) & GRANARY_BLOCKED, 0) << feet.x;
  }
  EXPECT_NEAR(highest, middle.z + 161, 1);

  float water = 0;
  ASSERT_EQ(granary_world_water(world.get(), middle.x, middle.y, &water), 1);
  EXPECT_EQ(water, 2200);
  const granary_ground bed = ground_below(world, {middle.x, middle.y, water});
  EXPECT_EQ(bed.part, GRANARY_TERRAIN);
  EXPECT_LT(bed.height, water);
  EXPECT_EQ(granary_world_attributes(world.get(), middle.x, middle.y), GRANARY_UNDER_WATER);

  const vec3 at_the_rail = middle + vec3(0, 180, 230);
  granary_contact contact{};
  ASSERT_EQ(granary_world_hit(world.get(), &at_the_rail.x, 40, GRANARY_SOLIDS, &contact), 1);
  EXPECT_NEAR(contact.depth, 10, 0.01);
  EXPECT_THAT(contact.normal, Pointwise(FloatNear(1e-4f), {0, -1, 0}));
  EXPECT_EQ(depth_in(world, {{at_the_rail.x, at_the_rail.y, water}, 40}, GRANARY_SOLIDS), 0);
}

TEST_F(FarmCollisions, TheGroundsNormalIsSquareToItsSlope) {
  const CookedWorld world(outside("out/desktop"), "farm");
  // Both halves of a cell on a hill, and the bridge.
  for (const vec2 point : {vec2(6150, -8050), vec2(6050, -8150), vec2(bridge()) + vec2(800, 50)}) {
    const granary_ground ground = ground_below(world, {point, GRANARY_SKY_HIGH});
    const auto along = [&](vec2 step) {
      return vec3(step, ground_below(world, {point + step, GRANARY_SKY_HIGH}).height - ground.height);
    };
    const vec3 expected = glm::normalize(glm::cross(along({20, 0}), along({0, 20})));
    EXPECT_LT(expected.z, 0.999);
    EXPECT_THAT(ground.normal, Pointwise(FloatNear(1e-3f), {expected.x, expected.y, expected.z}));
  }
}

TEST_F(FarmCollisions, AContactsNormalAndDepthFreeTheSphere) {
  const CookedWorld world(outside("out/desktop"), "farm");
  const World source = source_world("farm");
  size_t hits = 0;
  size_t freed = 0;
  for (const Question& sphere : BruteForce(FolderSource(to_text(at(""))), source).questions(6000, 5)) {
    granary_contact contact{};
    if (granary_world_hit(world.get(), &sphere.point.x, sphere.radius, GRANARY_SOLIDS, &contact) == 0) continue;
    const vec3 moved = sphere.point + std::bit_cast<vec3>(contact.normal) * contact.depth;
    ++hits;
    // It may have been moved into a neighbour.
    freed += depth_in(world, {moved, sphere.radius}, GRANARY_SOLIDS) < 0.05;
  }
  EXPECT_GT(hits, 300);
  EXPECT_GT(freed, hits * 3 / 4);
}

TEST_F(FarmCollisions, AnEditRecooksThatFileAloneAndADamagedOneIsLeftOut) {
  const vec3 middle = bridge();
  cook("gltf");
  const metin2::Floor plank{.corners = {{-100, -100, 700}, {300, -100, 700}, {-100, 300, 700}}};
  write_bytes(at(kFarmBridge), metin2::write_collision({.floors = {plank}}));
  for (const char* platform : {"desktop", "gltf"}) {
    EXPECT_EQ(cook(platform)["cooked"], Names{kFarmBridge});
    expect_same_as_clean_cook(platform);
  }
  const vec3 sky(middle.x, middle.y, GRANARY_SKY_HIGH);
  EXPECT_EQ(ground_below(CookedWorld(outside("out/desktop"), "farm"), sky).height, middle.z + 700);

  write_text(at(kFarmBridge), "no collision");
  EXPECT_TRUE(has(cook()["err"], "mdatr-corrupt"));
  EXPECT_EQ(ground_below(CookedWorld(outside("out/desktop"), "farm"), sky).part, GRANARY_TERRAIN);
  const Outcome outcome = run_granary({"export", at("farm/001001"), "-o", outside("a.glb"), "--collision"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(has(outcome.err, "mdatr-corrupt")) << outcome.err;
}

TEST_F(FarmCollisions, AFileThatArrivesLaterShipsWithItsBuilding) {
  write_text(at("granary.toml"), "roots = [\"farm/setting.txt\"]\n");
  cook();
  std::filesystem::copy_file(at("ymir work/zone/farm/mill.mdatr"), at("ymir work/zone/farm/haystack.mdatr"));
  EXPECT_EQ(cook()["cooked"], (Names{"ymir work/zone/farm/haystack.gr2", "ymir work/zone/farm/haystack.mdatr"}));
}

TEST_F(FarmCollisions, GltfHasThemOnRequestAndTheSameFromCookedFiles) {
  const std::string barn = "ymir work/zone/farm/barn.gr2";
  EXPECT_EQ(node_named(exported(at(barn)), "collision"), nullptr);
  const json node = node_named(exported(at(barn), {"--collision"}), "collision");
  ASSERT_TRUE(node.contains("mesh"));
  // The wall at the front: upright, facing along Z, and 8.65 m from the middle.
  const json& wall = node.at("extras").at("solids").at(0);
  EXPECT_EQ(wall.at("shape"), "plane");
  const auto numbers = [&](const char* key) { return wall.at(key).get<std::vector<float>>(); };
  EXPECT_THAT(numbers("translation"), Pointwise(FloatNear(1e-4f), {0.0f, 2.4f, 8.65f}));
  EXPECT_THAT(numbers("rotation"), Pointwise(FloatNear(1e-4f), {0.7071f, 0.0f, 0.0f, 0.7071f}));
  EXPECT_THAT(numbers("size"), Pointwise(FloatNear(1e-4f), {11.3f, 0.0f, 4.8f}));
  EXPECT_EQ(node_named(exported(outside("out/desktop/" + barn + ".cooked"), {"--collision"}), "collision")["extras"],
            node["extras"]);

  cook("gltf");
  EXPECT_EQ(node_named(gltf_of(outside("out/gltf/ymir work/zone/farm/barn.mdatr.glb")), "collision")["extras"],
            node["extras"]);
  const json trunk = gltf_of(outside("out/gltf/ymir work/tree/farm/oak.spt.glb"))["nodes"][0]["extras"]["solids"][0];
  EXPECT_EQ(trunk.at("shape"), "cylinder");
  EXPECT_NEAR(trunk.at("height").get<float>(), 5.6, 1e-4);
}

TEST_F(FarmCollisions, AGltfSectorHasItsAttributesAndACollisionBelowEachObject) {
  const json file = exported(at("farm/001001"), {"--collision"});
  const json& deck = file["nodes"].at(node_named(file, "bridge").at("children").at(0).get<size_t>());
  EXPECT_EQ(file["meshes"].at(deck.at("mesh").get<size_t>()).at("primitives").size(), 2) << "rails and deck";

  const json& texture = file["textures"].at(node_named(file, "001001").at("extras").at("attributes").get<size_t>());
  const Image image =
      load_image(outside(file["images"].at(texture.at("source").get<size_t>())["uri"].get<std::string>()));
  const Bytes attributes = source_world("farm").sectors.back().attributes;
  ASSERT_EQ(image.data.size(), 4 * attributes.size());
  uint8_t seen = 0;
  for (size_t i = 0; i < attributes.size(); ++i) {
    const uint8_t* pixel = &image.data[4 * i];
    ASSERT_EQ(pixel[0] / 255 * kBlocked + pixel[1] / 255 * kSafeZone + pixel[2] / 255 * kUnderWater, attributes[i]);
    seen |= attributes[i];
  }
  EXPECT_EQ(seen, kBlocked | kSafeZone | kUnderWater);
}

TEST_F(FarmCollisions, InfoListsThemFromSourceAndCookedFilesAlike) {
  for (const Path& file : {at(kFarmBridge), outside(std::string("out/desktop/") + kFarmBridge + ".cooked")}) {
    const json info = json::parse(run_granary({"info", file, "--json"}).out);
    EXPECT_EQ(info.at("kind"), "collision");
    EXPECT_EQ(info.at("floor_triangles"), 20);
    EXPECT_THAT(info.at("collision").at(1).at("size").get<std::vector<float>>(), ElementsAre(3400, 270, 0));
  }
}

TEST_F(FarmCollisions, AreDrawnOnRequestAndTheSameFromCookedFiles) {
  for (const std::string input : {"ymir work/zone/farm/bridge.gr2", "ymir work/tree/farm/oak.spt"}) {
    const Image with = picture(at(input), {"--collision"});
    EXPECT_LT(ssim(with, picture(at(input))), 0.97) << input;
    EXPECT_GT(ssim(with, picture(outside("out/desktop/" + input + ".cooked"), {"--collision"})), 0.99) << input;
  }
}

TEST_F(FarmCollisions, AFigureAndACameraStandOnTheBridge) {
  const vec3 middle = bridge() / 100.0f;
  const std::string place = std::to_string(middle.x) + "," + std::to_string(-middle.y);
  const auto stood = [&](const std::string& height) {
    return picture(at("ymir work/zone/farm/haystack.gr2"), {"--on", at("farm"), "--at", place + height, "--no-trees"});
  };
  const auto seen = [&](const std::string& height) {
    return picture(at("farm"), {"--eye", place + height, "--yaw", "90", "--no-trees"});
  };
  const Image figure = stood("");
  const Image view = seen(",1.5");
  // With no floor the figure wades 0.6 m deep, and the camera starts from the water. The deck is 3.61 m above that.
  remove(at(kFarmBridge));
  EXPECT_LT(ssim(figure, stood("")), 0.8);
  EXPECT_GT(ssim(figure, stood(",4.21")), 0.93);
  EXPECT_GT(ssim(view, seen(",5.11")), 0.99);
}

class RealCollisions : public Collisions {
 protected:
  void cook_map(const std::string& map) const {
    add_from_corpus({map, "property", "ymir work/zone", "ymir work/tree"});
    write_text(at("granary.toml"), "roots = [\"" + map + "/setting.txt\"]\n");
    cook();
  }
};

TEST_F(RealCollisions, TheTownEqualsABruteForceSearchAndItsBridgeIsAboveTheWater) {
  REQUIRE_CORPUS();
  cook_map("metin2_map_a1");
  expect_brute_force_answers("metin2_map_a1", 100'000);

  const CookedWorld world(outside("out/desktop"), "metin2_map_a1");
  float water = 0;
  ASSERT_EQ(granary_world_water(world.get(), 73400, -35400, &water), 1);
  const granary_ground deck = ground_below(world, {73400, -35400, GRANARY_SKY_HIGH});
  const granary_ground bed = ground_below(world, {73400, -35400, water});
  std::printf("deck %.0f, water %.0f, bed %.0f cm\n", deck.height, water, bed.height);
  EXPECT_EQ(deck.part, GRANARY_FLOORS);
  EXPECT_GT(deck.height, water + 100);
  EXPECT_LT(bed.height, water);
}

TEST_F(RealCollisions, ADungeonEqualsABruteForceSearch) {
  REQUIRE_CORPUS();
  cook_map("metin2_map_monkeydungeon");
  expect_brute_force_answers("metin2_map_monkeydungeon", 10'000);
}

}  // namespace
}  // namespace granary::test
