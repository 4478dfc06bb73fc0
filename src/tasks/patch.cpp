#include "tasks/patch.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <ranges>
#include <set>

#include "base/codes.hpp"
#include "base/folder_source.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "client/root_layout.hpp"
#include "cook/writer.hpp"
#include "platforms/game/rules.hpp"
#include "tasks/codes.hpp"
#include "tasks/outputs.hpp"

namespace granary::tasks {
namespace {

using metin2::PatchEntry;
using Names = std::set<std::string, std::less<>>;  // Paths below the output folder.

// The ledger names each file that was written for one format, a line for each below this one. It is written before
// they are, and no other file is ever replaced or removed.
constexpr std::string_view kLedgerHeader = "granary patch 1\n";

// Files beyond this take turns, so that memory does not grow with the number of threads.
constexpr uint64_t kLargeFile = uint64_t{128} << 20;

struct Source {
  std::string path;  // Below the client's folder, as the disk spells it.
  FileVersion version;
};

struct Served {
  PatchEntry entry;
  uint64_t size = 0;
  bool is_changed = false;
};

// Packs may be larger than read_file allows.
Result<Bytes> read_large_file(const Path& path) {
  GRANARY_TRY(const std::unique_ptr<OpenFile> file, real_disk().open(to_text(path), OpenMode::Read));
  return file->read_exactly(0, file->size());
}

bool holds(const Path& path, ByteView bytes) {
  if (status_of(path).version.size != bytes.size()) return false;
  const Result<Bytes> present = read_large_file(path);
  return present && std::ranges::equal(*present, bytes);
}

// Whether a file stands where a folder is wanted, or lies in a folder where a file is.
bool is_in_the_way(const std::string& name, const Names& wanted) {
  const auto below = wanted.lower_bound(name + '/');
  if (below != wanted.end() && below->starts_with(name + '/')) return true;
  for (std::string_view folder = folder_of(name); !folder.empty(); folder = folder_of(folder)) {
    if (wanted.contains(folder)) return true;
  }
  return false;
}

class Patcher {
 public:
  Patcher(const PatchRequest& request, Diagnostics& problems)
      : request_(request), format_(request.format), problems_(problems) {
    report_.list = request.output / metin2::patch_list_name(format_);
  }

  Result<PatchReport> run() && {
    GRANARY_CHECK(find_sources());
    read_ledger();
    read_old_list();
    check_pairs();
    for (const Source& source : sources_) check_source(source);
    GRANARY_CHECK(stop_at_errors());

    Names wanted{std::string(metin2::patch_list_name(format_))};
    for (const Source& source : sources_) wanted.insert(metin2::served_name(format_, source.path));
    owned_.insert(wanted.begin(), wanted.end());
    GRANARY_CHECK(write_ledger());
    remove_gone(wanted, [&](const std::string& name) { return is_in_the_way(name, wanted); });
    const std::vector<PatchEntry> entries = serve_all();
    GRANARY_CHECK(stop_at_errors());
    remove_gone(wanted, [](const std::string&) { return true; });
    GRANARY_CHECK(write_ledger());
    GRANARY_CHECK(update(report_.list, as_bytes(metin2::write_patch_list(format_, entries))));

    for (const Source& source : sources_) old_.erase(source.path);
    report_.removed.append_range(std::views::keys(old_));
    return std::move(report_);
  }

 private:
  Path source_path(std::string_view path) const { return request_.folder / to_path(path); }
  Path served_path(std::string_view path) const {
    return request_.output / to_path(metin2::served_name(format_, path));
  }
  bool leads_outside(const Path& file) const { return !is_within(real_path(file.parent_path()), real_output_); }
  Path ledger_path() const { return request_.output / fmt::format(".granary-{}", metin2::patch_list_name(format_)); }

  bool is_foreign(std::string_view name) const {
    return !owned_.contains(name) && status_of(request_.output / to_path(name)).kind == FileKind::File;
  }

  Result<> update(const Path& path, ByteView bytes) const {
    if (status_of(path).kind == FileKind::File && holds(path, bytes)) return {};
    return outputs_.write(path, bytes);
  }

  void read_ledger() {
    const Bytes bytes = read_file(ledger_path()).value_or(Bytes());
    if (!as_text(bytes).starts_with(kLedgerHeader)) return;
    for (const std::string_view name : split(as_text(bytes).substr(kLedgerHeader.size()), '\n')) {
      if (is_safe_name(name)) owned_.emplace(name);
    }
  }

  Result<> write_ledger() const {
    std::string text(kLedgerHeader);
    for (const std::string& name : owned_) text += name + '\n';
    return update(ledger_path(), as_bytes(text));
  }

  Result<> stop_at_errors() const {
    if (!has_errors(problems_)) return {};
    return Failure(error(kPatchUnfinished, "the list was not written").in(to_text(report_.list)));
  }

  Result<> find_sources() {
    const Path source = real_path(request_.folder);
    if (is_within(real_output_, source) || is_within(source, real_output_)) {
      return fail(kUsage, "-o must be a folder outside {}", to_text(request_.folder));
    }
    const Path root = client::normal_path(request_.folder);
    const FolderSource files(to_text(root));
    Diagnostics passed_over;
    GRANARY_TRY(const std::vector<FileEntry> entries, files.list("", passed_over));
    // A file that is missing from the list would never reach the players.
    for (Diagnostic& problem : passed_over) problems_.push_back(std::move(problem).as(Severity::Error));
    for (const FileEntry& entry : entries) {
      const Path origin = to_path(files.origin(entry.name));
      outputs_.protect(origin);
      std::string path = to_text(origin.lexically_relative(root));
      if (is_for_players(entry, origin)) {
        sources_.push_back({.path = std::move(path), .version = entry.version});
      } else if (entry.name != cook::kManifestName) {
        report_.left_out.push_back(std::move(path));
      }
    }
    if (sources_.empty()) {
      return Failure(error(kEmptyClient, "there are no files for players in it").in(to_text(request_.folder)));
    }
    std::ranges::sort(sources_, {}, &Source::path);
    std::ranges::sort(report_.left_out);
    return {};
  }

  static bool is_for_players(const FileEntry& entry, const Path& origin) {
    if (game::is_private(entry.name)) return false;
    if (entry.version.size > game::kMaxKeyFileSize) return true;
    return !game::is_key_file(entry.name, read_file(origin).value_or(Bytes()));
  }

  void read_old_list() {
    const Result<Bytes> text = read_file(report_.list);
    report_.is_first = !text;
    if (!text) return;
    list_changed_ns_ = status_of(report_.list).version.changed_ns;
    for (PatchEntry& entry : metin2::read_patch_list(format_, as_text(*text))) old_[entry.path] = std::move(entry);
    if (is_foreign(metin2::patch_list_name(format_))) refuse_to_replace(report_.list);
  }

  // One half of a pack is of no use to the game.
  void check_pairs() {
    std::set<std::string> names;
    for (const Source& source : sources_) names.insert(to_lower(source.path));
    for (const std::string& name : names) {
      if (!name.ends_with(".eix") && !name.ends_with(".epk")) continue;
      const std::string other = std::string(without_extension(name)) + (name.ends_with(".eix") ? ".epk" : ".eix");
      if (names.contains(other)) continue;
      problems_.push_back(warning(kPatchHalfPack, "there is no {} beside it", file_name_of(other)).in(name));
    }
  }

  void check_source(const Source& source) {
    if (Result<> named = metin2::check_patch_path(format_, source.path); !named) {
      problems_.push_back(std::move(named.error()).in(source.path));
    } else if (source.version.size > metin2::kMaxPatchFileSize) {
      problems_.push_back(error(kFileTooLarge, "it has {} bytes; a patcher takes less than 2 GiB", source.version.size)
                              .in(source.path));
    } else if (is_foreign(metin2::served_name(format_, source.path))) {
      refuse_to_replace(served_path(source.path));
    } else if (leads_outside(served_path(source.path))) {
      problems_.push_back(error(kPatchForeignFile, "a link leads from here to outside the output folder")
                              .in(to_text(served_path(source.path))));
    }
  }

  void refuse_to_replace(const Path& path) {
    problems_.push_back(
        error(kPatchForeignFile, "Granary did not write this file, and will not replace it").in(to_text(path)));
  }

  std::vector<PatchEntry> serve_all() {
    std::vector<Result<Served>> results(sources_.size());
    std::mutex large_files;
    std::atomic<size_t> done = 0;
    parallel_for(sources_.size(), [&](size_t i) {
      std::unique_lock turn(large_files, std::defer_lock);
      if (sources_[i].version.size > kLargeFile) turn.lock();
      results[i] = in_file(sources_[i].path, serve(sources_[i]));
      if (request_.progress) request_.progress(++done, sources_.size());
    });

    std::vector<PatchEntry> entries;
    for (Result<Served>& served : results) {
      if (!served) {
        problems_.push_back(std::move(served.error()));
        continue;
      }
      report_.total_size += served->size;
      if (served->is_changed) {
        report_.download_size += served->size;
        report_.changed.push_back(served->entry.path);
      }
      entries.push_back(std::move(served->entry));
    }
    report_.files = entries.size();
    return entries;
  }

  Result<Served> serve(const Source& source) const {
    GRANARY_TRY(Bytes bytes, read_large_file(source_path(source.path)));
    Served served{.entry = metin2::patch_entry(format_, source.path, bytes, source.version.changed_ns)};
    const auto old = old_.find(source.path);
    served.is_changed = old == old_.end() || !old->second.has_contents_of(served.entry);
    // A file that was only saved again keeps its line, time and all.
    if (!served.is_changed) served.entry = old->second;

    // The list is written last, so it vouches for every file that is older than it.
    const Path path = served_path(source.path);
    const FileStatus present = status_of(path);
    if (!served.is_changed && present.kind == FileKind::File && present.version.changed_ns < list_changed_ns_) {
      served.size = present.version.size;
      return served;
    }
    const Bytes wanted = metin2::served_form(format_, std::move(bytes));
    served.size = wanted.size();
    GRANARY_CHECK(update(path, wanted));
    return served;
  }

  template <class Select>
  void remove_gone(const Names& wanted, Select is_due) {
    // On a disk that ignores case, a file that was renamed so is the same file still.
    std::set<uint64_t> served;
    for (const Source& source : sources_) served.insert(status_of(served_path(source.path)).identity);
    std::erase_if(owned_, [&](const std::string& name) {
      if (wanted.contains(name) || !is_due(name)) return false;
      const Path path = request_.output / to_path(name);
      const FileStatus status = status_of(path);
      return status.kind != FileKind::File || served.contains(status.identity) || leads_outside(path) || remove(path);
    });
  }

  // With the folders that this leaves empty. The ledger keeps the output folder itself from being so.
  bool remove(const Path& path) {
    if (Result<> removed = real_disk().remove_file(to_text(path)); !removed) {
      problems_.push_back(std::move(removed.error()).as(Severity::Warning));
      return false;
    }
    Path folder = path.parent_path();
    while (real_disk().remove_empty_folder(to_text(folder))) folder = folder.parent_path();
    return true;
  }

  const PatchRequest& request_;
  metin2::PatchFormat format_;
  Path real_output_ = real_path(request_.output);
  Diagnostics& problems_;
  Outputs outputs_;
  std::vector<Source> sources_;
  Names owned_;
  std::map<std::string, PatchEntry> old_;
  int64_t list_changed_ns_ = 0;
  PatchReport report_;
};

}  // namespace

Result<PatchReport> write_patch(const PatchRequest& request, Diagnostics& problems) {
  if (request.folder.empty() || request.output.empty()) return fail(kUsage, "DIR and --output must not be empty");
  return Patcher(request, problems).run();
}

}  // namespace granary::tasks
