// The real disk on Windows.
#ifdef _WIN32

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>
#include <thread>

#include <fmt/format.h>

#include "base/codes.hpp"
#include "base/disk.hpp"
#include "base/hash.hpp"
#include "base/os/system.hpp"
#include "base/os/windows.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"

namespace granary {
namespace {

using os::Handle;
using os::open_for_facts;
using os::open_handle;
using os::system_path;

constexpr size_t kMaxTransfer = 1 << 30;

bool is_absence(DWORD number) {
  constexpr auto kAbsences = std::to_array<DWORD>({ERROR_FILE_NOT_FOUND, ERROR_PATH_NOT_FOUND, ERROR_INVALID_NAME,
                                                   ERROR_DIRECTORY, ERROR_INVALID_DRIVE, ERROR_FILENAME_EXCED_RANGE});
  return std::ranges::contains(kAbsences, number);
}

bool is_held(DWORD number) {
  return number == ERROR_SHARING_VIOLATION || number == ERROR_LOCK_VIOLATION || number == ERROR_USER_MAPPED_FILE;
}

Failure failure(DWORD number, const Code& code, std::string_view action, std::string_view path) {
  if (code.id == kFileUnreadable.id && is_absence(number)) {
    return Failure(error(kFileNotFound, "there is no such file or folder").in(path));
  }
  if (!is_held(number)) return Failure(error(code, "cannot {} it: {}", action, os::describe_error(number)).in(path));
  Diagnostic held = error(code, "cannot {} it: another program has it open", action).in(path);
  held.remedy = "Close that program, such as the game or a viewer, and try again.";
  return Failure(std::move(held));
}

Failure last_failure(const Code& code, std::string_view action, std::string_view path) {
  return failure(GetLastError(), code, action, path);
}

DWORD outcome_of(bool succeeded) { return succeeded ? 0 : GetLastError(); }

// A virus scanner or the search index holds each fresh file for a moment, so `attempt` is repeated for a second while
// `may_pass` says that of its error. Gives the last error, or 0.
template <class Attempt>
DWORD patiently(Attempt attempt, const std::function<bool(DWORD)>& may_pass = is_held) {
  using namespace std::chrono_literals;
  DWORD number = attempt();
  for (auto pause = 1ms; may_pass(number) && pause <= 512ms; pause *= 2) {
    std::this_thread::sleep_for(pause);
    number = attempt();
  }
  return number;
}

// A system_path could make such a file, but few programs could open or remove it. After a colon, a name would even
// stand for a hidden part of another file.
bool is_reserved(std::string_view name) {
  const bool is_trimmed = name.ends_with('.') || name.ends_with(' ');
  return is_trimmed || !is_safe_name(name) || !std::ranges::all_of(name, os::allows_in_names);
}

// Of the parts of the path that would have to be made.
Result<> check_name(const std::string& path) {
  const std::string full = os::full_path(path);
  std::string_view part = full;
  while (part.contains('/') && (file_name_of(part).empty() || !is_reserved(file_name_of(part)))) part = folder_of(part);
  if (!part.contains('/') || open_for_facts(part)) return {};
  const std::string_view name = file_name_of(part);
  Diagnostic refusal = error(kFileUnwritable, "Windows does not allow the name '{}'", name).in(path);
  refusal.remedy =
      R"(Choose a name without < > : " | ? *, with no dot or space at its end, and not CON, NUL or the like.)";
  return Failure(std::move(refusal));
}

// Replaces or removes `path` by `attempt`. On other systems that can be done to a read-only file too.
template <class Attempt>
DWORD displace(const std::wstring& path, Attempt attempt) {
  DWORD number = attempt();
  if (number != ERROR_ACCESS_DENIED && !is_held(number)) return number;
  const DWORD attributes = GetFileAttributesW(path.c_str());
  const auto has = [&](DWORD flag) { return attributes != INVALID_FILE_ATTRIBUTES && (attributes & flag) != 0; };
  if (has(FILE_ATTRIBUTE_DIRECTORY)) return number;
  if (has(FILE_ATTRIBUTE_READONLY)) SetFileAttributesW(path.c_str(), attributes & ~FILE_ATTRIBUTE_READONLY);
  // Access is denied to a file that a scanner has mapped, and to one that was removed but is still open.
  number = patiently(attempt, [](DWORD last) { return is_held(last) || last == ERROR_ACCESS_DENIED; });
  if (number != 0 && has(FILE_ATTRIBUTE_READONLY)) SetFileAttributesW(path.c_str(), attributes);
  return number;
}

// Replaces `to` in one step, and leaves its readers the old contents. It takes NTFS, and Windows 10 of 2016.
bool move_as_on_posix(const std::string& from, const std::wstring& to) {
  constexpr auto kRenameInfoEx = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
  constexpr DWORD kReplaceWithPosixSemantics = 0x3;
  const Handle file = open_handle(from, DELETE, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT);
  const ByteView name = memory_of(to);
  Bytes request(sizeof(FILE_RENAME_INFO) + name.size());
  store(request.data(), kReplaceWithPosixSemantics);
  store(&request[offsetof(FILE_RENAME_INFO, FileNameLength)], static_cast<DWORD>(name.size()));
  std::ranges::copy(name, &request[offsetof(FILE_RENAME_INFO, FileName)]);
  return file && SetFileInformationByHandle(file.get(), kRenameInfoEx, request.data(), request.size());
}

// On other disks an open file cannot be replaced, but it can make way if its readers allow that. It goes `aside`, and
// vanishes with the last of them. For a moment there is no `to`.
DWORD move_in_two_steps(const std::wstring& from, const std::wstring& to, const std::wstring& aside) {
  if (!MoveFileExW(to.c_str(), aside.c_str(), 0)) return GetLastError();
  const DWORD number = outcome_of(MoveFileExW(from.c_str(), to.c_str(), 0));
  if (number == 0) {
    DeleteFileW(aside.c_str());
  } else {
    patiently([&] { return outcome_of(MoveFileExW(aside.c_str(), to.c_str(), 0)); });
  }
  return number;
}

DWORD move(const std::string& from, const std::wstring& target, const std::string& aside) {
  const std::wstring source = system_path(from);
  const DWORD number = outcome_of(MoveFileExW(source.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING));
  // A target that is open gives the same error as one that is read-only, or is a folder.
  const DWORD attributes = number == ERROR_ACCESS_DENIED ? GetFileAttributesW(target.c_str()) : INVALID_FILE_ATTRIBUTES;
  if ((attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_READONLY)) != 0) return number;
  return move_as_on_posix(from, target) ? 0 : move_in_two_steps(source, target, system_path(aside));
}

// 0 if it is not known.
DWORD volume_of(const std::string& path) {
  const Handle handle = open_for_facts(path);
  BY_HANDLE_FILE_INFORMATION facts{};
  return handle && GetFileInformationByHandle(handle.get(), &facts) ? facts.dwVolumeSerialNumber : 0;
}

// Some network disks give every file the same number.
uint64_t index_of(HANDLE handle, const BY_HANDLE_FILE_INFORMATION& facts, const std::string& path) {
  const uint64_t index = uint64_t{facts.nFileIndexHigh} << 32 | facts.nFileIndexLow;
  if (index != 0 && index != ~uint64_t{0}) return index;
  const std::string real = os::final_path(handle);
  return hash_text(to_lower(real.empty() ? os::full_path(path) : real)).low;
}

OVERLAPPED at(uint64_t offset) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  return place;
}

class WindowsFile final : public OpenFile {
 public:
  WindowsFile(Handle handle, std::string path) : handle_(std::move(handle)), path_(std::move(path)) {}

  uint64_t size() const override {
    LARGE_INTEGER size{};
    GetFileSizeEx(handle_.get(), &size);
    return size.QuadPart;
  }

  Result<size_t> read(uint64_t offset, std::span<uint8_t> destination) const override {
    size_t done = 0;
    for (DWORD got = 1; got != 0 && done < destination.size(); done += got) {
      OVERLAPPED place = at(offset + done);
      const auto count = static_cast<DWORD>(std::min(destination.size() - done, kMaxTransfer));
      if (!ReadFile(handle_.get(), &destination[done], count, &got, &place) && GetLastError() != ERROR_HANDLE_EOF) {
        return last_failure(kFileUnreadable, "read", path_);
      }
    }
    return done;
  }

  Result<> write(uint64_t offset, ByteView bytes) override {
    DWORD put = 0;
    for (size_t done = 0; done < bytes.size(); done += put) {
      OVERLAPPED place = at(offset + done);
      const auto count = static_cast<DWORD>(std::min(bytes.size() - done, kMaxTransfer));
      if (!WriteFile(handle_.get(), &bytes[done], count, &put, &place))
        return last_failure(kFileUnwritable, "write", path_);
    }
    return {};
  }

  Result<> truncate(uint64_t size) override {
    FILE_END_OF_FILE_INFO end{};
    end.EndOfFile.QuadPart = static_cast<LONGLONG>(size);
    if (SetFileInformationByHandle(handle_.get(), FileEndOfFileInfo, &end, sizeof end)) return {};
    return last_failure(kFileUnwritable, "shorten", path_);
  }

  bool try_lock(bool exclusive) override {
    // Nobody can read or write a locked byte, so the lock is on one that no file has.
    OVERLAPPED place = at(uint64_t{1} << 62);
    const DWORD flags = LOCKFILE_FAIL_IMMEDIATELY | (exclusive ? LOCKFILE_EXCLUSIVE_LOCK : 0);
    return LockFileEx(handle_.get(), flags, 0, 1, 0, &place) || GetLastError() != ERROR_LOCK_VIOLATION;
  }

 private:
  Handle handle_;
  std::string path_;
};

class WindowsDisk final : public Disk {
 public:
  int64_t now_ns() const override {
    return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
  }

  // The minute in which the machine started. A wrong guess at a restart only costs reading the outputs once.
  uint64_t boot_id() const override {
    static const uint64_t minute = (now_ns() / 1'000'000 - GetTickCount64()) / 60'000;
    return minute;
  }

  FileStatus status(const std::string& path) const override {
    constexpr int64_t kUnixEpoch = 116'444'736'000'000'000;  // In units of 100 ns since 1601.
    const Handle handle = open_for_facts(path);
    BY_HANDLE_FILE_INFORMATION facts{};
    FILE_BASIC_INFO dates{};
    if (!handle || !GetFileInformationByHandle(handle.get(), &facts) ||
        !GetFileInformationByHandleEx(handle.get(), FileBasicInfo, &dates, sizeof dates)) {
      return {};
    }
    const uint64_t size = uint64_t{facts.nFileSizeHigh} << 32 | facts.nFileSizeLow;
    const uint64_t index = index_of(handle.get(), facts, path);
    const auto modified = static_cast<uint64_t>(dates.LastWriteTime.QuadPart);
    const auto changed = dates.ChangeTime.QuadPart != 0 ? static_cast<uint64_t>(dates.ChangeTime.QuadPart) : modified;
    return {.kind = (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? FileKind::Folder : FileKind::File,
            .version = {.token = hash_bytes(memory_of(std::array{size, modified, changed, index})).low,
                        .changed_ns = static_cast<int64_t>((changed - kUnixEpoch) * 100),
                        .size = size},
            .identity = index ^ (uint64_t{facts.dwVolumeSerialNumber} * 0x9E3779B97F4A7C15)};
  }

  // A junction counts as a link. Other reparse points, such as files in a cloud, stand for no other name.
  FileStatus own_status(const std::string& path) const override {
    const Handle handle = open_for_facts(path, FILE_FLAG_OPEN_REPARSE_POINT);
    FILE_ATTRIBUTE_TAG_INFO tag{};
    if (!handle || !GetFileInformationByHandleEx(handle.get(), FileAttributeTagInfo, &tag, sizeof tag)) {
      return status(path);
    }
    const bool is_link =
        (tag.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 && IsReparseTagNameSurrogate(tag.ReparseTag);
    return is_link ? FileStatus{.kind = FileKind::Link} : status(path);
  }

  // The sizes and dates in a listing can be out of date on NTFS, so each file is asked for its own.
  Result<std::vector<FolderEntry>> list(const std::string& folder, bool with_status) const override {
    std::vector<FolderEntry> entries;
    DWORD number = os::for_each_entry(folder, [&](const WIN32_FIND_DATAW& entry) {
      const std::string name = os::narrow(entry.cFileName);
      entries.push_back({name, with_status ? status(join_name(folder, name)) : FileStatus{}});
    });
    if (number == 0 && entries.empty() && status(folder).kind != FileKind::Folder) number = ERROR_PATH_NOT_FOUND;
    if (number != 0) return failure(number, kFileUnreadable, "list", folder);
    return entries;
  }

  Result<std::unique_ptr<OpenFile>> open(const std::string& path, OpenMode mode) override {
    const bool reads = mode == OpenMode::Read;
    const Code& code = reads ? kFileUnreadable : kFileUnwritable;
    if (!reads) GRANARY_CHECK(check_name(path));
    const DWORD creation = mode == OpenMode::Replace ? CREATE_ALWAYS : OPEN_ALWAYS;
    Handle handle;
    const DWORD number = patiently([&] {
      handle = open_handle(path, GENERIC_READ | (reads ? 0 : GENERIC_WRITE), reads ? OPEN_EXISTING : creation, 0);
      return outcome_of(handle != nullptr);
    });
    if (handle ? GetFileType(handle.get()) != FILE_TYPE_DISK : status(path).kind == FileKind::Folder) {
      return Failure(error(code, "it is not a regular file").in(path));
    }
    if (!handle) return failure(number, code, "open", path);
    return std::make_unique<WindowsFile>(std::move(handle), path);
  }

  Result<> make_folders(const std::string& path) override {
    if (path.empty() || status(path).kind == FileKind::Folder) return {};
    const std::string full = os::full_path(path);
    if (full.ends_with('/')) return Failure(error(kFileUnwritable, "there is no such drive or share").in(full));
    GRANARY_CHECK(check_name(path));
    GRANARY_CHECK(make_folders(std::string(folder_of(full))));
    const DWORD number = outcome_of(CreateDirectoryW(system_path(path).c_str(), nullptr));
    if (number == 0 || status(path).kind == FileKind::Folder) return {};  // Another thread may have been first.
    return failure(number, kFileUnwritable, "make a folder of", path);
  }

  Result<> rename(const std::string& from, const std::string& to) override {
    GRANARY_CHECK(check_name(to));
    const std::wstring target = system_path(to);
    const std::string aside = fmt::format("{}.{}.old", from, GetTickCount64());
    const DWORD number = displace(target, [&] { return move(from, target, aside); });
    if (number == 0) return {};
    Failure failed = failure(number, kFileUnwritable, "write", to);
    if (status(aside).kind == FileKind::File) failed.error().message += "; the old file is left as " + aside;
    return failed;
  }

  bool can_rename_between(const std::string& one, const std::string& other) const override {
    return volume_of(one) == volume_of(other);
  }

  Result<> remove_file(const std::string& path) override {
    const std::wstring name = system_path(path);
    const DWORD number = displace(name, [&] { return outcome_of(DeleteFileW(name.c_str())); });
    if (number != 0 && !is_absence(number)) return failure(number, kFileUnwritable, "remove", path);
    return {};
  }

  // The system would remove a junction, whatever it leads to.
  bool remove_empty_folder(const std::string& path) override {
    return own_status(path).kind == FileKind::Folder && RemoveDirectoryW(system_path(path).c_str());
  }
};

}  // namespace

Disk& real_disk() {
  static WindowsDisk disk;
  return disk;
}

}  // namespace granary

#endif
