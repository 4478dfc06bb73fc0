// The real disk on Windows.
#ifdef _WIN32

#include <algorithm>
#include <array>
#include <chrono>
#include <system_error>

#include <windows.h>

#include "base/codes.hpp"
#include "base/disk.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/virtual_path.hpp"

namespace granary {
namespace {

namespace fs = std::filesystem;

// Others may replace or delete a file that is open here, as on other systems.
constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr size_t kMaxTransfer = 1 << 30;

using Handle = std::unique_ptr<void, decltype([](HANDLE handle) { CloseHandle(handle); })>;

// The prefix lifts the limit of 260 characters.
Path native(const std::string& path) {
  std::error_code ignored;
  const std::wstring full = fs::absolute(to_path(path), ignored).lexically_normal().make_preferred();
  return full.starts_with(L"\\\\") ? full : L"\\\\?\\" + full;
}

Handle open_handle(const std::string& path, DWORD access, DWORD disposition, DWORD flags) {
  HANDLE handle = CreateFileW(native(path).c_str(), access, kShareAll, nullptr, disposition, flags, nullptr);
  return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

Failure failure(std::error_code problem, const Code& code, std::string_view action, std::string_view path) {
  if (code.id == kFileUnreadable.id && problem == std::errc::no_such_file_or_directory) {
    return Failure(error(kFileNotFound, "there is no such file or folder").in(path));
  }
  return Failure(error(code, "cannot {} it: {}", action, problem.message()).in(path));
}

Failure last_failure(const Code& code, std::string_view action, std::string_view path) {
  return failure({static_cast<int>(GetLastError()), std::system_category()}, code, action, path);
}

// 0 if it is not known.
DWORD volume_of(const std::string& path) {
  const Handle handle = open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
  BY_HANDLE_FILE_INFORMATION facts{};
  return handle && GetFileInformationByHandle(handle.get(), &facts) ? facts.dwVolumeSerialNumber : 0;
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
    OVERLAPPED place = at(0);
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
    const Handle handle = open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    BY_HANDLE_FILE_INFORMATION facts{};
    FILE_BASIC_INFO dates{};
    if (!handle || !GetFileInformationByHandle(handle.get(), &facts) ||
        !GetFileInformationByHandleEx(handle.get(), FileBasicInfo, &dates, sizeof dates)) {
      return {};
    }
    const uint64_t size = uint64_t{facts.nFileSizeHigh} << 32 | facts.nFileSizeLow;
    const uint64_t index = uint64_t{facts.nFileIndexHigh} << 32 | facts.nFileIndexLow;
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
    const Handle handle = open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING,
                                      FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT);
    FILE_ATTRIBUTE_TAG_INFO tag{};
    if (!handle || !GetFileInformationByHandleEx(handle.get(), FileAttributeTagInfo, &tag, sizeof tag)) {
      return status(path);
    }
    const bool is_link =
        (tag.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 && IsReparseTagNameSurrogate(tag.ReparseTag);
    return is_link ? FileStatus{.kind = FileKind::Link} : status(path);
  }

  Result<std::vector<FolderEntry>> list(const std::string& folder, bool with_status) const override {
    std::vector<FolderEntry> entries;
    std::error_code problem;
    for (fs::directory_iterator entry(native(folder), problem), end; !problem && entry != end;
         entry.increment(problem)) {
      const std::string name = to_text(entry->path().filename());
      entries.push_back({name, with_status ? status(join_name(folder, name)) : FileStatus{}});
    }
    if (problem) return failure(problem, kFileUnreadable, "list", folder);
    return entries;
  }

  Result<std::unique_ptr<OpenFile>> open(const std::string& path, OpenMode mode) override {
    const bool reads = mode == OpenMode::Read;
    const Code& code = reads ? kFileUnreadable : kFileUnwritable;
    const DWORD creation = mode == OpenMode::Replace ? CREATE_ALWAYS : OPEN_ALWAYS;
    Handle handle = open_handle(path, GENERIC_READ | (reads ? 0 : GENERIC_WRITE), reads ? OPEN_EXISTING : creation, 0);
    if (!handle) return last_failure(code, "open", path);
    if (GetFileType(handle.get()) != FILE_TYPE_DISK) return Failure(error(code, "it is not a regular file").in(path));
    return std::make_unique<WindowsFile>(std::move(handle), path);
  }

  Result<> make_folders(const std::string& path) override {
    std::error_code problem;
    if (!path.empty()) fs::create_directories(native(path), problem);
    if (problem) return failure(problem, kFileUnwritable, "make a folder of", path);
    return {};
  }

  Result<> rename(const std::string& from, const std::string& to) override {
    std::error_code problem;
    fs::rename(native(from), native(to), problem);
    if (problem) return failure(problem, kFileUnwritable, "write", to);
    return {};
  }

  bool can_rename_between(const std::string& one, const std::string& other) const override {
    return volume_of(one) == volume_of(other);
  }

  Result<> remove_file(const std::string& path) override {
    if (status(path).kind == FileKind::Absent || DeleteFileW(native(path).c_str())) return {};
    return last_failure(kFileUnwritable, "remove", path);
  }

  bool remove_empty_folder(const std::string& path) override { return RemoveDirectoryW(native(path).c_str()) != 0; }
};

}  // namespace

Disk& real_disk() {
  static WindowsDisk disk;
  return disk;
}

}  // namespace granary

#endif
