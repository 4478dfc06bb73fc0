// The shapes and hair that items choose.

#include <algorithm>

#include "kinds/actor/check.hpp"
#include "kinds/actor/script.hpp"
#include "kinds/table/check.hpp"
#include "kinds/table/check_codes.hpp"

namespace granary::kinds {
namespace {

using Node = UseGraph::Node;

// A new character has one of the shapes up to this.
constexpr int kLastStartingShape = 1;
// Every client has these. The wolfman came later.
constexpr size_t kUsualRaces = 8;
// Where a record keeps its shape or hair.
constexpr size_t kIndexValue = 3;

// How items choose from one of a script's lists.
struct Choosing {
  const VariantList& list;
  std::optional<int> Item::* index;
  std::string_view key;
  Code missing;
};
constexpr Choosing kByShape{kShapes, &Item::shape, "ShapeIndex", kMissingShape};
constexpr Choosing kByHair{kHair, &Item::hair, "HairIndex", kMissingHairIndex};

class WearerChecker {
 public:
  WearerChecker(CrossChecking& checking, std::span<const Node> nodes)
      : checking_(checking), items_(checking.tables.items), nodes_(nodes) {
    for (const Item& item : items_) {
      if (item.shape || item.hair) knows_choices_ = true;
      // A quest or a fork's code may give an index through an item of any type.
      if (item.role == ItemRole::None) other_values_.insert(item.values[kIndexValue]);
    }
  }

  void run() {
    std::vector<size_t> absent;
    for (size_t race = 0; race < kRaces.size(); ++race) {
      if (const auto script = checking_.files.index_of(script_of_race(checking_.files, kRaces[race]))) {
        check_player(race, *script);
      } else if (race < kUsualRaces) {
        absent.push_back(race);
      }
    }
    // With most of them absent this is a part of a client, such as a mod.
    if (2 * absent.size() <= kUsualRaces) {
      for (const size_t race : absent) report_absent(race);
    }
    checking_.for_each_kept<Race>([&](size_t script, const Race& race) { allow_unseen_choices(script, race); });
  }

 private:
  Node add_player(size_t race) {
    return checking_.graph.add_user({.kind = User::Kind::Player, .name = std::string(kRaces[race])});
  }

  void check_player(size_t race, size_t script) {
    const Node player = add_player(race);
    checking_.link(player, checking_.name(script));
    const Race* facts = checking_.kept<Race>(script);
    if (facts == nullptr) return;
    players_.insert(script);
    for (const metin2::Variant& shape : facts->script.shapes) {
      if (shape.index <= kLastStartingShape) checking_.graph.link(player, node_of(checking_, script, shape));
    }
    for (const Choosing* choosing : {&kByShape, &kByHair}) link_choices(race, script, facts->script, *choosing);
  }

  void link_choices(size_t race, size_t file, const metin2::RaceScript& script, const Choosing& choosing) {
    std::map<int, Node> offered;
    for (const metin2::Variant& variant : script.*choosing.list.variants) {
      offered.emplace(variant.index, node_of(checking_, file, variant));
    }
    std::map<int, std::vector<Node>> unmet;
    for (size_t i = 0; i < items_.size(); ++i) {
      const std::optional<int> index = items_[i].*choosing.index;
      if (!index || !items_[i].wearers[race]) continue;
      if (const auto variant = offered.find(*index); variant != offered.end()) {
        checking_.graph.link(nodes_[i], variant->second);
      } else if (*index != 0) {
        unmet[*index].push_back(nodes_[i]);
      }
    }
    for (auto& [index, choosers] : unmet) {
      Diagnostic finding = warning(choosing.missing, "it has no {} {}, which an item chooses", choosing.key, index);
      checking_.report({.diagnostic = std::move(finding).in(checking_.name(file)), .subjects = std::move(choosers)});
    }
  }

  void report_absent(size_t race) {
    const std::string script = std::string(kRaces[race]) + ".msm";
    const auto is_worn = [&](const Item& item) { return item.shape && item.wearers[race]; };
    if (std::ranges::none_of(items_, is_worn) || checking_.files.is_locked(script)) return;
    Diagnostic finding = warning(kMissingPlayer, "it has armour for {}, but there is no {}", kRaces[race], script);
    checking_.report({.diagnostic = std::move(finding).in(checking_.tables.files.items),
                      .missing = script,
                      .subjects = {add_player(race)}});
  }

  // Only in a player's script, and only with a table, is it known what nothing chooses.
  void allow_unseen_choices(size_t script, const Race& race) {
    const bool knows_all = knows_choices_ && players_.contains(script);
    for (const VariantList* list : {&kShapes, &kHair}) {
      for (const metin2::Variant& variant : race.script.*list->variants) {
        if (knows_all && !other_values_.contains(variant.index)) continue;
        checking_.graph.may_link(script, node_of(checking_, script, variant));
      }
    }
  }

  CrossChecking& checking_;
  const std::vector<Item>& items_;
  std::span<const Node> nodes_;  // Of the items.
  bool knows_choices_ = false;
  std::set<int32_t> other_values_;
  std::set<size_t> players_;  // Their scripts.
};

}  // namespace

void check_wearers(CrossChecking& checking, std::span<const Node> items) { WearerChecker(checking, items).run(); }

}  // namespace granary::kinds
