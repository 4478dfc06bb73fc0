#pragma once

// granary.toml, and opening a client as a project to cook.

#include "client/client.hpp"
#include "cook/cook.hpp"
#include "platforms/platforms.hpp"

namespace granary::tasks {

// Paths are as the user gave them.
struct ProjectOptions {
  std::string root;
  std::string output;
  std::string config;                  // Read instead of the root's granary.toml, which need not exist.
  std::vector<std::string> platforms;  // Names, or lists of them with commas. Empty for those of granary.toml.
  std::vector<std::string> further_roots;
  std::string keys;
  std::string cache_folder;  // Of a shared cache; empty for none.
  std::function<void(const client::RootSummary&)> on_root;

  std::string config_path() const;
};

struct OpenProject {
  std::shared_ptr<const client::Client> client;
  cook::Project project;
  Diagnostics problems;  // With the client's packs.
};

// `known` are the platforms to choose from, of which the first is the default. granary.toml may name only those, and
// only the settings that their recipes declare. Fails if the output would lie among the sources. Writes nothing.
Result<OpenProject> open_project(const ProjectOptions& options,
                                 std::span<const cook::Platform> known = platforms::all());

// The platforms that `lists` name, each once.
Result<std::vector<cook::Platform>> choose_platforms(std::span<const std::string> lists,
                                                     std::span<const cook::Platform> known);

// The file of keys that `config`, or else the root's granary.toml, names. Empty if it names none, or is not valid.
Path keys_named_in(const std::string& root, const std::string& config);

// The codes that are not to be reported, from `config` or else the root's granary.toml. The whole file must be valid.
Result<std::vector<std::string>> silenced_codes(const std::string& root, const std::string& config,
                                                std::span<const cook::Platform> known = platforms::all());

}  // namespace granary::tasks
