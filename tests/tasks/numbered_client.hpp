#pragma once

#include <fmt/format.h>

#include "support/sample_client.hpp"

namespace granary::test {

// The sample's art under small tables that the tests know by heart: a sword 10, armours 11200 and 11210 for warriors
// with the shapes 3 and 4, a hair 45001, and a monster 101. Nothing chooses shape 9.
class NumberedClient : public SampleClient {
 protected:
  static constexpr std::string_view kItemList = "locale/en/item_list.txt";
  static constexpr std::string_view kItemDump = "locale/en/item_proto.txt";
  static constexpr std::string_view kWarrior = "warrior_m.msm";
  static constexpr std::string_view kSword = "ymir work/item/weapon/00010.gr2";

  NumberedClient() {
    for (const Path& path : files_below(root())) {
      const std::string package = package_name(to_text(path.lexically_relative(root())));
      const bool is_table = package.starts_with("locale") || package.starts_with("icon/") || package == "npclist.txt";
      if (is_table || (package.ends_with(".msm") && package != sample::kKeeperActor)) std::filesystem::remove(path);
    }
    copy("ymir work/item/weapon/pitchfork.gr2", kSword);
    for (const char* name : {"three", "four", "nine"}) copy(sample::kKeeperTexture, keeper(name) + ".dds");
    for (const char* name : {"sword", "armour", "hair"})
      copy(sample::kKeeperTexture, fmt::format("icon/item/{}.dds", name));
    write_text(
        at(kItemList),
        "10\tWEAPON\ticon/item/sword.dds\td:/ymir work/item/weapon/00010.gr2\n"
        "11200\tARMOR\ticon/item/armour.dds\n11210\tARMOR\ticon/item/armour.dds\n45001\tETC\ticon/item/hair.dds\n");
    write_text(at(kItemDump), record(10, "Sword", "ITEM_WEAPON\tWEAPON_SWORD", 0) + armour(11200, "Plate", 3) +
                                  armour(11210, "Mail", 4) +
                                  record(45001, "Beard", "ITEM_COSTUME\tCOSTUME_HAIR", 5001));
    write_text(at(kWarrior),
               "BaseModelFileName \"d:/ymir work/pc/keeper/keeper.gr2\"\nGroup HairData\n{\nPathName \"d:/ymir "
               "work/pc/keeper/\"\n"
               "HairDataCount 1\nGroup HairData00\n{\nHairIndex 5001\nModel \"hair/beard.gr2\"\n}\n}\n"
               "Group ShapeData\n{\nPathName \"d:/ymir work/pc/keeper/\"\nShapeDataCount 4\n" +
                   shape("00", 0, "keeper") + shape("01", 3, "three") + shape("02", 4, "four") +
                   shape("03", 9, "nine") + "}\n");
    write_text(at("npclist.txt"), "101\tscarecrow\n");
    write_text(at("ymir work/monster/scarecrow/scarecrow.msm"), "BaseModelFileName \"scarecrow.gr2\"\n");
    copy(sample::kKeeperModel, "ymir work/monster/scarecrow/scarecrow.gr2");
  }

  // A row of item_proto.txt, for warriors.
  static std::string record(int vnum, std::string_view name, std::string_view type, int value_3) {
    return fmt::format(
        "{}\t{}\t{}\t2\tANTI_ASSASSIN | ANTI_SURA | "
        "ANTI_MUDANG\tNONE\tNONE\tNONE\t0\t0\t0\t0\t0\tLIMIT_NONE\t0\tLIMIT_NONE\t0\t"
        "APPLY_NONE\t0\tAPPLY_NONE\t0\tAPPLY_NONE\t0\t0\t0\t0\t{}\t0\t0\t0\t0\t0\n",
        vnum, name, type, value_3);
  }
  static std::string armour(int vnum, std::string_view name, int shape) {
    return record(vnum, name, "ITEM_ARMOR\tARMOR_BODY", shape);
  }
  // Seven lines.
  static std::string shape(std::string_view number, int index, std::string_view skin) {
    return fmt::format(
        "Group ShapeData{}\n{{\nShapeIndex {}\nModel \"keeper.gr2\"\nSourceSkin \"keeper.dds\"\nTargetSkin "
        "\"{}.dds\"\n}}\n",
        number, index, skin);
  }

  void copy(std::string_view from, std::string_view to) const { write_bytes(at(to), read_bytes(at(from))); }
  void add_text(std::string_view package, std::string_view more) const {
    write_text(at(package), read_text(at(package)) + std::string(more));
  }
};

}  // namespace granary::test
