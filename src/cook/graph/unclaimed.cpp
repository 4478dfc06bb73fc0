#include "cook/graph/unclaimed.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/virtual_path.hpp"

namespace granary::cook {

std::vector<Unclaimed> count_unclaimed(Graph& graph) {
  std::unordered_map<std::string_view, bool> was_read;
  for (const Node& node : graph.sources()) {
    if (node.recipe == nullptr && !node.never_cook && node.name != kConfigName) was_read.emplace(node.name, false);
  }
  if (was_read.empty()) return {};

  const auto note_reads = [&](const Node& node) {
    if (node.record == nullptr) return;
    for (const Read& read : node.record->work.reads) {
      if (read.kind != ReadKind::File) continue;
      if (const auto found = was_read.find(read.name); found != was_read.end()) found->second = true;
    }
  };
  std::ranges::for_each(graph.sources(), note_reads);
  std::ranges::for_each(graph.generated(), note_reads);

  std::map<std::string_view, Unclaimed> by_extension;
  for (const auto& [name, read] : was_read) {
    Unclaimed& count = by_extension[extension_of(name)];
    ++count.files;
    if (read) ++count.read;
  }
  std::vector<Unclaimed> counts;
  counts.reserve(by_extension.size());
  for (const auto& [extension, count] : by_extension) {
    counts.push_back({.extension = std::string(extension), .files = count.files, .read = count.read});
  }
  std::ranges::stable_sort(counts, std::greater<>(), &Unclaimed::files);
  return counts;
}

}  // namespace granary::cook
