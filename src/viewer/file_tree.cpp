#include "viewer/file_tree.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/text.hpp"
#include "base/virtual_path.hpp"

namespace granary::viewer {

std::vector<std::string_view> telling_folders(std::span<const std::string* const> names) {
  struct Namesakes {
    std::string_view shared;  // The start of all their folders.
    size_t count = 0;
  };
  std::unordered_map<std::string_view, Namesakes> by_file_name;
  for (const std::string* name : names) {
    const std::string_view folder = folder_of(*name);
    Namesakes& group = by_file_name[file_name_of(*name)];
    if (++group.count == 1) group.shared = folder;
    group.shared = {group.shared.begin(), std::ranges::mismatch(group.shared, folder).in1};
  }

  std::vector<std::string_view> folders;
  for (const std::string* name : names) {
    const Namesakes& group = by_file_name[file_name_of(*name)];
    const size_t slash = group.count > 1 ? group.shared.rfind('/') : std::string_view::npos;
    folders.push_back(folder_of(*name).substr(slash == std::string_view::npos ? 0 : slash + 1));
  }
  return folders;
}

void FileTree::set_names(std::vector<std::string> names) {
  names_ = std::move(names);
  revealing_ = true;
  search();
}

void FileTree::reveal(std::string name) {
  revealing_ = revealing_ || name != current_;
  current_ = std::move(name);
}

void FileTree::search() {
  matches_.clear();
  if (search_.empty()) return;
  for (const std::string& name : names_) {
    if (search_.matches(name)) matches_.push_back(&name);
  }
  match_folders_ = telling_folders(matches_);
}

std::string FileTree::show() {
  if (search_.show("Search files")) search();
  if (ImGui::BeginChild("files")) {
    if (search_.empty()) {
      show_folder(names_, 0);
      revealing_ = false;
    } else {
      show_matches();
    }
  }
  ImGui::EndChild();
  return std::exchange(clicked_, {});
}

void FileTree::show_matches() {
  if (matches_.empty()) dim_text("No file matches.");
  ImGuiListClipper rows;
  rows.Begin(static_cast<int>(matches_.size()));
  while (rows.Step()) {
    for (int i = rows.DisplayStart; i < rows.DisplayEnd; ++i) {
      show_file(*matches_[i], file_name_of(*matches_[i]), match_folders_[i]);
      tooltip(*matches_[i]);
    }
  }
}

// The names below any one folder are a run of the sorted list. Subfolders come before files.
void FileTree::show_folder(std::span<const std::string> names, size_t prefix_length) {
  std::vector<const std::string*> files;
  while (!names.empty()) {
    const std::string_view first = names.front();
    const size_t slash = first.find('/', prefix_length);
    if (slash == std::string_view::npos) {
      files.push_back(&names.front());
      names = names.subspan(1);
      continue;
    }
    const std::string_view prefix = first.substr(0, slash + 1);
    const auto end =
        std::ranges::partition_point(names, [&](const std::string& name) { return name.starts_with(prefix); });
    const std::string label = printable(first.substr(prefix_length, slash - prefix_length));
    if (revealing_ && current_.starts_with(prefix)) ImGui::SetNextItemOpen(true);
    if (ImGui::TreeNodeEx(label.c_str(), ImGuiTreeNodeFlags_SpanAvailWidth, "%s", label.c_str())) {
      show_folder({names.begin(), end}, prefix.size());
      ImGui::TreePop();
    }
    names = {end, names.end()};
  }
  ImGui::Indent(ImGui::GetStyle().FramePadding.x);
  for (const std::string* name : files) show_file(*name, std::string_view(*name).substr(prefix_length));
  ImGui::Unindent(ImGui::GetStyle().FramePadding.x);
}

void FileTree::show_file(const std::string& name, std::string_view label, std::optional<std::string_view> folder) {
  if (list_row(static_cast<int>(&name - names_.data()), label, name == current_, folder)) {
    current_ = name;
    clicked_ = name;
  }
  if (revealing_ && search_.empty() && name == current_ && !ImGui::IsItemVisible()) ImGui::SetScrollHereY();
}

}  // namespace granary::viewer
