// What could not be read is named and costs no other file; what nothing uses fails nothing.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "support/pack_writer.hpp"
#include "support/process.hpp"
#include "support/sample_client.hpp"

namespace granary {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;
using test::Outcome;
using test::run_granary;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Unread : public test::SampleClient {
 protected:
  // "file severity code"
  static Names findings_of(const Outcome& check) {
    const auto report = nlohmann::json::parse(check.out);
    Names lines;
    for (const auto& finding : report["findings"]) {
      lines.push_back(fmt::format("{} {} {}", std::string(finding["file"]), std::string(finding["severity"]),
                                  std::string(finding["code"])));
    }
    return lines;
  }

  Names findings() const { return findings_of(run_granary({"check", root(), "--json"})); }
  static nlohmann::json checked(const Path& path) {
    return nlohmann::json::parse(run_granary({"check", path, "--json"}).out);
  }

  const Names cook{"cook", root(), "-o", outside("out")};
};

class ClosedFolder : public Unread {
 protected:
  void SetUp() override {
    // The superuser may list any folder.
    if (geteuid() != 0) return;
    launcher = {"setpriv", "--bounding-set", "-dac_override,-dac_read_search"};
    if (!test::has_program("setpriv") || run_closing(root() / "farm", {"check", root()}).out.contains("nothing to")) {
      GTEST_SKIP() << "no folder can be closed to this user";
    }
  }

  Outcome run_closing(const Path& folder, const Names& arguments) const {
    Names command = launcher;
    command.push_back(test::granary_program());
    command.append_range(arguments);
    fs::create_directories(folder);
    fs::permissions(folder, fs::perms::none);
    Outcome outcome = test::run(command);
    fs::permissions(folder, fs::perms::owner_all);
    return outcome;
  }

  Names launcher;
};

TEST_F(ClosedFolder, IsNamedAndTheRestIsChecked) {
  fs::remove(at(sample::kKeeperWalk));
  EXPECT_THAT(findings_of(run_closing(at("ymir work/new"), {"check", root(), "--json"})),
              ElementsAre("ymir work/new error file-unreadable", keeper("walk.msa") + " error missing-clip"));
}

TEST_F(ClosedFolder, FailsNothingIfItIsTheSystemsOwn) {
  const Outcome outcome = run_closing(at("lost+found"), cook);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("lost+found: warning"));
}

TEST_F(ClosedFolder, KeepsWhatWasCookedFromIt) {
  // So that a whole pack folder can be closed too.
  fs::create_directories(at("art"));
  fs::create_directories(at("items/ymir work"));
  fs::rename(at("ymir work/item"), at("items/ymir work/item"));
  fs::rename(at("ymir work"), at("art/ymir work"));
  ASSERT_EQ(run_granary(cook).status, 0);
  const std::vector<Path> before = test::files_below(outside("out/desktop"));
  for (const char* folder : {"art/ymir work/pc", "farm/001001", "items"}) {
    const Outcome outcome = run_closing(at(folder), cook);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("file-unreadable"));
    EXPECT_EQ(test::files_below(outside("out/desktop")), before) << folder;
  }
  fs::remove(at("art") / sample::kKeeperWalk);
  run_closing(at("art/ymir work/zone"), cook);
  EXPECT_FALSE(fs::exists(outside("out/desktop") / (std::string(sample::kKeeperWalk) + ".cooked")));
}

TEST_F(Unread, AFileTooLargeForTheMemoryFailsAlone) {
  const auto run_within_a_gigabyte = [](const Names& arguments) {
    Names command{"sh", "-c", "ulimit -v 1048576 && exec \"$@\" --jobs 1", "sh", test::granary_program()};
    command.append_range(arguments);
    return test::run(command);
  };
  if (run_within_a_gigabyte({"check", root()}).status != 0) GTEST_SKIP() << "a sanitizer needs more addresses";
  // A run-length TGA of 16384 x 16384 black pixels.
  std::string huge("\0\0\x0B\0\0\0\0\0\0\0\0\0\0\x40\0\x40\x08\0", 18);
  for (int run = 0; run < 16384 * 16384 / 128; ++run) huge.append("\xFF\0", 2);
  test::write_text(at("icon/huge.tga"), huge);
  fs::copy(at(sample::kKeeperTexture), at("icon/small.dds"));

  EXPECT_THAT(findings_of(run_within_a_gigabyte({"check", root(), "--json"})),
              ElementsAre("icon/huge.tga error out-of-memory"));
  const Outcome exported = run_within_a_gigabyte({"export", at("icon"), "-o", outside("icons")});
  EXPECT_THAT(exported.err, HasSubstr("huge.tga: error"));
  EXPECT_TRUE(fs::exists(outside("icons/small.dds.png")));
}

TEST_F(Unread, APackOfAnotherKindOrInAnotherPlaceIsNamed) {
  test::write_text(at("pack/root.pck"), "x");
  test::PackWriter().add("a.txt", "a").save(at("old/item"));
  EXPECT_THAT(findings(), ElementsAre("old/item.eix warning pack-not-read", "pack/root.pck warning pack-unsupported"));
  EXPECT_THAT(run_granary({"pack", "list", at("pack/root.pck")}).err, HasSubstr("[pack-unsupported]"));
}

TEST_F(Unread, HalfAPackAndAClashOfNotesFailNoCook) {
  for (const char* name : {"pack/lonely.eix", "notes.txt", "Notes.txt"}) test::write_text(at(name), "x");
  Names few = cook;
  few.insert(few.end(), {"--only", "*.jpg"});
  const Outcome outcome = run_granary(few);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("lonely.eix: warning"));
}

TEST_F(Unread, ABrokenFileIsAnErrorOnlyIfTheGameMayLoadIt) {
  const Names strays{"screenshot/a.jpg", "ymir work/item/._a.gr2", keeper("old.dds"), "ymir work/zone/old.gr2"};
  const Names loaded{"farm/000000/minimap.dds", "icon/a.tga", "ymir work/item/a.gr2", keeper("keeper.dds"),
                     "ymir work/ui/a.dds"};
  for (const Names& names : {strays, loaded}) {
    for (const std::string& name : names) test::write_text(at(name), "x");
  }
  const Names found = findings();
  for (const std::string& name : strays) {
    EXPECT_THAT(found, Contains(testing::StartsWith(name + " warning")));
    EXPECT_THAT(found, Not(Contains(testing::StartsWith(name + " error"))));
  }
  for (const std::string& name : loaded) EXPECT_THAT(found, Contains(testing::StartsWith(name + " error")));

  // Where nothing could name a file, none is a stray.
  fs::remove_all(at("farm"));
  for (const Path& script : test::files_below(root(), ".msm")) fs::remove(script);
  EXPECT_THAT(findings(), Contains(testing::StartsWith("ymir work/zone/old.gr2 error")));
}

TEST_F(Unread, ALockedOrBrokenPackIsMentionedOnlyIfSomethingIsMissing) {
  test::PackWriter().add("a.txt", "a").save(at("pack/locked"), true);
  test::write_text(at("pack/half.eix"), "x");
  const Names command{"export", at(sample::kKeeperModel), "-o", outside("keeper.glb")};
  EXPECT_EQ(run_granary(command).err, "");
  const auto names_both = testing::AllOf(HasSubstr("locked.eix"), HasSubstr("half.eix"));
  EXPECT_THAT(run_granary({"info", at("ymir work/absent.gr2")}).err, names_both);
  fs::remove(at(sample::kKeeperTexture));
  EXPECT_THAT(run_granary(command).err, names_both);
}

TEST_F(Unread, TheLayoutIsNamedByCheckAndWithVerbose) {
  EXPECT_EQ(checked(root())["layout"], "merged");
  EXPECT_THAT(run_granary({"check", root()}).out, HasSubstr("is read as a merged tree"));
  for (Names command : {Names{"pose", at(sample::kKeeperModel)}, Names{"diff", root(), "-o", outside("out")}}) {
    EXPECT_THAT(run_granary(command).err, Not(HasSubstr("merged")));
    command.emplace_back("--verbose");
    EXPECT_THAT(run_granary(command).err, HasSubstr("is read as a merged tree"));
  }
}

TEST_F(Unread, TheLikelyCauseIsNamedIfMostReferencesFailInOneWay) {
  fs::remove(at(sample::kKeeperWalk));
  EXPECT_TRUE(checked(root())["likely_cause"].is_null());
  EXPECT_THAT(std::string(checked(at("ymir work/zone"))["likely_cause"]),
              HasSubstr("look in ymir work/zone/, and the files are in the root"));

  for (const Path& texture : test::files_below(at("ymir work/zone"), ".dds")) {
    fs::rename(texture, Path(texture).replace_extension(".tga"));
  }
  fs::create_directories(outside("mod/ymir work"));
  fs::rename(at("ymir work/zone"), outside("mod/ymir work/zone"));
  EXPECT_THAT(std::string(checked(outside("mod"))["likely_cause"]), HasSubstr("there as .tga"));
  for (const Path& texture : test::files_below(outside("mod"), ".tga")) fs::remove(texture);
  EXPECT_THAT(run_granary({"check", outside("mod")}).out, HasSubstr("add the client with --root"));
}

TEST_F(Unread, AWatchSeesAChangeInAClientWithNoPrefix) {
  fs::rename(at("ymir work/pc"), at("pc"));
  fs::remove_all(at("ymir work"));
  const Path output = outside("out/desktop") / (keeper("new.dds") + ".cooked");
  test::Process watch({test::granary_program(), "cook", root(), "-o", outside("out"), "--watch", "--only", "*.dds"});
  const auto wait_until = [&](const auto& condition) {
    for (int tries = 0; tries < 3000 && watch.running() && !condition(); ++tries) usleep(20'000);
    return condition();
  };
  ASSERT_TRUE(wait_until([&] { return watch.err().contains("Watching"); })) << watch.err();
  fs::copy(at("pc/keeper/keeper.dds"), at("pc/keeper/new.dds"));
  EXPECT_TRUE(wait_until([&] { return fs::exists(output); })) << watch.err();
}

}  // namespace
}  // namespace granary
