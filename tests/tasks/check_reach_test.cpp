// `check` and the tables: who meets a finding, baselines, and what is safe to remove.

#include <gmock/gmock.h>

#include "base/text.hpp"
#include "kinds/map/codes.hpp"
#include "support/pack_writer.hpp"
#include "tasks/check/baseline.hpp"
#include "tasks/check/check.hpp"
#include "tasks/check/codes.hpp"
#include "tasks/check/summary.hpp"
#include "tasks/codes.hpp"
#include "tasks/numbered_client.hpp"

namespace granary::tasks {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;
using test::must;
using test::write_text;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

// "missing-icon used: item 10, Sword"
Names verdicts(const CheckReport& report) {
  Names lines;
  for (size_t i = 0; i < report.findings.size(); ++i) {
    Names users;
    for (const kinds::Use& use : report.traces[i].uses) users.push_back(report.label_of(use));
    lines.push_back(fmt::format("{} {}{}{}", report.findings[i].code, to_string(report.traces[i].reach),
                                users.empty() ? "" : ": ", join(users, "; ")));
  }
  return lines;
}

std::string json_of(const CheckReport& report) {
  JsonWriter json;
  write_report(json, report);
  return json.text();
}

CheckReport since(std::string_view baseline, CheckReport report) {
  must(Baseline::read(as_bytes(baseline))).apply(report);
  return report;
}

class Reaching : public test::NumberedClient {
 protected:
  CheckReport check(const CheckOptions& options = {}) const { return must(check_client({{root()}}, options)); }

  // Among the files in ymir work/spare/.
  Names unused() const {
    Names files;
    for (const Diagnostic& finding : check({.unused = true}).findings) {
      if (finding.is(kUnusedFile) && finding.file.contains("/spare/")) files.emplace_back(file_name_of(finding.file));
    }
    return files;
  }
  void add_spare(std::string_view name) const { copy(sample::kKeeperTexture, join_name("ymir work/spare", name)); }

  void add_property(std::string_view name, std::string_view model) const {
    write_text(
        at(join_name("property", name)),
        fmt::format("YPRT\n77\nbuildingfile \"{}\"\npropertyname \"{}\"\npropertytype \"Building\"\n", model, name));
  }
};

TEST_F(Reaching, AShapeIsMetOnlyThroughTheItemsThatChooseIt) {
  EXPECT_THAT(check().findings, IsEmpty());
  fs::remove(at(keeper("four.dds")));
  fs::remove(at(keeper("nine.dds")));
  EXPECT_THAT(verdicts(check()), ElementsAre("missing-costume used: item 11210, Mail", "missing-costume unused"));
}

TEST_F(Reaching, APathIsMetThroughEveryLineThatNamesIt) {
  edit(kWarrior, "four.dds", "gone.dds");
  edit(kWarrior, "three.dds", "gone.dds");
  EXPECT_THAT(verdicts(check()), ElementsAre("missing-costume used: item 11200, Plate; item 11210, Mail"));
}

TEST_F(Reaching, WithoutATableAShapeIsUnknownAndTheListsCount) {
  for (const std::string& file : {std::string(kItemDump), keeper("nine.dds"), std::string(kSword)})
    fs::remove(at(file));
  const CheckReport report = check();
  EXPECT_THAT(verdicts(report), ElementsAre("missing-model used: item 10", "missing-costume unknown"));
  EXPECT_THAT(summarise(report, false), Contains(HasSubstr("was not read")));
}

TEST_F(Reaching, ARowWithNoRecordIsUnknownAndNoError) {
  add_text(kItemList, "20\tWEAPON\ticon/item/sword.dds\td:/ymir work/item/weapon/gone.gr2\n");
  const CheckReport report = check();
  EXPECT_THAT(verdicts(report), ElementsAre("missing-model unknown"));
  EXPECT_EQ(report.count(Severity::Error), 0U);
}

TEST_F(Reaching, AnItemNeedsItsShapeHairModelAndGlow) {
  add_text(kItemDump, armour(11220, "Robe", 5) + record(45002, "Wig", "ITEM_COSTUME\tCOSTUME_HAIR", 5002) +
                          record(20, "Knife", "ITEM_WEAPON\tWEAPON_SWORD", 0));
  add_text(kItemList, "11220\tARMOR\ticon/item/armour.dds\n20\tWEAPON\ticon/item/sword.dds\n");
  write_text(at("locale/en/shiningtable.txt"), "10\t\"d:/ymir work/effect/gone.mse\"\n");
  EXPECT_THAT(verdicts(check()),
              UnorderedElementsAre("missing-shape used: item 11220, Robe", "missing-hair-index used: item 45002, Wig",
                                   "missing-icon used: item 45002, Wig", "missing-row used: item 20, Knife",
                                   "missing-effect used: item 10, Sword"));
}

TEST_F(Reaching, AScriptThatNoRowNamesIsUnusedAndOneInTwoFoldersIsReported) {
  write_text(at("ymir work/monster/ghost/ghost.msm"), "BaseModelFileName \"gone.gr2\"\n");
  write_text(at("ymir work/npc/scarecrow/scarecrow.msm"), "BaseModelFileName \"gone.gr2\"\n");
  EXPECT_THAT(verdicts(check()),
              ElementsAre("race-in-two-folders used: monster 101", "missing-model unused", "missing-model unknown"));
}

TEST_F(Reaching, AGroupThatIsNotKnownIsFollowedFromItsFolder) {
  add_text(kWarrior,
           "Group WingData\n{\nPathName \"d:/ymir work/pc/keeper/\"\nGroup Wing00\n{\nSkin \"nine.dds\"\nModel "
           "\"wing.gr2\"\n}\n}\n");
  const CheckReport report = check();
  ASSERT_THAT(verdicts(report), ElementsAre("missing-file used: every warrior_m"));
  EXPECT_EQ(report.traces[0].missing, keeper("wing.gr2"));
}

TEST_F(Reaching, APropertyThatNoMapPlacesIsUnusedUntilAPackIsLocked) {
  add_property("a.prb", "d:/ymir work/zone/gone.gr2");
  EXPECT_THAT(verdicts(check()), ElementsAre("missing-model unused"));
  test::PackWriter().add("map/setting.txt", "").save(at("pack/maps"), true);
  EXPECT_THAT(verdicts(check()), ElementsAre("pack-no-key unknown", "missing-model unknown"));
}

TEST_F(Reaching, APropertyIdClashesOnceAndOnlyIfTheFilesDiffer) {
  add_property("a.prb", "d:/ymir work/item/weapon/00010.gr2");
  add_property("b.prb", "D:\\Ymir Work\\item\\weapon\\00010.GR2");
  EXPECT_THAT(check().findings, IsEmpty());
  add_property("c.prb", "d:/ymir work/pc/keeper/keeper.gr2");
  add_property("d.prb", "d:/ymir work/pc/keeper/keeper.gr2");
  const Diagnostics found = check().findings;
  ASSERT_THAT(test::codes_of(found), ElementsAre("duplicate-property-id"));
  EXPECT_EQ(found[0].message, "its id 77 is also that of property/c.prb");
}

TEST_F(Reaching, TheReportOpensWithWhatPlayersMeetByFolderAndTheWorstFirst) {
  fs::remove_all(at("icon"));
  fs::remove(at(kSword));
  add_property("a.prb", "d:/ymir work/zone/gone.gr2");
  Names headings = summarise(check(), false);
  EXPECT_THAT(headings, Contains("    Met through: item 11200, Plate; item 11210, Mail"));
  std::erase_if(headings, [](const std::string& line) { return line.empty() || line[0] == ' '; });
  headings.resize(5);
  EXPECT_THAT(headings, ElementsAre("What players can meet, the worst first:",
                                    "1. error: ymir work/item/weapon/00010.gr2 is missing [missing-model]",
                                    "2. warning: 3 files are missing from icon/ [missing-icon]",
                                    "The rest:", "missing-model: 1 error in 1 file; nothing uses 1"));
}

TEST_F(Reaching, APathSilencesWhatIsInItOrMissingFromIt) {
  fs::remove(at("icon/item/hair.dds"));
  fs::remove(at(keeper("four.dds")));
  const auto codes = [&](const char* rule) { return test::codes_of(check({.silence = {rule}}).findings); };
  for (const char* rule : {"icon/", "locale/en/item_list.txt", "missing-icon:Locale\\"}) {
    EXPECT_THAT(codes(rule), ElementsAre("missing-costume")) << rule;
  }
  EXPECT_THAT(codes("D:/Ymir Work/pc/**.dds"), ElementsAre("missing-icon"));
  EXPECT_THAT(codes("missing-icon:*.msm"), ElementsAre("missing-icon", "missing-costume"));
}

TEST_F(Reaching, ABaselineSurvivesMovedLinesAndNewSuggestions) {
  edit(kWarrior, "four.dds", "fourth_skin.dds");
  fs::remove(at("icon/item/hair.dds"));
  const std::string baseline = json_of(check());
  write_text(at(kWarrior), "\n\n\n" + test::read_text(at(kWarrior)));
  copy(sample::kKeeperTexture, keeper("fourth_skim.dds"));
  copy(sample::kKeeperTexture, "icon/item/hair.dds");
  fs::remove(at(kSword));
  const CheckReport report = since(baseline, check());
  EXPECT_THAT(verdicts(report), ElementsAre("missing-model used: item 10, Sword"));
  EXPECT_EQ(std::pair(report.known, report.fixed), std::pair(size_t{1}, size_t{1}));
}

TEST_F(Reaching, AKnownFindingIsNewOncePlayersCanMeetIt) {
  fs::remove(at(keeper("nine.dds")));
  const std::string baseline = json_of(check());
  EXPECT_THAT(since(baseline, check()).findings, IsEmpty());
  edit(kItemDump, armour(11210, "Mail", 4), armour(11210, "Mail", 9));
  EXPECT_THAT(verdicts(since(baseline, check())), ElementsAre("missing-costume used: item 11210, Mail"));
}

TEST_F(Reaching, AFurtherRowWithAKnownBadPathIsNewAndAChangedCountIsNot) {
  edit(kItemList, "hair.dds", "gone.dds");
  CheckReport before = check();
  edit(kItemList, "sword.dds", "gone.dds");
  CheckReport after = check();
  for (const auto& [report, count] : {std::pair(&before, 10), std::pair(&after, 9)}) {
    report->findings.push_back(
        error(kinds::kUnknownProperty, "no property has the id 7, which {} objects have here", count));
    report->traces.emplace_back();
  }
  EXPECT_THAT(verdicts(since(json_of(before), after)),
              ElementsAre("missing-icon used: item 10, Sword; item 45001, Beard"));
}

TEST_F(Reaching, AFileThatIsFoundByItsPlaceIsNoSpareCopy) {
  copy(sample::kKeeperModel, keeper("keeper_lod_01.gr2"));
  for (const Diagnostic& finding : check({.identical = true}).findings) {
    EXPECT_FALSE(finding.file.starts_with("farm/") || finding.file.contains("_lod_")) << finding.file;
  }
}

TEST_F(Reaching, ABaselineMayBeUtf16OrOfTheReleaseButNotCutShort) {
  fs::remove(at(kSword));
  const CheckReport report = check();
  const std::string json = json_of(report);
  std::string wide = "\xFF\xFE";
  for (const char c : json) wide += {c, '\0'};
  JsonWriter released;
  released.object([&] { released.key("findings").values(report.findings); });
  for (const std::string& baseline : {wide, "\xEF\xBB\xBF" + json + "\r\n", released.text()}) {
    EXPECT_THAT(since(baseline, report).findings, IsEmpty());
  }
  for (size_t length = 0; length < json.size(); length += 7) {
    EXPECT_EQ(test::code_of(Baseline::read(as_bytes(json).first(length))), kBadBaseline.id);
  }
  for (const std::string& text : {std::string("[]"), std::string(R"({"findings":[7]})"), std::string(100'000, '[')}) {
    EXPECT_EQ(test::code_of(Baseline::read(as_bytes(text))), kBadBaseline.id);
  }
}

TEST_F(Reaching, AnyMentionInAnyTextKeepsAFile) {
  for (const char* name :
       {"whole.dds", "bare name.dds", "wide.dds", "stem.dds", "digit_1.dds", "level7.dds", "none.dds"}) {
    add_spare(name);
  }
  write_text(at("notes.cfg"), "# D:\\Ymir Work\\Spare\\WHOLE.DDS\r\nskin=bare name.dds, and anone.dds\r\n");
  write_text(at("wide.txt"), std::string_view("\xFF\xFEw\0i\0d\0e\0.\0d\0d\0s\0", 18));
  write_text(at("game.py"),
             "# it's here\nload(path + 'stem' + '.dds')\nload(\"digit_%d.dds\" % n)\nload(\"d:/ymir work/spare/level\" "
             "+ n)\n");
  EXPECT_THAT(unused(), ElementsAre("none.dds"));
  const CheckReport report = check({.unused = true});
  write_text(at("report.json"), json_of(report));
  write_text(at("report.txt"), join(summarise(report, true), "\n"));
  EXPECT_THAT(unused(), ElementsAre("none.dds"));
  write_text(at("wheel.py"), "P = \"d:/ymir work/spare/\"\n");
  EXPECT_THAT(unused(), IsEmpty());
}

TEST_F(Reaching, EffectsAreKeptWithoutThePythonAndSoAreABrokenModelsNeighbours) {
  write_text(at("ymir work/spare/a.mse"), "BoundingSphereRadius 1\n");
  write_text(at("ymir work/effect/etc/spare/click.mse"), "BoundingSphereRadius 1\n");
  add_spare("skin.dds");
  EXPECT_THAT(unused(), ElementsAre("skin.dds"));
  write_text(at("lib/os.py"), "pass\n");
  EXPECT_THAT(unused(), ElementsAre("skin.dds"));
  write_text(at("playersettingmodule.py"), "pass\n");
  EXPECT_THAT(unused(), ElementsAre("a.mse", "skin.dds"));
  write_text(at("ymir work/spare/sealed.gr2"), "encrypted");
  EXPECT_THAT(unused(), Not(Contains("skin.dds")));
}

TEST_F(Reaching, NothingIsSurelyUnusedWhileAPlayersScriptOrAListCannotBeRead) {
  add_spare("skin.dds");
  const auto reaches = [&] { return verdicts(check({.unused = true})); };
  EXPECT_THAT(reaches(), Contains("unused-file unused"));
  for (const std::string_view file : {kWarrior, kItemList}) {
    const std::string text = test::read_text(at(file));
    write_text(at(file), std::string_view("en\0crypted", 10));
    EXPECT_THAT(reaches(), testing::AllOf(Contains("unused-file unknown"), Not(Contains("unused-file unused"))))
        << file;
    write_text(at(file), text);
  }
}

TEST_F(Reaching, TheFileThatAMisspelledPathMeansIsNotUnused) {
  add_spare("feather.dds");
  EXPECT_THAT(unused(), ElementsAre("feather.dds"));
  edit(kItemList, "icon/item/hair.dds", "d:/ymir work/spare/faether.dds");
  EXPECT_THAT(unused(), IsEmpty());
}

TEST_F(Reaching, AMissingNumberIsNoSlipForAnother) {
  copy(sample::kKeeperTexture, "icon/item/00010.dds");
  edit(kItemList, "sword.dds", "100010.dds");
  edit(kItemList, "hair.dds", "0010.dds");
  const Diagnostics found = check().findings;
  ASSERT_EQ(found.size(), 2U);
  EXPECT_THAT(found[0].message, Not(HasSubstr("did you mean")));
  EXPECT_THAT(found[1].message, HasSubstr("did you mean icon/item/00010.dds"));
}

TEST_F(Reaching, UnusedAndIdenticalFilesHaveSizesAndTotals) {
  const CheckOptions both{.unused = true, .identical = true};
  const CheckReport before = check(both);
  add_spare("a.dds");
  add_spare("b.dds");
  const CheckReport report = since(json_of(before), check(both));
  const uint64_t size = fs::file_size(at(sample::kKeeperTexture));
  for (const Code& code : {kUnusedFile, kIdenticalFile}) EXPECT_EQ(report.total(code).bytes, 2 * size) << code.id;
  EXPECT_THAT(summarise(report, false), Contains("Unused: 2 files, " + size_text(2 * size)));
  EXPECT_EQ(size_text(999) + ", " + size_text(999'999) + ", " + size_text(2'500'000'000), "999 bytes, 1.0 MB, 2.5 GB");
}

// The corpus's client as links, to be spoiled.
class LinkedCorpus {
 public:
  LinkedCorpus() {
    const Path corpus = fs::absolute(test::corpus("metin2"));
    for (const Path& file : test::files_below(corpus)) {
      const Path link = at(package_name(to_text(file.lexically_relative(corpus))));
      fs::create_directories(link.parent_path());
      fs::create_symlink(file, link);
    }
  }

  CheckReport check() const {
    return must(check_client({.roots = {folder_.path()}, .keys = test::corpus("tables/test-keys.toml")}, {}));
  }
  void remove(std::string_view package) const { EXPECT_TRUE(fs::remove(at(package))) << package; }
  void cut(std::string_view package) const { replace(package, test::read_text(at(package)).substr(0, 60)); }
  void edit(std::string_view package, std::string_view from, std::string_view to) const {
    std::string text = test::read_text(at(package));
    ASSERT_TRUE(text.contains(from)) << from;
    replace(package, text.replace(text.find(from), from.size(), to));
  }

 private:
  Path at(std::string_view package) const { return folder_ / package; }
  void replace(std::string_view package, std::string_view text) const {
    remove(package);
    write_text(at(package), text);
  }

  test::TempFolder folder_;
};

struct Planted {
  std::string_view code;
  std::string_view text;  // In the finding's file or message.
  std::string_view user;  // How one of its users starts.
};

std::vector<Planted> plant_faults(const LinkedCorpus& client) {
  std::vector<Planted> faults;
  const auto remove = [&](std::string_view package, std::string_view code, std::string_view user) {
    client.remove(package);
    faults.push_back({.code = code, .text = file_name_of(package), .user = user});
  };
  const auto cut = [&](std::string_view package, std::string_view code, std::string_view user) {
    client.cut(package);
    faults.push_back({.code = code, .text = package, .user = user});
  };
  const auto edit = [&](std::string_view package, std::string_view from, std::string_view to, Planted fault) {
    client.edit(package, from, to);
    faults.push_back(fault);
  };
  constexpr std::string_view kList = "locale/hu/item_list.txt";
  remove("icon/item/00020.tga", "missing-icon", "item 29,");
  remove("ymir work/item/weapon/02000.gr2", "missing-model", "item 2000,");
  remove("icon/hair/45001.dds", "missing-texture", "item 45001,");
  remove("ymir work/pc/warrior/warrior_giryung.dds", "missing-costume", "item 11219,");
  remove("ymir work/pc/warrior/hair/hair_2_1.gr2", "missing-hair", "item 73001,");
  cut("ymir work/item/weapon/05000.gr2", "gr2-truncated", "item 5000,");
  cut("icon/item/11400.tga", "image-truncated", "item 11400,");
  edit(kList, "weapon/03000.gr2", "weapon/0300.gr2", {"missing-model", "0300.gr2", "item 3000,"});
  edit(kList, "\n7000\t", "\n7001\tWEAPON\ticon/item/07010.tga\td:/ymir work/item/weapon/07010.gr2\n7000\t",
       {"table-repeat", "7001", "item 7001,"});
  edit("sura_m.msm", "ShapeIndex\t\t\t3\n", "ShapeIndex 333\n", {"missing-shape", "shapeindex 3,", "item 11600,"});
  edit("shaman_w.msm", "SourceSkin\t\t\t\"shaman_cheongnang.dds", "SourceSkin \"shaman_novice_red.dds",
       {"skin-unmatched", "shaman_cheongnang.gr2", "item 11800,"});

  remove("ymir work/monster2/naga_archer/naga_archer_weapon.dds", "missing-texture", "monster 2661");
  remove("ymir work/monster2/naga_soldier/run.gr2", "missing-clip", "monster 2660");
  remove("ymir work/monster2/naga_warrior/naga_warrior.msm", "missing-race", "monster 2663");
  remove("ymir work/npc/blacksmith/blacksmith.gr2", "missing-model", "monster 20016,");
  edit("npclist.txt", "\n9003\t", "\n#9003\t", {"missing-row", "9003", "monster 9003,"});

  remove("ymir work/zone/duel/a1-038-wall-lin2_duel.gr2", "missing-model",
         "placed 62 times on the map metin2_map_duel");
  remove("ymir work/effect/background/warpgate01.mse", "missing-effect",
         "placed 26 times on the map metin2_map_monkey");
  remove("ymir work/environment/dark.msenv", "missing-environment", "the map metin2_map_monkeydungeon");
  remove("metin2_map_guild_01/001001/tile.raw", "missing-sector-file", "the map metin2_map_guild_01");
  edit("textureset/metin2_duel.txt", "tile01.DDS", "tile99.DDS",
       {"missing-texture", "tile99", "the map metin2_map_duel"});
  return faults;
}

TEST(CorpusReach, EachPlantedFaultIsUsedThroughItsOwnerAndABaselineListsNoOther) {
  REQUIRE_CORPUS();
  const LinkedCorpus client;
  const std::string baseline = json_of(client.check());
  const std::vector<Planted> faults = plant_faults(client);
  for (const char* file : {"npclist.txt", "warrior_m.msm", "locale/hu/item_list.txt"})
    client.edit(file, "\n", "\n\n\n");
  const CheckReport report = since(baseline, client.check());

  const auto shows = [&](size_t i, const Planted& fault) {
    const auto is_owner = [&](const kinds::Use& use) { return report.label_of(use).starts_with(fault.user); };
    return report.findings[i].code == fault.code && to_lower(to_string(report.findings[i])).contains(fault.text) &&
           report.traces[i].reach == Reach::Used && std::ranges::any_of(report.traces[i].uses, is_owner);
  };
  ASSERT_GE(faults.size(), 20U);
  std::vector<bool> is_shown(faults.size());
  for (size_t i = 0; i < report.findings.size(); ++i) {
    const auto fault = std::ranges::find_if(faults, [&](const Planted& planted) { return shows(i, planted); });
    EXPECT_NE(fault, faults.end()) << to_string(report.findings[i]) << '\n' << verdicts(report)[i].substr(0, 200);
    if (fault != faults.end()) is_shown[fault - faults.begin()] = true;
  }
  for (size_t i = 0; i < faults.size(); ++i) EXPECT_TRUE(is_shown[i]) << faults[i].code << ' ' << faults[i].text;
}

}  // namespace
}  // namespace granary::tasks
