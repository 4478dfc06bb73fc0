#include <algorithm>

#include <fmt/format.h>

#include "base/codes.hpp"
#include "base/virtual_path.hpp"
#include "cook/codes.hpp"
#include "cook/writer.hpp"

namespace granary::cook {
namespace {

Stamp fresh_stamp(const Disk& disk, const FileStatus& status) {
  return {.token = status.version.token, .boot = disk.boot_id(), .written_ns = status.version.changed_ns};
}

Failure in_the_way(const std::string& path, FileKind kind) {
  std::string_view cause = "Granary cannot show that it wrote this file";
  if (kind == FileKind::Link) cause = "it is a link, and Granary neither follows nor replaces one in its output";
  if (kind == FileKind::Folder) cause = "it is a folder with files in it";
  return Failure(error(kInTheWay, "this is in the way of an output: {}", cause).in(path));
}

}  // namespace

OutputFolder::~OutputFolder() {
  if (staging_ == path_of(kOwnStagingName)) disk_.remove_empty_folder(staging_);
}

std::string OutputFolder::path_of(std::string_view name) const {
  std::string path;
  path.reserve(path_.size() + 1 + name.size());
  path.append(path_).append(1, '/').append(name);
  return path;
}

// A folder that does not exist yet will be made in the one above it.
void OutputFolder::choose_staging() {
  const bool exists = disk_.status(path_).kind == FileKind::Folder;
  const std::string target = exists ? path_ : std::string(folder_of(path_));
  if (!disk_.can_rename_between(std::string(folder_of(staging_)), target)) staging_ = path_of(kOwnStagingName);
}

std::string OutputFolder::stage() {
  std::call_once(staging_chosen_, [&] { choose_staging(); });
  return fmt::format("{}/{}-{}", staging_, file_name_of(path_), staged_count_++);
}

Result<> OutputFolder::clear_staging() {
  for (const std::string& staging : {staging_, path_of(kOwnStagingName)}) {
    const FileKind kind = disk_.own_status(staging).kind;
    if (kind == FileKind::Absent) continue;
    if (kind != FileKind::Folder) return in_the_way(staging, kind);
    for (const FolderEntry& entry : disk_.list(staging, false).value_or(std::vector<FolderEntry>{})) {
      std::ignore = disk_.remove_file(join_name(staging, entry.name));
    }
    if (staging != staging_) disk_.remove_empty_folder(staging);
  }
  return {};
}

bool OutputFolder::is_intact(const FileStatus& status, Stamp& stamp, const std::function<bool()>& verify) const {
  if (status.kind != FileKind::File) return false;
  const bool untouched = stamp.token == status.version.token;
  if (untouched && (stamp.boot == 0 || stamp.boot == disk_.boot_id())) return true;
  const bool settled = is_settled(status.version, disk_.now_ns());
  if (!verify()) return false;
  // Until a restart, what was read may have come from memory and never have reached the disk.
  stamp = {.token = status.version.token, .boot = untouched ? 0 : disk_.boot_id()};
  if (!settled) stamp = {};
  return true;
}

// A File only if all of them are, with a version that changes when any of theirs does. For one file it is its own.
FileStatus OutputFolder::joint_status(std::span<const std::string> names) const {
  FileStatus joint;
  for (const std::string& name : names) {
    const FileStatus status = status_of(name);
    if (status.kind != FileKind::File) return {};
    if (joint.kind == FileKind::Absent) {
      joint = status;
    } else {
      joint.version.token = hash_bytes(memory_of(std::array{joint.version.token, status.version.token})).low;
      joint.version.changed_ns = std::max(joint.version.changed_ns, status.version.changed_ns);
    }
  }
  return joint;
}

bool OutputFolder::are_intact(std::span<const std::string> names, Stamp& stamp,
                              const std::function<bool()>& verify) const {
  return is_intact(joint_status(names), stamp, verify);
}

bool OutputFolder::is_intact(std::string_view name, Artifact& expected) const {
  return is_intact(status_of(name), name, expected);
}

bool OutputFolder::is_intact(const std::string& name, Artifact& expected, FolderCursor& cursor) const {
  // Opening a folder costs as much as a few looks, so it pays only for a run of them.
  constexpr size_t kLooksBeforeOpening = 3;
  const std::string_view folder = folder_of(name);
  if (folder != cursor.folder) cursor = {.folder = std::string(folder)};
  if (++cursor.looks == kLooksBeforeOpening && obstacle_above(name).empty()) {
    cursor.open = disk_.open_folder(path_of(folder));
  }
  if (!cursor.open) return is_intact(name, expected);
  const char* file = name.c_str() + (folder.empty() ? 0 : folder.size() + 1);
  return is_intact(cursor.open->own_status(file), name, expected);
}

bool OutputFolder::is_intact(const FileStatus& status, std::string_view name, Artifact& expected) const {
  const auto has_the_bytes = [&] {
    const Result<Bytes> bytes = disk_.read(path_of(name));
    return bytes && hash_bytes(*bytes) == expected.hash;
  };
  return status.version.size == expected.size && is_intact(status, expected.stamp, std::cref(has_the_bytes));
}

Stamp OutputFolder::stamp_of(std::string_view name) const { return fresh_stamp(disk_, status_of(name)); }

Stamp OutputFolder::stamp_of(std::span<const std::string> names) const {
  return fresh_stamp(disk_, joint_status(names));
}

void OutputFolder::adopt(std::string_view name) {
  const std::scoped_lock lock(mutex_);
  adopted_.emplace(name);
}

// Each folder is looked at once in a cook, so that one with nothing to do costs one look for each output.
std::string_view OutputFolder::obstacle_above(std::string_view name) const {
  const std::string_view folder = folder_of(name);
  if (folder.empty()) return {};
  if (const std::shared_lock lock(mutex_); real_folders_.contains(folder)) return {};
  if (const std::string_view higher = obstacle_above(folder); !higher.empty()) return higher;
  const FileKind kind = disk_.own_status(path_of(folder)).kind;
  if (kind == FileKind::Absent) return {};
  if (kind != FileKind::Folder) return folder;
  const std::scoped_lock lock(mutex_);
  real_folders_.emplace(folder);
  return {};
}

FileStatus OutputFolder::status_of(std::string_view name) const {
  return obstacle_above(name).empty() ? disk_.own_status(path_of(name)) : FileStatus{};
}

// A power cut can leave both an output and the proof of it blank, and a blank file holds nothing to lose.
bool OutputFolder::may_replace(std::string_view name, std::optional<Hash> intended) const {
  if (const std::shared_lock lock(mutex_); adopted_.contains(name)) return true;
  const Result<Bytes> bytes = disk_.read(path_of(name));
  if (!bytes) return false;
  return hash_bytes(*bytes) == intended || std::ranges::all_of(*bytes, [](uint8_t byte) { return byte == 0; });
}

Result<> OutputFolder::check_way(std::string_view name, std::optional<Hash> intended) const {
  const std::string_view above = obstacle_above(name);
  const std::string path = path_of(above.empty() ? name : above);
  const FileKind kind = disk_.own_status(path).kind;
  if (above.empty() && (kind == FileKind::Absent || (kind == FileKind::File && may_replace(name, intended)))) return {};
  return in_the_way(path, kind);
}

Result<> OutputFolder::write(std::string_view name, ByteView bytes) {
  // The bytes need hashing only to compare them with a file that is in the way.
  const auto check = [&] {
    return check_way(name).or_else([&](auto&&) { return check_way(name, hash_bytes(bytes)); });
  };
  GRANARY_CHECK(check());
  Result<> written = disk_.replace(path_of(name), bytes, stage());
  // Another thread may have put an output in the way meanwhile.
  if (!written) GRANARY_CHECK(check());
  return written;
}

bool OutputFolder::remove_folder(std::string_view name) {
  const std::scoped_lock lock(mutex_);
  real_folders_.erase(std::string(name));
  return disk_.remove_empty_folder(path_of(name));
}

void OutputFolder::remove_empty_folders(std::string_view name) {
  if (status_of(name).kind != FileKind::Folder) return;
  for (const FolderEntry& entry : disk_.list(path_of(name), false).value_or(std::vector<FolderEntry>{})) {
    remove_empty_folders(join_name(name, entry.name));
  }
  remove_folder(name);
}

Result<> OutputFolder::remove(std::string_view name) {
  if (!is_safe_name(name) || !obstacle_above(name).empty()) return {};
  if (status_of(name).kind == FileKind::File) GRANARY_CHECK(disk_.remove_file(path_of(name)));
  for (std::string_view folder = folder_of(name); !folder.empty(); folder = folder_of(folder)) {
    if (remove_folder(folder) || status_of(folder).kind == FileKind::Absent) continue;
    // It is still in use, or else the disk refused, and the caller must try again in the next cook.
    const Result<std::vector<FolderEntry>> inside = disk_.list(path_of(folder), false);
    if (!inside || !inside->empty()) break;
    return Failure(warning(kFileUnwritable, "cannot remove this empty folder").in(path_of(folder)));
  }
  return {};
}

}  // namespace granary::cook
