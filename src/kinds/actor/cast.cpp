#include "kinds/actor/cast.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "kinds/actor/plan.hpp"
#include "kinds/actor/riding.hpp"
#include "kinds/model/load.hpp"
#include "kinds/table/weapons.hpp"

namespace granary::kinds {
namespace {

constexpr std::string_view kBagModel = "ymir work/item/etc/item_bag.gr2";

bool changes_wearer(const Item& item) { return item.shape || item.hair; }

// An item with no record may still be one that the tables would put on a figure.
std::string_view why_not_shown(const Item& item) {
  if (item.has_record) return "items of its type do not show on a figure";
  return "without its record of item_proto, nothing tells how it is worn";
}

class Caster {
 public:
  Caster(const Library& library, std::shared_ptr<const Tables> tables, const Outfit& outfit, Diagnostics& warnings)
      : library_(library), files_(*library.files), outfit_(outfit), warnings_(warnings) {
    cast_.tables = std::move(tables);
    cast_.outfit = outfit;
  }

  Result<Cast> of_file(std::string package) && {
    cast_.package = std::move(package);
    if (!outfit_.race.empty()) {
      GRANARY_TRY(cast_.numbered.race, find_race(outfit_.race));
    } else if (is_script_name(cast_.package)) {
      cast_.numbered.race = find_race(stem_of(cast_.package)).value_or("");
    }
    GRANARY_CHECK(add_outfit());
    return std::move(*this).dressed();
  }

  Result<Cast> of_mob(uint32_t vnum) && {
    GRANARY_TRY(const Mob* mob, find_mob(tables(), vnum));
    GRANARY_TRY(std::string script, find_script(files_, tables(), *mob));
    cast_.numbered.label = label_of(*mob);
    return std::move(*this).of_file(std::move(script));
  }

  Result<Cast> of_item(uint32_t vnum, bool wants_icon) && {
    if (!outfit_.race.empty()) GRANARY_CHECK(find_race(outfit_.race));
    GRANARY_TRY(const Item* item, find_item(tables(), vnum));
    cast_.numbered.label = label_of(*item);
    if (item->has_record) cast_.numbered.cells = item->cells;
    if (wants_icon) {
      GRANARY_CHECK(add_outfit());
      if (show_icon(*item)) return std::move(cast_);
      return fail(kNothingToShow, "there is no icon for {}", label_of(*item));
    }

    const bool wants_wearer = changes_wearer(*item) || !outfit_.race.empty() || has_numbers(outfit_);
    if (!wants_wearer || !shows(*item)) {
      GRANARY_CHECK(add_outfit());
      if (has_numbers(outfit_)) warnings_.push_back(no_figure());
      cast_.mount.clear();
      GRANARY_CHECK(show_alone(*item));
      return std::move(cast_);
    }
    cast_.numbered.is_hair = item->role == ItemRole::Hair;
    add(*item);
    GRANARY_CHECK(add_outfit());
    GRANARY_CHECK(choose_wearer());
    return std::move(*this).dressed();
  }

 private:
  const Tables& tables() const { return *cast_.tables; }

  // ---- An item by itself.

  bool show_icon(const Item& item) {
    cast_.package = icon_of(files_, item);
    cast_.numbered.is_icon = !cast_.package.empty();
    return cast_.numbered.is_icon;
  }

  // Players know a potion by its icon, so that can stand in for the model in which it lies on the ground.
  Result<> show_model(const Item& item) {
    Result<std::string> model = follow(files_, item.model, kNeedModel, tables().files.item_list);
    if (!model) {
      if (is_carried(item) || !show_icon(item)) return Failure(std::move(model.error()));
      model.error().message += "; the item's icon is shown instead";
      warnings_.push_back(std::move(model.error()).as(Severity::Warning));
      return {};
    }
    cast_.package = std::move(*model);
    cast_.alone = &item;
    cast_.outfit.shine = shine_of(item, outfit_);
    cast_.numbered.is_weapon = place_of(item.role) == ItemRole::Weapon;
    return {};
  }

  Result<> show_alone(const Item& item) {
    if (item.role == ItemRole::Mount) cast_.package = mount_of(item);
    if (!cast_.package.empty()) return {};
    if (!item.model.path.empty()) return show_model(item);

    std::string lack = "there is no model for " + label_of(item);
    if (!item.has_record || item.role == ItemRole::Mount) lack += fmt::format(", and {}", lack_of(item));
    if (show_icon(item)) {
      warnings_.push_back(warning(kItemNotShown, "{}; its icon is shown instead", lack));
    } else if (files_.contains(kBagModel)) {
      warnings_.push_back(
          warning(kItemNotShown, "{}; it has no icon, so the bag that it lies in is shown instead", lack));
      cast_.package = kBagModel;
    } else {
      return fail(kNothingToShow, "{}; it has no icon either", lack);
    }
    return {};
  }

  // ---- Items on a figure.

  std::string mount_of(const Item& item) const { return mount_called_by(library_, tables(), item); }

  static std::string_view lack_of(const Item& item) {
    if (item.role == ItemRole::Mount) return "none of its values is a race of this client with a saddle";
    return why_not_shown(item);
  }

  bool shows(const Item& item) const {
    if (item.role == ItemRole::Mount) return !mount_of(item).empty();
    return changes_wearer(item) || (is_carried(item) && !item.model.path.empty());
  }

  static bool is_carried(const Item& item) {
    return place_of(item.role) == ItemRole::Weapon || item.role == ItemRole::Sash;
  }

  void add(const Item& item) {
    if (shows(item)) {
      items_[item.role] = &item;
    } else {
      warnings_.push_back(warning(kItemNotShown, "left off {}: {}", label_of(item), lack_of(item)));
    }
  }

  Result<> add_outfit() {
    for (const int vnum : outfit_.items) {
      GRANARY_TRY(const Item* item, find_item(tables(), static_cast<uint32_t>(vnum)));
      add(*item);
    }
    if (outfit_.mount) {
      GRANARY_TRY(cast_.mount, find_mount(static_cast<uint32_t>(*outfit_.mount)));
    } else if (const Item* seal = item_in(ItemRole::Mount)) {
      cast_.mount = mount_of(*seal);
    }
    return {};
  }

  // Items and monsters are numbered apart, so a number may be both. The one that can be ridden is meant.
  Result<std::string> find_mount(uint32_t vnum) const {
    Result<std::string> script =
        find_mob(tables(), vnum).and_then([&](const Mob* mob) { return find_script(files_, tables(), *mob); });
    const Item* seal = tables().item(vnum);
    if (seal == nullptr || seal->role != ItemRole::Mount || (script && has_saddle(library_, *script))) return script;
    if (std::string called = mount_of(*seal); !called.empty()) return called;
    return fail(kNoSaddle, "{}: {}", label_of(*seal), lack_of(*seal));
  }

  const Item* item_in(ItemRole role, ItemRole otherwise = ItemRole::None) const {
    for (const ItemRole place : {role, otherwise}) {
      if (const auto found = items_.find(place); found != items_.end()) return found->second;
    }
    return nullptr;
  }

  const Item* forbidden_to(std::string_view race) const {
    for (const auto& [role, item] : items_) {
      if (!may_wear(race, *item)) return item;
    }
    return nullptr;
  }

  Result<> choose_wearer() {
    const std::vector<std::string> present = races_in(files_);
    if (present.empty()) return fail(kUnknownRace, "the client has no script of a player, such as warrior_m.msm");
    std::string& race = cast_.numbered.race;
    if (outfit_.race.empty()) {
      GRANARY_TRY(race, first_wearer(present));
    } else {
      GRANARY_TRY(race, find_race(outfit_.race));
    }
    cast_.package = script_of_race(files_, race);
    if (!cast_.package.empty()) return {};
    return fail(kUnknownRace, "the client has no {}.msm; its races are {}", race, join(present, ", "));
  }

  // One that has the models of the shape and the hair comes before one that lacks them.
  Result<std::string> first_wearer(std::vector<std::string> races) const {
    std::erase_if(races, [&](const std::string& race) { return forbidden_to(race) != nullptr; });
    if (races.empty()) {
      std::vector<std::string> rules;
      rules.reserve(items_.size());
      for (const auto& [role, item] : items_) rules.push_back(rule_of(*item));
      return fail(kForbiddenWearer, "no race of this client fits: {}", join(rules, "; "));
    }
    if (races.size() == 1) return races.front();
    const Item* body = item_in(ItemRole::Costume, ItemRole::Armour);
    const Item* hair = item_in(ItemRole::Hair);
    const auto has_model = [](std::span<const Offer> offers, std::optional<int> index) {
      return std::ranges::any_of(offers, [&](const Offer& offer) { return offer.id == index && offer.present; });
    };
    for (const std::string& race : races) {
      const std::optional<Figure> figure = figure_in(script_of_race(files_, race));
      if (!figure || (body && !has_model(figure->shapes, body->shape))) continue;
      if (!hair || has_model(figure->hairs, hair->hair)) return race;
    }
    return races.front();
  }

  static std::string rule_of(const Item& item) {
    const std::vector<std::string> wearers = wearers_of(item);
    return fmt::format("{} is for {}", label_of(item), wearers.empty() ? "nobody" : join(wearers, ", "));
  }

  // Nothing for a file that is no script, or cannot be read. Opening it tells why.
  std::optional<Figure> figure_in(std::string_view package) const {
    if (!is_script_name(package)) return std::nullopt;
    Diagnostics ignored;
    Result<Figure> figure = load_figure(library_, package, ignored);
    if (!figure) return std::nullopt;
    return std::move(*figure);
  }

  static bool has(std::span<const Choice> choices, std::optional<int> index) {
    return index == 0 || std::ranges::contains(choices, index, &Choice::id);
  }

  // Null, with a warning, if the script lacks what the item asks for.
  const Item* if_defined(const Item* item, std::optional<int> index, std::span<const Choice> choices,
                         std::string_view noun) {
    if (has(choices, index)) return item;
    warnings_.push_back(warning(kItemUndefined, "left off {}: the script has no {} {}", label_of(*item), noun, *index)
                            .in(library_.file_of(cast_.package)));
    return nullptr;
  }

  void leave_off_the_undefined(Worn& worn) {
    const std::optional<Figure> figure = figure_in(cast_.package);
    if (!figure) return;
    if (worn.body) worn.body = if_defined(worn.body, worn.body->shape, figure->plan.shapes, kShapes.noun);
    if (worn.hair) worn.hair = if_defined(worn.hair, worn.hair->hair, figure->plan.hair, kHair.noun);
  }

  Result<Cast> dressed() && {
    Numbered& numbered = cast_.numbered;
    if (const Item* item = forbidden_to(numbered.race)) {
      return fail(kForbiddenWearer, "{} may not wear it: {}", numbered.race, rule_of(*item));
    }
    Worn& worn = cast_.worn;
    if (!outfit_.shape) worn.body = item_in(ItemRole::Costume, ItemRole::Armour);
    if (!outfit_.hair) worn.hair = item_in(ItemRole::Hair);
    if (outfit_.weapon.empty()) worn.weapon = item_in(ItemRole::WeaponSkin, ItemRole::Weapon);
    worn.sash = item_in(ItemRole::Sash);

    if (is_granny_name(cast_.package)) {
      for (const Item* item : {std::exchange(worn.body, nullptr), std::exchange(worn.hair, nullptr)}) {
        if (item == nullptr) continue;
        warnings_.push_back(warning(
            kItemNotShown, "left off {}: a lone model has no shapes or hair; open its race's .msm", label_of(*item)));
      }
    }
    if (worn.body || worn.hair) leave_off_the_undefined(worn);
    if (worn.body) {
      cast_.outfit.shape = worn.body->shape;
      cast_.outfit.shine = shine_of(*worn.body, outfit_);
    }
    if (worn.hair && worn.hair->hair != 0) cast_.outfit.hair = worn.hair->hair;
    if (worn.weapon) numbered.weapon_folder = clip_folder_for(worn.weapon->weapon);
    return std::move(cast_);
  }

  const Library& library_;
  const FileSource& files_;
  const Outfit& outfit_;
  Diagnostics& warnings_;
  std::map<ItemRole, const Item*> items_;
  Cast cast_;
};

}  // namespace

Diagnostic no_figure() { return warning(kItemNotShown, "it is not a figure, so --wear and --mount do nothing"); }

bool has_numbers(const Outfit& outfit) { return !outfit.items.empty() || outfit.mount; }

Result<Cast> cast_file(const LibraryFile& file, std::shared_ptr<const Tables> tables, const Outfit& outfit,
                       Diagnostics& warnings) {
  return Caster(file.library, std::move(tables), outfit, warnings).of_file(file.package);
}

Result<Cast> cast_number(const Library& library, std::shared_ptr<const Tables> tables, Number number,
                         const Outfit& outfit, const OpenOptions& options, Diagnostics& warnings) {
  Caster caster(library, std::move(tables), outfit, warnings);
  if (number.of == Number::Of::Mob) return std::move(caster).of_mob(number.vnum);
  return std::move(caster).of_item(number.vnum, options.wants_icon);
}

std::string mount_called_by(const Library& library, const Tables& tables, const Item& item) {
  ScriptSearch search(*library.files);
  for (std::string& script : scripts_called_by(search, tables, item)) {
    if (has_saddle(library, script)) return std::move(script);
  }
  return {};
}

bool is_by_number(const Opened& opened, const Outfit& outfit) {
  return !opened.numbered.label.empty() || has_numbers(outfit);
}

int shine_of(const Item& item, const Outfit& outfit) {
  return outfit.overrides_shine ? outfit.shine : std::clamp(item.specular, 0, 100);
}

}  // namespace granary::kinds
