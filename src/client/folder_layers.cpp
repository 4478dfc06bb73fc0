#include <algorithm>
#include <mutex>
#include <numeric>
#include <ranges>

#include "base/codes.hpp"
#include "base/encoding.hpp"
#include "base/folder_source.hpp"
#include "base/parallel.hpp"
#include "base/unicode.hpp"
#include "base/virtual_path.hpp"
#include "client/game_names.hpp"
#include "client/layers.hpp"
#include "formats/archive/archive.hpp"

namespace granary::client {
namespace {

// What is left of `name` below `folder`, which may be empty or all of it.
std::optional<std::string_view> rest_below(std::string_view folder, std::string_view name) {
  if (folder.empty()) return name;
  if (name == folder) return "";
  if (!name.starts_with(folder) || name[folder.size()] != '/') return std::nullopt;
  return name.substr(folder.size() + 1);
}

// Whether the game could have no use for what a listing complains of.
bool is_about_stray(const Diagnostic& problem) {
  if (problem.is(kNameClash)) return !is_game_file_name(problem.file);
  return problem.is(kFileUnreadable) && is_system_folder_name(file_name_of(problem.file));
}

std::vector<FileEntry> merge_two(std::vector<FileEntry> first, std::vector<FileEntry> second) {
  std::vector<FileEntry> both;
  both.reserve(first.size() + second.size());
  std::ranges::set_union(first | std::views::as_rvalue, second | std::views::as_rvalue, std::back_inserter(both), {},
                         &FileEntry::name, &FileEntry::name);
  return both;
}

// A folder or an archive, under the names that its mount gives.
class MountLayer final : public Layer {
 public:
  MountLayer(std::unique_ptr<FileSource> files, const Mount& mount, std::string label)
      : files_(std::move(files)),
        label_(std::move(label)),
        spelled_prefix_(mount.prefix),
        prefix_(package_name(mount.prefix)),
        pack_(repair_file_name(to_text(mount.pack.filename()))),
        hidden_(mount.hidden_files) {
    std::ranges::sort(hidden_);
  }

  Result<std::vector<FileEntry>> list(std::string_view folder, Diagnostics& problems) const override {
    const std::optional<std::string_view> inner = rest_below(folder, prefix_) ? "" : rest_below(prefix_, folder);
    if (!inner) return {};
    Diagnostics found;
    Result<std::vector<FileEntry>> entries = files_->list(*inner, found);
    if (!entries) return pass_over(std::move(entries.error()), problems);
    if (!hidden_.empty()) std::erase_if(*entries, [&](const FileEntry& file) { return hides(file.name); });
    if (!prefix_.empty()) {
      for (FileEntry& file : *entries) file.name = join_name(prefix_, file.name);
    }
    for (Diagnostic& problem : found) {
      problem.file = join_name(prefix_, problem.file);
      if (is_about_stray(problem)) problem.severity = Severity::Warning;
      problems.push_back(std::move(problem));
    }
    return entries;
  }

  std::optional<FileVersion> version(std::string_view name) const override {
    return inner_name(name).and_then([&](std::string_view inner) { return files_->version(inner); });
  }

  Result<Bytes> read(std::string_view name) const override {
    const std::optional<std::string_view> inner = inner_name(name);
    if (!inner) return not_found(name);
    Result<Bytes> bytes = files_->read(*inner);
    if (!bytes && !prefix_.empty()) bytes.error().file = name;
    return bytes;
  }

  std::string origin(std::string_view name) const override { return files_->origin(inner_name(name).value_or(name)); }

  Provenance provenance(std::string_view name) const override {
    const std::optional<std::string_view> inner = inner_name(name);
    if (!inner) return Layer::provenance(name);
    return {.spelling = to_composed(join_name(spelled_prefix_, files_->provenance(*inner).spelling)), .pack = pack_};
  }

  Result<> add_holders(Holders& holders) const override {
    Diagnostics ignored;
    GRANARY_TRY(std::vector<FileEntry> entries, list("", ignored));
    for (FileEntry& entry : entries) holders[std::move(entry.name)].push_back(label_);
    return {};
  }

 private:
  bool hides(std::string_view name) const { return !name.contains('/') && std::ranges::binary_search(hidden_, name); }

  std::optional<std::string_view> inner_name(std::string_view name) const {
    return hides(name) ? std::nullopt : rest_below(prefix_, name);
  }

  // Only a root's own folder stops a listing. A pack folder could have held any name, so its problem names none.
  Result<std::vector<FileEntry>> pass_over(Diagnostic failure, Diagnostics& problems) const {
    if ((prefix_.empty() && pack_.empty()) || !failure.is(kFileUnreadable)) return Failure(std::move(failure));
    if (prefix_.empty()) failure.message = "the pack folder " + label_ + " is skipped: " + failure.message;
    failure.file = prefix_;
    problems.push_back(std::move(failure));
    return {};
  }

  std::unique_ptr<FileSource> files_;
  std::string label_;
  std::string spelled_prefix_;
  std::string prefix_;
  std::string pack_;
  std::vector<std::string> hidden_;
};

// Asking each folder in turn suits a few look-ups, and listing them all suits many. So it asks until that has cost
// about as much as a listing, and from then on goes by a table.
class PackFoldersLayer final : public Layer {
 public:
  explicit PackFoldersLayer(Layers folders) : folders_(std::move(folders)) {}

  Result<std::vector<FileEntry>> list(std::string_view folder, Diagnostics& problems) const override {
    const std::shared_ptr<const Table> known = folder.empty() ? nullptr : table();
    std::vector<size_t> asked;
    if (known) {
      const std::string prefix = join_name(folder, "");
      for (auto row = first_from(*known, prefix); row != known->end() && row->name.starts_with(prefix); ++row) {
        asked.push_back(row->folder);
      }
      std::ranges::sort(asked);
      asked.erase(std::ranges::unique(asked).begin(), asked.end());
    } else {
      asked = all_folders();
    }
    GRANARY_TRY(Listings listings, list_each(asked, folder, problems));
    if (folder.empty() && folders_.size() > kFewFolders) {
      const std::scoped_lock lock(mutex_);
      table_ = table_of(listings);
    }
    return merge_listings(std::move(listings));
  }

  std::optional<FileVersion> version(std::string_view name) const override {
    for (const size_t i : candidates(name)) {
      if (const auto found = folders_[i]->version(name)) return found;
    }
    return std::nullopt;
  }

  Result<Bytes> read(std::string_view name) const override {
    for (const size_t i : candidates(name)) {
      if (Result<Bytes> bytes = folders_[i]->read(name); bytes || !bytes.error().is(kFileNotFound)) return bytes;
    }
    return not_found(name);
  }

  std::string origin(std::string_view name) const override {
    const Layer* holder = holder_of(name);
    return holder != nullptr ? holder->origin(name) : std::string(name);
  }

  Provenance provenance(std::string_view name) const override {
    const Layer* holder = holder_of(name);
    return holder != nullptr ? holder->provenance(name) : Layer::provenance(name);
  }

  bool has_packed(std::string_view name) const override { return contains(name); }

  Result<> add_holders(Holders& holders) const override {
    for (const auto& folder : folders_) GRANARY_CHECK(folder->add_holders(holders));
    return {};
  }

  void forget_places() const override {
    const std::scoped_lock lock(mutex_);
    table_.reset();
    questions_ = 0;
  }

 private:
  // So few are always asked in turn.
  static constexpr size_t kFewFolders = 3;
  // These take about as long as listing a client of 30,000 files.
  static constexpr size_t kMostQuestions = 20'000;

  struct Row {
    std::string name;
    size_t folder;
  };
  using Table = std::vector<Row>;  // By name, then by folder.
  using Listings = std::vector<std::vector<FileEntry>>;

  static Table::const_iterator first_from(const Table& table, std::string_view name) {
    return std::ranges::lower_bound(table, name, {}, [](const Row& row) { return std::string_view(row.name); });
  }

  static std::shared_ptr<const Table> table_of(const Listings& of_every_folder) {
    auto table = std::make_shared<Table>();
    for (size_t i = 0; i < of_every_folder.size(); ++i) {
      for (const FileEntry& file : of_every_folder[i]) table->push_back({.name = file.name, .folder = i});
    }
    std::ranges::stable_sort(*table, {}, &Row::name);
    return table;
  }

  std::vector<size_t> all_folders() const {
    std::vector<size_t> all(folders_.size());
    std::ranges::iota(all, size_t{0});
    return all;
  }

  Result<Listings> list_each(const std::vector<size_t>& asked, std::string_view folder, Diagnostics& problems) const {
    std::vector<Result<std::vector<FileEntry>>> results(asked.size());
    std::vector<Diagnostics> found(asked.size());
    parallel_for(asked.size(), [&](size_t i) { results[i] = folders_[asked[i]]->list(folder, found[i]); });
    Listings listings(asked.size());
    for (size_t i = 0; i < asked.size(); ++i) {
      GRANARY_TRY(listings[i], std::move(results[i]));
      append(problems, std::move(found[i]), {});
    }
    return listings;
  }

  // Null while the folders are to be asked in turn. Each call counts as a question to all of them.
  std::shared_ptr<const Table> table() const {
    if (folders_.size() <= kFewFolders) return nullptr;
    const std::scoped_lock lock(mutex_);
    questions_ += folders_.size();
    if (!table_ && questions_ > kMostQuestions) {
      questions_ = 0;
      Diagnostics ignored;
      if (const Result<Listings> listings = list_each(all_folders(), "", ignored)) table_ = table_of(*listings);
    }
    return table_;
  }

  // The folders that may hold a name, in the order of the search.
  std::vector<size_t> candidates(std::string_view name) const {
    const std::shared_ptr<const Table> known = table();
    if (!known) return all_folders();
    std::vector<size_t> holders;
    for (auto row = first_from(*known, name); row != known->end() && row->name == name; ++row) {
      holders.push_back(row->folder);
    }
    return holders;
  }

  const Layer* holder_of(std::string_view name) const {
    for (const size_t i : candidates(name)) {
      if (folders_[i]->contains(name)) return folders_[i].get();
    }
    return nullptr;
  }

  Layers folders_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const Table> table_;
  mutable size_t questions_ = 0;
};

}  // namespace

Failure not_found(std::string_view name) { return Failure(error(kFileNotFound, "there is no such file").in(name)); }

std::vector<FileEntry> merge_listings(std::vector<std::vector<FileEntry>> listings) {
  std::erase_if(listings, [](const std::vector<FileEntry>& listing) { return listing.empty(); });
  if (listings.empty()) return {};
  // Neighbours merge in rounds, so that a thousand lists take ten passes.
  for (size_t step = 1; step < listings.size(); step *= 2) {
    for (size_t i = 0; i + step < listings.size(); i += 2 * step) {
      listings[i] = merge_two(std::move(listings[i]), std::move(listings[i + step]));
    }
  }
  return std::move(listings[0]);
}

std::unique_ptr<Layer> folder_layer(const Mount& mount, const std::vector<Path>& excluded, std::string label) {
  std::vector<std::string> left_out;
  for (const std::vector<Path>* folders : {&excluded, &mount.hidden_folders}) {
    for (const Path& folder : *folders) left_out.push_back(to_text(folder));
  }
  auto files = std::make_unique<FolderSource>(to_text(mount.folder), std::move(left_out));
  return std::make_unique<MountLayer>(std::move(files), mount, std::move(label));
}

Result<std::unique_ptr<Layer>> archive_layer(const Path& path, std::string label) {
  const std::string name = to_text(path);
  GRANARY_TRY(std::unique_ptr<OpenFile> file, real_disk().open(name, OpenMode::Read));
  GRANARY_TRY(auto files, in_file(name, archive::Archive::open(std::move(file), name)));
  return std::make_unique<MountLayer>(std::move(files), Mount(), std::move(label));
}

std::unique_ptr<Layer> pack_folders_layer(Layers folders) {
  return std::make_unique<PackFoldersLayer>(std::move(folders));
}

}  // namespace granary::client
