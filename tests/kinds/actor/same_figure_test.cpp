// An actor is the same from source files and from cooked ones, and on the gltf platform.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "asset/pose.hpp"
#include "base/byte_reader.hpp"
#include "formats/cooked/file.hpp"
#include "kinds/actor/script.hpp"
#include "kinds/clip/load.hpp"
#include "kinds/model/load.hpp"
#include "support/process.hpp"
#include "support/sample_client.hpp"
#include "tasks/open.hpp"

namespace granary::kinds {
namespace {

using test::code_of;
using test::must;
using testing::ElementsAre;
using testing::IsEmpty;

using Fields = std::map<std::string, std::string>;

template <class T>
std::string text_of(const T& plain) {
  const auto* numbers = reinterpret_cast<const float*>(&plain);
  std::string text;
  for (size_t i = 0; i < sizeof plain / sizeof(float); ++i) text += fmt::format("{} ", numbers[i] + 0.0f);
  return text;
}

std::string text_of(const StageFunction& function) {
  return fmt::format("{}({}, {})", int(function.op), int(function.arg1), int(function.arg2));
}

// The cook reorders vertices and triangles, so a group is told by its count and by the sum of its corners.
std::string text_of(const Mesh& mesh, const TriangleGroup& group) {
  glm::i64vec3 sum(0);
  for (size_t i = 0; i < size_t{3} * group.triangle_count; ++i) {
    sum += glm::i64vec3(glm::round(mesh.positions[mesh.indices[size_t{3} * group.first_triangle + i]] * 16.0f));
  }
  return fmt::format("material {}, {} triangles, at {} {} {}", group.material, group.triangle_count, sum.x, sum.y,
                     sum.z);
}

void add_fields(Fields& fields, const std::string& at, const Model& model) {
  fields[at] = fmt::format("{} {} {} {}", model.name, model.is_metin2, text_of(model.basis),
                           text_of(to_matrix(model.placement)));
  for (size_t i = 0; const Bone& bone : model.skeleton.bones) {
    fields[fmt::format("{} bone {}", at, i++)] = fmt::format(
        "{} {} {} {}", bone.name, bone.parent, text_of(to_matrix(bone.rest)), text_of(glm::mat4x3(bone.inverse_bind)));
  }
  for (size_t i = 0; const Mesh& mesh : model.meshes) {
    std::string& text = fields[fmt::format("{} mesh {}", at, i++)] = mesh.name;
    for (const TriangleGroup& group : mesh.groups) text += "; " + text_of(mesh, group);
  }
  for (size_t i = 0; const Material& material : model.materials) {
    std::string& text = fields[fmt::format("{} material {}", at, i++)];
    text =
        fmt::format("{}: factor {}, opacity {}, alpha {} at {}, two-sided {}", material.name, text_of(material.factor),
                    material.has_opacity_map, int(material.alpha), material.alpha_cutoff, material.two_sided);
    for (const TextureStage& stage : material.stages) {
      text += fmt::format("; {} {} {} {}", stage.texture, int(stage.uv), text_of(stage.colour), text_of(stage.alpha));
    }
  }
  for (size_t i = 0; const TextureSlot& slot : model.textures) {
    // Cooked files do not keep how a script spells a skin.
    const std::string path = slot.is_skin ? "a skin" : slot.path;
    const uint32_t width = slot.image ? slot.image->levels[0].width : 0;
    fields[fmt::format("{} texture {}", at, i++)] = fmt::format("{}, {}, {} wide", path, slot.package, width);
  }
}

Fields fields_of(const Result<Opened>& opened) {
  // A cooked actor does not know the name of a model that was missing.
  if (!opened)
    return {{"error", opened.error().is(kMissingModel) ? std::string(kNothingToShow.id) : opened.error().code}};
  const auto& actor = std::get<Actor>(opened->content);
  const Wardrobe& wardrobe = opened->wardrobe;
  Fields fields{{"name", actor.name},
                {"default clip", opened->default_clip},
                {"worn", fmt::format("shape {}, hair {}, {} levels", wardrobe.shape.value_or(-1),
                                     wardrobe.hair.value_or(-1), wardrobe.lod_count)}};
  for (const Offer& shape : wardrobe.shapes)
    fields[fmt::format("shape {}", shape.id)] = shape.present ? shape.model : "";
  for (const Offer& hair : wardrobe.hairs) fields[fmt::format("hair {}", hair.id)] = hair.present ? hair.model : "";
  for (size_t i = 0; const Part& part : actor.parts) {
    const std::string at = fmt::format("part {}", i++);
    fields[at] = fmt::format("{}, attached by {} to '{}'", part.package, int(part.attachment), part.bone);
    add_fields(fields, at + " model", *part.model);
  }
  return fields;
}

std::vector<std::string> differences(Fields source, Fields cooked) {
  std::vector<std::string> lines;
  for (const auto& [key, value] : cooked) source.try_emplace(key, "(none)");
  for (const auto& [key, value] : source) {
    const std::string& other = cooked.try_emplace(key, "(none)").first->second;
    if (other != value) lines.push_back(fmt::format("{}: {} | {}", key, value, other));
  }
  return lines;
}

class Comparison {
 public:
  Comparison(Path client, Path cooked) : client_(std::move(client)), cooked_(std::move(cooked)) {}

  Result<Opened> source(std::string_view package, const Outfit& outfit = {}) {
    return opener_.open(client_ / to_path(package), outfit, {}, warnings_);
  }
  Result<Opened> cooked(std::string_view package, const Outfit& outfit = {}) {
    return opener_.open(cooked_ / to_path(std::string(package) + ".cooked"), outfit, {}, warnings_);
  }

  // Gives what the source opens as.
  Result<Opened> expect_same(std::string_view package, const Outfit& outfit = {}) {
    Result<Opened> opened = source(package, outfit);
    EXPECT_THAT(differences(fields_of(opened), fields_of(cooked(package, outfit))), IsEmpty())
        << package << ", shape " << outfit.shape.value_or(-1) << ", hair " << outfit.hair.value_or(-1);
    return opened;
  }

  // Every model, clip and script that was cooked; a script with each shape and hair that is there. Gives their number.
  size_t expect_all_same(const Outfit& outfit) {
    size_t count = 0;
    for (const Path& file : test::files_below(cooked_, ".cooked")) {
      const std::string package(source_name(to_text(file.lexically_relative(cooked_))));
      if (!is_granny_name(package) && !is_script_name(package)) continue;
      ++count;
      const Result<Opened> opened = expect_same(package, outfit);
      if (!opened || !is_script_name(package)) continue;
      expect_same_clips(*opened, must(cooked(package)));
      for (const Offer& shape : opened->wardrobe.shapes) {
        if (shape.present) std::ignore = expect_same(package, {.shape = shape.id, .shine = 50});
      }
      for (const Offer& hair : opened->wardrobe.hairs) {
        if (hair.present) std::ignore = expect_same(package, {.hair = hair.id});
      }
    }
    return count;
  }

  tasks::Opener& opener() { return opener_; }

 private:
  // The cook leaves out a clip whose animation is missing.
  void expect_same_clips(const Opened& from_source, const Opened& from_cooked) {
    std::vector<ClipEntry> playable;
    for (const ClipEntry& listed : from_source.clips) {
      Result<ClipEntry> clip = read_motion_script(*from_source.library.files, listed, warnings_);
      if (clip) playable.push_back(std::move(*clip));
    }
    EXPECT_TRUE(playable == from_cooked.clips) << from_source.package;
  }

  Path client_;
  Path cooked_;
  tasks::Opener opener_;
  Diagnostics warnings_;
};

bool is_two_sided(const Result<Opened>& opened) {
  return std::get<Actor>(opened.value().content).parts.at(0).model->materials.at(0).two_sided;
}

std::vector<std::string> packages_of(const Result<Opened>& opened) {
  std::vector<std::string> packages;
  for (const Part& part : std::get<Actor>(opened.value().content).parts) packages.push_back(part.package);
  return packages;
}

// The sample, and files on which source, cooked and glTF could part ways. It is cooked once for all these tests.
class AwkwardClient : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    folder = std::make_unique<test::TempFolder>();
    for (const sample::File& file : sample::files()) {
      if (!file.path.starts_with("farm/")) test::write_bytes(at(file.path), file.bytes);
    }
    const auto copy = [](std::string_view from, std::string_view to) {
      test::write_bytes(at(to), test::read_bytes(at(from)));
    };
    const auto script = [](std::string_view package, std::string_view base, std::string_view shape) {
      std::string text = "ScriptType RaceDataScript\n";
      if (!base.empty()) text += fmt::format("BaseModelFileName \"d:/{}\"\n", base);
      if (!shape.empty())
        text += fmt::format("Group ShapeData\n{{\nShapeDataCount 1\nGroup ShapeData00\n{{\n{}\n}}\n}}\n", shape);
      test::write_text(at(package), text);
    };
    constexpr std::string_view kHaystack = "ymir work/zone/farm/haystack.gr2";
    script("ymir work/npc/bare/bare.msm", "", fmt::format("ShapeIndex 1\nModel \"d:/{}\"", sample::kKeeperModel));
    script("ymir work/npc/tree/tree.msm", kHaystack, "");
    script("ymir work/guild/hall/hall.msm", kHaystack, "ShapeIndex 0");
    script("ymir work/guild/statue/statue.msm", sample::kKeeperModel, "");
    script("ymir work/npc/ghost/ghost.msm", "ymir work/npc/ghost/gone.gr2", "");
    copy(sample::kKeeperWeapon, "ymir work/item/weapon/pitchfork_lod_01.gr2");
    copy(sample::kKeeperModel, "ymir work/npc/gap/gap.gr2");
    copy(sample::kKeeperModel, "ymir work/npc/gap/gap_lod_02.gr2");
    script("ymir work/npc/gap/gap.msm", "ymir work/npc/gap/gap.gr2", "");
    for (const std::string beast : {"ymir work/monster/wolf/", "ymir work/monster/bear/"}) {
      copy(sample::kKeeperModel, beast + "body.gr2");
      copy(sample::kKeeperWalk, beast + "run.gr2");
      copy(sample::kKeeperIdle, beast + "attack.gr2");
    }
    script("ymir work/monster/wolf/wolf.msm", "ymir work/monster/wolf/body.gr2", "");
    test::write_text(at("ymir work/monster/wolf/motlist.txt"), "GENERAL NORMAL_ATTACK attack.gr2 100\n");
    copy(sample::kKeeperWalk, "ymir work/monster/lost/lost.gr2");
    copy(sample::kKeeperIdle, "ymir work/monster/lost/lost_novice.gr2");
    const test::Outcome cook = test::run_granary({"cook", at(""), "-o", *folder / "out", "--platform", "desktop,gltf"});
    ASSERT_EQ(cook.status, 0) << cook.err;
  }
  static void TearDownTestSuite() { folder.reset(); }

  static Path at(std::string_view package) { return *folder / "client" / to_path(package); }

  static nlohmann::json gltf_of(const std::string& package) {
    const Bytes file = test::read_bytes(*folder / "out/gltf" / (package + ".glb"));
    ByteReader reader(file);
    reader.skip(12);
    const auto length = reader.read<uint32_t>();
    reader.skip(4);
    return nlohmann::json::parse(reader.text(length));
  }

  static inline std::unique_ptr<test::TempFolder> folder;
  Comparison both{at(""), *folder / "out/desktop"};
};

TEST_F(AwkwardClient, EveryPackageIsTheSameFromSourceAndCookedFiles) {
  EXPECT_GT(both.expect_all_same({}), 30);
  both.expect_all_same({.weapon = "pitchfork", .shine = 70, .lod = 2});
}

TEST_F(AwkwardClient, TheComparisonSeesAnotherSkin) {
  const Fields plain = fields_of(both.source(sample::kKeeperActor));
  EXPECT_EQ(differences(plain, fields_of(both.cooked(sample::kKeeperActor, {.shape = 1}))).size(), 2);
}

TEST_F(AwkwardClient, AScriptWithNoBaseModelWearsItsFirstShape) {
  EXPECT_EQ(must(both.expect_same("ymir work/npc/bare/bare.msm")).wardrobe.shape, 1);
}

TEST_F(AwkwardClient, AScriptMakesABuildingsModelACharacter) {
  EXPECT_FALSE(is_two_sided(both.expect_same("ymir work/zone/farm/haystack.gr2")));
  EXPECT_TRUE(is_two_sided(both.expect_same("ymir work/npc/tree/tree.msm")));
}

TEST_F(AwkwardClient, AGuildsScriptAndItsShapesAreCulled) {
  EXPECT_FALSE(is_two_sided(both.expect_same("ymir work/guild/hall/hall.msm")));
  for (const char* package : {"ymir work/guild/hall/hall.msm", "ymir work/guild/hall/hall.msm/shape/0"}) {
    EXPECT_FALSE(gltf_of(package)["materials"][0].value("doubleSided", false)) << package;
  }
  EXPECT_TRUE(gltf_of("ymir work/npc/tree/tree.msm")["materials"][0].value("doubleSided", false));
}

TEST_F(AwkwardClient, AWeaponTakesTheLevelOfDetailToo) {
  const Result<Opened> opened = both.expect_same(sample::kKeeperActor, {.weapon = "pitchfork", .lod = 1});
  EXPECT_EQ(packages_of(opened).back(), "ymir work/item/weapon/pitchfork_lod_01.gr2");
}

TEST_F(AwkwardClient, ALevelOfDetailIsFoundBeyondOneThatIsMissing) {
  for (const char* package : {"ymir work/npc/gap/gap.gr2", "ymir work/npc/gap/gap.msm"}) {
    EXPECT_THAT(packages_of(both.expect_same(package, {.lod = 2})), ElementsAre("ymir work/npc/gap/gap_lod_02.gr2"));
  }
}

TEST_F(AwkwardClient, AClipFindsItsModelThroughAScriptOrBesideItOnEveryPlatform) {
  for (const std::string beast : {"ymir work/monster/wolf/", "ymir work/monster/bear/"}) {
    EXPECT_THAT(packages_of(both.expect_same(beast + "run.gr2")), ElementsAre(beast + "body.gr2"));
    EXPECT_EQ(gltf_of(beast + "run.gr2")["animations"].size(), 1);
    const cooked::File scene =
        must(cooked::open_file(test::read_bytes(*folder / "out/desktop" / (beast + "run.gr2.cooked"))));
    EXPECT_GT(granary_file_clip(&scene.view, 0).error, 0) << "no model was found to measure it on";
  }
}

TEST_F(AwkwardClient, ALoneModelPlaysTheClipsAroundItByTheSameNames) {
  for (const auto& [model, clip] :
       {std::pair("ymir work/monster/wolf/body.gr2", "normal_attack"), {"ymir work/monster/bear/body.gr2", "attack"}}) {
    for (const Opened& opened : {must(both.source(model)), must(both.cooked(model))}) {
      Diagnostics warnings;
      EXPECT_THAT(must(both.opener().clip(opened, clip, warnings)).package, testing::EndsWith("/attack.gr2"));
    }
  }
}

TEST_F(AwkwardClient, ACookedShapeOpensByItselfUnderItsOwnNumber) {
  EXPECT_EQ(must(both.cooked(std::string(sample::kKeeperActor) + "/shape/1", {.shape = 1})).wardrobe.shape, 1);
}

TEST_F(AwkwardClient, ClipsThatAreNamedLikeModelsDoNotWaitForEachOther) {
  EXPECT_EQ(code_of(both.expect_same("ymir work/monster/lost/lost.gr2")), kNothingToShow.id);
  EXPECT_EQ(code_of(both.expect_same("ymir work/monster/lost/lost_novice.gr2")), kNothingToShow.id);
}

TEST(CorpusFigures, AreTheSameFromSourceAndCookedFiles) {
  REQUIRE_CORPUS();
  const test::TempFolder out;
  const test::Outcome cook = test::run_granary({"cook", test::corpus("metin2"), "-o", out.path()});
  ASSERT_EQ(cook.status, 0) << cook.err;
  EXPECT_GT(Comparison(test::corpus("metin2"), out / "desktop").expect_all_same({}), 700);
}

}  // namespace
}  // namespace granary::kinds
