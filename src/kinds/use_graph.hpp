#pragma once

// What leads to what in a client, so that `check` can say through which items, monsters and maps players meet a fault.

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace granary::kinds {

// Something that players meet.
struct User {
  enum class Kind : uint8_t { Player, Item, Mob, Map };

  Kind kind = Kind::Item;
  std::string name;  // "warrior_m", "item 19, Sword+9", "monster 101, Wild Dog", or a map's folder.
};

struct Use {
  uint32_t user = 0;   // Into UseGraph::users.
  uint32_t times = 0;  // How often a map places the thing; else 0.
};

// A node is mostly a file, a line of a file that has users of its own, or a user. A link is sure, or only possible.
class UseGraph {
 public:
  using Node = size_t;

  // The files are the first nodes, at their places in the index.
  explicit UseGraph(size_t files) : nodes_(files) {}

  Node add_node();
  Node add_user(User user);
  // Sets a line apart from its file: those who use the file do not thereby meet what that line names.
  Node set_apart(size_t file, uint32_t line);
  // The line if it is set apart, else its file.
  Node node_at(size_t file, uint32_t line) const;

  void link(Node from, Node to, uint32_t times = 0);
  void may_link(Node from, Node to);
  // Something that is not seen may lead to it, such as the game's code.
  void may_be_met(Node node) { nodes_[node].may_be_met = true; }

  const std::vector<User>& users() const { return users_; }
  // Those from which sure links lead to one of the nodes: by kind, and then in the order of their adding.
  std::vector<Use> uses_of(std::span<const Node> subjects);
  // False only if no links of any sort lead to any of them.
  bool may_be_reached(std::span<const Node> subjects);

 private:
  static constexpr uint32_t kNoUser = UINT32_MAX;

  struct Link {
    uint32_t from = 0;
    uint32_t times = 0;
    bool is_sure = true;
  };
  struct Entry {
    std::vector<Link> links;  // That lead here.
    uint32_t user = kNoUser;
    uint32_t last_search = 0;
    bool may_be_met = false;
  };

  // The subjects, and all nodes that lead to them.
  std::vector<Node> sources_of(std::span<const Node> subjects, bool only_sure);

  std::vector<Entry> nodes_;
  std::vector<User> users_;
  std::map<std::pair<size_t, uint32_t>, Node> lines_;
  uint32_t searches_ = 0;
};

}  // namespace granary::kinds
