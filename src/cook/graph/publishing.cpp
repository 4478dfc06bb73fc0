// Bringing a platform's folder to its final state: the writer's containers, the stale files and the manifest.
// Only files that a record, the journal, the ledger or the manifest proves to be ours are ever removed.

#include <algorithm>
#include <ranges>

#include "base/virtual_path.hpp"
#include "cook/graph/platform_cook.hpp"

namespace granary::cook {
namespace {

void add_output_names(const Record& record, std::vector<std::string>& names) {
  for (const Artifact& output : record.work.outputs) names.push_back(record.name + output.name);
}

}  // namespace

// Whether the folder needs attention even if no record has changed.
bool PlatformCook::has_unfinished_files() const {
  return !header_.strays.empty() || header_.writer != writer_kind_.name || ledger_->is_open() ||
         writer_->is_unfinished();
}

Result<> PlatformCook::adopt_files() {
  manifest_intact_ = folder_.is_intact(kManifestName, header_.manifest);
  // An intact manifest knows no more than the registry does, but for the containers of a lost ledger.
  const std::string manifest = folder_.path_of(kManifestName);
  if (!manifest_intact_ || (!was_loose() && ledger_->files().empty())) {
    listed_ = files_owned_by(as_text(folder_.disk().read(manifest).value_or(Bytes{})));
  }
  if (header_.writer == kArchiveWriter) listed_.containers.emplace_back(kArchiveName);
  if (!manifest_intact_ && !listed_.manifest) {
    const bool is_link = folder_.disk().own_status(std::string(folder_of(manifest))).kind == FileKind::Link;
    if (is_link || folder_.disk().status(manifest).kind == FileKind::Absent) GRANARY_CHECK(check_same_folder(is_link));
  }
  if (listed_.manifest || registry_->exists()) folder_.adopt(kManifestName);
  const std::array<std::span<const std::string>, 5> proofs{listed_.loose, listed_.containers, header_.strays,
                                                           ledger_->files(), registry_->unaccounted()};
  for (const std::string& name : std::views::join(proofs)) folder_.adopt(name);
  if (manifest_intact_) return {};
  folder_.remove_empty_folders(kManifestName);
  return folder_.check_way(kManifestName);
}

// The records prove nothing about a folder that has been put in the place of theirs, such as a link to a real client.
// That shows by files under the cook's names, with no manifest and none of the cook's bytes. Behind a link even
// those bytes prove nothing for the other files, since users copy outputs into their clients.
Result<> PlatformCook::check_same_folder(bool is_link) {
  const bool is_unfinished = !registry_->unaccounted().empty() || ledger_->is_open();
  if (header_.writer != writer_kind_.name || is_unfinished) return {};
  std::vector<std::string> names = ledger_->files();
  names.append_range(listed_.containers);
  for (const Record& record : registry_->records()) {
    if (!is_shipped(&record)) continue;
    for (Artifact output : record.work.outputs) {
      const bool is_there = writer_->holds(record.name + output.name, output);
      if (is_there && !is_link) return {};
      if (!is_there && is_loose()) names.push_back(record.name + output.name);
    }
  }
  for (const std::string& name : names) GRANARY_CHECK(folder_.check_way(name));
  return {};
}

// Done first, so that no such output stands in the way of a new one.
void PlatformCook::remove_gone() {
  auto node = graph_.sources().begin();
  for (const Record& record : registry_->records()) {
    if (node != graph_.sources().end() && node->previous == nullptr) {
      node = std::find_if(node, graph_.sources().end(), [](const Node& n) { return n.previous != nullptr; });
    }
    if (node != graph_.sources().end() && node->previous == &record) {
      ++node;
    } else if (is_shipped(&record) && selects(record) && !run_.sources.find(record.source())) {
      // A failure here is met again, and reported, when the cook ends.
      for (const Artifact& output : record.work.outputs) std::ignore = folder_.remove(record.name + output.name);
    }
  }
}

Result<> PlatformCook::publish(std::span<const OutputFile> shipped) {
  containers_ = writer_->containers(shipped);
  std::ranges::sort(containers_);
  if (!is_loose()) {
    for (const std::string& name : files_of_records()) folder_.adopt(name);
  }
  for (const std::string& name : containers_) {
    folder_.remove_empty_folders(name);
    GRANARY_CHECK(folder_.check_way(name));
    folder_.adopt(name);
  }
  GRANARY_CHECK(ledger_->add(listed_.containers));
  GRANARY_CHECK(ledger_->add(containers_));
  GRANARY_CHECK(writer_->finish(shipped));
  append(report_.diagnostics, remove_stale(shipped), {});
  return write_manifest_of(shipped);
}

// The loose files that the records of this cook or the last may have left behind. An output in a container is no file,
// so a file of its name is the user's.
std::vector<std::string> PlatformCook::files_of_records() const {
  std::vector<std::string> names = registry_->unaccounted();
  for (const Row& row : rows_) {
    const bool stays = is_loose() && row.after == row.before && is_shipped(row.after);
    if (was_loose() && row.shipped_before && !stays) add_output_names(*row.before, names);
    const bool half_written = row.node != nullptr && row.node->claimed && row.node->trouble;
    if (half_written) add_output_names(*row.node->record, names);
  }
  return names;
}

// Gives the removals that failed.
Diagnostics PlatformCook::remove_stale(std::span<const OutputFile> shipped) {
  const auto is_wanted = [&](const std::string& name) {
    if (is_loose()) return std::ranges::binary_search(shipped, name, {}, &OutputFile::name);
    return std::ranges::binary_search(containers_, name);
  };
  // Loose files of ours for which there may be no record.
  std::vector<std::string> unexplained = listed_.loose;
  unexplained.append_range(registry_->header().strays);
  header_.strays.clear();
  std::erase_if(unexplained, is_wanted);

  std::vector<std::string> owned = files_of_records();
  owned.append_range(ledger_->files());
  owned.append_range(listed_.containers);
  if (run_.options.only.empty()) {
    owned.append_range(unexplained);
  } else {
    // A partial cook cannot tell whether their sources are still there.
    header_.strays = std::move(unexplained);
  }

  Diagnostics failures;
  for (std::string& name : owned) {
    if (is_wanted(name)) continue;
    if (Result<> removed = folder_.remove(name); !removed) {
      failures.push_back(std::move(removed.error()));
      header_.strays.push_back(std::move(name));
    }
  }
  return failures;
}

Result<> PlatformCook::write_manifest_of(std::span<const OutputFile> shipped) {
  header_.writer = writer_kind_.name;
  std::vector<std::string> listed = containers_;
  std::erase_if(listed, is_reserved);
  const std::string text = write_manifest(report_.platform, header_.writer, listed, shipped);
  const Hash hash = hash_text(text);
  if (manifest_intact_ && hash == header_.manifest.hash) return {};
  GRANARY_CHECK(folder_.write(kManifestName, as_bytes(text)));
  header_.manifest = {.hash = hash, .size = text.size(), .stamp = folder_.stamp_of(kManifestName)};
  return {};
}

}  // namespace granary::cook
