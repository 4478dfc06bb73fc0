#include "cook/graph/shards.hpp"

#include <algorithm>
#include <map>
#include <queue>

#include "base/virtual_path.hpp"

namespace granary::cook {
namespace {

// The cost of any package, in bytes of source, so that many tiny ones do not all go to one shard.
constexpr uint64_t kOverhead = 4096;

// 0 for a file that is not cooked.
std::vector<uint64_t> weigh(std::span<const FileEntry> files, const Platform& platform, const Config& config) {
  std::vector<uint64_t> weights(files.size());
  std::map<std::string_view, size_t> generators;  // By folder.
  std::vector<size_t> unclaimed;
  for (size_t i = 0; i < files.size(); ++i) {
    const std::string& name = files[i].name;
    const auto recipe = std::ranges::find_if(platform.recipes, [&](auto& r) { return r.claims && r.claims(name); });
    if (recipe == platform.recipes.end()) {
      unclaimed.push_back(i);
    } else if (!matches_any(config.never_cook, name)) {
      weights[i] = files[i].version.size + kOverhead;
      if (recipe->generates) generators.emplace(folder_of(name), i);
    }
  }
  for (const size_t i : unclaimed) {
    std::string_view folder = folder_of(files[i].name);
    while (!folder.empty() && !generators.contains(folder)) folder = folder_of(folder);
    if (!folder.empty()) weights[generators[folder]] += files[i].version.size;
  }
  return weights;
}

}  // namespace

std::vector<size_t> assign_shards(std::span<const FileEntry> files, const Platform& platform, const Config& config,
                                  size_t count) {
  const std::vector<uint64_t> weights = weigh(files, platform, config);
  std::vector<size_t> order;
  for (size_t i = 0; i < files.size(); ++i) {
    if (weights[i] != 0) order.push_back(i);
  }
  std::ranges::stable_sort(order, std::greater<>(), [&](size_t i) { return weights[i]; });

  using Load = std::pair<uint64_t, size_t>;  // And its shard.
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  for (size_t shard = 0; shard < std::min(count, order.size()); ++shard) loads.emplace(0, shard);
  std::vector<size_t> shards(files.size(), count);
  for (const size_t i : order) {
    const auto [load, shard] = loads.top();
    loads.pop();
    shards[i] = shard;
    loads.emplace(load + weights[i], shard);
  }
  return shards;
}

}  // namespace granary::cook
