#include "platforms/game/plan.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "formats/metin2/codes.hpp"
#include "platforms/game/codes.hpp"
#include "platforms/game/rules.hpp"
#include "platforms/game/writer.hpp"

namespace granary::game {
namespace {

// A file that is to be an entry, in the place of any that has its name.
struct Arrival {
  const Placed* output = nullptr;
  const FileSource* folder = nullptr;
  uint64_t token = 0;  // Of the file in the folder.
};

using Arrivals = std::map<std::string_view, Arrival>;

void blame(PackPlan& plan, Diagnostic problem, std::string_view package) {
  plan.problems.push_back(std::move(problem).in(package));
  plan.culprits.emplace_back(package);
}

// A file that is cooked from another replaces the packed one of its name, but not one that somebody has edited.
void add_outputs(PackPlan& plan, Arrivals& arrivals) {
  for (const Placed* output : plan.outputs) {
    const Placed*& holder = arrivals[output->label.name].output;
    const auto yields = [](const Placed* one) { return one->same_as_twin && one->label.source == one->label.name; };
    if (holder == nullptr || yields(holder)) {
      holder = output;
    } else if (!yields(output) && holder->content != output->content) {
      blame(plan,
            error(metin2::kPackNameClash, "both it and '{}' give the file '{}'", holder->label.source,
                  output->label.name),
            output->label.source);
    }
  }
}

void add_hidden_files(const Target& target, const cook::Config& config, Arrivals& arrivals) {
  for (const SourcePack* source : target.sources) {
    for (const FileEntry& file : source->hidden) {
      if (is_left_out(file.name) || cook::matches_any(config.never_cook, file.name)) continue;
      arrivals.try_emplace(file.name, Arrival{.folder = source->folder, .token = file.version.token});
    }
  }
}

void add_source_entries(PackPlan& plan, const cook::Config& config, const Arrivals& arrivals) {
  for (const SourceEntry& entry : plan.target->entries) {
    Item item{.name = entry.name, .path = entry.entry->path, .twin = &entry};
    const auto found = arrivals.find(entry.name);
    if (found == arrivals.end() && cook::matches_any(config.never_cook, entry.name)) continue;
    if (found != arrivals.end() && (found->second.output == nullptr || !found->second.output->same_as_twin)) {
      const SourceEntry* first = plan.target->twin_of(entry.name);
      // A second entry with the very same name is replaced as well, or it might win in the game.
      if (first != &entry && first->entry->path == item.path) continue;
      if (first == &entry) {
        item.output = found->second.output;
        item.folder = found->second.folder;
      }
    }
    plan.items.push_back(std::move(item));
  }
}

Result<std::string> path_of(std::string_view name, const Arrival& arrival, const cook::Config& config) {
  if (arrival.output != nullptr) {
    return entry_path(name, arrival.output->label.on_disk, static_cast<int>(arrival.output->label.code_page));
  }
  const double* code_page = std::get_if<double>(config.setting(kPlatformName, name, kCodePageSetting.key));
  return entry_path(name, is_ascii(name) ? "" : arrival.folder->provenance(name).spelling,
                    code_page != nullptr ? static_cast<int>(*code_page) : 0);
}

void add_new_entries(PackPlan& plan, const cook::Config& config, const Arrivals& arrivals) {
  for (const auto& [name, arrival] : arrivals) {
    if (plan.target->twin_of(name) != nullptr) continue;
    Result<std::string> path = path_of(name, arrival, config);
    if (!path) {
      blame(plan, std::move(path.error()), arrival.output != nullptr ? arrival.output->label.source : name);
      continue;
    }
    if (arrival.output != nullptr && arrival.output->size == 0) plan.problems.push_back(empty_file_warning(name));
    plan.items.push_back(
        {.name = std::string(name), .path = std::move(*path), .output = arrival.output, .folder = arrival.folder});
  }
}

// Before anything is written. Files in folders are not stored yet, so writing may find the pack too large after all.
void check_size(PackPlan& plan) {
  uint64_t size = 0;
  for (const Item& item : plan.items) {
    if (item.folder != nullptr) continue;
    size += metin2::reserved_size(item.output != nullptr ? item.output->size : item.twin->entry->stored_size);
  }
  if (Result<> fits = metin2::check_pack_size(size); !fits) {
    plan.problems.push_back(std::move(fits.error()).in(plan.target->data_file));
  }
}

Hash hash_contents(const PackPlan& plan, const Arrivals& arrivals) {
  Bytes all;
  cook::Encoder encode(all);
  encode(plan.target->index_file, plan.target->data_file);
  for (const Item& item : plan.items) {
    encode(item.path, item.output != nullptr ? item.output->content : Hash{},
           item.folder != nullptr ? arrivals.at(item.name).token : 0);
  }
  return hash_bytes(all);
}

using ItemPair = std::pair<const Item*, const Item*>;

// The second of each pair is in no source pack.
std::vector<ItemPair> with_equal_checksums(std::span<const Item* const> items) {
  std::vector<std::pair<uint32_t, const Item*>> sums;
  sums.reserve(items.size());
  for (const Item* item : items) sums.emplace_back(crc32(as_bytes(item->path)), item);
  std::ranges::stable_sort(sums, {}, [](const auto& sum) { return std::pair(sum.first, sum.second->twin == nullptr); });
  std::vector<ItemPair> pairs;
  for (size_t i = 1; i < sums.size(); ++i) {
    if (sums[i - 1].first == sums[i].first && sums[i].second->twin == nullptr) {
      pairs.emplace_back(sums[i - 1].second, sums[i].second);
    }
  }
  return pairs;
}

}  // namespace

void complete(PackPlan& plan, const cook::Config& config) {
  const Target& target = *plan.target;
  if (target.sealed != nullptr) {
    const auto is_lost = [&](const SourcePack* other) {
      return other != target.sealed && (other->folder == nullptr || !other->hidden.empty());
    };
    if (std::ranges::any_of(target.sources, is_lost)) {
      plan.problems.push_back(
          error(kPackSealed, "its index cannot be read, so it cannot be joined with the other pack of that name")
              .in(target.index_file));
    }
    return;
  }
  Arrivals arrivals;
  add_outputs(plan, arrivals);
  add_hidden_files(target, config, arrivals);
  add_source_entries(plan, config, arrivals);
  add_new_entries(plan, config, arrivals);
  for (Diagnostic& clash : find_clashes(plan.items)) {
    const Placed* output = arrivals.at(clash.file).output;
    if (output != nullptr) plan.culprits.push_back(output->label.source);
    plan.problems.push_back(std::move(clash));
  }
  check_size(plan);
  plan.contents = hash_contents(plan, arrivals);
}

Diagnostics find_clashes(std::span<const Item> items) {
  std::vector<const Item*> all;
  all.reserve(items.size());
  for (const Item& item : items) all.push_back(&item);
  Diagnostics clashes;
  for (const auto& [first, second] : with_equal_checksums(all)) {
    const std::string_view what = first->path == second->path ? "bytes" : "CRC-32";
    clashes.push_back(error(metin2::kPackNameClash, "in a pack its name has the same {} as '{}'", what, first->name)
                          .in(second->name));
  }
  return clashes;
}

Diagnostics find_clashes_between(std::span<const PackPlan> plans) {
  std::vector<const Item*> all;
  for (const PackPlan& plan : plans) {
    if (has_errors(plan.problems)) continue;
    for (const Item& item : plan.items) all.push_back(&item);
  }
  Diagnostics clashes;
  for (const auto& [first, second] : with_equal_checksums(all)) {
    if (first->path == second->path) continue;
    clashes.push_back(
        warning(kSameChecksum, "its name has the same CRC-32 as '{}' in another pack", first->name).in(second->name));
  }
  return clashes;
}

Diagnostic empty_file_warning(std::string_view name) {
  return warning(kEmptyEntry, "it is empty, and is packed anyway").in(name);
}

}  // namespace granary::game
