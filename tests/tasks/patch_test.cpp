#include "tasks/patch.hpp"

#include <gmock/gmock.h>
#include <lzo/lzo1x.h>
#include <nlohmann/json.hpp>

#include "base/codes.hpp"
#include "base/disk.hpp"
#include "formats/metin2/codes.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"
#include "tasks/codes.hpp"

namespace granary::tasks {
namespace {

namespace fs = std::filesystem;
using metin2::PatchFormat;
using test::code_of;
using test::codes_of;
using test::must;
using test::read_text;
using test::write_text;
using testing::ElementsAre;
using testing::IsEmpty;

class Patching : public testing::Test {
 protected:
  // Both sums of "123456789" and of "abc" are published check values.
  Patching() {
    write_text(client / "pack/Item.eix", "123456789");
    write_text(client / "pack/Item.epk", "abc");
    write_text(client / "Game.exe", "");
  }

  Result<PatchReport> patch(PatchFormat format) {
    problems.clear();
    return write_patch({.folder = client, .output = output, .format = format}, problems);
  }

  // A file that is replaced, even by the same bytes, gets another version.
  std::map<std::string, uint64_t> versions() const {
    std::map<std::string, uint64_t> found;
    for (const Path& file : test::files_below(output)) {
      found[to_text(file.lexically_relative(output))] = real_disk().status(to_text(file)).version.token;
    }
    return found;
  }

  std::vector<std::string> touched_since(std::map<std::string, uint64_t> before) const {
    std::vector<std::string> names;
    for (const auto& [name, version] : versions()) {
      if (before[name] != version) names.push_back(name);
    }
    return names;
  }

  test::TempFolder folder;
  Path client = folder / "client";
  Path output = folder / "upload";
  Diagnostics problems;
};

TEST_F(Patching, ThePatchlistHasEightDigitSumsAndForwardSlashes) {
  EXPECT_EQ(must(patch(PatchFormat::Patchlist)).total_size, 12);
  EXPECT_EQ(read_text(output / "patchlist.txt"),
            "Game.exe 00000000 0\npack/Item.eix cbf43926 9\npack/Item.epk 352441c2 3\n");
  EXPECT_EQ(read_text(output / "pack/Item.eix"), "123456789");
}

TEST_F(Patching, TheJsonListHasSha256AndItsFilesInAFolder) {
  must(patch(PatchFormat::Json));
  const auto list = nlohmann::json::parse(read_text(output / "files.json"));
  const nlohmann::json expected{{"fileName", "pack/Item.epk"},
                                {"size", 3},
                                {"hash", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"}};
  EXPECT_EQ(list.at(2), expected);
  EXPECT_EQ(read_text(output / "files/pack/Item.epk"), "abc");
}

TEST_F(Patching, TheCrclistHasWindowsTimesAndFilesThatLiblzoDecodes) {
  const std::string text = std::string(5000, 'a') + "the end";
  write_text(client / "bgm/a song.mp3", text);
  must(patch(PatchFormat::Crclist));
  const std::string list = read_text(output / "crclist");
  EXPECT_THAT(list, testing::MatchesRegex("0 0 [0-9]+ [0-9]+ Game.exe\n[0-9a-f]+ 5007 [0-9]+ [0-9]+ bgm\\\\a song.mp3\n"
                                          "cbf43926 9 [0-9]+ [0-9]+ pack\\\\Item.eix\n352441c2 3 .*Item.epk\n"));
  const uint64_t file_time = metin2::read_patch_list(PatchFormat::Crclist, list).at(0).file_time;
  const int64_t unix_seconds = static_cast<int64_t>(file_time / 10'000'000) - 11'644'473'600;
  EXPECT_EQ(unix_seconds, real_disk().status(to_text(client / "Game.exe")).version.changed_ns / 1'000'000'000);

  const Bytes served = test::read_bytes(output / "bgm/a song.mp3.lz");
  Bytes real(load<uint32_t>(served.data()));
  lzo_uint size = real.size();
  ASSERT_EQ(lzo1x_decompress_safe(&served[4], served.size() - 4, real.data(), &size, nullptr), LZO_E_OK);
  EXPECT_EQ(as_text(real), text);
  EXPECT_LT(served.size(), 100);
}

TEST_F(Patching, AgainItTouchesOnlyWhatChangedAndCountsTheDownload) {
  for (const PatchFormat format : {PatchFormat::Crclist, PatchFormat::Patchlist, PatchFormat::Json}) {
    const auto served = [&](std::string_view path) { return metin2::served_name(format, path); };
    output = folder / metin2::patch_list_name(format);
    write_text(client / "pack/Item.epk", "abc");
    write_text(client / "old/gone.txt", "soon");
    EXPECT_TRUE(must(patch(format)).is_first);
    write_text(output / "index.html", "the owner's");

    const auto first = versions();
    write_text(client / "pack/Item.eix", "123456789");
    EXPECT_EQ(must(patch(format)).download_size, 0);
    EXPECT_THAT(touched_since(first), IsEmpty());

    write_text(client / "pack/Item.epk", "abd");
    fs::remove_all(client / "old");
    const PatchReport report = must(patch(format));
    EXPECT_THAT(report.changed, ElementsAre("pack/Item.epk"));
    EXPECT_THAT(report.removed, ElementsAre("old/gone.txt"));
    EXPECT_EQ(report.download_size, fs::file_size(output / served("pack/Item.epk")));
    const std::string list(metin2::patch_list_name(format));
    EXPECT_THAT(touched_since(first), testing::UnorderedElementsAre(served("pack/Item.epk"), list, ".granary-" + list));
    EXPECT_FALSE(fs::exists((output / served("old/gone.txt")).parent_path()));
    EXPECT_EQ(read_text(output / "index.html"), "the owner's");
  }
}

TEST_F(Patching, RestoresAServedFileThatWasDamagedOrRemoved) {
  must(patch(PatchFormat::Patchlist));
  write_text(output / "pack/Item.eix", "987654321");
  fs::remove(output / "pack/Item.epk");
  EXPECT_THAT(must(patch(PatchFormat::Patchlist)).changed, IsEmpty());
  EXPECT_EQ(read_text(output / "pack/Item.eix") + read_text(output / "pack/Item.epk"), "123456789abc");
}

TEST_F(Patching, TheOldListStaysUntilEveryFileIsServed) {
  must(patch(PatchFormat::Patchlist));
  const std::string list = read_text(output / "patchlist.txt");
  write_text(client / "pack/Item.epk", "abd");
  write_text(client / "read me.txt", "hello");
  EXPECT_EQ(code_of(patch(PatchFormat::Patchlist)), kPatchUnfinished.id);
  EXPECT_THAT(codes_of(problems), ElementsAre(metin2::kPatchName.id));

  fs::rename(client / "read me.txt", client / "readme.txt");
  write_text(output / "readme.txt/in the way", "");
  EXPECT_EQ(code_of(patch(PatchFormat::Patchlist)), kPatchUnfinished.id);
  EXPECT_EQ(read_text(output / "patchlist.txt"), list);

  // The pack was served by the run that failed, and now goes back to what the old list says.
  fs::remove_all(output / "readme.txt");
  write_text(client / "pack/Item.epk", "abc");
  EXPECT_THAT(must(patch(PatchFormat::Patchlist)).changed, ElementsAre("readme.txt"));
  EXPECT_EQ(read_text(output / "pack/Item.epk"), "abc");
}

TEST_F(Patching, AFileMayBecomeAFolderAndAFileAgain) {
  write_text(client / "data", "file");
  must(patch(PatchFormat::Patchlist));
  fs::remove(client / "data");
  write_text(client / "data/inner", "inner");
  must(patch(PatchFormat::Patchlist));
  EXPECT_EQ(read_text(output / "data/inner"), "inner");
  fs::remove_all(client / "data");
  write_text(client / "data", "again");
  must(patch(PatchFormat::Patchlist));
  EXPECT_EQ(read_text(output / "data"), "again");
}

TEST_F(Patching, WhatOthersAddToItsFolderStaysTheirs) {
  must(patch(PatchFormat::Patchlist));
  write_text(output / "news.txt", "the owner's");
  write_text(client / "news.txt", "the client's");
  EXPECT_EQ(code_of(patch(PatchFormat::Patchlist)), kPatchUnfinished.id);
  write_text(output / "files.json", R"([{"fileName": "x", "size": 1, "hash": "0"}])");
  EXPECT_EQ(code_of(patch(PatchFormat::Json)), kPatchUnfinished.id);
  EXPECT_THAT(codes_of(problems), ElementsAre(kPatchForeignFile.id));
  EXPECT_EQ(read_text(output / "news.txt"), "the owner's");
}

TEST_F(Patching, LeavesOutKeysSettingsAndArtistsSources) {
  for (const char* name : {"granary.toml", "art/sword.PSD", "syserr.txt"}) write_text(client / name, "x");
  write_text(client / "notes.txt", "index = \"00112233445566778899aabbccddeeff\"\n");
  write_text(client / "pack/lonely.eix", "x");
  const PatchReport report = must(patch(PatchFormat::Json));
  EXPECT_THAT(report.left_out, ElementsAre("art/sword.PSD", "granary.toml", "notes.txt", "syserr.txt"));
  EXPECT_EQ(report.files, 4);
  EXPECT_THAT(codes_of(problems), ElementsAre(kPatchHalfPack.id));
}

TEST_F(Patching, NeverHarmsSourcesOrFilesThatItDidNotWrite) {
  for (const Path& near : {client, client / "patch", folder.path()}) {
    EXPECT_EQ(code_of(write_patch({.folder = client, .output = near}, problems)), kUsage.id) << near;
  }
  write_text(output / "Game.exe", "the owner's");
  EXPECT_EQ(code_of(patch(PatchFormat::Patchlist)), kPatchUnfinished.id);
  EXPECT_THAT(codes_of(problems), ElementsAre(kPatchForeignFile.id));
  EXPECT_EQ(read_text(output / "Game.exe"), "the owner's");

  fs::remove(output / "Game.exe");
  must(patch(PatchFormat::Patchlist));
  write_text(folder / "elsewhere/x.txt", "kept");
  fs::create_directory_symlink(folder / "elsewhere", output / "link");
  write_text(output / "patchlist.txt", "../elsewhere/x.txt 0 4\r\nlink/x.txt 0 4\r\nnonsense\r\n");
  must(patch(PatchFormat::Patchlist));
  write_text(client / "link/x.txt", "new");
  EXPECT_EQ(code_of(patch(PatchFormat::Patchlist)), kPatchUnfinished.id);
  EXPECT_EQ(read_text(folder / "elsewhere/x.txt"), "kept");
}

}  // namespace
}  // namespace granary::tasks
