// Reading, growing and cooking trees. tests/render/tree_test.cpp compares their looks with the game's own pictures.

#include "formats/cooked/tree.hpp"

#include <random>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "asset/cards.hpp"
#include "asset/pose.hpp"
#include "asset/scenery.hpp"
#include "base/folder_source.hpp"
#include "base/hash.hpp"
#include "formats/cooked/builder.hpp"
#include "formats/metin2/map_codes.hpp"
#include "kinds/map/load.hpp"
#include "kinds/tree/cutout.hpp"
#include "kinds/tree/grow.hpp"
#include "kinds/tree/load.hpp"
#include "runtime/tree_layout.hpp"
#include "support/images.hpp"
#include "support/process.hpp"
#include "support/sample_client.hpp"

namespace granary::kinds {
namespace {

using metin2::ShapeKind;
using metin2::TreeValues;
using nlohmann::json;
using test::codes_of;
using test::must;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view kOak = "ymir work/tree/farm/oak.spt";

TreeValues read_values(ByteView bytes) {
  Diagnostics warnings;
  return must(metin2::read_tree(bytes, warnings));
}

float height_of(const Model& model) { return posed_bounds(model, {}).max.z; }

size_t leaf_count(const Model& model) {
  const auto leaves = std::ranges::find_if(model.meshes, &Mesh::faces_camera);
  return leaves == model.meshes.end() ? 0 : leaves->positions.size() / 4;
}

class SampleTree : public testing::Test {
 protected:
  Tree load(ByteView bytes) {
    files.put(std::string(kOak), to_bytes(bytes));
    warnings.clear();
    return must(load_tree(source_library(files), kOak, true, warnings));
  }
  Model grow(const TreeValues& values) { return load(metin2::write_tree(values)).model; }
  World farm(const OpenOptions& options = {}) {
    return must(load_world(source_library(files), "farm/setting.txt", options, warnings));
  }

  MemorySource files = sample::source();
  TreeValues oak = read_values(must(files.read(kOak)));
  Diagnostics warnings;
};

TEST_F(SampleTree, APlainTrunkIsExactlyItsLengthWhateverTheSeed) {
  const auto constant = [](float value) { return metin2::TreeCurve{.low = value, .high = value}; };
  TreeValues pole{.size = 800, .levels = {{.length = constant(0.75f), .radius = constant(0.125f)}, {}}};
  pole.levels[0].angle = constant(-90);
  pole.levels[0].radius_profile = constant(1);
  pole.levels[0].segments = 4;
  const Model first = grow(pole);
  EXPECT_EQ(height_of(first), 600);
  EXPECT_NEAR(posed_bounds(first, {}).max.x, 100, 1e-3);
  pole.seed = 77;
  EXPECT_EQ(grow(pole).meshes.at(0).positions, first.meshes.at(0).positions);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(SampleTree, IsTheSameToTheLastBitOnEverySystem) {
  const Model model = grow(oak);
  Bytes all;
  for (const Mesh& mesh : model.meshes) all.append_range(memory_of(mesh.positions));
  EXPECT_EQ(to_string(hash_bytes(all)), "3956db52a55bbb8d8f3b2f47b64d1ed3");
  ++oak.seed;
  EXPECT_NE(grow(oak).meshes.at(0).positions, model.meshes.at(0).positions);
}

TEST_F(SampleTree, ForGltfEachCardIsThreeAndAllFoliageFacesAsItsNormalsDo) {
  const Model model = grow(oak);
  const Mesh crossed = cross_cards(model.meshes.at(2));
  EXPECT_EQ(crossed.groups.at(0).triangle_count, 3 * model.meshes[2].groups.at(0).triangle_count);
  for (const Mesh* mesh : {&model.meshes[1], &crossed}) {
    for (size_t i = 0; i < mesh->indices.size(); i += 3) {
      const auto corner = [&](size_t which) { return mesh->positions[mesh->indices[i + which]]; };
      const vec3 front = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
      ASSERT_GT(glm::dot(front, mesh->normals[mesh->indices[i]]), 0) << mesh->name;
    }
  }
}

TEST_F(SampleTree, ABillionLeavesOrBranchesAreCutShort) {
  oak.levels[2].child_density = 1e9;
  oak.leaves.spacing = metin2::kLeavesOverlap;
  EXPECT_EQ(leaf_count(grow(oak)), kMaxLeaves);
  EXPECT_THAT(codes_of(warnings), ElementsAre("tree-cut-short"));

  for (metin2::TreeLevel& level : oak.levels) {
    level.child_density = 3e38f;
    level.segments = level.sides = INT32_MAX;
  }
  const Growth growth = must(grow_tree(oak, 1, warnings));
  size_t joints = 0;
  for (const Branch& branch : growth.branches) joints += branch.joints.size();
  EXPECT_LE(joints, kMaxJoints);
  EXPECT_EQ(growth.branches.back().level, 2) << "the first level must leave room for the next";
  EXPECT_EQ(growth.leaves.size(), kMaxLeaves);
}

TEST_F(SampleTree, OneThatCannotBeGrownIsItsBillboardAtTheHeightOfItsShapes) {
  oak.billboard_cells = oak.leaf_cells;
  Bytes unknown_token = metin2::write_tree(oak);
  store(&unknown_token.at(as_text(unknown_token).find("BezierSpline") - 8), uint32_t{6999});
  oak.size = 0;
  for (const Bytes& bytes : {unknown_token, metin2::write_tree(oak)}) {
    const Tree tree = load(bytes);
    EXPECT_EQ(tree.model.meshes.at(0).name, "billboard");
    EXPECT_NEAR(height_of(tree.model), 970, 0.1);
    EXPECT_EQ(tree.collision, oak.collision);
    ASSERT_THAT(codes_of(warnings), ElementsAre("tree-not-grown"));
    EXPECT_EQ(warnings[0].file, kOak);
    EXPECT_THAT(warnings[0].message, HasSubstr("its billboard"));
  }
}

TEST_F(SampleTree, WithNoBillboardItIsAStandInOfItsOwnSize) {
  oak.size = 120;
  EXPECT_NEAR(height_of(load(ByteView(metin2::write_tree(oak)).first(200)).model), 120, 0.1);
  EXPECT_THAT(warnings.at(0).message, HasSubstr("cut short"));
  EXPECT_NEAR(height_of(load(as_bytes("no tree")).model), kUsualTreeHeight, 0.1);
  EXPECT_THAT(codes_of(warnings), ElementsAre("tree-not-grown"));

  const auto stand_in = [](const char* file) { return *models_of({}, {.kind = PropKind::Tree, .file = file})[0]; };
  EXPECT_NEAR(height_of(stand_in("ymir work/tree/grass_02.spt")), kUsualPlantHeight, 0.1);
  EXPECT_NEAR(height_of(stand_in("ymir work/grass/beech.spt")), kUsualTreeHeight, 0.1);
}

TEST_F(SampleTree, PicturesAreSoughtBesideItAsDdsAndWithNoAtlasEachMapHasItsOwn) {
  oak.bark = "C:\\Artists\\Trees\\BARK.TGA";
  oak.atlas.clear();
  oak.leaf_cells.clear();
  oak.leaves.maps[0].picture = "..\\Foliage.tga";
  const Model model = grow(oak);
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_EQ(model.textures.at(0).package, "ymir work/tree/farm/bark.dds");
  EXPECT_EQ(model.textures.at(1).image->levels[0].width, 256);

  oak.leaves.maps[0].picture = "gone";
  EXPECT_EQ(leaf_count(grow(oak)), leaf_count(model));
  EXPECT_THAT(codes_of(warnings), ElementsAre("missing-texture"));
}

TEST_F(SampleTree, AnyDamageLeavesAModelThatCooksAndOpens) {
  const Bytes whole = metin2::write_tree(oak);
  std::mt19937 random(19);
  const auto opens = [&](ByteView bytes) {
    const Tree tree = load(bytes);
    return cooked::open_file(cooked::write_tree(tree.model, tree.collision, cooked::VertexPrecision::Full)).has_value();
  };
  for (int i = 0; i < 60; ++i) {
    Bytes bytes = whole;
    const size_t place = random() % bytes.size();
    bytes[place] = random();
    ASSERT_TRUE(opens(bytes)) << place;
  }

  // Sound files with absurd numbers.
  for (int i = 0; i < 60; ++i) {
    TreeValues tree = oak;
    tree.billboard_cells = tree.leaf_cells;
    std::vector numbers{
        &tree.size,          &tree.leaves.gap,  &tree.leaves.maps[0].size.x,    &tree.fronds.scale,
        &tree.fronds.aspect, &tree.fronds.roll, &tree.leaf_cells[0].top_left.x, &tree.collision[1].size.x};
    metin2::TreeLevel& level = tree.levels[i % tree.levels.size()];
    numbers.insert(numbers.end(), {&level.first_child, &level.bark_along});
    for (metin2::TreeCurve* curve : {&level.length, &level.radius, &level.angle, &level.bending, &level.crookedness}) {
      numbers.insert(numbers.end(), {&curve->low, &curve->variance, &curve->knots[0].weight, &curve->knots[1].at.x});
    }
    for (float* number : numbers) {
      if (random() % 6 == 0) *number = std::array{3e38f, -3e38f, 1e-40f, 0.0f}[random() % 4];
    }
    ASSERT_TRUE(opens(metin2::write_tree(tree))) << i;
  }
}

TEST_F(SampleTree, OnAMapIsGrownOnceAndNeverTurnedOrElseLeftOut) {
  const auto count_trees = [](const World& world) {
    size_t count = 0;
    for (const Sector& sector : world.sectors) {
      for (const Placement& placement : sector.placements) {
        if (sector.props[placement.prop].kind != PropKind::Tree) continue;
        ++count;
        EXPECT_EQ(mat3(placement.transform), mat3(1));
        EXPECT_TRUE(models_of(world, sector.props[placement.prop])[0]->is_tree);
      }
    }
    return count;
  };
  const World world = farm();
  EXPECT_GT(count_trees(world), 100);
  EXPECT_NEAR(height_of(*world.models.at("ymir work/tree/farm/reeds.spt").at(0)), 150, 30);
  const World bare = farm({.trees = false});
  EXPECT_EQ(count_trees(bare), 0);
  EXPECT_EQ(bare.models.size(), world.models.size() - 4);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST(Cutout, IsItsCellWhicheverWayThatIsTurned) {
  Image atlas{PixelFormat::Rgba8, 16, 8, Bytes(size_t{16} * 8 * 4, 255)};
  for (size_t i = 0; i < atlas.data.size() / 4; ++i) atlas.data[4 * i] = i;
  const auto first_red = [&](const metin2::TreeCell& cell) { return cut_out(atlas, cell).levels[0].data[0]; };
  EXPECT_EQ(first_red({{1, 0.5f}, {0.5f, 0.5f}, {0.5f, 0}, {1, 0}}), 4 * 16 + 8);
  EXPECT_EQ(first_red({{0.5f, 0.5f}, {1, 0.5f}, {1, 0}, {0.5f, 0}}), 4 * 16 + 15);
  EXPECT_EQ(first_red({{0.5f, 0.5f}, {0.5f, 0}, {1, 0}, {1, 0.5f}}), 7 * 16 + 8);
}

// ---- Real trees.

std::vector<Path> real_trees() { return test::files_below(test::corpus("metin2/ymir work/tree"), ".spt"); }

TEST(RealTrees, HaveTheGamesHeightsAndCountsOfLeaves) {
  REQUIRE_CORPUS();
  const FolderSource files(to_text(test::corpus("metin2/ymir work/tree")));
  std::vector<float> ratios;
  ASSERT_EQ(real_trees().size(), 21);
  for (const Path& path : real_trees()) {
    const std::string name = to_text(path.lexically_relative(test::corpus("metin2/ymir work/tree")));
    Diagnostics warnings;
    const Tree tree = must(load_tree(source_library(files), name, true, warnings));
    EXPECT_THAT(warnings, IsEmpty());
    fmt::println("{}: {:.0f} cm, {} leaves", name, height_of(tree.model), leaf_count(tree.model));
    if (name.starts_with("b1_")) {
      EXPECT_THAT(leaf_count(tree.model), testing::AllOf(testing::Ge(50), testing::Le(250))) << name;
    }
    const auto sphere = std::ranges::find(tree.collision, ShapeKind::Sphere, &metin2::CollisionShape::kind);
    if (sphere != tree.collision.end()) ratios.push_back(height_of(tree.model) / (sphere->position.z + sphere->size.x));
  }
  std::ranges::sort(ratios);
  const float median = ratios.at(ratios.size() / 2);
  fmt::println("height over the sphere's top: {:.2f} to {:.2f}, median {:.2f}", ratios[0], ratios.back(), median);
  EXPECT_THAT(median, testing::AllOf(testing::Gt(0.85), testing::Lt(1.1)));
}

TEST(RealTrees, ComeBackAsWrittenAndFailCleanlyWhereverTheyAreCut) {
  REQUIRE_CORPUS();
  for (const Path& path : real_trees()) {
    const TreeValues values = read_values(test::read_bytes(path));
    EXPECT_TRUE(read_values(metin2::write_tree(values)) == values) << path;
  }
  const Bytes fern = test::read_bytes(test::corpus("metin2/ymir work/tree/n2_cinnamonfern_rt_01.spt"));
  const size_t needed = as_text(fern).rfind(std::string_view("\x21\x4E\0\0", 4)) + 4;  // Token 20001.
  Diagnostics warnings;
  for (size_t size = 0; size <= fern.size(); ++size) {
    const Bytes cut = to_bytes(ByteView(fern).first(size));
    ASSERT_EQ(test::code_of(metin2::read_tree(cut, warnings)), size < needed ? metin2::kBadTree.id : "ok") << size;
  }
}

// ---- Cooked trees.

Path fixture() { return test::project_folder() / "tests/formats/cooked/fixtures/trees/v2/elder.spt.cooked"; }

TEST(CookedTree, OfVersionTwoStillOpensThroughTheRuntime) {
  const cooked::File file = must(cooked::open_file(test::read_bytes(fixture()), GRANARY_KIND_TREE));
  const granary_tree tree = granary_file_tree(&file.view);
  ASSERT_EQ(tree.leaves, 1);
  const granary_mesh leaves = granary_model_mesh(&tree.model, tree.leaves);
  EXPECT_EQ(leaves.index_count / 6 * 4, leaves.vertex_count);
  EXPECT_EQ(leaves.attributes[GRANARY_UV1].format, GRANARY_FLOAT32X2);
  const granary_material material = granary_model_material(&tree.model, leaves.groups[0].material);
  EXPECT_EQ(std::pair(material.alpha_mode, material.alpha_cutoff), std::pair(GRANARY_ALPHA_MASK, 0.33f));
  EXPECT_EQ(granary_model_texture(&tree.model, material.stages[0].texture).embedded.level_count, 5);
  EXPECT_STREQ(granary_model_texture(&tree.model, 0).package, "ymir work/tree/farm/bark.dds");
  ASSERT_EQ(tree.collision_count, 1);
  EXPECT_EQ(tree.collision[0].kind, GRANARY_SHAPE_CYLINDER);
  EXPECT_THAT(tree.collision[0].size, ElementsAre(60, 150, 0));
}

TEST(CookedTree, ThatBreaksARuleIsRefused) {
  using Edit = void (*)(layout::Tree&, uint8_t*);
  const std::vector<Edit> edits{
      [](layout::Tree& tree, uint8_t*) { tree.leaves = 2; },
      [](layout::Tree& tree, uint8_t*) { tree.leaves = -2; },
      [](layout::Tree& tree, uint8_t*) { tree.leaves = 0; },  // Branches have no corners.
      [](layout::Tree& tree, uint8_t*) { tree.collision.count = 100'000; },
      [](layout::Tree& tree, uint8_t* file) { file[tree.collision.offset] = 4; },
      [](layout::Tree& tree, uint8_t* file) { store(file + tree.collision.offset + 4, NAN); }};
  for (size_t i = 0; i < edits.size(); ++i) {
    Bytes bytes = test::read_bytes(fixture());
    auto root = load<layout::Tree>(&bytes[sizeof(layout::Header)]);
    edits[i](root, bytes.data());
    store(&bytes[sizeof(layout::Header)], root);
    cooked::seal(bytes, GRANARY_KIND_TREE);
    granary_file file;
    EXPECT_EQ(granary_open(bytes.data(), bytes.size(), &file), GRANARY_MALFORMED) << i;
  }
}

// ---- The commands.

class TreeCommands : public test::SampleClient {
 protected:
  static json report_of(std::vector<std::string> arguments, int status = 0) {
    arguments.emplace_back("--json");
    const test::Outcome outcome = test::run_granary(std::move(arguments));
    EXPECT_EQ(outcome.status, status) << outcome.err;
    return json::parse(outcome.out);
  }

  // That package, and what it needs.
  json cook(const std::string& platforms, std::string_view package) const {
    test::write_text(at("granary.toml"), fmt::format("roots = [\"{}\"]\n", package));
    return report_of({"cook", root(), "-o", outside("out"), "--platform", platforms})["platforms"];
  }
};

TEST_F(TreeCommands, EveryCookKeepsWhatInfoSaysAndShipsTheBark) {
  const json source = report_of({"info", at(kOak)});
  EXPECT_EQ(source["kind"], "tree");
  EXPECT_EQ(source["collision"][1], json::parse(R"({"shape": "sphere", "position": [0, 0, 570], "radius": 400})"));
  cook("desktop,mobile,gltf", kOak);
  for (const std::string platform : {"desktop", "mobile"}) {
    const json cooked = report_of({"info", outside("out") / platform / (std::string(kOak) + ".cooked")});
    EXPECT_EQ(cooked["collision"], source["collision"]);
    EXPECT_EQ(cooked["leaves"], source["leaves"]);
    EXPECT_NEAR(cooked["height"], source["height"], 0.1);
    EXPECT_TRUE(exists(outside("out") / platform / "ymir work/tree/farm/bark.dds.cooked"));
  }
  EXPECT_THAT(test::read_text(outside("out/gltf") / (std::string(kOak) + ".glb")), HasSubstr("\"bark.dds.png\""));

  report_of({"cook", root(), "-o", outside("out"), "--platform", "game"});
  const Path pack = outside("out/game/pack/tree.eix");
  EXPECT_EQ(test::run_granary({"pack", "extract", pack, "-o", outside("unpacked")}).status, 0);
  EXPECT_EQ(test::read_bytes(outside("unpacked") / kOak), test::read_bytes(at(kOak)));

  Bytes atlas = test::read_bytes(at("ymir work/tree/farm/foliage.dds"));
  atlas.at(9000) ^= 0xFF;
  test::write_bytes(at("ymir work/tree/farm/foliage.dds"), atlas);
  EXPECT_EQ(cook("desktop", kOak)["desktop"]["cooked"], json{kOak});
}

TEST_F(TreeCommands, CheckFindsDamageAndMissingPictures) {
  test::write_text(at("ymir work/tree/farm/poplar.spt"), "?");
  remove(at("ymir work/tree/farm/bark.dds"));
  std::vector<std::string> found;
  const json report = report_of({"check", root()}, 1);
  for (const json& finding : report["findings"]) {
    found.push_back(
        fmt::format("{} {}", finding["code"].get<std::string>(), stem_of(finding["file"].get<std::string>())));
  }
  EXPECT_THAT(found, testing::IsSupersetOf({"spt-corrupt poplar", "missing-texture oak"}));
}

TEST_F(TreeCommands, AFileThatIsNoTreeFailsAsTheInputAndItsCookedStandInSaysWhatItIs) {
  test::write_text(at(kOak), "");
  const test::Outcome source = test::run_granary({"export", at(kOak), "-o", outside("oak.glb")});
  EXPECT_EQ(source.status, 1);
  EXPECT_THAT(source.err, HasSubstr("spt-corrupt"));
  cook("desktop", kOak);
  const Path file = outside("out/desktop") / (std::string(kOak) + ".cooked");
  const test::Outcome cooked = test::run_granary({"export", file, "-o", outside("oak.glb")});
  EXPECT_EQ(cooked.status, 0);
  EXPECT_THAT(cooked.err, HasSubstr("tree-not-grown"));
}

// Release 0.1.0 cooked no trees.
TEST_F(TreeCommands, ASectorWhoseTreesAreNotCookedOpensWithStandIns) {
  cook("desktop", "farm/setting.txt");
  remove_all(outside("out/desktop/ymir work/tree"));
  const FolderSource files(to_text(outside("out/desktop")));
  Diagnostics warnings;
  const World world = must(load_world(cooked_library(source_library(files)), "farm/000000", {}, warnings));
  EXPECT_THAT(codes_of(warnings), ElementsAre("tree-not-cooked"));
  const auto oak = std::ranges::find(world.sectors[0].props, kOak, &Prop::file);
  EXPECT_EQ(models_of(world, *oak)[0]->name, "tree stand-in");
}

TEST_F(TreeCommands, AMapIsExportedWithoutItsTreesIfAskedTo) {
  const auto exported = [&](std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"export", at("farm/000000"), "-o", outside("farm.gltf")});
    EXPECT_EQ(test::run_granary(flags).status, 0);
    const json meshes = json::parse(test::read_text(outside("farm.gltf")))["meshes"];
    return std::ranges::count_if(meshes, [](const json& mesh) { return mesh["name"] == "oak"; });
  };
  EXPECT_EQ(exported({}), 1);
  EXPECT_EQ(exported({"--no-trees"}), 0);
}

}  // namespace
}  // namespace granary::kinds
