// Bringing a platform's folder to its final state: the writer's containers, the stale files and the manifest.
// Only files that a record, the journal, the ledger or the manifest proves to be ours are ever removed.

#include <algorithm>

#include "cook/graph/platform_cook.hpp"
#include "cook/store/manifest.hpp"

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

Result<> PlatformCook::publish(std::span<const OutputFile> shipped, bool manifest_intact) {
  // An intact manifest knows no more than the registry does, but for the containers of a lost ledger.
  OwnedFiles listed;
  if (!manifest_intact || (!was_loose() && ledger_->files().empty())) {
    listed = files_owned_by(as_text(folder_.disk().read(folder_.path_of(kManifestName)).value_or(Bytes{})));
  }
  containers_ = writer_->containers(shipped);
  std::ranges::sort(containers_);
  GRANARY_CHECK(ledger_->add(listed.containers));
  GRANARY_CHECK(ledger_->add(containers_));
  GRANARY_CHECK(writer_->finish(shipped));
  remove_stale(shipped, std::move(listed.loose));
  return write_manifest_of(shipped, manifest_intact);
}

// The loose files that the records of this cook or the last may have left behind. An output in a container is no file,
// so a file of its name is the user's.
std::vector<std::string> PlatformCook::files_of_records() const {
  std::vector<std::string> names = registry_->unaccounted();
  for (const Row& row : rows_) {
    const bool stays = is_loose() && row.after == row.before && is_shipped(row.after);
    if (was_loose() && row.shipped_before && !stays) add_output_names(*row.before, names);
    const bool half_written = row.node != nullptr && row.node->committed && row.node->trouble;
    if (is_loose() && half_written) add_output_names(*row.node->record, names);
  }
  return names;
}

// `unexplained` are loose files of ours for which there may be no record.
void PlatformCook::remove_stale(std::span<const OutputFile> shipped, std::vector<std::string> unexplained) {
  const auto is_wanted = [&](const std::string& name) {
    if (is_loose()) return std::ranges::binary_search(shipped, name, {}, &OutputFile::name);
    return std::ranges::binary_search(containers_, name);
  };
  unexplained.append_range(std::exchange(header_.strays, {}));
  std::erase_if(unexplained, is_wanted);

  std::vector<std::string> owned = files_of_records();
  owned.append_range(ledger_->files());
  for (const std::string_view name : kReservedNames) {
    if (name != kManifestName) owned.emplace_back(name);
  }
  if (run_.options.only.empty()) {
    owned.append_range(unexplained);
  } else {
    // A partial cook cannot tell whether their sources are still there.
    header_.strays = std::move(unexplained);
  }

  for (std::string& name : owned) {
    if (is_wanted(name)) continue;
    if (Result<> removed = folder_.remove(name); !removed) {
      report_.diagnostics.push_back(std::move(removed.error()));
      header_.strays.push_back(std::move(name));
    }
  }
}

Result<> PlatformCook::write_manifest_of(std::span<const OutputFile> shipped, bool manifest_intact) {
  header_.writer = writer_kind_.name;
  std::vector<std::string> listed = containers_;
  std::erase_if(listed, is_reserved);
  const std::string text = write_manifest(report_.platform, header_.writer, listed, shipped);
  const Hash hash = hash_text(text);
  if (manifest_intact && hash == header_.manifest.hash) return {};
  GRANARY_CHECK(folder_.write(kManifestName, as_bytes(text)));
  header_.manifest = {.hash = hash, .size = text.size(), .stamp = folder_.stamp_of(kManifestName)};
  return {};
}

}  // namespace granary::cook
