// `cook --platform game` and `pack create`, as a user runs them.

#include <set>
#include <thread>

#include <nlohmann/json.hpp>

#include "base/virtual_path.hpp"
#include "formats/metin2/pack_writer.hpp"
#include "platforms/game/server.hpp"
#include "support/process.hpp"

namespace granary::test {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

class GameProgram : public Server, public testing::Test {
 protected:
  static Json ask(std::vector<std::string> arguments, int status = 0) {
    arguments.emplace_back("--json");
    const Outcome outcome = run_granary(arguments);
    EXPECT_EQ(outcome.status, status) << outcome.err;
    return Json::parse(outcome.out);
  }

  Json cook_json(const Path& to, const std::vector<std::string>& flags = {}) {
    std::vector<std::string> arguments{"cook", root, "-o", to, "--platform", "game"};
    arguments.append_range(flags);
    return ask(arguments).at("platforms").at("game");
  }

  std::map<Path, uint64_t> versions() const {
    std::map<Path, uint64_t> found;
    for (const Path& file : files_below(shipped(""))) found[file.filename()] = real_disk().status(file).version.token;
    return found;
  }
};

TEST_F(GameProgram, TouchesOnePackAfterOneTextureIsRepainted) {
  put("ymir work/pc/a.dds", "first");
  put("ymir work/pc/b.dds", "other");
  put("ymir work/npc/c.dds", "elsewhere");
  put("notes.psd", "x");
  const Outcome first = run_granary({"cook", root, "-o", output, "--platform", "game"});
  EXPECT_THAT(first.out, HasSubstr("game: left out 1 file: notes.psd"));
  EXPECT_THAT(first.out, HasSubstr("not encrypted"));
  auto before = versions();

  put("ymir work/pc/a.dds", "repainted");
  const Json diff = ask({"diff", root, "-o", output, "--platform", "game"});
  EXPECT_EQ(diff["platforms"]["game"]["packages"]["ymir work/pc/a.dds"], "ModifiedCooked");
  EXPECT_EQ(cook_json(output, {"--dry-run"})["cooked"], Json::array({"ymir work/pc/a.dds"}));
  EXPECT_EQ(versions(), before);
  const Json second = cook_json(output, {"--verify"});
  EXPECT_EQ(second["cooked"], Json::array({"ymir work/pc/a.dds"}));
  EXPECT_EQ(second["written"], Json::array({"pack/pc.eix", "pack/pc.epk"}));
  auto after = versions();
  for (const char* name : {"pc.eix", "pc.epk"}) EXPECT_NE(after.extract(name).mapped(), before.extract(name).mapped());
  EXPECT_EQ(after, before);
  expect_clean();
  EXPECT_EQ(ask({"why", "ymir work/pc/a.dds", "-o", output})["platforms"]["game"]["recipe"], "file");
}

TEST_F(GameProgram, IsNotTheDefaultPlatform) {
  put("a.txt", "x");
  EXPECT_TRUE(ask({"cook", root, "-o", output})["platforms"].contains("desktop"));
  EXPECT_FALSE(fs::exists(output / "game"));
}

TEST_F(GameProgram, SharesACacheBetweenThoseWhoHaveKeysAndThoseWhoHaveNone) {
  put("a/b.txt", "script");
  cook_json(folder / "first", {"--cache", folder / "cache"});
  use_keys();
  EXPECT_EQ(cook_json(output, {"--cache", folder / "cache", "--keys", keys})["from_cache"], Json::array({"a/b.txt"}));
  expect_clean();
}

TEST_F(GameProgram, WatchesLooseFilesAndPacks) {
  PackWriter().add("a.txt", "packed").save(root / "pack/root");
  Process watch({granary_program(), "cook", root, "-o", output, "--platform", "game", "--watch"});
  const auto wait_for = [&](const char* file, std::string_view text) {
    for (int tries = 0; tries < 3000; ++tries) {
      if (fs::exists(shipped(file)) && read_text(shipped(file)).contains(text)) return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return false;
  };
  ASSERT_TRUE(wait_for("Index", "PACK"));
  put("a.txt", "edited");
  EXPECT_TRUE(wait_for("root.epk", "edited"));
  put("pack/Index", "PACK\nlisted\n");
  EXPECT_TRUE(wait_for("Index", "listed"));
}

TEST_F(GameProgram, CreatesThePackThatACookWould) {
  put("ymir work/pc/a.dds", "texture");
  put("ymir work/pc/성.msm", "script");
  put("ymir work/pc/a.psd", "source");
  use_keys();
  cook();
  for (int round = 0; round < 2; ++round) {
    const Json made = ask({"pack", "create", root, "-o", root / "pc.eix", "--keys", keys});
    EXPECT_EQ(made["entries"], 2);
    EXPECT_EQ(made["left_out"].back(), "ymir work/pc/a.psd");
    EXPECT_EQ(read_text(root / "pc.eix"), read_text(shipped("pc.eix")));
    EXPECT_EQ(read_text(root / "pc.epk"), read_text(shipped("pc.epk")));
  }
}

TEST_F(GameProgram, CreatesNothingOverAnOldPackIfAFileHasAnError) {
  put("a.txt", "x");
  const Path index = folder / "packs/a.eix";
  EXPECT_THAT(run_granary({"pack", "create", root, "-o", index}).out, HasSubstr("not encrypted"));
  const Files old = files_in(folder / "packs");
  put("żółw", "x");
  put("plumless", "x");
  put("buckeroo", "x");
  put(std::string(161, 'x'), "x");
  std::vector<std::string> codes;
  const Json refused = ask({"pack", "create", root, "-o", index}, 1);
  for (const Json& problem : refused["diagnostics"]) codes.push_back(problem["code"]);
  EXPECT_THAT(codes, ElementsAre("pack-name-too-long", "pack-name-spelling", "pack-name-clash"));
  EXPECT_EQ(files_in(folder / "packs"), old);
  EXPECT_EQ(run_granary({"pack", "create", root, "-o", folder / "a.zip"}).status, 2);
  EXPECT_EQ(run_granary({"pack", "create", folder / "absent", "-o", index}).status, 1);
}

TEST_F(GameProgram, RewritesARealPackFromItsStreams) {
  REQUIRE_CORPUS();
  const Path real = corpus("metin2/pack/OutdoorA1");
  const Bytes data = read_bytes(Path(real) += ".epk");
  Bytes index = read_bytes(Path(real) += ".eix");
  fs::create_directories(root / "pack");
  write_bytes(root / "pack/OutdoorA1.epk", data);
  write_bytes(root / "pack/OutdoorA1.eix", index);
  cook();
  EXPECT_EQ(read_bytes(shipped("OutdoorA1.epk")), data);
  EXPECT_EQ(read_bytes(shipped("OutdoorA1.eix")), index);

  // The index above is a copy. The one written from the streams differs only where the real one has rubbish.
  size_t streams = 0;
  metin2::IndexWriter written;
  for (const metin2::PackEntry& entry : must(metin2::read_pack_index(index, {}))) {
    const ByteView stored = ByteView(data).subspan(entry.offset, entry.stored_size);
    must(written.add(entry.path, entry.storage, stored));
    if (entry.storage != metin2::Storage::Compressed) continue;
    EXPECT_EQ(metin2::wrap_lzo(stored.subspan(20), load<uint32_t>(&stored[12]), {}, "MCOZ"), to_bytes(stored));
    ++streams;
  }
  for (size_t entry = 12; entry < index.size(); entry += 192) {
    for (const size_t padding : {165, 189}) std::fill_n(&index[entry + padding], 3, 0);
  }
  EXPECT_EQ(written.finish({}, {}), index);
  EXPECT_GT(streams, 50);
}

TEST_F(GameProgram, GivesTheCorpusBackAndChecksAlike) {
  REQUIRE_CORPUS();
  root = corpus("metin2");
  EXPECT_THAT(cook_json(output)["left_out"], testing::IsEmpty());
  Files shipped_files;
  for (const Path& index : files_below(shipped(""), ".eix")) {
    if (read_text(index).starts_with("MCOZ")) {
      EXPECT_EQ(read_bytes(index), read_bytes(root / "pack" / index.filename()));
      continue;
    }
    for (const StockEntry& entry : read_stock_pack(Path(index).replace_extension())) {
      shipped_files[package_name(entry.path)] = to_string(hash_text(entry.file));
    }
  }
  const cook::Project source = project();
  Diagnostics ignored;
  Files expected;
  for (const FileEntry& file : must(source.source->list("", ignored))) {
    // Its property files have CRLF already.
    expected[file.name] = to_string(hash_bytes(must(source.source->read(file.name))));
  }
  EXPECT_GT(expected.size(), 2000);
  EXPECT_EQ(shipped_files, expected);

  const auto findings = [](const Path& client) {
    std::multiset<std::string> found;
    const Json checked = Json::parse(run_granary({"check", client, "--json"}).out);
    for (const Json& finding : checked.at("findings")) {
      const std::string code = finding.at("code");
      // These are about where files lie.
      if (!code.starts_with("pack-") && !code.contains("shadow")) found.insert(finding.dump());
    }
    return found;
  };
  EXPECT_EQ(findings(output / "game"), findings(root));
}

}  // namespace
}  // namespace granary::test
