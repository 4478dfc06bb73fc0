#include "cook/store/registry_file.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "cook/store/database.hpp"
#include "cook/store/rows.hpp"
#include "cook/store/serial.hpp"

namespace granary::cook {

void fields(auto& io, Is<RegistryHeader> auto& h) {
  io(h.cook, h.worked, h.writer, h.manifest, h.container, h.roots, h.strays);
}

namespace {

constexpr std::string_view kRegistryWords = "granary registry ";
constexpr std::string_view kRegistryLine = "granary registry 2\n";
constexpr std::string_view kSqliteHeaderMagic = "H1";
constexpr std::string_view kHeaderMagic = "H2";
constexpr std::string_view kCountMagic = "C2";

using Mark = std::array<uint64_t, 2>;
constexpr uint64_t kFirstRow = kRegistryLine.size() + sizeof(Mark);

// No row of a record is shorter. It bounds what a damaged count can reserve.
constexpr uint64_t kLeastRowSize = 32;

// Shows a lost row, which the rows' own checksums cannot.
struct Digest {
  uint64_t count = 0;
  uint64_t sum = 0;

  void add(const Record& record) {
    ++count;
    sum += record.checksum;
  }
  bool operator==(const Digest&) const = default;
};

struct HeaderRow {
  RegistryHeader header;
  Digest digest;  // Of all records, once this save has been applied.
  std::vector<std::string> gone;
  // Those that this cook spared. One edit can spare every sector of a map, and their rows are large.
  std::vector<std::string> spared;

  friend void fields(auto& io, Is<HeaderRow> auto& r) { io(r.header, r.digest.count, r.digest.sum, r.gone, r.spared); }
};

std::unexpected<std::string> damaged() { return std::unexpected<std::string>("the registry is damaged"); }

std::unexpected<std::string> of_another_version(std::string_view version) {
  return std::unexpected(fmt::format("the registry has version {}, and this release reads 1 and 2", version));
}

Mark mark_for(uint64_t end) { return {end, hash_bytes(memory_of(std::span(&end, 1))).low}; }

Result<> write_mark(OpenFile& file, uint64_t end) { return file.write(kRegistryLine.size(), memory_of(mark_for(end))); }

// A stored record's checksum is never 0.
uint64_t checksum_of_row(ByteView row) { return checksum_of(row) | 1; }

bool read_record(ByteView row, Record& record) {
  if (!unseal(row, kRecordMagic, record)) return false;
  record.checksum = checksum_of_row(row);
  return true;
}

bool read_next_in_order(ByteView row, std::vector<Record>& records) {
  if (!read_record(row, records.emplace_back())) return false;
  return records.size() == 1 || records[records.size() - 2].name < records.back().name;
}

void append_record(Bytes& rows, Record& record) {
  const Bytes row = seal(kRecordMagic, record);
  record.checksum = checksum_of_row(row);
  append_row(rows, row);
}

Digest digest_of(std::span<const Record> records) {
  Digest digest;
  for (const Record& record : records) digest.add(record);
  return digest;
}

// The records must have their checksums.
void append_header(Bytes& rows, const RegistrySave& save) {
  HeaderRow row{.header = save.header, .gone = {save.gone.begin(), save.gone.end()}};
  for (const Record* record : save.all) {
    row.digest.add(*record);
    if (record->history.spared_in == save.header.cook) row.spared.push_back(record->name);
  }
  append_row(rows, seal(kHeaderMagic, row));
}

LoadedRegistry read_saves(const OpenFile& file, uint64_t end) {
  StoredRegistry stored;
  RowReader rows(file, kFirstRow, end);
  uint64_t count = 0;
  if (!unseal(rows.next().value_or(ByteView()), kCountMagic, count)) return damaged();
  // The room to spare is for records that later saves add. It costs nothing until they do.
  stored.records.reserve(std::min(count + count / 4, end / kLeastRowSize));
  while (stored.records.size() < count) {
    if (!read_next_in_order(rows.next().value_or(ByteView()), stored.records)) return damaged();
  }

  std::optional<HeaderRow> last;
  uint64_t first_end = 0;
  RecordChanges changes;
  while (const std::optional<ByteView> row = rows.next()) {
    if (Record record; read_record(*row, record)) {
      std::optional<Record>& latest = changes[record.name];
      latest = std::move(record);
      continue;
    }
    if (!last) first_end = rows.offset();
    if (!unseal(*row, kHeaderMagic, last.emplace())) return damaged();
    for (const std::string& name : last->gone) changes[name] = std::nullopt;
  }
  apply_changes(std::move(changes), stored.records);
  if (!last || rows.offset() != end || digest_of(stored.records) != last->digest) return damaged();

  stored.header = std::move(last->header);
  for (const std::string& name : last->spared) {
    if (Record* record = find_record(stored.records, name)) record->history.spared_in = stored.header.cook;
  }
  // The extra page lets a registry of a few records take some saves too.
  const uint64_t limit = first_end + first_end / 8 + 4096;
  stored.end = end;
  stored.room = limit - std::min(end, limit);
  return stored;
}

Result<> write_first_save(Disk& disk, const std::string& path, const RegistrySave& save) {
  constexpr size_t kPieceSize = 256 << 10;
  GRANARY_TRY(const auto file, disk.open(path, OpenMode::Replace));
  Bytes piece = to_bytes(kRegistryLine);
  piece.resize(kFirstRow);
  append_row(piece, seal(kCountMagic, uint64_t{save.all.size()}));
  uint64_t written = 0;
  for (Record* record : save.all) {
    append_record(piece, *record);
    if (piece.size() < kPieceSize) continue;
    GRANARY_CHECK(file->write(written, piece));
    written += piece.size();
    piece.clear();
  }
  append_header(piece, {.header = save.header, .all = save.all});
  GRANARY_CHECK(file->write(written, piece));
  return write_mark(*file, written + piece.size());
}

}  // namespace

LoadedRegistry read_registry(Disk& disk, const std::string& path) {
  const auto file = disk.open(path, OpenMode::Read);
  if (!file) return damaged();
  const uint64_t size = (*file)->size();
  const Bytes start = (*file)->read_exactly(0, std::min(size, kFirstRow)).value_or(Bytes{});
  const std::string_view line = as_text(start).substr(0, as_text(start).find('\n') + 1);
  if (line != kRegistryLine && line.starts_with(kRegistryWords)) {
    const std::string_view version = line.substr(kRegistryWords.size(), line.size() - kRegistryWords.size() - 1);
    if (version.find_first_not_of("0123456789") == std::string_view::npos) return of_another_version(version);
  }
  if (line != kRegistryLine || start.size() != kFirstRow) return damaged();

  const auto mark = load<Mark>(&start[kRegistryLine.size()]);
  if (mark == mark_for(mark[0])) return mark[0] <= size ? read_saves(**file, mark[0]) : damaged();
  // A kill in the middle of the mark comes after a whole save. A further save could not be told from damage.
  LoadedRegistry stored = read_saves(**file, size);
  if (stored) stored->room = 0;
  return stored;
}

LoadedRegistry read_sqlite_registry(Disk& disk, const std::string& path, bool writable) {
  Database database(disk, path, writable);
  std::string version;
  database.query("PRAGMA user_version", [&](std::span<const ByteView> row) {
    version = as_text(row[0]);
    return false;
  });
  if (!database.failed() && version != "1" && version != "0") return of_another_version(version);

  StoredRegistry stored;
  Digest expected;
  bool sound = false;
  database.query("SELECT bytes FROM header", [&](std::span<const ByteView> row) {
    sound = unseal(row[0], kSqliteHeaderMagic, stored.header, expected.count, expected.sum);
    return false;
  });
  if (!sound) return damaged();
  stored.records.reserve(std::min(expected.count, disk.status(path).version.size / kLeastRowSize));
  database.query("SELECT name, bytes FROM records ORDER BY name", [&](std::span<const ByteView> row) {
    sound = read_next_in_order(row[1], stored.records) && stored.records.back().name == as_text(row[0]);
    return sound;
  });
  if (!sound || database.failed() || digest_of(stored.records) != expected) return damaged();
  return stored;
}

bool append_to_registry(Disk& disk, const std::string& path, const StoredRegistry& stored, const RegistrySave& save) {
  Bytes rows;
  for (Record* record : save.all) {
    if (record->checksum == 0) append_record(rows, *record);
    if (rows.size() >= stored.room) return false;
  }
  append_header(rows, save);
  if (rows.size() >= stored.room) return false;
  const auto opened = disk.open(path, OpenMode::Update);
  if (!opened) return false;
  OpenFile& file = **opened;
  if (file.size() != stored.end && !file.truncate(stored.end)) return false;
  return file.write(stored.end, rows) && write_mark(file, stored.end + rows.size());
}

Result<> write_registry(Disk& disk, const std::string& path, const RegistrySave& save) {
  const std::string staged = path + ".tmp";
  Result<> done = write_first_save(disk, staged, save).and_then([&] { return disk.rename(staged, path); });
  if (!done) std::ignore = disk.remove_file(staged);
  return done;
}

// Records are large, so they are moved about only if one comes or goes.
void apply_changes(RecordChanges changes, std::vector<Record>& records) {
  std::vector<Record> added;
  std::vector<std::string_view> gone;
  for (auto& [name, latest] : changes) {
    Record* old = find_record(records, name);
    if (old != nullptr && latest) {
      *old = std::move(*latest);
    } else if (old != nullptr) {
      gone.push_back(name);
    } else if (latest) {
      added.push_back(std::move(*latest));
    }
  }
  if (!gone.empty()) {
    std::erase_if(records, [&](const Record& r) { return std::ranges::binary_search(gone, std::string_view(r.name)); });
  }
  // From the back, so that each record moves once.
  size_t unmoved = records.size();
  records.resize(records.size() + added.size());
  for (; !added.empty(); added.pop_back()) {
    for (; unmoved != 0 && added.back().name < records[unmoved - 1].name; --unmoved) {
      records[unmoved + added.size() - 1] = std::move(records[unmoved - 1]);
    }
    records[unmoved + added.size() - 1] = std::move(added.back());
  }
}

Record* find_record(std::span<Record> records, std::string_view name) {
  const auto found = std::ranges::lower_bound(records, name, std::less<>(), &Record::name);
  return found != records.end() && found->name == name ? &*found : nullptr;
}

}  // namespace granary::cook
