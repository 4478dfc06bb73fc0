#include "tasks/mod/mod.hpp"

#include <gmock/gmock.h>

#include "support/pack_writer.hpp"
#include "tasks/mod/codes.hpp"
#include "tasks/numbered_client.hpp"

namespace granary::tasks {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;
using test::must;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

constexpr std::string_view kAxeRow = "20\tWEAPON\ticon/item/axe.dds\td:/ymir work/item/weapon/axe.gr2\r\n";

class Mod : public test::NumberedClient {
 protected:
  Path in_mod(std::string_view path) const { return outside("download") / to_path(path); }
  void put(std::string_view path, std::string_view text) const { test::write_text(in_mod(path), text); }
  void put_copy(std::string_view path, std::string_view package) const { put(path, test::read_text(at(package))); }

  Result<ModReport> examine(const Path& mod) const {
    Diagnostics warnings;
    return examine_mod(mod, {.roots = {root()}}, {}, warnings);
  }
  ModReport examine() const { return must(examine(outside("download"))); }

  // "file:line code"
  static Names findings_of(const ModReport& mod) {
    Names lines;
    for (const Diagnostic& d : mod.check.findings) lines.push_back(fmt::format("{}:{} {}", d.file, d.line, d.code));
    return lines;
  }
  static Names clashes_of(const ModReport& mod) {
    Names lines;
    for (const Clash& clash : mod.clashes) lines.push_back(fmt::format("{} {}", clash.kind, clash.number));
    return lines;
  }
};

TEST_F(Mod, FindsTheSameFilesInEveryShapeOfDownload) {
  const std::vector<std::pair<std::string, std::string>> shapes{
      {"ymir work/item/weapon/", "icon/item/"},
      {"Axe v2/Client/Ymir Work/Item/Weapon/", "Axe v2/Client/Icon/Item/"},
      {"pack/item/ymir work/item/weapon/", "pack/icon/icon/item/"},
      {"d:/ymir work/item/weapon/", "icon/item/"},
      {"d_/ymir_work/item/weapon/", "item/icon/item/"},
      {"d:\\ymir work\\item\\weapon\\", "icon\\item\\"},
      {"item/weapon/", "icon/"},
      {"models/", "pictures/"},
      {"", ""}};
  for (const auto& [models, icons] : shapes) {
    SCOPED_TRACE(models);
    fs::remove_all(outside("download"));
    put_copy(models + "axe.gr2", kSword);
    put_copy(models + "00010.gr2", sample::kKeeperModel);
    put_copy(icons + "axe.dds", sample::kKeeperTexture);
    put_copy(icons + "sword.dds", sample::kKeeperTexture);
    put("README.txt", "Add this to item_list.txt:\r\n" + std::string(kAxeRow));
    put("preview.jpg", "picture");
    put("__MACOSX/._axe.gr2", "fork");
    const ModReport mod = examine();
    EXPECT_THAT(mod.adds, ElementsAre("icon/item/axe.dds", "ymir work/item/weapon/axe.gr2"));
    EXPECT_THAT(mod.replaces, ElementsAre(kSword));
    EXPECT_THAT(mod.same, ElementsAre("icon/item/sword.dds"));
    EXPECT_THAT(mod.ignored, ElementsAre("preview.jpg"));
    EXPECT_THAT(findings_of(mod), IsEmpty());
    EXPECT_THAT(mod.clashes, IsEmpty());
  }
}

TEST_F(Mod, ReadsPacksAndSingleFilesAndRefusesArchives) {
  test::PackWriter().add("d:/ymir work/item/weapon/axe.gr2", test::read_bytes(at(kSword))).save(in_mod("pack/axe"));
  put("more.zip", "PK");
  const ModReport mod = examine();
  EXPECT_THAT(mod.adds, ElementsAre("ymir work/item/weapon/axe.gr2"));
  EXPECT_THAT(findings_of(mod), ElementsAre("more.zip:0 mod-archive"));
  EXPECT_THAT(must(examine(in_mod("pack/axe.epk"))).adds, mod.adds);
  EXPECT_EQ(test::code_of(examine(in_mod("more.zip"))), kModArchive.id);
  fs::create_directories(in_mod("empty"));
  EXPECT_EQ(test::code_of(examine(in_mod("empty"))), kEmptyMod.id);
}

TEST_F(Mod, ListsItsOwnFindingsAndNeedsAtTheirLinesAndNoneOfTheClients) {
  fs::remove(at(keeper("four.dds")));
  fs::remove(at("icon/item/hair.dds"));
  put("item_list_add.txt", "At the end:\n\n" + std::string(kAxeRow));
  put("warrior_m.txt", "Change the number!\n" + shape("XX", 50, "fifty"));
  put("server/item_proto.txt", armour(11250, "Fifty", 50) + armour(11260, "Sixty", 60));
  for (const char* vnum : {"11250", "11260"}) put_copy(fmt::format("icon/item/{}.tga", vnum), sample::kKeeperTexture);
  fs::remove(at(kItemDump));
  const ModReport mod = examine();
  EXPECT_THAT(findings_of(mod), ElementsAre("item_list_add.txt:3 missing-icon", "item_list_add.txt:3 missing-model",
                                            "warrior_m.msm:0 missing-shape", "warrior_m.txt:7 missing-costume"));
  EXPECT_THAT(mod.needs, ElementsAre("icon/item/axe.dds", "ymir work/item/weapon/axe.gr2", keeper("fifty.dds")));
  ASSERT_THAT(mod.check.traces.back().uses, testing::SizeIs(1));
  EXPECT_EQ(mod.check.label_of(mod.check.traces.back().uses[0]), "item 11250, Fifty");
  EXPECT_EQ(mod.check.count(Severity::Error), 1U);
}

TEST_F(Mod, WarnsWhereAFragmentWouldOverwriteAWholeFile) {
  test::write_text(at("uiinventory.py"), "a = 1\nb = 2\nc = 3\nd = 4\ne = 5\n");
  put("locale_en/locale/en/item_list.txt", "30\tETC\ticon/item/hair.dds\n");
  put("root/warrior_m.msm", shape("04", 50, "nine"));
  put("root/uiInventory.py", "# Search:\nb = 2\n");
  const ModReport mod = examine();
  EXPECT_THAT(mod.replaces, ElementsAre(kItemList, "uiinventory.py", kWarrior));
  EXPECT_THAT(findings_of(mod), ElementsAre("locale_en/locale/en/item_list.txt:0 mod-fragment",
                                            "root/uiinventory.py:0 mod-fragment", "root/warrior_m.msm:0 mod-fragment"));
  EXPECT_THAT(mod.check.findings[0].message, HasSubstr("4 of 4 rows"));
}

TEST_F(Mod, TakesAWholeScriptAsAReplacementAndSaysWhatItDrops) {
  fs::remove(at(keeper("three.dds")));
  std::string script = test::read_text(at(kWarrior));
  put("warrior_m.msm", script.replace(script.find("ShapeIndex 4"), 12, "ShapeIndex 8"));
  const ModReport mod = examine();
  EXPECT_THAT(mod.fragments, IsEmpty());
  EXPECT_THAT(test::codes_of(mod.check.findings), UnorderedElementsAre("missing-shape", kModDrops.id));
}

TEST_F(Mod, NamesTheNumbersShapesAndIdsThatAreTaken) {
  const auto property = [](std::string_view model) {
    return fmt::format("YPRT\n77\nbuildingfile \"d:/{}\"\npropertytype \"Building\"\n", model);
  };
  test::write_text(at("property/old.prb"), property(kSword));
  put("property/twin.prb", property(kSword));
  put("new.prb", property(sample::kKeeperModel));
  put("install.txt", "10\tWEAPON\ticon/item/hair.dds\n11200\tARMOR\ticon/item/armour.dds\nIn root/warrior_m.msm:\n" +
                         shape("07", 3, "three") + shape("08", 4, "nine"));
  put("npclist_new.txt", "101\tother\n");
  put("item_proto_new.txt", armour(11210, "Mail", 9) + armour(11200, "Plate", 3));
  put("hair.xml", R"(<Item vnum="45001" name="Beard" type="28" subtype="1" value3="5002" specular="0"/>)");
  EXPECT_THAT(clashes_of(examine()),
              ElementsAre("item 10", "item 11210", "item 45001", "mob 101", "shape 4", "property 77"));
}

TEST_F(Mod, KeepsAMonstersFolderAndAMapTogether) {
  put("Ogre/ogre.msm", "BaseModelFileName \"d:/ymir work/monster/ogre/ogre.gr2\"\n");
  put_copy("Ogre/ogre.gr2", sample::kKeeperModel);
  put_copy("Ogre/wait.msa", keeper("wait.msa"));
  put("Ogre/motlist.txt", "GENERAL WAIT wait.msa 100\n");
  put("maps/Ogre_Cave/000000/areadata.txt", "AreaDataFile\nObjectCount 0\n");
  EXPECT_THAT(examine().adds, ElementsAre("ogre_cave/000000/areadata.txt", "ymir work/monster/ogre/motlist.txt",
                                          "ymir work/monster/ogre/ogre.gr2", "ymir work/monster/ogre/ogre.msm",
                                          "ymir work/monster/ogre/wait.msa"));
}

TEST_F(Mod, PutsAScriptAndItsNeighboursBesideItsModelWhateverTheClientHas) {
  put("wolf/grey.msm", "BaseModelFileName \"d:/ymir work/monster/wolf/wolf.gr2\"\n");
  put_copy("wolf/walk.gr2", sample::kKeeperWalk);
  put_copy("icon/00020.tga", sample::kKeeperTexture);
  put_copy("icon/riddle.tga", sample::kKeeperTexture);
  const ModReport mod = examine();
  EXPECT_THAT(mod.adds, ElementsAre("icon/item/00020.tga", "icon/riddle.tga", "ymir work/monster/wolf/grey.msm",
                                    "ymir work/monster/wolf/walk.gr2"));
  EXPECT_THAT(findings_of(mod), testing::Contains("icon/riddle.tga:0 mod-unplaced"));
}

TEST_F(Mod, FindsRowsInInstructionsByTheirHeadingsAndWithSpaces) {
  put("readme.txt",
      "1. Add to npclist.txt:\n101\twolf\n2 more steps follow\nThen item_list.txt:\n30 ETC icon/item/hair.dds\n");
  const ModReport mod = examine();
  EXPECT_THAT(clashes_of(mod), ElementsAre("mob 101"));
  EXPECT_THAT(findings_of(mod), ElementsAre("readme.txt:2 missing-race", "readme.txt:5 table-row"));
}

TEST_F(Mod, SaysWhatHasNoPlaceOrTwoVersions) {
  put_copy("blue/ymir work/pc/keeper/four.dds", sample::kKeeperFaceTexture);
  put_copy("red/ymir work/pc/keeper/four.dds", sample::kKeeperTexture);
  put_copy("riddle.dds", sample::kKeeperTexture);
  EXPECT_THAT(findings_of(examine()),
              ElementsAre("red/ymir work/pc/keeper/four.dds:0 mod-alternatives", "riddle.dds:0 mod-unplaced"));
}

TEST_F(Mod, SurvivesFragmentsCutAtAnyLine) {
  const std::string text =
      std::string(kAxeRow) + armour(30, "A", 3) + "PathName\nwarrior_m.msm\n" + shape("1", 7, "nine");
  for (size_t length = 1; length < text.size(); length += 41) {
    for (const char* name : {"readme.txt", "warrior_m.msm", "item_list.txt"}) put(name, text.substr(0, length));
    EXPECT_THAT(examine().adds, IsEmpty()) << length;
  }
}

}  // namespace
}  // namespace granary::tasks
