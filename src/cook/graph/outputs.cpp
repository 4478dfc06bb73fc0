// Which outputs a platform consists of, once those that stand in each other's way have been dealt with.

#include <algorithm>

#include "cook/codes.hpp"
#include "cook/graph/platform_cook.hpp"

namespace granary::cook {
namespace {

using Clash = std::pair<std::string, std::string>;

// Names that cannot both exist: equal ones, and as loose files, one that is a folder of the other. `files` is sorted.
std::vector<Clash> find_clashes(std::span<const OutputFile> files, bool are_loose) {
  std::vector<Clash> clashes;
  for (size_t i = 0; i < files.size(); ++i) {
    const std::string& name = files[i].name;
    for (const OutputFile& later : files.subspan(i + 1)) {
      if (!later.name.starts_with(name)) break;
      if (later.name == name || (are_loose && later.name[name.size()] == '/')) clashes.emplace_back(name, later.name);
    }
  }
  return clashes;
}

}  // namespace

// Sorted by name.
std::vector<OutputFile> PlatformCook::list_outputs() {
  std::vector<OutputFile> files;
  files.reserve(rows_.size());
  for (const Row& row : rows_) {
    if (!is_shipped(row.after)) continue;
    for (const Artifact& output : row.after->work.outputs) {
      std::string name;
      name.reserve(row.name.size() + output.name.size());
      name.append(row.name).append(output.name);
      files.push_back({std::move(name), output.hash, output.size});
    }
  }
  if (!std::ranges::is_sorted(files, {}, &OutputFile::name)) std::ranges::stable_sort(files, {}, &OutputFile::name);
  const std::vector<Clash> clashes = find_clashes(files, is_loose());
  if (clashes.empty()) return files;
  fail_clashes(clashes);
  return list_outputs();
}

// Both sides fail, so that neither wins by its thread's luck or by having been cooked first.
void PlatformCook::fail_clashes(std::span<const Clash> clashes) {
  std::map<std::string, std::vector<Row*>> claims;
  for (Row& row : rows_) {
    if (!is_shipped(row.after)) continue;
    for (const Artifact& output : row.after->work.outputs) claims[row.after->name + output.name].push_back(&row);
  }
  const auto fail_all = [&](const std::vector<Row*>& rivals, const Diagnostic& clash) {
    for (Row* row : rivals) {
      if (!is_shipped(row->after)) continue;
      if (row->node != nullptr) row->node->trouble = std::make_unique<Diagnostic>(clash);
      row->after = bare_record(*row, Kind::Uncooked, row->after->content, row->after->source_token);
    }
  };
  for (const auto& [name, other_name] : clashes) {
    const std::string_view one = claims[name].front()->name;
    const std::string_view other = claims[other_name].back()->name;
    const Diagnostic clash =
        name == other_name
            ? error(kOutputClash, "'{}' and '{}' both write '{}'", one, other, name)
            : error(kOutputClash, "'{}' writes the file '{}', and '{}' needs a folder of that name", one, name, other);
    fail_all(claims[name], clash);
    fail_all(claims[other_name], clash);
  }
}

// What is in a package's way may be an output that no longer ships, and that is known only after the last wave.
std::vector<OutputFile> PlatformCook::ship_blocked(std::vector<OutputFile> shipped) {
  const auto is_blocked = [](const Row& row) { return row.node != nullptr && row.node->blocked && !row.node->trouble; };
  if (std::ranges::none_of(rows_, is_blocked)) return shipped;
  for (const std::string& name : files_of_records()) folder_.adopt(name);
  remove_stale(shipped);  // What fails here is met again, and reported, by `publish`.
  for (Row& row : rows_) {
    if (!is_blocked(row)) continue;
    graph_.ship_blocked(*row.node);
    decide(row);
  }
  return list_outputs();
}

}  // namespace granary::cook
