// `granary info` and `granary pose`.

#include <fstream>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "base/hash.hpp"
#include "formats/granny/container.hpp"
#include "sample/sample.hpp"
#include "support/process.hpp"

namespace granary::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

json result_of(std::vector<std::string> arguments, int status = 0) {
  arguments.emplace_back("--json");
  const Outcome outcome = run_granary(arguments);
  EXPECT_EQ(outcome.status, status) << outcome.err;
  return json::parse(outcome.out);
}

json first_expected(std::string_view name) {
  std::ifstream lines(shared_folder() / "expected" / name);
  std::string line;
  std::getline(lines, line);
  return json::parse(line);
}

class Info : public testing::Test {
 protected:
  Info() {
    for (const sample::File& file : sample::files()) write_bytes(client / file.path, file.bytes);
  }

  std::string path(std::string_view name) const { return to_text(client / name); }

  TempFolder client;
};

TEST_F(Info, DescribesEachKindOfSourceFile) {
  const json model = result_of({"info", path(sample::kKeeperModel)});
  EXPECT_GT(model["meshes"][0]["triangles"], 0);
  EXPECT_THAT(model["meshes"][0]["textures"][0].get<std::string>(), HasSubstr("keeper"));
  EXPECT_EQ(model["animations"], json::array());
  EXPECT_GT(result_of({"info", path(sample::kKeeperWalk)})["animations"][0]["tracks"], 5);
  EXPECT_EQ(result_of({"info", path(sample::kKeeperTexture)})["container"], "DDS");
  EXPECT_EQ(result_of({"info", path("ymir work/pc/keeper/walk.msa")})["file"], sample::kKeeperWalk);

  const json actor = result_of({"info", path(sample::kKeeperActor)});
  EXPECT_GE(actor["shapes"].size(), 2U);
  EXPECT_FALSE(actor["hair"].empty());
  EXPECT_THAT(run_granary({"info", path(sample::kKeeperActor)}).out,
              HasSubstr("\n  walk: ymir work/pc/keeper/walk.msa\n"));
}

TEST_F(Info, DescribesCookedFilesAsItDoesTheirSources) {
  const TempFolder out;
  ASSERT_EQ(run_granary({"cook", path(""), "-o", to_text(out.path())}).status, 0);
  const std::pair<std::string_view, const char*> facts[] = {{sample::kKeeperModel, "/skeletons/0/bones"},
                                                            {sample::kKeeperModel, "/meshes/0/triangles"},
                                                            {sample::kKeeperWalk, "/animations/0/tracks"},
                                                            {sample::kKeeperTexture, "/width"},
                                                            {sample::kKeeperActor, "/shapes/1/index"}};
  for (const auto& [name, fact] : facts) {
    const json cooked = result_of({"info", to_text(out / "desktop" / name) + ".cooked"});
    EXPECT_EQ(cooked.at(json::json_pointer(fact)), result_of({"info", path(name)}).at(json::json_pointer(fact)))
        << name;
  }
}

TEST_F(Info, PrintsTheRawTree) {
  EXPECT_THAT(run_granary({"info", path(sample::kKeeperModel), "--tree"}).out, HasSubstr("ParentIndex: -1\n"));
  EXPECT_GT(result_of({"info", path(sample::kKeeperModel), "--tree"})["tree"].size(), 100U);
}

TEST_F(Info, FailsWithOneJsonDocumentThatNamesTheFile) {
  write_bytes(client / "cut.gr2", ByteView(read_bytes(client / sample::kKeeperModel)).first(300));
  for (const char* command : {"info", "pose"}) {
    const json failure = result_of({command, path("cut.gr2")}, 1)["error"];
    EXPECT_EQ(failure["code"], "gr2-truncated");
    EXPECT_THAT(failure["file"].get<std::string>(), HasSubstr("cut.gr2"));
  }
}

TEST_F(Info, RefusesASmallFileThatClaimsGigabytesWithinAMemoryCap) {
  Bytes file = read_bytes(project_folder() / "tests/formats/granny/fixtures/bitknit.gr2");
  store(&file[116], uint32_t{3} << 30);  // The first section's expanded size.
  granny::update_checksum(file);
  write_bytes(client / "bomb.gr2", file);
  const Outcome outcome =
      run({"sh", "-c", R"(ulimit -v 524288; exec "$0" info "$1")", to_text(granary_program()), path("bomb.gr2")});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("gr2-too-large"));
}

TEST_F(Info, PoseFollowsTheClip) {
  const json rest = result_of({"pose", path(sample::kKeeperModel)});
  const json walking =
      result_of({"pose", path(sample::kKeeperModel), "--motion", path(sample::kKeeperWalk), "--time", "0.3"});
  EXPECT_GT(rest["bounds"]["max"][2], 140);
  EXPECT_EQ(rest["bones"].size(), walking["bones"].size());
  EXPECT_NE(rest["bounds"], walking["bounds"]);
}

TEST(InfoCorpus, DumpedSectionsHaveTheExpectedHashes) {
  REQUIRE_CORPUS();
  const json expected = first_expected("files.jsonl");
  const TempFolder out;
  result_of({"info", to_text(corpus(expected["path"].get<std::string>())), "--dump-sections", to_text(out / "dump")});
  ASSERT_EQ(files_below(out.path()).size(), expected["sections"].size());
  for (size_t i = 0; i < expected["sections"].size(); ++i) {
    EXPECT_EQ(sha256(read_bytes(out / ("dump/" + std::to_string(i) + ".bin"))).substr(0, 16),
              expected["sections"][i].get<std::string>());
  }
}

TEST(InfoCorpus, PoseGivesTheExpectedBonesAndBounds) {
  REQUIRE_CORPUS();
  std::ifstream lines(shared_folder() / "expected/poses.jsonl");
  size_t compared = 0;
  for (std::string line; std::getline(lines, line); ++compared) {
    const json pair = json::parse(line);
    const json& sample = pair["samples"][1];
    const json pose =
        result_of({"pose", to_text(corpus(pair["model"].get<std::string>())), "--motion",
                   to_text(corpus(pair["animation"].get<std::string>())), "--time", sample["time"].dump()});
    ASSERT_EQ(pose["bones"].size(), sample["positions"].size()) << pair["model"];
    for (size_t axis = 0; axis < 3; ++axis) {
      EXPECT_NEAR(pose["bones"].back()["position"][axis], sample["positions"].back()[axis], 0.01) << pair["model"];
      if (sample["bbox"].is_null()) continue;
      EXPECT_NEAR(pose["bounds"]["min"][axis], sample["bbox"][0][axis], 0.01) << pair["model"];
      EXPECT_NEAR(pose["bounds"]["max"][axis], sample["bbox"][1][axis], 0.01) << pair["model"];
    }
  }
  EXPECT_GT(compared, 0U);
}

}  // namespace
}  // namespace granary::test
