#pragma once

// The panel that lists a client's files.

#include <vector>

#include "viewer/widgets.hpp"

namespace granary::viewer {

// The folder to show with each of those names. Where files have one name, the leading folders that they all share are
// left out, so that a narrow panel shows what tells them apart.
std::vector<std::string_view> telling_folders(std::span<const std::string* const> names);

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
  void show_file(const std::string& name, std::string_view label, std::optional<std::string_view> folder = {});

  std::vector<std::string> names_;
  std::vector<const std::string*> matches_;
  std::vector<std::string_view> match_folders_;
  SearchBox search_;
  std::string current_;
  std::string clicked_;
  bool revealing_ = false;
};

}  // namespace granary::viewer
