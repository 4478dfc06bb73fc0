#include "cook/store/registry.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/codes.hpp"
#include "cook/store/database.hpp"
#include "cook/store/serial.hpp"

namespace granary::cook {

void fields(auto& io, Is<RegistryHeader> auto& h) {
  io(h.cook, h.worked, h.writer, h.manifest, h.container, h.roots, h.strays);
}

namespace {

constexpr std::string_view kVersion = "1";
constexpr std::string_view kHeaderMagic = "H1";
constexpr std::string_view kRecordMagic = "R1";  // A journal is such records, each after its length in four bytes.

constexpr const char* kSchema =
    "PRAGMA page_size = 8192; BEGIN; PRAGMA user_version = 1;"
    "CREATE TABLE header (id INTEGER PRIMARY KEY, bytes BLOB);"
    "CREATE TABLE records (name BLOB PRIMARY KEY, bytes BLOB) WITHOUT ROWID";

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

}  // namespace

Registry::Registry(Disk& disk, const std::string& state_folder, std::string_view platform, bool writable)
    : disk_(disk),
      path_(fmt::format("{}/{}.sqlite", state_folder, platform)),
      journal_path_(fmt::format("{}/{}.journal", state_folder, platform)) {
  problem_ = load_rows(writable);
  if (!problem_.empty()) {
    header_ = {};
    records_ = {};
  }
  replay_journal();
}

std::string Registry::load_rows(bool writable) {
  const FileStatus status = disk_.status(path_);
  if (status.kind == FileKind::Absent) return "there is no registry";
  exists_ = true;
  Database database(disk_, path_, writable);
  database.execute("PRAGMA cache_size = 16");  // Each page is read once.
  std::string version;
  database.query("PRAGMA user_version", [&](std::span<const ByteView> row) {
    version = as_text(row[0]);
    return false;
  });
  if (database.failure().empty() && version != kVersion && version != "0") {
    return fmt::format("the registry has version {}, and this release reads {}", version, kVersion);
  }

  Digest expected;
  bool sound = false;
  database.query("SELECT bytes FROM header", [&](std::span<const ByteView> row) {
    sound = unseal(row[0], kHeaderMagic, header_, expected.count, expected.sum);
    return false;
  });
  if (sound) records_.reserve(std::min(expected.count, status.version.size / 32));
  Digest found;
  database.query("SELECT name, bytes FROM records ORDER BY name", [&](std::span<const ByteView> row) {
    sound = sound && (records_.empty() || records_.back().name < as_text(row[0]));
    Record& record = records_.emplace_back();
    sound = sound && unseal(row[1], kRecordMagic, record) && record.name == as_text(row[0]);
    if (sound) record.checksum = checksum_of(row[1]) | 1;
    found.add(record);
    return sound;
  });
  return sound && found == expected && database.failure().empty() ? "" : "the registry is damaged";
}

void Registry::replay_journal() {
  const Bytes bytes = disk_.read(journal_path_).value_or(Bytes{});
  const auto stored = std::ssize(records_);
  const auto claim_outputs = [&](const Record& record) {
    if (record.kind != Kind::Cooked) return;
    for (const Artifact& output : record.work.outputs) unaccounted_.push_back(record.name + output.name);
  };
  for (ByteReader reader(bytes); reader.remaining() != 0;) {
    Record record;
    if (!unseal(reader.bytes(reader.read<uint32_t>()), kRecordMagic, record)) break;  // Cut short by a kill.
    journal_end_ = reader.offset();
    const auto old =
        std::ranges::lower_bound(records_.begin(), records_.begin() + stored, record.name, {}, &Record::name);
    if (old != records_.begin() + stored && old->name == record.name && has_loose_files()) claim_outputs(*old);
    claim_outputs(record);
    records_.push_back(std::move(record));
  }
  if (std::ssize(records_) == stored) return;

  std::ranges::stable_sort(records_, {}, &Record::name);
  size_t kept = 0;
  for (size_t i = 0; i < records_.size(); ++i) {
    const bool is_superseded = i + 1 < records_.size() && records_[i + 1].name == records_[i].name;
    if (!is_superseded && kept++ != i) records_[kept - 1] = std::move(records_[i]);
  }
  records_.resize(kept);
}

Record* Registry::find(std::string_view name) {
  const auto found = std::ranges::lower_bound(records_, name, std::less<>(), &Record::name);
  return found != records_.end() && found->name == name ? &*found : nullptr;
}

Result<> Registry::journal(const Record& record) {
  Bytes entry = seal(kRecordMagic, record);
  const auto length = static_cast<uint32_t>(entry.size());
  entry.insert(entry.begin(), sizeof length, 0);
  store(entry.data(), length);

  const std::scoped_lock lock(journal_mutex_);
  if (!journal_) {
    GRANARY_TRY(auto file, disk_.open(journal_path_, OpenMode::Update));
    GRANARY_CHECK(file->truncate(journal_end_));
    journal_ = std::move(file);
  }
  GRANARY_CHECK(journal_->write(journal_end_, entry));
  journal_end_ += entry.size();
  return {};
}

std::string Registry::store_rows(const RegistryHeader& header, std::span<Record* const> all,
                                 std::span<const std::string_view> gone, bool from_scratch) {
  if (from_scratch) {
    const Result<> removed = disk_.remove_file(path_ + "-journal").and_then([&] { return disk_.remove_file(path_); });
    if (!removed) return removed.error().message;
  }
  Database database(disk_, path_, true);
  database.execute(from_scratch ? kSchema : "BEGIN");
  for (const std::string_view name : gone) database.execute("DELETE FROM records WHERE name = ?", {as_bytes(name)});
  Digest digest;
  for (Record* record : all) {
    if (from_scratch || record->checksum == 0) {
      const Bytes row = seal(kRecordMagic, *record);
      record->checksum = checksum_of(row) | 1;
      database.execute("REPLACE INTO records VALUES (?, ?)", {as_bytes(record->name), row});
    }
    digest.add(*record);
  }
  database.execute("REPLACE INTO header VALUES (1, ?)", {seal(kHeaderMagic, header, digest.count, digest.sum)});
  database.execute("COMMIT");
  return database.failure();
}

Result<> Registry::save(const RegistryHeader& header, std::span<Record* const> all,
                        std::span<const std::string_view> gone) {
  std::string failure = store_rows(header, all, gone, !problem_.empty());
  // Damage to pages that loading never reads shows only now. A failing disk is no reason to throw the rows away.
  if (failure.contains("malformed") || failure.contains("readonly")) failure = store_rows(header, all, gone, true);
  if (!failure.empty()) return Failure(error(kFileUnwritable, "cannot save the registry: {}", failure).in(path_));
  journal_.reset();
  return disk_.remove_file(journal_path_);
}

}  // namespace granary::cook
