// granary.toml, and the frozen fixtures of all that a cook stores.

#include "base/virtual_path.hpp"
#include "cook/kitchen.hpp"
#include "cook/store/manifest.hpp"
#include "cook/store/registry.hpp"
#include "cook/toy_writer.hpp"
#include "support/paths.hpp"

namespace granary::test {
namespace {

constexpr std::array kSettings{cook::SettingSpec{"max_texture_size", 1, 16384, true},
                               cook::SettingSpec{"clip_tolerance", 0.001, 1000}};

Result<cook::Config> parse(std::string_view text, std::vector<std::string>& silence) {
  return cook::read_config(text, {.settings = kSettings,
                                  .platforms = {"desktop", "mobile"},
                                  .other_tables = {{.name = "check", .key = "silence", .strings = &silence}}});
}

Result<cook::Config> parse(std::string_view text) {
  std::vector<std::string> silence;
  return parse(text, silence);
}

Path fixture(std::string_view name) { return project_folder() / "tests/cook/fixtures/v1" / name; }

TEST(Config, Version1ReadsTheSameWithABomAndAnyLineEnd) {
  const std::string plain = read_text(fixture("granary.toml"));
  std::string windows = "\xEF\xBB\xBF";
  for (const char c : plain) windows += c == '\n' ? "\r\n" : std::string(1, c);
  for (const std::string& text : {plain, windows, plain + "# \xC0\xFC\xBB\xE7"}) {
    std::vector<std::string> silence;
    const cook::Config config = must(parse(text, silence));
    EXPECT_EQ(config.platforms, (std::vector<std::string>{"desktop", "mobile"}));
    EXPECT_TRUE(matches_any(config.roots, "ymir work/pc/keeper/keeper.msm"));
    EXPECT_TRUE(matches_any(config.never_cook, "ymir work/drafts/a/b.dds"));
    EXPECT_EQ(std::get<double>(*config.setting("desktop", "a/b.dds", "max_texture_size")), 1024);
    EXPECT_EQ(std::get<double>(*config.setting("mobile", "a/b.dds", "max_texture_size")), 256);
    EXPECT_EQ(std::get<double>(*config.setting("mobile", "a/b.tga", "max_texture_size")), 1024);
    EXPECT_EQ(std::get<double>(*config.setting("mobile", "ymir work/pc/walk.gr2", "clip_tolerance")), 0.25);
    EXPECT_EQ(config.setting("mobile", "walk.gr2", "clip_tolerance"), nullptr);
    EXPECT_EQ(config.local_cache_bytes, 512 << 20);
    EXPECT_EQ(silence, std::vector<std::string>{"link-loop"});
  }
}

TEST(Config, MistakesAreNamedWithTheirLine) {
  const std::pair<std::string, std::string> mistakes[] = {
      {"\nnever_cock = []", ":2: error: unknown key 'never_cock'; did you mean 'never_cook'?"},
      {"[[settings]]\nmax_texure_size = 4",
       ":2: error: unknown key 'max_texure_size'; did you mean 'max_texture_size'?"},
      {"[check]\nzzz = 1", "the choices are silence"},
      {"max_texture_size = 4", "belongs under [[settings]]"},
      {"platforms = ['mobil']", "did you mean 'mobile'?"},
      {"roots = [1]", "must be a string or a list of strings"},
      {"cache = 5", "must be a table"},
      {"[settings]\nmax_texture_size = 0", "a whole number from 1 to 16384"},
      {"[settings]\nmax_texture_size = 2.5", "a whole number"},
      {"[settings]\nclip_tolerance = nan", "a number from"},
      {"\n\nroots = ['", ":3: error"},
      {"version = 2\nfuture = 1", "config-too-new"},
      {"\xFF\xFEr", "UTF-16"},
      {"a = " + std::string(100000, '['), "config-invalid"},
  };
  for (const auto& [text, expected] : mistakes) {
    const Result<cook::Config> config = parse(text);
    ASSERT_FALSE(config) << expected;
    EXPECT_TRUE(to_string(config.error()).contains(expected)) << to_string(config.error());
  }
  std::string deep_key;
  for (int i = 0; i < 200000; ++i) deep_key += "a.";
  EXPECT_EQ(code_of(parse(deep_key + "a = 1")), "config-invalid");
}

TEST(Config, AGlobsShortCutsAgreeWithThePlainMatcher) {
  std::mt19937 random(1);
  const auto spell = [&](std::vector<std::string_view> pieces) {
    std::string text;
    for (size_t count = 1 + random() % 5; count != 0; --count) text += pieces[random() % pieces.size()];
    return package_name(text);
  };
  for (int i = 0; i < 20000; ++i) {
    const std::string pattern = spell({"a", "b", "/", "*", "**", "?"});
    const std::string name = spell({"a", "b", "/", "ab"});
    ASSERT_EQ(cook::Glob(pattern).matches(name), matches_glob(pattern, name) || name.starts_with(pattern + "/"))
        << pattern << " on " << name;
  }
}

// The fixture is this project after one whole cook and a second, of an edit to a.tex, that was stopped at its end.
class Version1 : public Scenario {
 protected:
  Version1() {
    put({{"a.tex", "1"}, {"b.toy", "use a.tex\nname x.tex\nlist m\nskeleton s"}, {"m.map", "0"}, {"m/0.area", "z"}});
  }

  void install(std::string_view name, const std::string& path) { disk.put(path, read_text(fixture(name))); }

  void install_cache() {
    for (const auto& [name, bytes] : read_tree(real_disk(), to_text(fixture("cache")))) {
      disk.put("out/.granary/cache/" + name, bytes);
    }
  }
};

TEST_F(Version1, TheCacheIsUsed) {
  install_cache();
  EXPECT_EQ(cook(), "from_cache a.tex b.toy m.map m/0");
}

TEST_F(Version1, TheRegistryIsUsed) {
  install_cache();
  install("pc.sqlite", "out/.granary/pc.sqlite");
  EXPECT_EQ(cook(), "restored a.tex b.toy m.map m/0");
  EXPECT_EQ(report.platforms[0].full_because, "");
}

// All but what tells one disk from another.
std::vector<cook::Record> stored_records(Disk& disk) {
  const cook::Registry registry(disk, "out/.granary", "pc", false);
  EXPECT_EQ(registry.problem(), "");
  std::vector<cook::Record> records(registry.records().begin(), registry.records().end());
  for (cook::Record& record : records) {
    record.checksum = 0;
    record.source_token = 0;
    for (cook::Artifact& output : record.work.outputs) output.stamp = {};
  }
  return records;
}

TEST_F(Version1, TheRegistryBecomesVersion2WholeWhereverThatIsKilled) {
  cook();
  disk.erase("out/.granary/pc.registry");
  bool killed = true;
  for (size_t writes = 0; killed; ++writes) {
    SCOPED_TRACE(writes);
    install("pc.sqlite", "out/.granary/pc.sqlite");
    const std::vector<cook::Record> released = stored_records(disk);
    ASSERT_GE(released.size(), 5);
    disk.kill_after(writes);
    std::ignore = try_cook();
    killed = disk.recover();
    EXPECT_EQ(cook(), "");
    EXPECT_EQ(disk.get("out/.granary/pc.sqlite"), "<absent>");
    const std::vector<cook::Record> migrated = stored_records(disk);
    for (const cook::Record& record : released) {
      EXPECT_TRUE(record.kind == cook::Kind::Script || std::ranges::contains(migrated, record)) << record.name;
    }
  }
}

TEST_F(Version1, ARegistryThatAnOlderReleaseWroteLastIsTheOneUsed) {
  start({{"a.tex", "2"}});
  install("pc.sqlite", "out/.granary/pc.sqlite");
  EXPECT_EQ(stored_records(disk).front().content, hash_text("1"));
  EXPECT_EQ(cook(), "from_cache a.tex b.toy");
}

TEST_F(Version1, ADamagedOrForeignRegistryCostsAFullCook) {
  constexpr size_t kVersionByte = 63;  // In SQLite's header.
  cook();
  std::string foreign = read_text(fixture("pc.sqlite"));
  const std::string cut = foreign.substr(0, foreign.size() - 100);
  foreign[kVersionByte] = 99;
  for (const auto& [bytes, reason] : {std::pair(cut, "damaged"), std::pair(foreign, "version 99")}) {
    disk.put("out/.granary/pc.sqlite", bytes);
    EXPECT_EQ(cook(), "from_cache a.tex b.toy m.map m/0");
    EXPECT_THAT(report.platforms[0].full_because, testing::HasSubstr(reason));
    EXPECT_EQ(cook(), "");
  }
}

TEST_F(Version1, TheJournalIsUsed) {
  install_cache();
  install("pc.sqlite", "out/.granary/pc.sqlite");
  install("pc.journal", "out/.granary/pc.journal");
  put("a.tex", "2");
  EXPECT_EQ(cook(), "restored a.tex b.toy m.map m/0");
  EXPECT_EQ(cook(), "");
  EXPECT_EQ(report.platforms[0].full_because, "");
}

TEST_F(Version1, TheManifestProvesOwnershipAndIsWrittenAlike) {
  const std::string manifest = read_text(fixture("granary.manifest"));
  EXPECT_EQ(cook(), "cooked a.tex b.toy m.map m/0");
  EXPECT_EQ(disk.get("out/pc/granary.manifest"), manifest);
  const std::vector<cook::OutputFile> whole = cook::read_manifest(manifest);
  ASSERT_EQ(whole.size(), 4);
  EXPECT_TRUE(whole[0] == (cook::OutputFile{"a.tex.out", hash_text("pc 1 0 1"), 8}));
  for (size_t length = 0; length < manifest.size(); ++length) {
    const std::vector<cook::OutputFile> some = cook::read_manifest(manifest.substr(0, length));
    EXPECT_TRUE(some.size() < 4 && std::equal(some.begin(), some.end(), whole.begin())) << length;
  }
}

TEST_F(Version1, TheLedgerProvesOwnership) {
  install("pc.files", "out/.granary/pc.files");
  for (const char* name : {"index", "top.box", "deep.box"}) disk.put(std::string("out/pc/boxes/") + name, "stale");
  EXPECT_EQ(cook(), "cooked a.tex b.toy m.map m/0");
}

TEST_F(Version1, DISABLED_FreezeTheLedger) {
  options.writer = box_writer();
  cook();
  write_text(fixture("pc.files"), disk.get("out/.granary/pc.files"));
}

// Only the registry has this version. Its fixture has two saves: a whole cook, and one that cooked an edit to a.tex,
// spared spared.toy and removed gone.tex.
class Version2 : public Scenario {
 protected:
  Version2() { put({{"a.tex", "2"}, {"m.map", "0"}, {"m/0.area", "z"}, {"spared.toy", "name a.tex"}}); }

  const Path registry = project_folder() / "tests/cook/fixtures/v2/pc.registry";
};

TEST_F(Version2, TheRegistryIsUsed) {
  cook();
  disk.erase("out/pc");
  disk.put("out/.granary/pc.registry", read_text(registry));
  const std::vector<cook::Record> records = stored_records(disk);
  EXPECT_FALSE(std::ranges::contains(records, "gone.tex", &cook::Record::name));
  EXPECT_EQ(records.back().name, "spared.toy");
  EXPECT_EQ(records.back().history.spared_in, 2);
  EXPECT_EQ(cook(), "restored a.tex m.map m/0 spared.toy");
}

TEST_F(Version2, DISABLED_Freeze) {
  start({{"a.tex", "1"}, {"gone.tex", "1"}});
  put("a.tex", "2");
  erase("gone.tex");
  cook();
  write_text(registry, disk.get("out/.granary/pc.registry"));
}

}  // namespace
}  // namespace granary::test
