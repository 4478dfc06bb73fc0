// cook, diff and why, as a user runs them.

#include <csignal>

#include <nlohmann/json.hpp>

#include "support/process.hpp"

namespace granary::test {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using Words = std::vector<std::string>;

constexpr const char* kModel = "ymir work/pc/keeper/keeper.gr2";
constexpr const char* kFace = "ymir work/pc/keeper/keeper_face.dds";

std::map<std::string, Bytes> bytes_below(const Path& folder) {
  std::map<std::string, Bytes> tree;
  for (const Path& file : files_below(folder)) tree[to_text(file.lexically_relative(folder))] = read_bytes(file);
  return tree;
}

Words names(const Json& list) { return list.get<Words>(); }

void wait_until(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(3);
  while (!condition()) {
    ASSERT_LT(std::chrono::steady_clock::now(), deadline);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

class CookCommand : public testing::Test {
 protected:
  void use_sample() { ASSERT_EQ(run_granary({"sample", client}).status, 0); }

  Words command(const std::string& verb, const std::string& output, const Words& flags = {}) const {
    Words words{to_text(granary_program()), verb, client, "-o", output};
    words.insert(words.end(), flags.begin(), flags.end());
    return words;
  }

  // The report on the desktop platform.
  Json cook(Words flags = {}, int status = 0) {
    flags.emplace_back("--json");
    last = run(command("cook", out, flags));
    EXPECT_EQ(last.status, status) << last.err;
    return Json::parse(last.out)["platforms"]["desktop"];
  }

  void expect_clean() {
    const TempFolder clean;
    run(command("cook", to_text(clean.path()), {"--jobs", "1"}), {"LC_ALL=tr_TR.UTF-8", "TZ=Asia/Seoul"});
    EXPECT_TRUE(bytes_below(folder / "out/desktop") == bytes_below(clean / "desktop"));
  }

  // Changes the colours of a DDS file's first blocks.
  void repaint(const std::string& texture) const {
    Bytes bytes = read_bytes(Path(client) / texture);
    for (size_t i = 128; i < bytes.size() / 2; ++i) bytes[i] ^= 0x5A;
    write_bytes(Path(client) / texture, bytes);
  }

  TempFolder folder;
  std::string client = to_text(folder / "client");
  std::string out = to_text(folder / "out");
  Outcome last;
};

TEST_F(CookCommand, TheCorpusIsCookedOnceAndThenOnlyWhatChanges) {
  REQUIRE_CORPUS();
  copy_tree(corpus("metin2"), client);
  const std::string cache = to_text(folder / "cache");
  const Json first = cook({"--cache", cache});
  EXPECT_EQ(first["mode"], "full");
  const Words cooked = names(first["cooked"]);
  const auto count_of = [&](std::string_view ending) {
    return static_cast<size_t>(
        std::ranges::count_if(cooked, [&](const std::string& name) { return name.ends_with(ending); }));
  };
  EXPECT_EQ(count_of(".gr2"), files_below(client, ".gr2").size());
  EXPECT_EQ(count_of(".dds"), files_below(client, ".dds").size());
  EXPECT_THAT(cooked, testing::Contains("locale/hu/tables"));
  const std::string manual = read_text(project_folder() / "docs/cooking.md");
  const std::string reasons = manual.substr(manual.find("## What does not ship"));
  ASSERT_FALSE(first["unclaimed"].empty());
  for (const auto& unclaimed : first["unclaimed"].items()) {
    const std::string entry = unclaimed.key().empty() ? "No extension" : '`' + unclaimed.key() + '`';
    EXPECT_TRUE(reasons.substr(0, reasons.find("\n## ")).contains(entry)) << "the manual does not list " << entry;
  }

  const Json second = cook();
  EXPECT_EQ(second["mode"], "iterative");
  EXPECT_EQ(names(second["cooked"]), Words{});
  EXPECT_EQ(second["unchanged"], cooked.size());

  // Another checkout, in another folder, takes it all from the cache.
  const std::string fresh = to_text(folder / "fresh");
  const Outcome fetched = run_granary({"cook", to_text(corpus("metin2")), "-o", fresh, "--cache", cache, "--json"});
  EXPECT_EQ(names(Json::parse(fetched.out)["platforms"]["desktop"]["from_cache"]), cooked);
  EXPECT_TRUE(bytes_below(folder / "fresh/desktop") == bytes_below(folder / "out/desktop"));

  const std::string face = "ymir work/pc/warrior/warrior_face.dds";
  repaint(face);
  EXPECT_EQ(names(cook()["cooked"]), Words{face});
  expect_clean();
}

TEST_F(CookCommand, ATruncatedModelFailsAlone) {
  use_sample();
  write_text(Path(client) / "cut.gr2", read_text(Path(client) / kModel).substr(0, 1000));
  const Json report = cook({}, 1);
  EXPECT_EQ(names(report["failed"]), Words{"cut.gr2"});
  EXPECT_TRUE(last.err.contains("cut.gr2: error") && last.err.contains("gr2-truncated")) << last.err;
  EXPECT_TRUE(std::ranges::contains(names(report["cooked"]), kModel));
  EXPECT_EQ(names(cook({}, 1)["failed"]), Words{"cut.gr2"});
}

TEST_F(CookCommand, DiffDryRunAndWhyAgreeWithTheCook) {
  use_sample();
  cook();
  repaint(kFace);
  const auto before = bytes_below(out);
  const auto state_of = [&](const char* package, const Words& flags) {
    return Json::parse(run(command("diff", out, flags)).out)["platforms"]["desktop"]["packages"][package];
  };
  EXPECT_EQ(state_of(kModel, {"--json"}), "ModifiedCooked");
  EXPECT_EQ(state_of(kModel, {"--json", "--no-recurse"}), "IdenticalCooked");
  EXPECT_EQ(names(cook({"--dry-run"})["cooked"]), Words{kFace});
  EXPECT_TRUE(bytes_below(out) == before);

  const Json report = cook({"--verify"});
  EXPECT_EQ(names(report["cooked"]), Words{kFace});
  EXPECT_TRUE(std::ranges::contains(names(report["spared"]), kModel));
  const Json why = Json::parse(run_granary({"why", kFace, "-o", out, "--json"}).out)["platforms"]["desktop"];
  EXPECT_EQ(why["last_cook"], "cooked");
  EXPECT_EQ(why["causes"][0]["cause"], "file-changed");
  EXPECT_TRUE(run_granary({"why", "D:\\Ymir Work\\pc\\keeper\\keeper.gr2", "-o", out}).out.contains("spared"));
  EXPECT_EQ(run_granary({"why", "nothing.gr2", "-o", out}).status, 1);
}

TEST_F(CookCommand, DiffShowsTheStatesOfSourcesOnARealTree) {
  use_sample();
  write_text(Path(client) / "granary.toml", "never_cook = ['*.raw.dds']");
  const std::map<std::string, std::string> kinds{
      {".dds", "Cooked"}, {".xyz", "Uncooked"}, {".raw.dds", "NeverCookPlaceholder"}};
  for (const auto& [ending, kind] : kinds) {
    for (const std::string change : {"Identical", "Modified", "Removed"})
      fs::copy(Path(client) / kFace, Path(client) / (change + ending));
  }
  cook();
  for (const auto& [ending, kind] : kinds) {
    repaint("Modified" + ending);
    fs::rename(Path(client) / ("Removed" + ending), Path(client) / ("new" + ending));
  }
  Json states = Json::parse(run(command("diff", out, {"--json"})).out)["platforms"]["desktop"]["packages"];
  for (const auto& [ending, kind] : kinds) {
    EXPECT_EQ(states["identical" + ending], "Identical" + kind);
    EXPECT_EQ(states["modified" + ending], "Modified" + kind);
    EXPECT_EQ(states["removed" + ending], "Removed" + kind);
    EXPECT_EQ(states["new" + ending], "New");
  }
}

TEST_F(CookCommand, SettingsComeFromGranaryToml) {
  use_sample();
  cook();
  write_text(Path(client) / "granary.toml", "[[settings]]\nmatch = '*_face.dds'\nmax_texture_size = 16\n");
  EXPECT_TRUE(std::ranges::contains(names(cook()["cooked"]), kFace));
  expect_clean();
  write_text(folder / "other.toml", "rots = []");
  cook({"--config", to_text(folder / "other.toml")}, 1);
  EXPECT_TRUE(last.err.contains("other.toml:1: error: unknown key 'rots'; did you mean 'roots'?")) << last.err;
}

TEST_F(CookCommand, WrongUsageWritesNothing) {
  write_text(Path(client) / "a.txt", "");
  for (const Words& flags : std::vector<Words>{{"--platform", "dekstop"},
                                               {"--full", "--iterate"},
                                               {"--shard", "0/2"},
                                               {"--shard", "2/2", "--cache", out},
                                               {"--cache", "ftp://127.0.0.1"}}) {
    cook(flags, 2);
  }
  EXPECT_EQ(run(command("cook", client + "/")).status, 2);
  EXPECT_EQ(run_granary({"cook", client + "/absent", "-o", out}).status, 1);
  EXPECT_FALSE(fs::exists(out));
  EXPECT_EQ(files_below(client).size(), 1);
}

#if GRANARY_GRAPHICS
TEST_F(CookCommand, AnArchiveDrawsLikeLooseFiles) {
  use_sample();
  const auto draw = [&] {
    const Path picture = folder / "picture.png";
    const Outcome drawn =
        run_granary({"render", out + "/desktop/" + kModel + ".cooked", "-o", picture, "--size", "96x96"});
    EXPECT_EQ(drawn.err, "");
    return read_bytes(picture);
  };
  cook();
  const Bytes loose = draw();
  cook({"--archive"});
  EXPECT_EQ(files_below(folder / "out/desktop").size(), 2);
  EXPECT_TRUE(draw() == loose);
}
#endif

TEST_F(CookCommand, AWatchCooksASavedTextureAndFollowsTheSettings) {
  use_sample();
  Process watch(command("cook", out, {"--watch"}));
  wait_until([&] { return watch.err().contains("Watching"); });
  const size_t start = watch.out().size();
  repaint(kFace);
  wait_until([&] { return watch.out().substr(start).contains("Done"); });
  EXPECT_TRUE(watch.out().substr(start).contains("desktop: 1 cooked")) << watch.out();
  write_text(Path(client) / "granary.toml", "never_cook = ['*_face.dds']");
  wait_until([&] { return watch.out().contains(std::string("removed ") + kFace); });
  watch.signal(SIGINT);
  EXPECT_EQ(watch.wait().status, 0);
  expect_clean();
}

enum class Content : uint8_t { Sample, Corpus };

// The sample or part of the corpus, cooked again and again and each time ended by a signal at a random moment.
class Interrupted : public CookCommand, public testing::WithParamInterface<Content> {
 protected:
  void use_small_corpus_files() const {
    const Path from = corpus("metin2");
    for (const char* extension : {".gr2", ".dds"}) {
      std::vector<Path> files = files_below(from, extension);
      std::erase_if(files, [](const Path& file) { return fs::file_size(file) > 50'000; });
      for (size_t i = 0; i < files.size(); i += files.size() / 20) {
        write_bytes(Path(client) / files[i].lexically_relative(from), read_bytes(files[i]));
      }
    }
  }

  void SetUp() override {
    if (GetParam() == Content::Sample) {
      use_sample();
    } else {
      REQUIRE_CORPUS();
      use_small_corpus_files();
    }
    cook();
    clean = bytes_below(folder / "out/desktop");
    fs::remove_all(out);
  }

  size_t journal_size() const {
    std::error_code absent;
    const size_t size = fs::file_size(folder / "out/.granary/desktop.journal", absent);
    return absent ? 0 : size;
  }

  // The packages whose outputs are there. Each must be whole.
  Words finished() const {
    Words packages;
    if (!fs::exists(folder / "out/desktop")) return packages;
    for (const auto& [name, bytes] : bytes_below(folder / "out/desktop")) {
      EXPECT_TRUE(clean.at(name) == bytes) << name;
      if (name.ends_with(".cooked")) packages.push_back(name.substr(0, name.rfind('.')));
    }
    return packages;
  }

  void expect_to_finish_with(const Words& kept) {
    const Json report = cook();
    EXPECT_GE(report["unchanged"].get<size_t>() + report["spared"].size(), kept.size());
    for (const std::string& name : names(report["cooked"])) EXPECT_FALSE(std::ranges::contains(kept, name)) << name;
    EXPECT_TRUE(bytes_below(folder / "out/desktop") == clean);
  }

  std::map<std::string, Bytes> clean;
};

INSTANTIATE_TEST_SUITE_P(, Interrupted, testing::Values(Content::Sample, Content::Corpus), [](const auto& test) {
  return test.param == Content::Sample ? "OnTheSample" : "OnTheCorpus";
});

TEST_P(Interrupted, KillsLoseNoFinishedPackage) {
  const size_t wanted = GetParam() == Content::Sample ? 40 : 200;
  std::mt19937 random(7);
  size_t midway = 0;
  for (size_t kills = 0, attempts = 0; kills < wanted; fs::remove_all(out)) {
    Words kept;
    // Up to five kills in a row, so that recovery is killed too.
    for (size_t row = 1 + random() % 5; row != 0; --row) {
      ASSERT_LT(++attempts, 5000);
      const size_t moment = journal_size() + random() % 3000;
      Process cooking(command("cook", out));
      wait_until([&] { return journal_size() >= moment || !cooking.running(); });
      std::this_thread::sleep_for(std::chrono::microseconds(random() % 2000));
      if (cooking.running()) cooking.signal(SIGKILL);
      if (cooking.wait().status != 128 + SIGKILL) break;
      ++kills;
      const Words now = finished();
      EXPECT_TRUE(std::ranges::all_of(kept, [&](const std::string& name) { return std::ranges::contains(now, name); }));
      kept = now;
      if (!kept.empty() && kept.size() + 1 < clean.size()) ++midway;
    }
    expect_to_finish_with(kept);
  }
  EXPECT_GT(midway, wanted / 4) << "the kills came too early or too late to show anything";
}

TEST_P(Interrupted, CtrlCKeepsWhatWasFinished) {
  for (int attempt = 0;; ++attempt, fs::remove_all(out)) {
    ASSERT_LT(attempt, 100);
    Process cooking(command("cook", out, {"--jobs", "1"}));
    wait_until([&] { return journal_size() != 0 || !cooking.running(); });
    if (cooking.running()) cooking.signal(SIGINT);
    const Outcome outcome = cooking.wait();
    if (outcome.status == 0) continue;
    EXPECT_EQ(outcome.status, 130);
    EXPECT_TRUE(outcome.err.contains("cook-interrupted"));
    EXPECT_FALSE(finished().empty());
    expect_to_finish_with(finished());
    break;
  }
}

}  // namespace
}  // namespace granary::test
