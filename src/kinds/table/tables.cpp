#include "kinds/table/tables.hpp"

#include <map>

#include <fmt/format.h>

#include "base/virtual_path.hpp"
#include "formats/metin2/codes.hpp"
#include "kinds/game_folders.hpp"
#include "kinds/table/codes.hpp"
#include "kinds/table/items.hpp"
#include "kinds/table/sources.hpp"

namespace granary::kinds {
namespace {

using metin2::ItemListRow;
using metin2::ItemRecord;
using metin2::MobRecord;
using metin2::NameRow;
using metin2::RaceRow;

// ---- Whether two rows of one number say the same.

template <class Record>
bool agree(Record a, const Record& b) {
  a.line = b.line;
  return a == b;
}

bool agree(const ItemListRow& a, const ItemListRow& b) {
  const auto same = [&](metin2::Reference ItemListRow::* file) {
    return package_name((a.*file).path) == package_name((b.*file).path);
  };
  return same(&ItemListRow::icon) && same(&ItemListRow::model) && same(&ItemListRow::sphere_map);
}

template <class Row>
using RowsByVnum = std::map<uint32_t, const Row*>;

// Which row the game keeps is not known, so the first is taken.
template <class Row>
RowsByVnum<Row> first_rows(const std::vector<Row>& rows) {
  RowsByVnum<Row> firsts;
  for (const Row& row : rows) firsts.try_emplace(firsts.end(), row.vnum, &row);
  return firsts;
}

// The same, with a fault for each later row that differs.
template <class Row>
RowsByVnum<Row> first_rows(const std::vector<Row>& rows, const std::string& file,
                           std::optional<uint32_t> TableFault::* about, std::vector<TableFault>& faults) {
  RowsByVnum<Row> firsts = first_rows(rows);
  if (firsts.size() == rows.size()) return firsts;
  const std::string_view noun = about == &TableFault::item ? "item" : "monster";
  for (const Row& row : rows) {
    const Row& first = *firsts[row.vnum];
    if (&first == &row || agree(first, row)) continue;
    TableFault& fault = faults.emplace_back();
    fault.finding =
        warning(kTableRepeat, "{} {} is listed twice, with different values; Granary takes the first", noun, row.vnum)
            .in(file)
            .at_line(row.line);
    fault.*about = row.vnum;
  }
  return firsts;
}

template <class Row>
const Row* row_of(const RowsByVnum<Row>& rows, uint32_t vnum) {
  const auto found = rows.find(vnum);
  return found == rows.end() ? nullptr : found->second;
}

template <class A, class B>
std::vector<uint32_t> vnums_in_either(const RowsByVnum<A>& a, const RowsByVnum<B>& b) {
  std::vector<uint32_t> vnums;
  std::ranges::set_union(std::views::keys(a), std::views::keys(b), std::back_inserter(vnums));
  return vnums;
}

void add_mobs(Tables& tables, const TableRows& rows) {
  const auto records = first_rows(rows.mobs, rows.files.mobs, &TableFault::mob, tables.faults);
  const auto races = first_rows(rows.race_list, rows.files.race_list, &TableFault::mob, tables.faults);
  const auto names = first_rows(rows.mob_names);
  for (const uint32_t vnum : records.empty() ? vnums_in_either(names, races) : vnums_in_either(records, races)) {
    Mob& mob = tables.mobs.emplace_back(Mob{.vnum = vnum});
    if (const MobRecord* record = row_of(records, vnum)) {
      mob.name = record->name;
      mob.has_record = true;
      mob.record_line = record->line;
      mob.type = metin2::mob_type_word(record->type.value_or(-1));
      mob.rank = record->rank;
      mob.level = record->level;
    }
    if (const NameRow* name = row_of(names, vnum); name != nullptr && !name->name.empty()) mob.name = name->name;
    if (const RaceRow* race = row_of(races, vnum)) {
      mob.list_line = race->line;
      mob.race = race->name;
      mob.scripts = race->scripts;
    }
  }
}

uint32_t last_vnum_of(const ItemRecord& record) {
  return record.vnum + std::min(record.range, UINT32_MAX - record.vnum);
}

// Its own, or the one whose range it lies in.
const ItemRecord* record_for(const RowsByVnum<ItemRecord>& records, uint32_t vnum) {
  const auto after = records.upper_bound(vnum);
  if (after == records.begin()) return nullptr;
  const ItemRecord* record = std::prev(after)->second;
  return vnum <= last_vnum_of(*record) ? record : nullptr;
}

// A range goes on after a record that lies within it.
RowsByVnum<ItemRecord> with_ranges_resumed(RowsByVnum<ItemRecord> records) {
  const ItemRecord* widest = nullptr;
  for (const ItemRecord* record : std::views::values(records)) {
    if (widest == nullptr || last_vnum_of(*record) >= last_vnum_of(*widest)) {
      widest = record;
    } else {
      records.try_emplace(last_vnum_of(*record) + 1, widest);
    }
  }
  return records;
}

void add_items(Tables& tables, const TableRows& rows) {
  const auto records =
      with_ranges_resumed(first_rows(rows.items.records, rows.files.items, &TableFault::item, tables.faults));
  const auto listed = first_rows(rows.item_list, rows.files.item_list, &TableFault::item, tables.faults);
  const auto names = first_rows(rows.item_names);
  const auto descriptions = first_rows(rows.descriptions);
  const auto glows = first_rows(rows.glows);
  const std::vector<uint32_t> vnums =
      records.empty() ? vnums_in_either(names, listed) : vnums_in_either(records, listed);
  tables.items.reserve(vnums.size());
  for (const uint32_t vnum : vnums) {
    Item& item = tables.items.emplace_back(Item{.vnum = vnum, .last_vnum = vnum});
    const ItemRecord* record = record_for(records, vnum);
    if (record != nullptr) {
      item.last_vnum = last_vnum_of(*record);
      item.name = record->name;
      item.has_record = true;
      item.record_line = record->line;
    }
    const NameRow* name = row_of(names, record != nullptr ? record->vnum : vnum);
    if (name != nullptr && !name->name.empty()) item.name = name->name;
    if (const NameRow* described = row_of(descriptions, vnum)) {
      if (item.name.empty()) item.name = described->name;
      item.description = described->description;
    }
    const ItemListRow* row = row_of(listed, vnum);
    if (row != nullptr) {
      item.icon = row->icon;
      item.model = row->model;
      item.sphere_map = row->sphere_map;
    }
    if (const metin2::GlowRow* glow = row_of(glows, vnum)) item.glows = glow->effects;
    interpret(item, rows.items.has_only_names ? nullptr : record, row != nullptr ? row->kind : "", tables);
  }
}

std::string first_present(const FileSource& files, std::span<const std::string> packages) {
  const auto found = std::ranges::find_if(
      packages, [&](const std::string& name) { return is_safe_name(name) && files.contains(name); });
  return found == packages.end() ? std::string() : *found;
}

std::vector<std::string> list_scripts(const FileSource& files) {
  Diagnostics ignored;
  std::vector<std::string> scripts;
  for (FileEntry& file : files.list(without_slash(kAssetFolder), ignored).value_or(std::vector<FileEntry>())) {
    if (file.name.ends_with(".msm")) scripts.push_back(std::move(file.name));
  }
  return scripts;
}

std::string label_of(std::string_view noun, uint32_t vnum, const std::string& name) {
  return fmt::format("{} {}{}{}", noun, vnum, name.empty() ? "" : ", ", name);
}

}  // namespace

const Item* Tables::item(uint32_t vnum) const {
  const auto after = std::ranges::upper_bound(items, vnum, {}, &Item::vnum);
  return after != items.begin() && vnum <= std::prev(after)->last_vnum ? &*std::prev(after) : nullptr;
}

const Mob* Tables::mob(uint32_t vnum) const {
  const auto found = std::ranges::lower_bound(mobs, vnum, {}, &Mob::vnum);
  return found != mobs.end() && found->vnum == vnum ? &*found : nullptr;
}

Result<Tables> load_tables(const FileSource& files, const TableOptions& options, Diagnostics& problems) {
  GRANARY_TRY(TableRows rows, read_table_rows(files, options, problems));
  if (rows.items.is_assumed && !names_real_shapes(rows.items, files)) {
    rows.items.has_only_names = true;
    problems.push_back(
        warning(metin2::kTableLayout, "it lacks the stock items that show its layout, so only its names are read")
            .in(rows.files.items));
  }
  Tables tables{.scales = std::move(rows.scales), .locale = rows.locale, .files = rows.files};
  for (Diagnostic& skipped : rows.skipped) tables.faults.push_back({.finding = std::move(skipped)});
  add_mobs(tables, rows);
  add_items(tables, rows);
  return tables;
}

std::string icon_of(const FileSource& files, const Item& item) {
  if (!item.icon.path.empty()) return first_present(files, std::array{package_name(item.icon.path)});
  return first_present(files, std::array{numbered_icon(item.vnum), numbered_icon(item.vnum - item.vnum % 10)});
}

std::string numbered_icon(uint32_t vnum) { return fmt::format("icon/item/{:05}.tga", vnum); }

std::string script_of(const FileSource& files, const Mob& mob) { return ScriptSearch(files).script_of(mob); }

// Some forks call every script shape.msm, or add folders beside monster/ and npc/. Only the second needs a listing.
std::string ScriptSearch::script_of(const Mob& mob) {
  std::vector<std::string> scripts = mob.scripts;
  for (const std::string& script : mob.scripts) scripts.push_back(join_name(folder_of(script), "shape.msm"));
  if (std::string script = first_present(*files_, scripts); !script.empty() || scripts.empty()) return script;
  if (!all_scripts_) all_scripts_ = list_scripts(*files_);
  const std::string ending = '/' + join_name(file_name_of(folder_of(scripts[0])), file_name_of(scripts[0]));
  const auto found =
      std::ranges::find_if(*all_scripts_, [&](const std::string& name) { return name.ends_with(ending); });
  return found == all_scripts_->end() ? std::string() : *found;
}

std::string script_of_race(const FileSource& files, std::string_view race) {
  const std::string name = std::string(race) + ".msm";
  return first_present(files, std::array{name, "msm/" + name});
}

// Sashes come in series of four, of which the list may have only the first.
vec3 sash_scale(const Tables& tables, uint32_t vnum, std::string_view race) {
  constexpr uint32_t kSeries = 4;
  const metin2::ScaleRow* nearest = nullptr;
  for (const metin2::ScaleRow& row : tables.scales) {
    if (row.race != race || row.vnum > vnum || vnum - row.vnum >= kSeries) continue;
    if (nearest == nullptr || row.vnum > nearest->vnum) nearest = &row;
  }
  return nearest != nullptr ? nearest->scale : vec3(1);
}

std::string label_of(const Item& item) { return label_of("item", item.vnum, item.name); }
std::string label_of(const Mob& mob) { return label_of("monster", mob.vnum, mob.name); }

}  // namespace granary::kinds
