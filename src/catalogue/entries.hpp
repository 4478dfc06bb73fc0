#pragma once

// What a site lists. Each address is the name of one of its files, or empty.

#include "catalogue/figures.hpp"
#include "cook/config.hpp"
#include "kinds/table/tables.hpp"

namespace granary::catalogue {

struct SiteOptions {
  std::string title = "Catalogue";
  std::vector<cook::Glob> only;  // Empty for every entry.
  bool has_pictures = true;
};

struct RaceEntry {
  std::string name;
  std::string figure;
  std::string picture;
};

struct ItemEntry {
  const kinds::Item* row = nullptr;
  std::vector<size_t> wearers;  // Into Entries::races.
  bool is_worn = false;         // Whether it shows on them.
  std::string icon;
  std::string picture;
  std::string model;
  std::string figure;
  std::vector<std::string> sashes;  // One for each wearer, or none.
};

struct MobEntry {
  const kinds::Mob* row = nullptr;
  std::string picture;
  std::string figure;
};

// A map, an effect, or any other file that stands for itself.
struct FileView {
  std::string id;
  std::string name;
  std::string_view kind;
  std::string picture;
  std::string movie;
  std::string model;
  std::string figure;
  std::string clip;
  SectorPlace sectors;  // How many a map has each way.
};

// Its rows point into the tables.
struct Entries {
  std::vector<RaceEntry> races;
  std::vector<ItemEntry> items;
  std::vector<MobEntry> mobs;
  std::vector<FileView> maps;
  std::vector<FileView> effects;
  std::vector<FileView> files;

  size_t count() const {
    return races.size() + items.size() + mobs.size() + maps.size() + effects.size() + files.size();
  }
};

// What the steps of planning share. Planning reads tables and scripts, and next to no model.
struct Planning {
  const kinds::Library& library;
  const SiteOptions& options;
  Orders& orders;
  Diagnostics& warnings;

  // Whether --only lets in an entry that goes by that name.
  bool selects(std::string_view name) const {
    return options.only.empty() || (!name.empty() && cook::matches_any(options.only, name));
  }
  std::string add(Order order) const { return add_order(orders, std::move(order)); }
  // Empty if the site has no pictures.
  std::string add_picture(Order order) const { return options.has_pictures ? add(std::move(order)) : ""; }
};

// Fills in the races, the items and the monsters.
void plan_numbers(const Planning& planning, const kinds::Tables& tables, Entries& entries);

// Fills in the maps and the effects, and the other files if they are wanted. `files` is all that the client has.
void plan_files(const Planning& planning, std::span<const FileEntry> files, bool lists_files, Entries& entries);

// "actor", "model", "clip", "tree", "texture", "effect" or "map", by the name alone; else empty.
std::string_view kind_of_file(std::string_view package);

// Of any file. For a map that is its setting.txt. One that has nothing to show has no addresses.
FileView view_file(const Planning& planning, const std::string& package);

}  // namespace granary::catalogue
