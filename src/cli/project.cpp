#include "cli/project.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace granary::cli {

Option config_option(std::string* file) {
  return {"--config", file, "Settings to use instead of the root's granary.toml", "FILE"};
}

Option cook_output_option(std::string* folder) {
  return {.names = "-o,--output",
          .target = folder,
          .help = "The cook's output folder",
          .value_name = "OUT",
          .required = true};
}

Option platform_option(std::vector<std::string>* lists) {
  std::vector<std::string> names;
  for (const cook::Platform& platform : platforms::all()) names.push_back(platform.name);
  const std::string all_but_last = join(std::span(names).first(names.size() - 1), ", ");
  return {.names = "--platform",
          .target = lists,
          .help = fmt::format("One or more of {} and {}, with commas between", all_but_last, names.back()),
          .value_name = "LIST"};
}

void ProjectFlags::add_to(Command& command) {
  command.options.push_back(
      {.names = "ROOT", .target = &project.root, .help = "The client's folder", .value_name = "DIR", .required = true});
  command.options.push_back(cook_output_option(&project.output));
  command.options.push_back(platform_option(&project.platforms));
  command.options.push_back(config_option(&project.config));
  command.options.push_back({"--json", &json, "Print the result as JSON"});
  client.add_to(command);
}

tasks::ProjectOptions ProjectFlags::options() const {
  tasks::ProjectOptions all = project;
  all.further_roots = client.roots;
  all.keys = client.keys;
  all.on_root = client.options(project.root, project.config).on_root;
  return all;
}

}  // namespace granary::cli
