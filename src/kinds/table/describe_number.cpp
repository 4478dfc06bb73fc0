#include "kinds/table/describe_number.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "kinds/actor/cast.hpp"
#include "kinds/resolver.hpp"

namespace granary::kinds {
namespace {

// Each fact is a member, which is null if there is none, and else also a line.
struct Facts {
  Description& out;

  void line(std::string_view heading, std::string_view text) const {
    if (!heading.empty() && !text.empty()) out.lines.push_back(fmt::format("{}: {}", heading, text));
  }

  void add(std::string_view key, std::string_view heading, std::string_view text) const {
    if (text.empty()) {
      out.json.key(key).null();
    } else {
      out.json.field(key, text);
    }
    line(heading, text);
  }

  void add(std::string_view key, std::string_view heading, std::optional<int> number) const {
    if (number) {
      out.json.field(key, *number);
      line(heading, std::to_string(*number));
    } else {
      out.json.key(key).null();
    }
  }

  void add_list(std::string_view key, std::string_view heading, const std::vector<std::string>& names) const {
    out.json.key(key).values(names);
    line(heading, join(names, ", "));
  }
};

// A binary table does not tell a mount's item from a pet's, but the model does.
bool calls_pet(const FileSource& files, const Tables& tables, const Item& item) {
  ScriptSearch search(files);
  return item.role == ItemRole::Mount && !scripts_called_by(search, tables, item).empty() &&
         mount_called_by(source_library(files), tables, item).empty();
}

void describe_item(const Facts& facts, const FileSource& files, const Tables& tables, const Item& item,
                   Diagnostics& warnings) {
  constexpr Need kNeedIcon{kMissingFile, "icon", Severity::Warning, true};
  const std::string& list = tables.files.item_list;
  const bool shows = item.role != ItemRole::None && !calls_pet(files, tables, item);
  const auto if_known = [&](int number) { return item.has_record ? std::optional(number) : std::nullopt; };
  std::string icon = icon_of(files, item);
  if (icon.empty()) icon = follow_or_keep(files, item.icon, kNeedIcon, list, warnings);

  facts.add("name", "Name", item.name);
  facts.add("description", "Description", item.description);
  facts.add("type", "Type", item.type);
  facts.add("role", "Worn as", shows ? to_string(item.role) : "");
  facts.add("weapon", "Weapon", item.weapon != WeaponKind::Unknown ? to_string(item.weapon) : "");
  facts.add("level", "Upgrade", item.level);
  facts.add("cells", "Cells", if_known(item.cells));
  facts.add("icon", "Icon", icon);
  facts.add("model", "Model", follow_or_keep(files, item.model, kNeedModel, list, warnings));
  facts.add("shape", "Shape", item.shape);
  facts.add("hair", "Hair", item.hair);
  facts.add("specular", "Shine", item.level ? item.specular : if_known(item.specular));
  facts.add_list("wearers", "Wearers", shows && item.has_record ? wearers_of(item) : std::vector<std::string>());
  facts.add_list("glows", "Glows", glows_of(item));
}

void describe_mob(const Facts& facts, const FileSource& files, const Tables& tables, const Mob& mob,
                  Diagnostics& warnings) {
  facts.add("name", "Name", mob.name);
  facts.add("type", "Type", mob.type);
  facts.add("rank", "Rank", mob.rank);
  facts.add("level", "Level", mob.level);
  facts.add("race", "Race", mob.race);
  facts.add("script", "Script", or_warn(find_script(files, tables, mob), warnings).value_or(""));
}

}  // namespace

Result<> describe_number(Description& out, const FileSource& files, const Tables& tables, Number number,
                         Diagnostics& warnings) {
  const auto describe = [&](std::string_view key, std::string_view noun, const auto& write_facts) {
    out.json.field("kind", key);
    out.lines.push_back(fmt::format("{} {}", noun, number.vnum));
    out.json.key(key).object([&] {
      out.json.field("vnum", number.vnum);
      write_facts();
    });
  };
  if (number.of == Number::Of::Item) {
    GRANARY_TRY(const Item* item, find_item(tables, number.vnum));
    describe("item", "Item", [&] { describe_item({out}, files, tables, *item, warnings); });
  } else {
    GRANARY_TRY(const Mob* mob, find_mob(tables, number.vnum));
    describe("mob", "Monster", [&] { describe_mob({out}, files, tables, *mob, warnings); });
  }
  return {};
}

}  // namespace granary::kinds
