#pragma once

// The flags that say how a client and an INPUT are opened, shared by the commands that read them.

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "client/client.hpp"
#include "kinds/opened.hpp"

namespace granary::cli {

struct ClientFlags {
  std::vector<std::string> roots;
  std::string keys;
  std::string locale;
  std::string tables;
  bool verbose = false;

  // Adds --root, --keys and --verbose.
  void add_to(Command& command);
  // Adds --locale and --tables, for a command that knows items and monsters by number.
  void add_table_flags_to(Command& command);
  // For a command that takes INPUTs. Each root that is opened silences the warnings that its granary.toml lists.
  client::ClientOptions options() const;
  // For a command that takes a ROOT: each --root is searched after it. Only `config` silences, or else ROOT's own file.
  client::ClientOptions options(const std::string& root, const std::string& config = {}) const;
};

struct ActorFlags {
  kinds::Outfit worn;
  std::string hand;
  std::string alpha;
  bool no_trees = false;
  bool collision = false;
  std::optional<int> shine;

  // Adds --model, --shape, --hair, --weapon, --hand, --lod, --race, --wear and --mount: what is worn.
  void add_to(Command& command);
  // Adds --shine, --alpha, --effect, --no-trees and --collision: how it is shown.
  void add_material_flags_to(Command& command);
  kinds::Outfit outfit() const;
  kinds::OpenOptions options() const;
};

Option keys_option(std::string& file);

// --motion, into a string, or into a vector if it may repeat.
Option motion_option(Target target);

}  // namespace granary::cli
