#include "sample/codes.hpp"
#include "sample/sample.hpp"
#include "support/process.hpp"

namespace granary {
namespace {

using namespace test;
using testing::HasSubstr;

TEST(SampleCommand, WritesTheSameFilesAsAnyOtherRun) {
  const TempFolder folder;
  const Path client = folder / "new/client";
  ASSERT_EQ(run_granary({"sample", to_text(client)}).status, 0);
  EXPECT_EQ(files_below(client).size(), sample::files().size());
  for (const sample::File& file : sample::files()) {
    EXPECT_TRUE(read_bytes(client / to_path(file.path)) == file.bytes) << file.path;
  }
  const Outcome again = run_granary({"sample", to_text(client)});
  EXPECT_EQ(again.status, 0);
  EXPECT_THAT(again.out, HasSubstr("already"));
}

TEST(SampleCommand, WritesNothingOverAnEditedFileUnlessForced) {
  const TempFolder folder;
  write_text(folder / sample::kKeeperTexture, "repainted");
  write_text(folder / "notes.txt", "mine");
  const Outcome refused = run_granary({"sample", to_text(folder.path())});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("keeper.dds"));
  EXPECT_THAT(refused.err, HasSubstr(sample::kFileDiffers.id));
  EXPECT_EQ(read_text(folder / sample::kKeeperTexture), "repainted");
  EXPECT_EQ(files_below(folder.path()).size(), 2u);

  EXPECT_EQ(run_granary({"sample", to_text(folder.path()), "--force"}).status, 0);
  EXPECT_TRUE(read_text(folder / sample::kKeeperTexture).starts_with("DDS "));
  EXPECT_EQ(read_text(folder / "notes.txt"), "mine");
}

TEST(SampleCommand, SaysWhenTheFolderIsAFile) {
  const TempFolder folder;
  write_text(folder / "client", "mine");
  const Outcome outcome = run_granary({"sample", to_text(folder / "client")});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("file-unwritable"));
  EXPECT_EQ(read_text(folder / "client"), "mine");
}

}  // namespace
}  // namespace granary
