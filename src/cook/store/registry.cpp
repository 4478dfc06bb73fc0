#include "cook/store/registry.hpp"

#include <fmt/format.h>

#include "base/codes.hpp"
#include "cook/store/rows.hpp"
#include "cook/store/serial.hpp"

namespace granary::cook {

Registry::Registry(Disk& disk, const std::string& state_folder, std::string_view platform, bool writable)
    : disk_(disk),
      path_(fmt::format("{}/{}.registry", state_folder, platform)),
      sqlite_path_(fmt::format("{}/{}.sqlite", state_folder, platform)),
      journal_path_(fmt::format("{}/{}.journal", state_folder, platform)),
      is_sqlite_(disk.status(sqlite_path_).kind != FileKind::Absent),
      exists_(is_sqlite_ || disk.status(path_).kind != FileKind::Absent) {
  // Where there are both, an older release has cooked last, or the save that was to remove its file was killed.
  LoadedRegistry loaded = std::unexpected("there is no registry");
  if (exists_) loaded = is_sqlite_ ? read_sqlite_registry(disk, sqlite_path_, writable) : read_registry(disk, path_);
  if (loaded) {
    stored_ = std::move(*loaded);
  } else {
    problem_ = std::move(loaded.error());
  }
  replay_journal();
}

void Registry::replay_journal() {
  const auto file = disk_.open(journal_path_, OpenMode::Read);
  if (!file) return;
  const auto claim_outputs = [&](const Record* record) {
    if (!is_shipped(record)) return;
    for (const Artifact& output : record->work.outputs) unaccounted_.push_back(record->name + output.name);
  };
  RecordChanges changes;
  RowReader rows(**file, 0, (*file)->size());
  while (const std::optional<ByteView> row = rows.next()) {
    Record record;
    if (!unseal(*row, kRecordMagic, record)) break;
    journal_end_ = rows.offset();
    if (has_loose_files()) claim_outputs(find(record.name));
    claim_outputs(&record);
    std::optional<Record>& latest = changes[record.name];
    latest = std::move(record);
  }
  apply_changes(std::move(changes), stored_.records);
}

Result<> Registry::journal(const Record& record) {
  Bytes row;
  append_row(row, seal(kRecordMagic, record));

  const std::scoped_lock lock(journal_mutex_);
  if (!journal_) {
    GRANARY_TRY(auto file, disk_.open(journal_path_, OpenMode::Update));
    // A kill may have left part of a row. An empty file is not cut, which would make ext4 flush it when it is closed.
    if (file->size() != journal_end_) GRANARY_CHECK(file->truncate(journal_end_));
    journal_ = std::move(file);
  }
  GRANARY_CHECK(journal_->write(journal_end_, row));
  journal_end_ += row.size();
  return {};
}

Result<> Registry::save(const RegistrySave& save) {
  if (!append_to_registry(disk_, path_, stored_, save)) {
    if (const Result<> written = write_registry(disk_, path_, save); !written) {
      return Failure(error(kFileUnwritable, "cannot save the registry: {}", written.error().message).in(path_));
    }
  }
  if (is_sqlite_) {
    GRANARY_CHECK(disk_.remove_file(sqlite_path_ + "-journal"));
    GRANARY_CHECK(disk_.remove_file(sqlite_path_));
  }
  journal_.reset();
  return disk_.remove_file(journal_path_);
}

}  // namespace granary::cook
