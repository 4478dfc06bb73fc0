#include "tasks/batch.hpp"

#include <gmock/gmock.h>

#include "base/codes.hpp"
#include "base/parallel.hpp"
#include "formats/image/image.hpp"
#include "kinds/codes.hpp"
#include "support/sample_client.hpp"
#include "tasks/codes.hpp"
#include "tasks/export.hpp"
#include "tasks/outputs.hpp"

namespace granary::tasks {
namespace {

using test::code_of;
using test::codes_of;
using test::must;
using testing::ElementsAre;
using testing::UnorderedElementsAre;

class Batches : public test::SampleClient {
 protected:
  Opener opener;
  Diagnostics problems;
  std::vector<Path> written;
  const BatchListener listener{.on_problems = [this](const Diagnostics& found) { problems.append_range(found); },
                               .on_written = [this](const Path& path) { written.push_back(path); }};
};

TEST_F(Batches, SkipWhatHasNothingToShowOnlyIfTheUserDidNotNameIt) {
  Batch batch(opener, listener);
  EXPECT_TRUE(must(batch.add(at(keeper("hair")))));
  EXPECT_FALSE(must(batch.add(at(sample::kKeeperModel))));
  EXPECT_EQ(code_of(batch.add(at("gone.gr2"))), kFileNotFound.id);
  batch.run_all([](const client::Input& input, Diagnostics&) -> Result<Outcome> {
    if (input.name == "beard.gr2") return Outcome::Done;
    return fail(kinds::kNothingToShow, "there is nothing");
  });
  const BatchSummary summary = batch.summary();
  EXPECT_EQ(std::pair(summary.done, summary.skipped), std::pair(size_t{1}, size_t{1}));
  EXPECT_THAT(summary.failed, UnorderedElementsAre("keeper.gr2", to_text(at("gone.gr2"))));
  EXPECT_EQ(std::ranges::count(problems, Severity::Warning, &Diagnostic::severity), 1);
}

TEST_F(Batches, ExportTheSameBytesOnAnyNumberOfThreadsAndLetABrokenFileFailAlone) {
  test::write_text(at("ymir work/zone/farm/fence.gr2"), "no model");
  for (const int jobs : {1, 4}) {
    with_jobs(jobs, [&] {
      const ExportRequest request{.input = at("ymir work"), .output = outside(std::to_string(jobs))};
      Opener fresh;
      EXPECT_THAT(must(export_input(fresh, request, listener)).summary.failed, ElementsAre("zone/farm/fence.gr2"));
    });
  }
  const std::vector<Path> files = test::files_below(outside("1"));
  EXPECT_GT(files.size(), 10);
  EXPECT_EQ(written.size(), 2 * files.size());
  for (const Path& file : files) {
    EXPECT_EQ(test::read_bytes(file), test::read_bytes(outside("4") / file.lexically_relative(outside("1")))) << file;
  }
}

TEST_F(Batches, NeverReplaceAnotherInputOfTheFolder) {
  const Bytes png = image::write_png({.width = 1, .height = 1, .data = {1, 2, 3, 255}});
  const Bytes other = image::write_png({.width = 1, .height = 1, .data = {9, 9, 9, 255}});
  test::write_bytes(outside("icons/a.png"), png);
  test::write_bytes(outside("icons/a.png.png"), other);
  const Exported exported =
      must(export_input(opener, {.input = outside("icons"), .output = outside("icons")}, listener));
  EXPECT_THAT(exported.summary.failed, ElementsAre("a.png"));
  EXPECT_THAT(codes_of(problems), ElementsAre(kOutputIsSource.id));
  EXPECT_EQ(test::read_bytes(outside("icons/a.png.png")), other);
}

TEST_F(Batches, ExportATextureInTheFormatThatTheOutputsNameAsksFor) {
  for (const auto& [name, container] : {std::pair("a.png", "PNG"), {"a.DDS", "DDS"}, {"a.tga", "TGA"}}) {
    must(export_input(opener, {.input = at(sample::kKeeperTexture), .output = outside(name)}, listener));
    EXPECT_EQ(must(image::describe_image(test::read_bytes(outside(name)))).container, container);
  }
  EXPECT_THAT(problems, testing::IsEmpty());
  const Path source = at(sample::kKeeperTexture);
  must(export_input(opener, {.input = source, .output = source}, listener));
  EXPECT_THAT(codes_of(problems), ElementsAre(kOutputIsSource.id));
}

TEST_F(Batches, KnowASourceByAnyName) {
  Outputs outputs;
  outputs.protect(at(sample::kKeeperTexture));
  std::filesystem::create_symlink(at(sample::kKeeperTexture), outside("soft.png"));
  std::filesystem::create_hard_link(at(sample::kKeeperTexture), outside("hard.png"));
  for (const Path& path : {at(sample::kKeeperTexture), outside("soft.png"), outside("hard.png")}) {
    EXPECT_EQ(code_of(outputs.write(path, {})), kOutputIsSource.id) << path;
  }
  EXPECT_EQ(code_of(outputs.write(outside("new.png"), {})), "ok");
}

}  // namespace
}  // namespace granary::tasks
