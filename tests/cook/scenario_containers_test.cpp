// A platform like the game's: every file keeps its name, and goes into one of several containers.

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "cook/kitchen.hpp"
#include "cook/toy_writer.hpp"
#include "cook/why.hpp"
#include "platforms/archive_writer.hpp"

namespace granary::test {
namespace {

using testing::AnyOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Names = std::vector<std::string>;

constexpr const char* kTwoBoxes = "[[settings]]\nbox = 'one'\n[[settings]]\nmatch = 'b/'\nbox = 'two'\n";
constexpr const char* kThreeBoxes = "[[settings]]\nmatch = 'b/y.raw'\nbox = 'three'\n";

// Ships a .raw under its own name: the box that its setting names, its spelling, and its bytes.
Result<> cook_raw(cook::Context& context) {
  GRANARY_TRY(const Bytes bytes, context.read(context.name()));
  const std::string box = context.text_setting("box").value_or("rest");
  const std::string spelling = context.provenance(context.name()).spelling;
  context.write("", to_bytes(fmt::format("box {}\n{}\n{}", box, spelling, as_text(bytes))));
  return {};
}

class Boxes : public Kitchen {
 public:
  Boxes() {
    const auto claims = [](std::string_view name) { return name.ends_with(".raw"); };
    toys.more_recipes.push_back(
        {.name = "raw", .claims = claims, .cook = cook_raw, .settings = {{.key = "box", .text = true}}});
    toys.writer = std::make_shared<cook::WriterKind>(box_writer());
    settings = kTwoBoxes;
    start({{"a/w.raw", "w"}, {"a/x.raw", "x"}, {"b/y.raw", "y"}, {"b/z.raw", "z"}});
  }

  Names files() {
    Names names;
    for (const auto& [name, bytes] : shipped()) names.push_back(name);
    return names;
  }

  // Cooks, and gives the files of the platform's folder that this replaced or made.
  Names files_written() {
    std::map<std::string, FileVersion> before;
    for (const std::string& name : files()) before[name] = disk.status("out/pc/" + name).version;
    disk.advance(FakeDisk::kSecond);
    cook();
    Names names = files();
    std::erase_if(names,
                  [&](const std::string& name) { return before[name] == disk.status("out/pc/" + name).version; });
    return names;
  }

  std::string why(std::string_view package) {
    return join(describe(must(cook::explain(disk, output, "pc", package))), "\n");
  }
};

class Containers : public Boxes, public testing::Test {};

TEST_F(Containers, APlatformsOwnWriterIsUsedAndTheManifestNamesItsFiles) {
  EXPECT_THAT(files(), ElementsAre("boxes/index", "boxes/one.box", "boxes/two.box", "granary.manifest"));
  EXPECT_THAT(disk.get("out/pc/boxes/two.box"), HasSubstr("box two\nb/y.raw\ny"));
  EXPECT_THAT(disk.get("out/pc/granary.manifest"),
              HasSubstr("writer boxes\ncontainer boxes/index\ncontainer boxes/one.box\ncontainer boxes/two.box\n"));
}

TEST_F(Containers, OnlyTheContainerOfAChangedFileIsWrittenAgain) {
  put("b/y.raw", "repainted");
  EXPECT_THAT(files_written(), ElementsAre("boxes/index", "boxes/two.box", "granary.manifest"));
  EXPECT_THAT(report.platforms[0].cooked, ElementsAre("b/y.raw"));
  erase("a/w.raw");
  EXPECT_THAT(files_written(), ElementsAre("boxes/index", "boxes/one.box", "granary.manifest"));
  EXPECT_THAT(files_written(), IsEmpty());
}

TEST_F(Containers, AnIdleCookReadsNoContainerAndWritesNothing) {
  disk.advance(FakeDisk::kSecond);
  cook();
  EXPECT_EQ(cook(), "");
  EXPECT_EQ(disk.opened.count("out/pc/boxes/one.box") + disk.opened.count("out/pc/boxes/two.box"), 0);
  EXPECT_THAT(disk.written, testing::Each(testing::Not(AnyOf(HasSubstr("out/pc"), HasSubstr(".files")))));
}

TEST_F(Containers, ADamagedContainerIsRestoredAlone) {
  disk.advance(FakeDisk::kSecond);
  cook();
  std::string bytes = disk.get("out/pc/boxes/one.box");
  bytes[10] ^= 1;
  disk.put("out/pc/boxes/one.box", bytes);
  EXPECT_THAT(files_written(), ElementsAre("boxes/index", "boxes/one.box"));
  EXPECT_THAT(report.platforms[0].restored, ElementsAre("a/w.raw", "a/x.raw"));
}

TEST_F(Containers, ATextSettingMovesItsReaderAndAnEmptyContainerGoes) {
  settings += kThreeBoxes;
  EXPECT_EQ(cook(), "cooked b/y.raw");
  EXPECT_THAT(why("b/y.raw"), HasSubstr("a setting changed: box."));
  EXPECT_TRUE(shipped().contains("boxes/three.box"));
  settings = kTwoBoxes;
  EXPECT_EQ(cook(), "from_cache b/y.raw");
  EXPECT_FALSE(shipped().contains("boxes/three.box"));
}

TEST_F(Containers, AnotherSpellingCooksWhatAskedForIt) {
  start({{"c.tex", "c"}});
  move("a/x.raw", "a/X.Raw");
  move("c.tex", "C.tex");
  EXPECT_EQ(cook(), "cooked a/x.raw");
  EXPECT_THAT(disk.get("out/pc/boxes/one.box"), HasSubstr("a/X.Raw"));
  EXPECT_THAT(why("a/x.raw"), HasSubstr("is spelled differently"));
  EXPECT_EQ(cook(), "");
  EXPECT_EQ(report.platforms[0].full_because, "") << "the registry takes such a read";
}

TEST_F(Containers, AsLooseFilesOutputsKeepTheirSourcesNames) {
  options.writer = cook::loose_writer();
  cook();
  EXPECT_THAT(files(), ElementsAre("a/w.raw", "a/x.raw", "b/y.raw", "b/z.raw", "granary.manifest"));
  erase("b");
  EXPECT_EQ(cook(), "removed b/y.raw b/z.raw");
}

TEST_F(Containers, TheUsersFilesStayEvenUnderTheNameOfAnOutput) {
  const Tree own{{"a/w.raw", "mine"}, {"b/y.raw", "mine"}, {"boxes/mine.box", "mine"}};
  for (const auto& [name, text] : own) disk.put("out/pc/" + name, text);
  erase("a");
  put("b/y.raw", "repainted");
  cook_partly();
  disk.erase("out/.granary");
  cook_partly();
  Tree expected = clean_cook()["pc"];
  expected.insert(own.begin(), own.end());
  EXPECT_EQ(shipped(), expected);
}

TEST_F(Containers, APartialCookCannotChangeTheWriter) {
  options.writer = cook::loose_writer();
  options.only = {cook::Glob("a/")};
  EXPECT_EQ(code_of(try_cook()), kUsage.id);
}

std::vector<cook::WriterKind> writers() { return {box_writer(), cook::loose_writer(), platforms::archive_writer()}; }

TEST(Writers, EachClearsUpAfterAnyOtherWhicheverProofIsLost) {
  for (const cook::WriterKind& first : writers()) {
    for (const cook::WriterKind& second : writers()) {
      for (const char* lost : {"out/.granary", "out/.granary/pc.files", "out/pc/granary.manifest"}) {
        SCOPED_TRACE(fmt::format("{} to {} without {}", first.name, second.name, lost));
        Boxes boxes;
        boxes.options.writer = first;
        boxes.cook();
        boxes.disk.erase(lost);
        boxes.erase("b");
        boxes.options.writer = second;
        boxes.cook();
      }
    }
  }
}

// Kills a cook that changes one container, empties another and makes a third. Whether there were that many writes.
bool kill_and_mend(size_t writes, const cook::WriterKind& next_writer, bool edits_are_undone) {
  Boxes boxes;
  Tree before = boxes.shipped();
  boxes.put("a/x.raw", "repainted");
  boxes.erase("b/z.raw");
  boxes.settings += kThreeBoxes;
  Tree after = boxes.clean_cook()["pc"];
  boxes.disk.kill_after(writes);
  with_jobs(1, [&] { std::ignore = boxes.try_cook(); });
  if (!boxes.disk.recover()) return false;

  for (const auto& [name, bytes] : boxes.shipped()) EXPECT_THAT(bytes, AnyOf(before[name], after[name])) << name;
  if (edits_are_undone) {
    boxes.put({{"a/x.raw", "x"}, {"b/z.raw", "z"}});
    boxes.settings = kTwoBoxes;
  }
  boxes.options.writer = next_writer;
  boxes.cook();
  EXPECT_EQ(boxes.cook(), "");
  return true;
}

TEST(Writers, AKillAtAnyWriteIsMendedByTheNextCookWithAnyWriter) {
  for (const cook::WriterKind& writer : writers()) {
    for (const bool undone : {false, true}) {
      size_t writes = 0;
      while (kill_and_mend(writes, writer, undone)) {
        ASSERT_FALSE(HasFailure()) << writer.name << " after " << writes << " writes; undone: " << undone;
        ++writes;
      }
      EXPECT_GT(writes, 25);
    }
  }
}

}  // namespace
}  // namespace granary::test
