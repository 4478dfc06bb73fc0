#include "formats/archive/archive.hpp"

#include <zstd.h>

#include "support/checks.hpp"
#include "support/paths.hpp"

namespace granary::archive {
namespace {

using test::code_of;
using test::must;
using Files = std::map<std::string, std::string>;

Files files() { return {{"a.cooked", std::string(1000, 'a')}, {"d/b.cooked", "b"}, {"d/empty.cooked", ""}}; }
Path fixture() { return test::project_folder() / "tests/formats/archive/fixtures/v1.archive"; }

Bytes archive_of(const Files& contents) {
  std::vector<Entry> entries;
  Bytes frames;
  for (const auto& [name, text] : contents) {
    const Packed packed = pack(name, as_bytes(text));
    entries.push_back(packed.entry);
    frames.insert(frames.end(), packed.frame.begin(), packed.frame.end());
  }
  Bytes bytes = write_index(entries);
  bytes.insert(bytes.end(), frames.begin(), frames.end());
  return bytes;
}

Result<Files> read_all(Bytes bytes, std::string_view folder = "") {
  GRANARY_TRY(const auto archive, Archive::open(std::move(bytes)));
  Diagnostics problems;
  Files contents;
  for (const FileEntry& file : must(archive->list(folder, problems))) {
    GRANARY_TRY(const Bytes content, archive->read(file.name));
    contents[file.name] = as_text(content);
  }
  return contents;
}

TEST(Archive, GivesBackWhatWasPacked) {
  EXPECT_EQ(must(read_all(archive_of(files()))), files());
  EXPECT_EQ(must(read_all(archive_of(files()), "d")).size(), 2);
  EXPECT_EQ(must(read_all(archive_of({}))), Files{});
  EXPECT_EQ(code_of(must(Archive::open(archive_of(files())))->read("d")), "file-not-found");
}

TEST(Archive, Version1Opens) { EXPECT_EQ(must(read_all(test::read_bytes(fixture()))), files()); }
TEST(Archive, DISABLED_Freeze) { test::write_bytes(fixture(), archive_of(files())); }

TEST(Archive, IsAPlainZstdStream) {
  const Bytes bytes = archive_of(files());
  std::string all(2000, '\0');
  all.resize(std::min(all.size(), ZSTD_decompress(all.data(), all.size(), bytes.data(), bytes.size())));
  EXPECT_EQ(all, std::string(1000, 'a') + "b");
}

TEST(Archive, EveryCutAndEveryFlippedByteIsRefused) {
  const Bytes good = archive_of(files());
  for (size_t i = 0; i < good.size(); ++i) {
    EXPECT_EQ(code_of(read_all(to_bytes(ByteView(good).first(i)))), "archive-damaged") << i;
    Bytes flipped = good;
    flipped[i] ^= 0x10;
    EXPECT_EQ(code_of(read_all(flipped)), i >= 16 && i < 20 ? "archive-too-new" : "archive-damaged") << i;
  }
}

TEST(Archive, NamesThatLeadOutsideAreRefused) {
  for (const char* name : {"../a", "/a", "c:a", ""}) {
    EXPECT_EQ(code_of(read_all(archive_of({{name, "x"}}))), "archive-damaged") << name;
  }
}

}  // namespace
}  // namespace granary::archive
