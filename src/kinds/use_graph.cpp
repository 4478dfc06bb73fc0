#include "kinds/use_graph.hpp"

#include <algorithm>

namespace granary::kinds {

UseGraph::Node UseGraph::add_node() {
  nodes_.emplace_back();
  return nodes_.size() - 1;
}

UseGraph::Node UseGraph::add_user(User user) {
  nodes_.push_back({.user = static_cast<uint32_t>(users_.size()), .may_be_met = true});
  users_.push_back(std::move(user));
  return nodes_.size() - 1;
}

UseGraph::Node UseGraph::set_apart(size_t file, uint32_t line) {
  const auto [place, is_new] = lines_.try_emplace({file, line}, nodes_.size());
  if (is_new) nodes_.emplace_back();
  return place->second;
}

UseGraph::Node UseGraph::node_at(size_t file, uint32_t line) const {
  const auto place = lines_.find({file, line});
  return place == lines_.end() ? file : place->second;
}

void UseGraph::link(Node from, Node to, uint32_t times) {
  nodes_[to].links.push_back({.from = static_cast<uint32_t>(from), .times = times});
}

void UseGraph::may_link(Node from, Node to) {
  nodes_[to].links.push_back({.from = static_cast<uint32_t>(from), .is_sure = false});
}

std::vector<UseGraph::Node> UseGraph::sources_of(std::span<const Node> subjects, bool only_sure) {
  ++searches_;
  std::vector<Node> found;
  const auto add = [&](Node node) {
    if (nodes_[node].last_search == searches_) return;
    nodes_[node].last_search = searches_;
    found.push_back(node);
  };
  std::ranges::for_each(subjects, add);
  for (size_t next = 0; next < found.size(); ++next) {  // NOLINT(modernize-loop-convert): the list grows.
    for (const Link& link : nodes_[found[next]].links) {
      if (link.is_sure || !only_sure) add(link.from);
    }
  }
  return found;
}

std::vector<Use> UseGraph::uses_of(std::span<const Node> subjects) {
  std::vector<Use> uses;
  std::map<uint32_t, uint32_t> placements;  // By user.
  for (const Node node : sources_of(subjects, true)) {
    if (nodes_[node].user != kNoUser) uses.push_back({.user = nodes_[node].user});
    for (const Link& link : nodes_[node].links) {
      if (link.times != 0) placements[nodes_[link.from].user] += link.times;
    }
  }
  for (Use& use : uses) {
    if (const auto placed = placements.find(use.user); placed != placements.end()) use.times = placed->second;
  }
  std::ranges::sort(uses, {}, [&](const Use& use) { return std::pair(users_[use.user].kind, use.user); });
  return uses;
}

bool UseGraph::may_be_reached(std::span<const Node> subjects) {
  const auto may_be_met = [&](Node node) { return nodes_[node].may_be_met; };
  return std::ranges::any_of(subjects, may_be_met) || std::ranges::any_of(sources_of(subjects, false), may_be_met);
}

}  // namespace granary::kinds
