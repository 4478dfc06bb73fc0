#include "client/pack_file.hpp"

#include <algorithm>
#include <atomic>
#include <set>

#include "base/codes.hpp"
#include "base/disk.hpp"
#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "client/codes.hpp"
#include "formats/metin2/codes.hpp"

namespace granary::client {
namespace {

using metin2::PackEntry;

std::string_view partner_extension(std::string_view own) {
  if (own == ".eix") return ".epk";
  if (own == ".epk") return ".eix";
  return own == ".index" ? ".data" : ".index";
}

template <class T>
Result<T> without_file(Result<T> result) {
  if (!result) result.error().file.clear();
  return result;
}

// Only the drive of the artists' virtual paths may be named.
bool stays_inside(std::string_view path) {
  std::string name = to_lower(path);
  std::ranges::replace(name, '\\', '/');
  if (name.starts_with("d:/")) name.erase(0, 3);
  return !name.starts_with('/') && !name.contains(':') && !std::ranges::contains(split(name, '/'), "..");
}

Result<> extract_entry(const PackFile& pack, const PackEntry& entry, const Path& folder, const std::string& name) {
  if (!stays_inside(entry.path) || !is_safe_name(name) || name != package_name(name)) {
    return fail(metin2::kPackUnsafeName, "its name could lead outside the target folder, so it is not written");
  }
  Path target = folder;
  for (const std::string_view part : split(name, '/')) {
    target /= to_path(part);
    if (real_disk().own_status(to_text(target)).kind == FileKind::Link) {
      return fail(kFileUnwritable, "{} is a link, which could lead outside the target folder", to_text(target));
    }
  }
  for (const std::string& source : {pack.index_path(), pack.data_path()}) {
    if (is_same_file(target, to_path(source))) {
      return fail(kFileUnwritable, "writing it would replace the pack itself");
    }
  }
  GRANARY_TRY(const Bytes bytes, pack.read(entry));
  return write_file(target, bytes);
}

}  // namespace

bool is_pack_index_name(std::string_view name) {
  return equal_ignoring_case(extension_of(name), ".eix") || equal_ignoring_case(extension_of(name), ".index");
}

bool is_pack_data_name(std::string_view name) {
  return equal_ignoring_case(extension_of(name), ".epk") || equal_ignoring_case(extension_of(name), ".data");
}

bool is_unsupported_pack_name(std::string_view name) { return equal_ignoring_case(extension_of(name), ".pck"); }

Result<std::string> other_half_of_pack(const Path& path) {
  const std::string name = to_text(path.filename());
  if (!is_pack_index_name(name) && !is_pack_data_name(name)) {
    return fail(kPackUnsupported,
                "it is not read: the packs that Granary reads are .eix and .epk, or .index and .data");
  }
  const std::string wanted = std::string(stem_of(name)).append(partner_extension(to_lower(extension_of(name))));
  std::string as_spelled = to_text(path.parent_path() / to_path(wanted));
  if (real_disk().status(as_spelled).kind != FileKind::Absent) return as_spelled;
  const Path folder = path.has_parent_path() ? path.parent_path() : ".";
  for (const FolderEntry& entry : real_disk().list(to_text(folder), false).value_or(std::vector<FolderEntry>())) {
    if (equal_ignoring_case(entry.name, wanted)) return to_text(folder / to_path(entry.name));
  }
  return fail(metin2::kPackCorrupt, "its other half, {}, is not beside it", wanted);
}

Result<PackFile> PackFile::open(const Path& path, const metin2::PackKeys& keys) {
  Disk& disk = real_disk();
  PackFile pack;
  pack.keys_ = keys;
  pack.index_path_ = to_text(path);
  if (disk.status(pack.index_path_).kind == FileKind::Absent) return fail(kFileNotFound, "there is no such file");
  GRANARY_TRY(pack.data_path_, other_half_of_pack(path));
  if (is_pack_data_name(pack.index_path_)) pack.index_path_.swap(pack.data_path_);

  const FileVersion index = disk.status(pack.index_path_).version;
  const FileVersion data = disk.status(pack.data_path_).version;
  pack.version_ = {.token = hash_bytes(memory_of(std::array{index.token, data.token})).low,
                   .changed_ns = std::max(index.changed_ns, data.changed_ns)};
  GRANARY_TRY(const Bytes bytes, without_file(disk.read(pack.index_path_)));
  GRANARY_TRY(pack.entries_, metin2::read_pack_index(bytes, keys));
  pack.data_key_fits_ = pack.data_key_fits();
  return pack;
}

// Several entries are tried, so that one damaged entry does not condemn the key.
bool PackFile::data_key_fits() const {
  if (!keys_.data) return false;
  int tries_left = 8;
  for (const PackEntry& entry : entries_) {
    if (!entry.needs_key()) continue;
    const Result<Bytes> start = read_stored(entry.offset, metin2::kKeyProbeSize);
    if (!start || metin2::key_fits(*start, *keys_.data)) return true;
    if (--tries_left == 0) break;
  }
  return false;
}

Bytes PackFile::encrypted_sample() const {
  const auto entry = std::ranges::find_if(entries_, &PackEntry::needs_key);
  return entry == entries_.end() ? Bytes() : read_stored(entry->offset, entry->size).value_or(Bytes());
}

bool PackFile::is_locked(const PackEntry& entry) const {
  return entry.needs_server() || (entry.needs_key() && !data_key_fits_);
}

Diagnostics PackFile::locks() const {
  Diagnostics found;
  const auto entries_that = [&](size_t count) {
    return count_of(count, "entry", "entries") + " of " + std::to_string(entries_.size()) +
           (count == 1 ? " needs" : " need");
  };
  if (const size_t count = std::ranges::count_if(entries_, &PackEntry::needs_key); count != 0 && !data_key_fits_) {
    found.push_back(keys_.data
                        ? warning(metin2::kPackWrongKey, "{} a key, and the data key does not fit", entries_that(count))
                        : warning(metin2::kPackNoKey, "{} a key, and no data key was given", entries_that(count)));
  }
  if (const size_t count = std::ranges::count_if(entries_, &PackEntry::needs_server); count != 0) {
    found.push_back(warning(metin2::kPackServerKey, "{} a key that the game server sends", entries_that(count)));
  }
  return found;
}

Result<Bytes> PackFile::read_stored(uint64_t offset, uint64_t size) const {
  GRANARY_TRY(const auto file, without_file(real_disk().open(data_path_, OpenMode::Read)));
  size = std::min(size, file->size() - std::min(offset, file->size()));
  if (size > kMaxFileSize) return fail(kFileTooLarge, "it has {} bytes; the limit is {}", size, kMaxFileSize);
  return without_file(file->read_exactly(offset, size));
}

Result<Bytes> PackFile::read(const PackEntry& entry) const {
  GRANARY_TRY(Bytes stored, read_stored(entry.offset, entry.size));
  return metin2::unpack_entry(entry, std::move(stored), keys_);
}

FileVersion PackFile::version(const PackEntry& entry) const {
  const std::array<uint64_t, 3> place{version_.token, entry.offset, entry.size};
  return {.token = hash_bytes(memory_of(place)).low, .changed_ns = version_.changed_ns, .size = entry.stored_size};
}

Extraction extract_pack(const PackFile& pack, const Path& folder, Diagnostics& problems,
                        const std::function<void(size_t, size_t)>& progress) {
  struct Job {
    const PackEntry* entry;
    std::string name;
    Result<> result;
  };
  Extraction totals;
  std::vector<Job> jobs;
  std::set<std::string> names;
  for (const PackEntry& entry : pack.entries()) {
    std::string name = package_name(entry.path);
    if (pack.is_locked(entry)) {
      ++totals.locked;
    } else if (!stays_inside(entry.path) || names.insert(name).second) {
      jobs.push_back({&entry, std::move(name)});
    } else {
      problems.push_back(warning(metin2::kRepeated, "the pack holds it twice; the first is written").in(name));
    }
  }
  std::atomic<size_t> done = 0;
  parallel_for(jobs.size(), [&](size_t i) {
    jobs[i].result = extract_entry(pack, *jobs[i].entry, folder, jobs[i].name);
    if (progress) progress(++done, jobs.size());
  });
  for (Job& job : jobs) {
    if (job.result) {
      ++totals.written;
    } else {
      ++totals.failed;
      problems.push_back(std::move(job.result.error()).in(to_utf8(job.entry->path)));
    }
  }
  return totals;
}

}  // namespace granary::client
