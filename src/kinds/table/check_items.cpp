// Items' icons, models and glows.

#include <algorithm>

#include <fmt/format.h>

#include "base/virtual_path.hpp"
#include "kinds/table/check.hpp"
#include "kinds/table/check_codes.hpp"

namespace granary::kinds {
namespace {

using Node = UseGraph::Node;

constexpr Need kNeedIcon{kMissingIcon, "icon", Severity::Warning};
constexpr Need kNeedSphereMap{kMissingFile, "sphere map", Severity::Warning};
constexpr Need kNeedGlow{kMissingEffect, "glow", Severity::Warning};
// It is an error once an item that is in the game has it.
constexpr Need kNeedItemModel{kMissingModel, "model", Severity::Warning};

// Lists keep the rows of items that are long gone. Without a table they are all that there is to go by.
bool is_in_game(const Tables& tables, const Item& item) { return item.has_record || tables.files.items.empty(); }

class ItemChecker {
 public:
  explicit ItemChecker(CrossChecking& checking) : checking_(checking), lists_(checking.tables.files) {}

  void check(const Item& item, Node node) {
    if (item.icon.path.empty()) {
      find_unlisted_icon(item, node);
    } else {
      follow(node, item.icon, kNeedIcon, lists_.item_list);
    }
    checking_.link(node, fmt::format("icon/hair/{}.sub", item.vnum));
    check_model(item, node);
    follow(node, item.sphere_map, kNeedSphereMap, lists_.item_list);
    for (const Reference& glow : item.glows) follow(node, glow, kNeedGlow, lists_.glows);
    for (const std::string& glow : glows_of(item)) {
      // The game's code names its own glows, and a mod that has moved their folder has changed that code.
      const auto is_it = [&](const Reference& listed) { return package_name(listed.path) == glow; };
      if (std::ranges::any_of(item.glows, is_it) || checking_.files.below(folder_of(glow)).empty()) continue;
      follow(node, {glow}, kNeedGlow, item.has_record ? lists_.items : lists_.item_list);
    }
  }

  void finish() {
    for (auto& [key, target] : targets_) {
      if (target.fault) checking_.report(std::move(*target.fault));
    }
  }

 private:
  struct Target {
    std::string package;
    std::optional<Finding> fault;
  };

  // Ten upgrades share each path, so it is sought and reported once. Gives that finding, if there is one.
  Finding* follow(Node item, const Reference& reference, const Need& need, const std::string& list) {
    if (reference.path.empty()) return nullptr;
    const auto [place, is_new] = targets_.try_emplace({need.noun, reference.path});
    Target& target = place->second;
    if (is_new) target = seek(reference, need, list);
    if (!target.package.empty()) checking_.link(item, target.package);
    if (!target.fault) return nullptr;
    target.fault->subjects.push_back(item);
    return &*target.fault;
  }

  // A path in a list starts from the root, and nothing beside the list stands in for it.
  Target seek(const Reference& reference, const Need& need, const std::string& list) const {
    const NameIndex& files = checking_.files;
    const std::string wanted = package_name(reference.path);
    const Resolved found = resolve(files, {'/' + wanted}, need, wanted);
    Target target{.package = found.package};
    if (found.how != Found::AsNamed && !files.is_locked(wanted)) {
      target.fault = {.diagnostic = files.fault(need, reference, found, list), .missing = missing_package(found)};
    }
    return target;
  }

  void find_unlisted_icon(const Item& item, Node node) {
    const std::string icon = icon_of(checking_.files, item);
    checking_.link(node, icon);
    if (!icon.empty() || !item.has_record || lists_.item_list.empty()) return;
    std::string wanted = numbered_icon(item.vnum);
    if (checking_.files.is_locked(wanted)) return;
    Diagnostic finding = warning(kMissingIcon, "it gives item {} no icon, and there is no {}", item.vnum, wanted);
    checking_.report(
        {.diagnostic = std::move(finding).in(lists_.item_list), .missing = std::move(wanted), .subjects = {node}});
  }

  void check_model(const Item& item, Node node) {
    Finding* fault = follow(node, item.model, kNeedItemModel, lists_.item_list);
    if (fault != nullptr && fault->diagnostic.is(kMissingModel) && is_in_game(checking_.tables, item)) {
      fault->diagnostic.severity = Severity::Error;
    }
    const bool is_held = place_of(item.role) == ItemRole::Weapon;
    if (!is_held || !item.has_record || !item.model.path.empty() || lists_.item_list.empty()) return;
    Diagnostic finding = warning(kMissingRow, "no row gives a model to item {}, which is a weapon", item.vnum);
    checking_.report(
        {.diagnostic = std::move(finding).in(lists_.item_list).at_line(item.icon.line), .subjects = {node}});
  }

  CrossChecking& checking_;
  const TableFiles& lists_;
  std::map<std::pair<std::string_view, std::string>, Target> targets_;  // By what is needed, and its path.
};

}  // namespace

std::vector<Node> check_items(CrossChecking& checking) {
  const std::vector<Item>& items = checking.tables.items;
  UseGraph& graph = checking.graph;
  std::vector<Node> nodes;
  nodes.reserve(items.size());
  ItemChecker checker(checking);
  for (const Item& item : items) {
    if (is_in_game(checking.tables, item)) {
      nodes.push_back(graph.add_user({.kind = User::Kind::Item, .name = label_of(item)}));
    } else {
      nodes.push_back(graph.add_node());
      graph.may_be_met(nodes.back());
    }
    checker.check(item, nodes.back());
  }
  checker.finish();
  return nodes;
}

}  // namespace granary::kinds
