#include "tasks/check/tracing.hpp"

#include <algorithm>
#include <utility>

#include "base/virtual_path.hpp"
#include "formats/image/image.hpp"
#include "kinds/kind.hpp"
#include "tasks/check/mentions.hpp"
#include "tasks/check/strays.hpp"

namespace granary::tasks {
namespace {

std::string highest_absent_folder(const kinds::NameIndex& files, std::string_view package) {
  std::string_view absent;
  for (std::string_view folder = folder_of(package); !folder.empty(); folder = folder_of(folder)) {
    if (!files.below(folder).empty()) break;
    absent = folder;
  }
  return std::string(absent);
}

}  // namespace

Tracer::Tracer(kinds::CrossChecking& checking, std::span<const kinds::CheckedFile> checked,
               const kinds::KindTable& kinds)
    : checking_(checking), checked_(checked), needs_a_name_(checked.size()) {
  const kinds::NameIndex& files = checking.files;
  const bool has_python = !files.namesakes("playersettingmodule.py").empty();
  const bool knows_users = has_users(files) && !checking.has_unread_parts;
  for (size_t file = 0; file < checked.size(); ++file) {
    const std::string& package = checking.name(file);
    const kinds::Kind* kind = kinds.claiming(package);
    needs_a_name_[file] = kind != nullptr && kind->needs_referrer && !may_be_loaded_by_code(package, has_python);
    const bool needs_a_link = needs_a_name_[file] || checking.requires_link(file);
    if (!knows_users || !needs_a_link) checking.graph.may_be_met(file);
  }

  // What a broken file names is not known, and most files name their neighbours. Pictures name nothing.
  std::map<std::string_view, kinds::UseGraph::Node> folders;
  for (size_t file = 0; file < checked.size(); ++file) {
    if (!checked[file].has_failed || image::has_image_extension(checking.name(file))) continue;
    const std::string_view folder = folder_of(checking.name(file));
    const auto [neighbours, is_new] = folders.try_emplace(folder);
    if (is_new) neighbours->second = checking.graph.add_node();
    checking.graph.may_link(file, neighbours->second);
    if (!is_new) continue;
    for (const FileEntry& other : files.below(folder)) {
      if (folder_of(other.name) != folder || other.name == checking.name(file)) continue;
      checking.may_link(neighbours->second, other.name);
    }
  }
}

void Tracer::read_mentions() {
  if (!std::exchange(has_mentions_, true)) link_mentions(checking_, checked_);
}

bool Tracer::is_unnamed(size_t file) {
  read_mentions();
  return needs_a_name_[file] && !checking_.is_used(file);
}

Reach Tracer::reach_without_users(std::span<const kinds::UseGraph::Node> subjects) {
  if (checking_.graph.may_be_reached(subjects)) return Reach::Unknown;
  // With unread parts every file may be met already, and mentions lead only to files.
  if (!checking_.has_unread_parts) read_mentions();
  return checking_.graph.may_be_reached(subjects) ? Reach::Unknown : Reach::Unused;
}

Trace Tracer::trace(const kinds::Finding& finding) {
  Trace trace{.missing = finding.missing, .missing_folder = highest_absent_folder(checking_.files, finding.missing)};
  std::vector<kinds::UseGraph::Node> subjects = finding.subjects;
  if (subjects.empty()) {
    const std::optional<size_t> file = checking_.files.index_of(finding.diagnostic.file);
    if (!file) return trace;
    subjects.push_back(checking_.graph.node_at(*file, finding.diagnostic.line));
  }
  trace.uses = checking_.graph.uses_of(subjects);
  trace.reach = trace.uses.empty() ? reach_without_users(subjects) : Reach::Used;
  return trace;
}

}  // namespace granary::tasks
