// Real files, against what independent readers found in them.

#include <fstream>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "asset/pose.hpp"
#include "asset/spline.hpp"
#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "formats/granny/codes.hpp"
#include "formats/granny/container.hpp"
#include "formats/granny/reader.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"

namespace granary::granny {
namespace {

using nlohmann::json;
using test::must;

std::vector<json> expected_lines(std::string_view name) {
  std::ifstream file(test::shared_folder() / "expected" / name);
  std::vector<json> lines;
  for (std::string line; std::getline(file, line);) lines.push_back(json::parse(line));
  return lines;
}

// The expected files give each byte of a name as one character.
std::string name_of(const json& stored) {
  std::string bytes;
  for (std::string_view rest = stored.get_ref<const std::string&>(); !rest.empty();) {
    const Utf8Character character = first_character(rest);
    bytes += static_cast<char>(character.code_point);
    rest.remove_prefix(character.length);
  }
  return to_utf8(bytes);
}

Bytes corpus_file(const std::string& path) { return test::read_bytes(test::corpus(path)); }

Document corpus_document(const std::string& path) {
  Diagnostics warnings;
  return must(read_document(corpus_file(path), warnings));
}

void expect_meshes(const Document& document, const json& expected) {
  ASSERT_EQ(document.meshes.size(), expected.size());
  for (size_t i = 0; i < expected.size(); ++i) {
    const auto& [mesh, materials] = document.meshes[i];
    EXPECT_EQ(mesh.name, name_of(expected[i]["name"]));
    EXPECT_EQ(mesh.positions.size(), expected[i]["vertices"]);
    EXPECT_EQ(mesh.indices.size() / 3, expected[i]["triangles"]);
    EXPECT_EQ(mesh.groups.size(), expected[i]["groups"]);
    ASSERT_EQ(materials.size(), expected[i]["textures"].size());
    for (size_t slot = 0; slot < materials.size(); ++slot) {
      const int32_t texture = first_texture(document, materials[slot]);
      EXPECT_EQ(texture == kNone ? "" : document.textures[texture].path, name_of(expected[i]["textures"][slot]));
    }
  }
}

void expect_skeletons_and_clips(const Document& document, const json& skeletons, const json& clips) {
  ASSERT_EQ(document.skeletons.size(), skeletons.size());
  for (size_t i = 0; i < skeletons.size(); ++i) {
    EXPECT_EQ(document.skeletons[i].name, name_of(skeletons[i]["name"]));
    EXPECT_EQ(document.skeletons[i].bones.size(), skeletons[i]["bones"]);
  }
  ASSERT_EQ(document.clips.size(), clips.size());
  for (size_t i = 0; i < clips.size(); ++i) {
    EXPECT_EQ(document.clips[i].name, name_of(clips[i]["name"]));
    EXPECT_EQ(document.clips[i].duration, clips[i]["duration"].get<float>());
    EXPECT_EQ(document.stored_tracks[i], clips[i]["tracks"]);
  }
}

TEST(GrannyCorpus, EveryFileHoldsWhatOtherReadersFound) {
  REQUIRE_CORPUS();
  size_t compared = 0;
  for (const json& line : expected_lines("files.jsonl")) {
    if (line.contains("error")) continue;
    SCOPED_TRACE(line["path"].get<std::string>());
    std::vector<std::string> hashes;
    for (const Section& section : must(read_container(corpus_file(line["path"]))).sections) {
      hashes.push_back(sha256(section.bytes).substr(0, 16));
    }
    EXPECT_EQ(hashes, line["sections"].get<std::vector<std::string>>());
    const Document document = corpus_document(line["path"]);
    expect_meshes(document, line["meshes"]);
    expect_skeletons_and_clips(document, line["skeletons"], line["animations"]);
    ++compared;
  }
  EXPECT_GT(compared, 800U);
}

float worst_distance(const Model& model, const Pose& pose, const json& expected) {
  const auto distance = [](vec3 point, const json& other) {
    return glm::distance(point, vec3(other[0], other[1], other[2]));
  };
  const Bounds bounds = posed_bounds(model, pose);
  float worst = 0;
  if (!expected["bbox"].is_null()) {
    worst = std::max(distance(bounds.min, expected["bbox"][0]), distance(bounds.max, expected["bbox"][1]));
  }
  EXPECT_EQ(pose.size(), expected["positions"].size());
  for (size_t i = 0; i < pose.size(); ++i) worst = std::max(worst, distance(pose[i][3], expected["positions"][i]));
  return worst;
}

TEST(GrannyCorpus, PosesMatchOtherReaders) {
  REQUIRE_CORPUS();
  const std::vector<json> pairs = expected_lines("poses.jsonl");
  ASSERT_FALSE(pairs.empty());
  for (const json& pair : pairs) {
    SCOPED_TRACE(pair["animation"].get<std::string>());
    Diagnostics warnings;
    const Model model = make_models(corpus_document(pair["model"]), Rules::Guess, warnings).at(0);
    const SplineMotion motion(corpus_document(pair["animation"]).clips.at(0));
    EXPECT_EQ(choose_group(motion.clip(), model), &motion.clip().groups.at(pair["track_group"]));
    EXPECT_LT(worst_distance(model, rest_pose(model), pair["bind"]), 0.002f);
    for (const json& sample : pair["samples"]) {
      EXPECT_LT(worst_distance(model, motion.pose(model, sample["time"], Playback::InPlace), sample), 0.002f);
    }
  }
}

TEST(GrannyCorpus, BigEndianFilesMatchTheirTwin) {
  REQUIRE_CORPUS();
  const Document twin = corpus_document("other/opengr2-samples/suzanne_le64.gr2");
  for (const char* path : {"other/opengr2-samples/suzanne_be.gr2", "other/opengr2-samples/suzanne_be64.gr2"}) {
    const Document document = corpus_document(path);
    ASSERT_EQ(document.meshes.size(), twin.meshes.size());
    const Mesh& mesh = document.meshes.at(0).mesh;
    const Mesh& other = twin.meshes[0].mesh;
    EXPECT_EQ(mesh.name, other.name);
    EXPECT_FALSE(mesh.indices.empty());
    EXPECT_TRUE(mesh.positions == other.positions && mesh.normals == other.normals && mesh.uv0 == other.uv0);
    EXPECT_EQ(mesh.indices, other.indices);
    EXPECT_EQ(document.skeletons.at(0).bones.at(0).inverse_bind, twin.skeletons.at(0).bones.at(0).inverse_bind);
  }
}

TEST(GrannyCorpus, ReadsCivilizationsPrefixedMembers) {
  REQUIRE_CORPUS();
  EXPECT_FALSE(corpus_document("other/civ6/Geometries/galleass.fgx").meshes.at(0).mesh.indices.empty());
  EXPECT_FALSE(corpus_document("other/civ6/Animations/galleass_run.fgx").clips.at(0).groups.at(0).tracks.empty());
}

TEST(GrannyCorpus, RefusesOodle0ByName) {
  REQUIRE_CORPUS();
  Diagnostics warnings;
  const auto result = read_document(corpus_file("other/ragnarok-online/empelium90_0.gr2"), warnings);
  ASSERT_EQ(test::code_of(result), kOodle0.id);
  EXPECT_TRUE(result.error().unsupported);
  EXPECT_THAT(result.error().message, testing::HasSubstr("Oodle0"));
}

}  // namespace
}  // namespace granary::granny
