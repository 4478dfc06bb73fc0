#pragma once

// granary.toml, and the flags that `cook` and `diff` share.

#include "cli/input_options.hpp"
#include "cook/cook.hpp"

namespace granary::cli {

// --config FILE
Option config_option(std::string* file);

// The settings in `file`, or if that is empty in the root's granary.toml, which need not exist.
Result<cook::Config> load_config(const std::string& root, const std::string& file);

// --platform A,B, which may repeat.
Option platform_option(std::vector<std::string>* lists);
// The platforms that such lists name, each once.
Result<std::vector<cook::Platform>> choose_platforms(std::span<const std::string> lists);

struct OpenProject {
  std::shared_ptr<const client::Client> client;
  cook::Project project;
  Diagnostics problems;  // With the client's packs.
};

struct ProjectFlags {
  std::string root;
  std::string output;
  std::string config;
  std::vector<std::string> platforms;
  ClientFlags client;
  std::vector<std::string> excluded;  // Further folders that hold no sources.
  bool json = false;

  void add_to(Command& command);
  std::string config_path() const;
  Result<OpenProject> open() const;
};

}  // namespace granary::cli
