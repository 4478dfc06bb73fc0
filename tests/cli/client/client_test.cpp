// `check` and `pack`, and packed clients and actors through the other commands.

#include <nlohmann/json.hpp>

#include "support/pack_writer.hpp"
#include "support/process.hpp"
#include "support/sample_client.hpp"

namespace granary {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;
using sample::kKeeperActor;
using test::Outcome;
using test::run_granary;

// Each file's bytes, by its path below `folder`.
std::map<Path, Hash> contents_of(const Path& folder) {
  std::map<Path, Hash> contents;
  for (const Path& path : test::files_below(folder)) {
    contents[path.lexically_relative(folder)] = hash_bytes(test::read_bytes(path));
  }
  return contents;
}

class ClientCommands : public test::SampleClient {
 protected:
  // The packages that a cook for the desktop ran a recipe for.
  Names cook() {
    const Outcome outcome = run_granary({"cook", root(), "-o", outside("out"), "--json"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    last_cook = nlohmann::json::parse(outcome.out)["platforms"]["desktop"];
    return last_cook["cooked"];
  }

  const std::string actor{kKeeperActor};
  nlohmann::json last_cook;
};

TEST_F(ClientCommands, CheckFailsOnErrorsAndOnWarningsOnlyIfStrict) {
  EXPECT_EQ(run_granary({"check", root(), "--strict"}).status, 0);
  fs::remove(at(keeper("hair/beard.gr2")));
  EXPECT_EQ(run_granary({"check", root()}).status, 0);
  EXPECT_EQ(run_granary({"check", root(), "--strict"}).status, 1);
  test::write_text(at("granary.toml"), "[check]\nsilence = [\"missing-hair\"]\n");
  EXPECT_EQ(run_granary({"check", root(), "--strict"}).status, 0);

  fs::remove(at(sample::kKeeperWalk));
  const Outcome outcome = run_granary({"check", root(), "--json"});
  EXPECT_EQ(outcome.status, 1);
  const auto findings = nlohmann::json::parse(outcome.out)["findings"];
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0]["code"], "missing-clip");
  EXPECT_EQ(findings[0]["severity"], "error");
  EXPECT_EQ(findings[0]["file"], keeper("walk.msa"));
  EXPECT_EQ(findings[0]["line"], 3);
}

TEST_F(ClientCommands, OnlyFindingsThatABaselineLacksFailACheck) {
  fs::remove(at(sample::kKeeperWalk));
  test::write_text(outside("known.json"), run_granary({"check", root(), "--json"}).out);
  const Names check{"check", root(), "--baseline", outside("known.json"), "--json"};
  EXPECT_EQ(run_granary(check).status, 0);
  const std::string clip = "ymir work/npc/donkey/run.gr2";
  fs::remove(at(clip));
  const Outcome outcome = run_granary(check);
  EXPECT_EQ(outcome.status, 1);
  const auto findings = nlohmann::json::parse(outcome.out)["findings"];
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0]["missing"], clip);
  EXPECT_EQ(findings[0]["reach"], "used");
  EXPECT_TRUE(std::string(findings[0]["used_by"][0]).starts_with("monster 101, "));
}

TEST_F(ClientCommands, ModNeedsAClientAndWritesNothing) {
  test::write_text(outside("mod/a/b/ymir work/pc/keeper/keeper.dds"), "no picture");
  const std::map<Path, Hash> before = contents_of(outside(""));
  EXPECT_EQ(run_granary({"mod", outside("mod")}).status, 2);
  const Outcome outcome = run_granary({"mod", outside("mod"), "--root", root(), "--json"});
  EXPECT_EQ(outcome.status, 1);
  const auto mod = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(Names(mod["replaces"]), Names{keeper("keeper.dds")});
  for (const char* key : {"adds", "same", "needs", "clashes"}) EXPECT_EQ(mod[key], nlohmann::json::array()) << key;
  EXPECT_EQ(mod["findings"].size(), 1U);
  EXPECT_TRUE(contents_of(outside("")) == before);
}

TEST_F(ClientCommands, CheckRefusesAnAbsentOrEmptyRootInJson) {
  fs::create_directory(outside("empty"));
  for (const char* name : {"absent", "empty"}) {
    const Outcome outcome = run_granary({"check", outside(name), "--json"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(nlohmann::json::parse(outcome.out).contains("error"));
  }
}

TEST_F(ClientCommands, ExtractRefusesAnEntryThatClimbsAndWritesTheRest) {
  test::PackWriter().add("../x", "bad").add("d:/a/b.txt", "good").save(outside("packs/p"));
  const Outcome outcome = run_granary({"pack", "extract", outside("packs/p.eix"), "-o", outside("packs/out")});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(outcome.err.contains("pack-unsafe-name")) << outcome.err;
  EXPECT_EQ(test::read_text(outside("packs/out/a/b.txt")), "good");
  EXPECT_EQ(test::files_below(outside("packs")).size(), 3U);
}

TEST_F(ClientCommands, ExtractGivesARealPacksOpenEntriesWithNoKey) {
  REQUIRE_CORPUS();
  const Path pack = test::corpus("metin2/pack/OutdoorA1.eix");
  const Outcome outcome = run_granary({"pack", "extract", pack, "-o", outside("out")});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(outcome.out.contains("64 more need a key")) << outcome.out;
  const std::map<Path, Hash> written = contents_of(outside("out"));
  EXPECT_EQ(written.size(), 140U);
  for (const auto& [name, hash] : written) {
    EXPECT_TRUE(hash == hash_bytes(test::read_bytes(test::corpus("metin2") / name))) << name;
  }
  EXPECT_EQ(nlohmann::json::parse(run_granary({"pack", "list", pack, "--json"}).out)["entries"].size(), 204U);
  EXPECT_EQ(run_granary({"pack", "list", test::corpus("metin2/pack/npc2.eix")}).status, 1);
}

TEST_F(ClientCommands, APackedClientRendersAndCooksToTheSameBytes) {
  std::array<test::PackWriter, 2> packs;
  size_t count = 0;
  for (const sample::File& file : sample::files()) {
    if (file.path == "granary.toml") test::write_bytes(outside("packed") / file.path, file.bytes);
    const std::string path = (file.path.starts_with("ymir work/") ? "d:/" : "") + file.path;
    packs[count % 2].add(path, file.bytes, static_cast<metin2::Storage>(count % 3));
    ++count;
  }
  packs[0].save(outside("packed/pack/open"));
  packs[1].save(outside("packed/pack/closed"), true);
  test::write_text(outside("keys.toml"), test::kKeysToml);

  for (const std::string name : {"client", "packed"}) {
    const Path out = outside("out") / name;
    for (Names command : {Names{"cook", outside(name), "-o", out, "--platform", "desktop,gltf"},
                          Names{"render", outside(name) / actor, "-o", out / "picture/keeper.png", "--size", "128x128",
                                "--shape", "1", "--weapon", "pitchfork", "--motion", "walk", "--time", "0.3"},
                          Names{"check", outside(name), "--strict"}}) {
      command.insert(command.end(), {"--keys", outside("keys.toml")});
      const Outcome outcome = run_granary(command);
      ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    }
  }
  for (const char* part : {"desktop", "gltf", "picture"}) {
    const std::map<Path, Hash> loose = contents_of(outside("out/client") / part);
    EXPECT_FALSE(loose.empty());
    EXPECT_TRUE(loose == contents_of(outside("out/packed") / part)) << part;
  }
}

TEST_F(ClientCommands, AnArchiveOpensLikeAFolder) {
  ASSERT_EQ(run_granary({"cook", root(), "-o", outside("out"), "--archive"}).status, 0);
  const Path archive = outside("shipped.archive");
  fs::copy(outside("out/desktop/granary.archive"), archive);
  std::set<Bytes> pictures;
  for (const Path& folder : {outside("out/desktop"), archive}) {
    const Outcome outcome =
        run_granary({"render", folder / (actor + ".cooked"), "--size", "64x64", "-o", outside("a.png")});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.err, "");
    pictures.insert(test::read_bytes(outside("a.png")));
  }
  EXPECT_EQ(pictures.size(), 1U);
}

TEST_F(ClientCommands, AnUnknownShapeOrMotionFailsAndListsTheValidOnes) {
  for (const auto& [flag, valid] : {std::pair("--shape", "0, 1"), std::pair("--motion", "wait, walk")}) {
    const Outcome outcome = run_granary({"render", at(actor), "-o", outside("a.png"), flag, "9"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(outcome.err.contains(valid)) << outcome.err;
  }
}

TEST_F(ClientCommands, EditingAnMsaCooksOnlyItsActor) {
  cook();
  edit(keeper("walk.msa"), "Accumulation", "Accumulation 0 -77 0\nOld");
  EXPECT_EQ(cook(), Names{actor});
}

TEST_F(ClientCommands, RemovingAShapeRemovesItsOutputAndNoOther) {
  cook();
  std::map<Path, Hash> before = contents_of(outside("out/desktop"));
  const std::string script = test::read_text(at(actor));
  const size_t start = script.find("Group ShapeData01");
  edit(actor, script.substr(start, script.find('}', start) + 1 - start), "");
  EXPECT_EQ(cook(), Names{actor});
  EXPECT_EQ(Names(last_cook["removed"]), Names{actor + "/shape/1"});

  std::map<Path, Hash> after = contents_of(outside("out/desktop"));
  EXPECT_EQ(before.erase(actor + "/shape/1.cooked"), 1U);
  for (const std::string& changed : {actor + ".cooked", std::string("granary.manifest")})
    after.at(changed) = before.at(changed);
  EXPECT_TRUE(after == before);
}

TEST_F(ClientCommands, AMissingCostumeIsAWarningUntilItArrives) {
  cook();
  edit(actor, "\"keeper.gr2\"", "\"coat.gr2\"");
  EXPECT_EQ(cook(), (Names{actor, actor + "/shape/1"}));
  const Outcome outcome = run_granary({"render", at(actor), "--shape", "1", "--size", "32x32", "-o", outside("a.png")});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(outcome.err.contains("warning") && outcome.err.contains("missing-costume")) << outcome.err;

  fs::copy(at(sample::kKeeperModel), at(keeper("coat.gr2")));
  EXPECT_EQ(cook(), (Names{keeper("coat.gr2"), actor + "/shape/1"}));
  fs::copy(at(keeper("keeper_lod_01.gr2")), at(keeper("coat.gr2")), fs::copy_options::overwrite_existing);
  EXPECT_EQ(cook(), Names{keeper("coat.gr2")});
}

TEST(DiagnosticsPage, ListsEveryCodeAsItIsDeclared) {
  const Outcome outcome = test::run({"python", test::project_folder() / "scripts/diagnostics_table.py", "--check"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

}  // namespace
}  // namespace granary
