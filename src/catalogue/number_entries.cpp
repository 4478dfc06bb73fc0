// The entries that come from the tables: kinds of player, items and monsters.

#include <algorithm>

#include "base/virtual_path.hpp"
#include "catalogue/entries.hpp"
#include "kinds/actor/cast.hpp"
#include "kinds/table/check_codes.hpp"
#include "kinds/table/weapons.hpp"

namespace granary::catalogue {
namespace {

using kinds::Item;
using kinds::ItemRole;

// The shape or the hair that an item chooses.
struct Chosen {
  const kinds::VariantList* list = nullptr;
  int id = 0;
};

std::optional<Chosen> chosen_by(const Item& item) {
  if (item.shape) return Chosen{.list = &kinds::kShapes, .id = *item.shape};
  if (item.hair) return Chosen{.list = &kinds::kHair, .id = *item.hair};
  return std::nullopt;
}

class NumberPlanner {
 public:
  NumberPlanner(const Planning& planning, const kinds::Tables& tables)
      : planning_(planning), files_(*planning.library.files), tables_(tables), scripts_(files_) {}

  void plan(Entries& entries) {
    for (std::string& race : kinds::races_in(files_)) {
      const std::string script = kinds::script_of_race(files_, race);
      SiteFigure& figure = figure_of(script, true);
      const bool is_listed = planning_.selects(script) || planning_.selects(figure.body().file);
      players_.push_back({.race = std::move(race), .figure = &figure, .is_listed = is_listed});
    }
    for (const Item& item : tables_.items) {
      if (selects(item)) entries.items.push_back(entry_of(item));
    }
    for (const kinds::Mob& mob : tables_.mobs) add_mob(mob, entries.mobs);
    list_races(entries);
    for (auto& [script, known] : figures_) {
      if (known.is_used) known.figure.finish(planning_.orders);
    }
  }

 private:
  struct Player {
    std::string race;
    SiteFigure* figure = nullptr;
    bool is_listed = false;
  };

  struct KnownFigure {
    SiteFigure figure;
    bool is_used = false;
  };

  SiteFigure& figure_of(const std::string& script, bool is_player = false) {
    auto known = figures_.find(script);
    if (known == figures_.end()) {
      const SiteFigure figure(planning_.library, script, is_player, planning_.warnings);
      known = figures_.emplace(script, KnownFigure{.figure = figure}).first;
    }
    return known->second.figure;
  }

  // Gives its address, and sets `picture`.
  std::string use_figure(const std::string& script, std::string& picture) {
    SiteFigure& figure = figure_of(script);
    figures_.at(script).is_used = true;
    picture = planning_.add_picture(figure.portrait());
    return figure.name();
  }

  bool selects(const Item& item) {
    if (planning_.selects(to_string(kinds::Number{.of = kinds::Number::Of::Item, .vnum = item.vnum}))) return true;
    if (planning_.selects(package_name(item.model.path)) || planning_.selects(kinds::icon_of(files_, item)))
      return true;
    const std::optional<Chosen> chosen = chosen_by(item);
    return chosen && std::ranges::any_of(players_, [&](const Player& player) {
             if (!kinds::may_wear(player.race, item)) return false;
             return planning_.selects(player.figure->model_of(*chosen->list, chosen->id));
           });
  }

  // Its wearers are places in `players_`, until the races are listed.
  ItemEntry entry_of(const Item& item) {
    ItemEntry entry{.row = &item};
    for (size_t i = 0; i < players_.size(); ++i) {
      if (kinds::may_wear(players_[i].race, item)) entry.wearers.push_back(i);
    }
    add_icon(entry);
    if (const std::optional<Chosen> chosen = chosen_by(item)) {
      add_variant(entry, *chosen);
    } else if (item.role != ItemRole::Mount) {
      add_model(entry);
    } else if (const std::string mount = kinds::mount_called_by(planning_.library, tables_, item); !mount.empty()) {
      entry.figure = use_figure(mount, entry.picture);
    }
    for (const size_t wearer : entry.wearers) {
      if (entry.is_worn) players_[wearer].is_listed = true;
    }
    return entry;
  }

  void add_icon(ItemEntry& entry) const {
    const kinds::Reference& listed = entry.row->icon;
    if (const std::string icon = kinds::icon_of(files_, *entry.row); !icon.empty()) {
      entry.icon = planning_.add(Icon{icon});
    } else if (!listed.path.empty()) {
      planning_.warnings.push_back(warning(kinds::kMissingIcon, "the icon {} is missing", listed.path)
                                       .in(tables_.files.item_list)
                                       .at_line(listed.line));
    }
  }

  void add_variant(ItemEntry& entry, const Chosen& chosen) {
    const auto lacks_it = [&](size_t i) { return players_[i].figure->look(*chosen.list, chosen.id) == nullptr; };
    std::erase_if(entry.wearers, lacks_it);
    entry.is_worn = !entry.wearers.empty();
    if (!entry.is_worn) {
      planning_.warnings.push_back(warning(kinds::kItemUndefined, "{} cannot be shown: no wearer has a model for {} {}",
                                           label_of(*entry.row), chosen.list->noun, chosen.id)
                                       .in(tables_.files.items));
      return;
    }
    for (const size_t wearer : entry.wearers) players_[wearer].figure->offer(*chosen.list, chosen.id);
    SiteFigure& figure = *players_[entry.wearers[0]].figure;
    const Look* look = figure.look(*chosen.list, chosen.id);
    entry.picture = planning_.add_picture(entry.row->shape ? figure.portrait(look) : figure.portrait(nullptr, look));
  }

  void add_model(ItemEntry& entry) {
    const Item& item = *entry.row;
    Look look{.is_held = kinds::place_of(item.role) == ItemRole::Weapon};
    look.file =
        kinds::follow_or_warn(files_, item.model, kinds::kNeedModel, tables_.files.item_list, planning_.warnings);
    if (look.file.empty()) return;
    entry.picture = planning_.add_picture(Portrait{.body = look});
    const bool is_carried = look.is_held || item.role == ItemRole::Sash;
    look.shines = is_carried;
    entry.model = planning_.add(ModelFile{look});
    if (!is_carried) return;

    std::erase_if(entry.wearers, [&](size_t i) { return players_[i].figure->body().file.empty(); });
    entry.is_worn = !entry.wearers.empty();
    if (look.is_held) return;
    for (const size_t wearer : entry.wearers) {
      const Player& player = players_[wearer];
      entry.sashes.push_back(planning_.add(SashFile{.sash = look.file,
                                                    .body = player.figure->body().file,
                                                    .scale = kinds::sash_scale(tables_, item.vnum, player.race)}));
    }
  }

  void add_mob(const kinds::Mob& mob, std::vector<MobEntry>& mobs) {
    Result<std::string> script = kinds::find_script(scripts_, tables_, mob);
    const std::string number = to_string(kinds::Number{.of = kinds::Number::Of::Mob, .vnum = mob.vnum});
    if (!planning_.selects(number) && !(script && planning_.selects(*script))) return;

    MobEntry& entry = mobs.emplace_back(&mob);
    if (script) {
      entry.figure = use_figure(*script, entry.picture);
    } else {
      planning_.warnings.push_back(std::move(script.error()).in(tables_.files.mobs).as(Severity::Warning));
    }
  }

  // With --only, the races that nothing leads to are left out.
  void list_races(Entries& entries) {
    std::vector<size_t> places(players_.size());
    for (size_t i = 0; i < players_.size(); ++i) {
      if (!players_[i].is_listed) continue;
      places[i] = entries.races.size();
      RaceEntry& race = entries.races.emplace_back(players_[i].race);
      race.figure = use_figure(kinds::script_of_race(files_, race.name), race.picture);
    }
    for (ItemEntry& item : entries.items) {
      std::erase_if(item.wearers, [&](size_t i) { return !players_[i].is_listed; });
      for (size_t& wearer : item.wearers) wearer = places[wearer];
    }
  }

  const Planning& planning_;
  const FileSource& files_;
  const kinds::Tables& tables_;
  kinds::ScriptSearch scripts_;
  std::vector<Player> players_;
  std::map<std::string, KnownFigure> figures_;  // By script.
};

}  // namespace

void plan_numbers(const Planning& planning, const kinds::Tables& tables, Entries& entries) {
  NumberPlanner(planning, tables).plan(entries);
}

}  // namespace granary::catalogue
