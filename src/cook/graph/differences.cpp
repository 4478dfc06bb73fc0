#include "cook/graph/differences.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/virtual_path.hpp"

namespace granary::cook {
namespace {

// Finds a name in a list sorted by name.
template <class T>
T* find_named(std::span<T> items, std::string_view name) {
  const auto found = std::ranges::lower_bound(items, name, {}, [](const T& t) { return std::string_view(t.name); });
  return found != items.end() && found->name == name ? &*found : nullptr;
}

// A package with a state, and the record that it had.
struct Vertex {
  PackageState* package;
  const Record* record;
};

class Walk {
 public:
  // `records` runs parallel to `packages`.
  Walk(std::span<PackageState> packages, std::span<const Record* const> records) {
    has_changed_script_ = std::ranges::any_of(packages, [](const PackageState& package) {
      return package.state.kind == Kind::Script && package.state.change != Change::Identical;
    });
    for (size_t i = 0; i < packages.size(); ++i) {
      const Vertex vertex{&packages[i], records[i]};
      if (vertex.package->state.change == Change::Identical) {
        add_edges(vertex);
      } else {
        pending_.push_back(vertex);
      }
    }
  }

  // A partial cook can bring a file's record up to date and leave its readers behind.
  void start_from_stale_readers(std::span<const CurrentPackage> current) {
    for (const auto& [reader, read] : file_reads_) {
      const CurrentPackage* file = find_named(current, read->name);
      if ((file != nullptr ? file->content : Hash{}) != read->answer) modify(reader);
    }
  }

  void run() {
    while (!pending_.empty()) {
      const Vertex from = pending_.back();
      pending_.pop_back();
      const std::string_view name = from.package->name;
      if (from.package->state.kind == Kind::Script) follow(users_, name.substr(kScriptPrefix.size()), from);
      follow(readers_, name, from);
      if (from.package->state.change == Change::Modified) {
        follow(referencers_, name, from);
        continue;
      }
      follow(seekers_, name, from);
      for (std::string_view folder = name; !folder.empty();) {
        folder = folder_of(folder);
        follow(listers_, folder, from);
      }
    }
  }

 private:
  using Edges = std::unordered_map<std::string_view, std::vector<Vertex>>;

  void add_edges(Vertex from) {
    const Work& work = from.record->work;
    if (has_changed_script_ && !from.record->recipe.empty()) users_[from.record->recipe].push_back(from);
    for (const std::string& target : work.hard_edges) referencers_[target].push_back(from);
    for (const std::string& actor : work.external_actors) readers_[actor].push_back(from);
    for (const Read& read : work.reads) {
      if (read.kind == ReadKind::File) file_reads_.emplace_back(from, &read);
      if (read.kind == ReadKind::File || read.kind == ReadKind::Result) readers_[read.name].push_back(from);
      if (read.kind == ReadKind::Lookup || read.kind == ReadKind::Provenance) seekers_[read.name].push_back(from);
      if (read.kind == ReadKind::Listing) listers_[read.name].push_back(from);
    }
  }

  void follow(const Edges& edges, std::string_view key, Vertex from) {
    const auto found = edges.find(key);
    if (found == edges.end()) return;
    for (const Vertex referencer : found->second) {
      // An external actor points back at its map. Following that would let one moved object dirty every sector.
      const bool is_own_actor =
          from.record != nullptr && std::ranges::contains(from.record->work.external_actors, referencer.package->name);
      if (!is_own_actor) modify(referencer);
    }
  }

  void modify(Vertex vertex) {
    if (vertex.package->state.change != Change::Identical) return;  // Visited already.
    vertex.package->state.change = Change::Modified;
    pending_.push_back(vertex);
  }

  bool has_changed_script_ = false;  // If not, `users_` is left empty: it would hold every package.
  // Each edge is kept under its target.
  Edges users_;        // Of a recipe.
  Edges readers_;      // Build edges.
  Edges referencers_;  // Hard edges.
  Edges seekers_;      // Look-ups, which only a package that comes or goes can change.
  Edges listers_;      // The same for folders.
  std::vector<std::pair<Vertex, const Read*>> file_reads_;
  std::vector<Vertex> pending_;
};

}  // namespace

std::string to_string(State state) {
  constexpr std::array kChanges{"Identical", "Modified", "Removed"};
  constexpr std::array kKinds{"Cooked", "Uncooked", "NeverCookPlaceholder", "Script"};
  if (state.change == Change::New) return "New";
  return std::string(kChanges[static_cast<size_t>(state.change)]) + kKinds[static_cast<size_t>(state.kind)];
}

const State* Differences::find(std::string_view name) const {
  const PackageState* package = find_named(std::span(packages), name);
  return package != nullptr ? &package->state : nullptr;
}

Differences compute_differences(std::span<const Record> previous, std::span<const CurrentPackage> current,
                                bool recurse) {
  Differences differences;
  std::vector<const Record*> records;
  differences.packages.reserve(current.size());
  records.reserve(current.size());
  const auto add = [&](std::string_view name, State state, const Record* record) {
    differences.packages.push_back({name, state});
    records.push_back(record);
  };

  auto next = current.begin();
  for (const Record& record : previous) {
    for (; next != current.end() && next->name < record.name; ++next) add(next->name, {}, nullptr);
    if (next != current.end() && next->name == record.name) {
      const Change change = next->content == record.content ? Change::Identical : Change::Modified;
      ++next;
      add(record.name, {change, record.kind}, &record);
    } else if (record.generator.empty()) {
      add(record.name, {Change::Removed, record.kind}, &record);
    } else if (find_named(current, record.generator) == nullptr) {
      add(record.name, {Change::Removed, Kind::Cooked}, &record);
    } else {
      differences.generated[record.generator].push_back(record.name);
    }
  }
  for (; next != current.end(); ++next) add(next->name, {}, nullptr);

  if (recurse) {
    Walk walk(differences.packages, records);
    walk.start_from_stale_readers(current);
    walk.run();
  }
  return differences;
}

}  // namespace granary::cook
