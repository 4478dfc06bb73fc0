#include "catalogue/documents.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "base/json_or_null.hpp"
#include "base/text.hpp"
#include "kinds/table/weapons.hpp"

namespace granary::catalogue {
namespace {

constexpr int kFormatVersion = 1;
constexpr uint32_t kNumbersInFile = 1000;

std::string_view role_of(const kinds::Item& item) {
  return item.role == kinds::ItemRole::None ? std::string_view() : to_string(item.role);
}

std::string kind_of(const kinds::Item& item) {
  const bool is_weapon = item.role == kinds::ItemRole::Weapon && item.weapon != kinds::WeaponKind::Unknown;
  if (is_weapon) return std::string(to_string(item.weapon));
  if (item.role != kinds::ItemRole::None) return std::string(role_of(item));
  constexpr std::string_view kPrefix = "ITEM_";
  const std::string_view type = std::string_view(item.type).substr(item.type.starts_with(kPrefix) ? kPrefix.size() : 0);
  return type.empty() ? "other" : to_lower(type);
}

std::string kind_of(const kinds::Mob& mob) { return mob.type.empty() ? "other" : to_lower(mob.type); }

std::optional<uint32_t> series_of(const kinds::Item& item) {
  if (!item.level || std::cmp_greater(*item.level, item.vnum)) return std::nullopt;
  return item.vnum - static_cast<uint32_t>(*item.level);
}

std::string_view hands_word(const kinds::Item& item) {
  switch (kinds::hands_holding(item).value_or(kinds::Hands::ByWeapon)) {
    case kinds::Hands::Right: return "right";
    case kinds::Hands::Left: return "left";
    case kinds::Hands::Both: return "both";
    case kinds::Hands::ByWeapon: break;
  }
  return {};
}

// Gives each text a place in a list, in the order of first use.
class TextList {
 public:
  std::optional<size_t> place_of(std::string_view text) {
    if (text.empty()) return std::nullopt;
    const auto [known, is_new] = places_.try_emplace(std::string(text), texts_.size());
    if (is_new) texts_.emplace_back(text);
    return known->second;
  }

  const std::vector<std::string>& texts() const { return texts_; }

 private:
  std::map<std::string, size_t> places_;
  std::vector<std::string> texts_;
};

class DocumentWriter {
 public:
  explicit DocumentWriter(const Entries& entries) : entries_(entries) {}

  JsonWriter whole(const Heading& heading) && {
    json_.object([&] {
      write_heading(heading);
      write_list("items", entries_.items);
      write_list("mobs", entries_.mobs);
      write_views();
    });
    return std::move(json_);
  }

  JsonWriter part(std::string_view key, const auto& entries) && {
    json_.object([&] { write_list(key, entries); });
    return std::move(json_);
  }

  JsonWriter index(const Heading& heading) && {
    json_.object([&] {
      write_heading(heading);
      json_.field("live", heading.is_live);
      write_rows("items", entries_.items);
      write_rows("mobs", entries_.mobs);
      json_.key("kinds").values(kinds_.texts());
      json_.key("images").values(images_.texts());
      write_views();
    });
    return std::move(json_);
  }

 private:
  void field(std::string_view key, const auto& value) { write_or_null(json_.key(key), value); }

  void write_heading(const Heading& heading) {
    json_.field("version", kFormatVersion);
    json_.field("title", heading.title);
    field("locale", heading.locale);
    write_list("races", entries_.races);
  }

  void write_views() {
    write_list("maps", entries_.maps);
    write_list("effects", entries_.effects);
    write_list("files", entries_.files);
  }

  void write_list(std::string_view key, const auto& entries) {
    json_.key(key).array([&] {
      for (const auto& entry : entries) json_.object([&] { write(entry); });
    });
  }

  void write_rows(std::string_view key, const auto& entries) {
    json_.key(key).array([&] {
      for (const auto& entry : entries) json_.array([&] { write_row(entry); });
    });
  }

  void write(const FileView& view) { write_members(json_, view); }

  void write(const RaceEntry& race) {
    json_.field("name", race.name);
    field("figure", race.figure);
    field("picture", race.picture);
  }

  void write(const ItemEntry& entry) {
    const kinds::Item& item = *entry.row;
    json_.field("vnum", item.vnum);
    json_.field("name", item.name);
    field("description", item.description);
    field("type", item.type);
    field("kind", kind_of(item));
    field("role", role_of(item));
    field("level", item.level);
    field("series", series_of(item));
    json_.field("cells", item.cells);
    json_.field("specular", std::clamp(item.specular, 0, 100));
    json_.key("wearers").array([&] {
      for (const size_t wearer : entry.wearers) json_.value(entries_.races[wearer].name);
    });
    field("icon", entry.icon);
    field("picture", entry.picture);
    field("model", entry.model);
    field("figure", entry.figure);
    field("shape", item.shape);
    field("hair", item.hair);
    field("hands", hands_word(item));
    field("clip_folder", kinds::clip_folder_for(item.weapon));
    write_sashes(entry);
  }

  void write_sashes(const ItemEntry& entry) {
    json_.key("sashes");
    if (entry.sashes.empty()) {
      json_.null();
      return;
    }
    json_.object([&] {
      for (size_t i = 0; i < entry.sashes.size(); ++i) field(entries_.races[entry.wearers[i]].name, entry.sashes[i]);
    });
  }

  void write(const MobEntry& entry) {
    const kinds::Mob& mob = *entry.row;
    json_.field("vnum", mob.vnum);
    json_.field("name", mob.name);
    field("race", mob.race);
    field("type", mob.type);
    field("kind", kind_of(mob));
    field("rank", mob.rank);
    field("level", mob.level);
    field("picture", entry.picture);
    field("figure", entry.figure);
  }

  void write_row(const ItemEntry& entry) {
    const kinds::Item& item = *entry.row;
    uint32_t wearers = 0;
    for (const size_t wearer : entry.wearers) wearers |= 1u << wearer;
    json_.value(item.vnum);
    json_.value(item.name);
    write_or_null(json_, kinds_.place_of(kind_of(item)));
    write_or_null(json_, images_.place_of(entry.icon.empty() ? entry.picture : entry.icon));
    write_or_null(json_, item.level);
    write_or_null(json_, series_of(item));
    json_.value(wearers);
    write_or_null(json_, kinds_.place_of(entry.is_worn ? role_of(item) : ""));
  }

  void write_row(const MobEntry& entry) {
    const kinds::Mob& mob = *entry.row;
    json_.value(mob.vnum);
    json_.value(mob.name.empty() ? mob.race : mob.name);
    write_or_null(json_, kinds_.place_of(kind_of(mob)));
    write_or_null(json_, images_.place_of(entry.picture));
    write_or_null(json_, mob.level);
    write_or_null(json_, mob.rank);
  }

  const Entries& entries_;
  JsonWriter json_;
  TextList kinds_;
  TextList images_;
};

void add_parts(Orders& orders, const Entries& entries, std::string_view key, const auto& list) {
  const auto part_of = [](const auto& entry) { return entry.row->vnum / kNumbersInFile; };
  const auto are_together = [&](const auto& one, const auto& next) { return part_of(one) == part_of(next); };
  for (const auto part : list | std::views::chunk_by(are_together)) {
    const std::string name = fmt::format("data/{}-{}.json", key, part_of(part.front()));
    add_given(orders, name, DocumentWriter(entries).part(key, part).text());
  }
}

}  // namespace

JsonWriter whole_catalogue(const Heading& heading, const Entries& entries) {
  return DocumentWriter(entries).whole(heading);
}

void add_data_files(Orders& orders, const Heading& heading, const Entries& entries) {
  add_given(orders, "data/index.json", DocumentWriter(entries).index(heading).text());
  add_parts(orders, entries, "items", entries.items);
  add_parts(orders, entries, "mobs", entries.mobs);
}

void write_members(JsonWriter& json, const FileView& view) {
  json.field("id", view.id);
  json.field("name", view.name);
  write_or_null(json.key("kind"), view.kind);
  write_or_null(json.key("picture"), view.picture);
  write_or_null(json.key("movie"), view.movie);
  write_or_null(json.key("model"), view.model);
  write_or_null(json.key("figure"), view.figure);
  if (view.kind == "map") json.key("sectors").values(std::array{view.sectors.column, view.sectors.row});
}

}  // namespace granary::catalogue
