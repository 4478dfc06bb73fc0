#pragma once

// The flags that name a project, which `cook`, `diff`, `why` and `check` share.

#include "cli/input_options.hpp"
#include "tasks/project.hpp"

namespace granary::cli {

// --config FILE
Option config_option(std::string* file);
// -o OUT
Option cook_output_option(std::string* folder);
// --platform A,B, which may repeat.
Option platform_option(std::vector<std::string>* lists);

struct ProjectFlags {
  tasks::ProjectOptions project;
  ClientFlags client;
  bool json = false;

  void add_to(Command& command);
  tasks::ProjectOptions options() const;
};

}  // namespace granary::cli
