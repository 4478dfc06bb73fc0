// The small parts of base/: bytes, text, hashes, JSON and whole files.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <sys/stat.h>

#include "base/byte_reader.hpp"
#include "base/codes.hpp"
#include "base/hash.hpp"
#include "base/json_writer.hpp"
#include "base/os/console.hpp"
#include "base/text.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"

namespace granary {
namespace {

using namespace test;

TEST(ByteReader, StaysFailedAtThePlaceOfTheFirstBadRead) {
  const Bytes bytes{1, 2, 3};
  ByteReader reader(bytes);
  EXPECT_EQ(reader.read<uint16_t>(), 0x0201);
  EXPECT_EQ(reader.read<uint16_t>(), 0);
  EXPECT_EQ(reader.read<uint8_t>(), 0);
  EXPECT_FALSE(reader.ok());
  EXPECT_EQ(reader.offset(), 2u);
}

TEST(ByteReader, AllocatesNothingForACountThatIsNotThere) {
  const Bytes bytes(16);
  ByteReader reader(bytes);
  EXPECT_TRUE(reader.read_array<uint64_t>(uint64_t{1} << 61).empty());
  EXPECT_FALSE(reader.ok());
}

TEST(Text, PrintableCannotSteerATerminal) {
  EXPECT_EQ(printable("a\x1b[2J\n나\xff\xc2\x9b"), "a\\x1b[2J\\x0a나\\xff\\u009b");
  EXPECT_EQ(to_string(error(kUsage, "{}", "\r").in("x").at_line(3)), "x:3: error: \\x0d [usage]");
}

TEST(Text, SuggestsOnlyWhatIsNear) {
  const std::vector<std::string_view> words{"render", "export", "cook"};
  EXPECT_EQ(nearest_match("Redner", words), "render");
  EXPECT_EQ(nearest_match("cok", words), "cook");
  EXPECT_EQ(nearest_match("delete", words), "");
}

// Registries and caches hold these, so they may never change.
TEST(Hashes, GiveThePublishedValues) {
  EXPECT_EQ(to_string(hash_text("")), "99aa06d3014798d86001c324468d497f");
  EXPECT_EQ(crc32(as_bytes("123456789")), 0xCBF43926);
  EXPECT_EQ(sha256(as_bytes("abc")), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(parse_hash(to_string(hash_text("x"))), hash_text("x"));
  EXPECT_EQ(parse_hash(std::string(32, 'g')), std::nullopt);
}

TEST(JsonWriter, WritesValidJsonWhateverItIsGiven) {
  std::string every_byte;
  for (int byte = 0; byte < 256; ++byte) every_byte += static_cast<char>(byte);
  JsonWriter json;
  json.object([&] {
    json.field("\"\\", every_byte);
    json.field("korean", "\xb3\xaa\xb9\xab");
    json.key("numbers").values(std::vector<float>{0.1f, NAN, 1e30f});
    json.key("empty").object([] {});
  });
  const auto parsed = nlohmann::json::parse(json.text());
  EXPECT_EQ(parsed["\"\\"].get<std::string>().substr(0, 128), every_byte.substr(0, 128));
  EXPECT_EQ(parsed["korean"], "나무");
  EXPECT_EQ(parsed["numbers"], nlohmann::json::parse("[0.1, null, 1e30]"));
}

TEST(Files, NameWhatCannotBeReadAndNeverWaitOnAPipe) {
  const TempFolder folder;
#ifndef _WIN32
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  EXPECT_EQ(code_of(read_file(folder / "pipe")), kFileUnreadable.id);
#endif
  EXPECT_EQ(code_of(read_file(folder.path())), kFileUnreadable.id);
  EXPECT_EQ(code_of(read_file(folder / "absent")), kFileNotFound.id);
  write_text(folder / "huge", "");
  std::filesystem::resize_file(folder / "huge", kMaxFileSize + 1);
  EXPECT_EQ(code_of(read_file(folder / "huge")), kFileTooLarge.id);
}

TEST(Files, TwoWaysToOnePlaceHaveOneRealPath) {
  const TempFolder folder;
  write_text(folder / "a/b/file", "");
  write_text(folder / "a/other", "");
  EXPECT_EQ(real_path(folder / "a/./b/../b/"), folder / "a/b");
  EXPECT_EQ(real_path(folder / "a/b/../absent/more/"), folder / "a/absent/more");
  EXPECT_TRUE(is_same_file(folder / "a/b/file", folder / "a/b/../b/file"));
  EXPECT_FALSE(is_same_file(folder / "a/b/file", folder / "a/other"));
  EXPECT_FALSE(is_same_file(folder / "absent", folder / "absent"));
  EXPECT_THAT(subfolders_in(folder / "a"), testing::ElementsAre(folder / "a/b"));
}

TEST(CommandLine, IsSplitAsAWindowsUserMeansIt) {
  using testing::ElementsAre;
  EXPECT_THAT(os::split_command_line(R"(granary  cook "C:\my client\" -o \\server\out)"),
              ElementsAre("granary", "cook", "C:/my client/", "-o", "//server/out"));
  EXPECT_THAT(os::split_command_line(R"(--root="a b"c "" "say ""no""" "open )"),
              ElementsAre("--root=a bc", "", R"(say "no")", "open "));
}

TEST(Files, AFailedWriteLeavesNothingBehind) {
  const TempFolder folder;
  write_text(folder / "a/b/c", "kept");
  EXPECT_EQ(code_of(write_file(folder / "a/b", as_bytes("new"))), kFileUnwritable.id);
  EXPECT_THAT(files_below(folder.path()), testing::ElementsAre(folder / "a/b/c"));
}

}  // namespace
}  // namespace granary
