#pragma once

// The panel that lists a client's files.

#include <vector>

#include "viewer/widgets.hpp"

namespace granary::viewer {

class FileTree {
 public:
  // Sorted package names.
  void set_names(std::vector<std::string> names);
  // Marks that file, and unfolds the folders above it.
  void reveal(std::string name);

  // Gives the name that was clicked, or "".
  std::string show();

 private:
  void search();
  void show_matches();
  void show_folder(std::span<const std::string> names, size_t prefix_length);
  void show_file(const std::string& name, std::string_view label);

  std::vector<std::string> names_;
  std::vector<const std::string*> matches_;
  SearchBox search_;
  std::string current_;
  std::string clicked_;
  bool revealing_ = false;
};

}  // namespace granary::viewer
