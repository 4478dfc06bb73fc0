// The real disk on Linux and macOS.
#ifndef _WIN32

#include <array>
#include <cerrno>
#include <chrono>
#include <system_error>

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __APPLE__
#include <sys/sysctl.h>
#endif

#include "base/codes.hpp"
#include "base/disk.hpp"
#include "base/hash.hpp"
#include "base/virtual_path.hpp"

namespace granary {
namespace {

bool is_absence(int number) { return number == ENOENT || number == ENOTDIR || number == ENAMETOOLONG; }

Failure last_failure(const Code& code, std::string_view action, std::string_view path) {
  const int number = errno;
  if (code.id == kFileUnreadable.id && is_absence(number)) {
    return Failure(error(kFileNotFound, "there is no such file or folder").in(path));
  }
  return Failure(error(code, "cannot {} it: {}", action, std::generic_category().message(number)).in(path));
}

int64_t to_ns(const timespec& time) {
  // Unsigned, so that a date past the year 2262 wraps round.
  return static_cast<int64_t>(static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
}

FileKind kind_of(mode_t mode) {
  if (S_ISREG(mode)) return FileKind::File;
  if (S_ISDIR(mode)) return FileKind::Folder;
  return S_ISLNK(mode) ? FileKind::Link : FileKind::Other;
}

FileStatus to_status(const struct stat& facts) {
#ifdef __APPLE__
  const int64_t modified = to_ns(facts.st_mtimespec);
  const int64_t changed = to_ns(facts.st_ctimespec);
#else
  const int64_t modified = to_ns(facts.st_mtim);
  const int64_t changed = to_ns(facts.st_ctim);
#endif
  const auto inode = static_cast<int64_t>(facts.st_ino);
  // The device's number stays out of the token: it can change with each mount.
  const uint64_t token = hash_bytes(memory_of(std::array<int64_t, 4>{facts.st_size, modified, changed, inode})).low;
  return {.kind = kind_of(facts.st_mode),
          .version = {.token = token, .changed_ns = changed, .size = static_cast<uint64_t>(facts.st_size)},
          .identity = facts.st_ino ^ (static_cast<uint64_t>(facts.st_dev) * 0x9E3779B97F4A7C15)};
}

uint64_t read_boot_id() {
  std::array<char, 64> text{};
#ifdef __APPLE__
  size_t size = text.size();
  sysctlbyname("kern.bootsessionuuid", text.data(), &size, nullptr, 0);
#else
  if (const int file = ::open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC); file >= 0) {
    std::ignore = ::read(file, text.data(), text.size());
    close(file);
  }
#endif
  return hash_bytes(memory_of(text)).low | 1;
}

class PosixFile final : public OpenFile {
 public:
  PosixFile(int descriptor, std::string path) : descriptor_(descriptor), path_(std::move(path)) {}
  ~PosixFile() override { close(descriptor_); }

  uint64_t size() const override {
    struct stat facts{};
    return fstat(descriptor_, &facts) == 0 ? facts.st_size : 0;
  }

  Result<size_t> read(uint64_t offset, std::span<uint8_t> destination) const override {
    size_t done = 0;
    while (done < destination.size()) {
      const ssize_t got = pread(descriptor_, &destination[done], destination.size() - done, offset + done);
      if (got == 0) break;
      if (got < 0 && errno != EINTR) return last_failure(kFileUnreadable, "read", path_);
      if (got > 0) done += got;
    }
    return done;
  }

  Result<> write(uint64_t offset, ByteView bytes) override {
    for (size_t done = 0; done < bytes.size();) {
      const ssize_t put = pwrite(descriptor_, &bytes[done], bytes.size() - done, offset + done);
      if (put < 0 && errno != EINTR) return last_failure(kFileUnwritable, "write", path_);
      if (put > 0) done += put;
    }
    return {};
  }

  Result<> truncate(uint64_t size) override {
    if (ftruncate(descriptor_, size) != 0) return last_failure(kFileUnwritable, "shorten", path_);
    return {};
  }

  // A disk that has no locks, as some network disks do, grants them all.
  bool try_lock(bool exclusive) override {
    return flock(descriptor_, (exclusive ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0 || errno != EWOULDBLOCK;
  }

 private:
  int descriptor_;
  std::string path_;
};

class PosixFolder final : public OpenFolder {
 public:
  explicit PosixFolder(int descriptor) : descriptor_(descriptor) {}
  ~PosixFolder() override { close(descriptor_); }

  FileStatus own_status(const char* name) const override {
    struct stat facts{};
    return fstatat(descriptor_, name, &facts, AT_SYMLINK_NOFOLLOW) == 0 ? to_status(facts) : FileStatus{};
  }

 private:
  int descriptor_;
};

class PosixDisk final : public Disk {
 public:
  int64_t now_ns() const override {
    return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
  }

  uint64_t boot_id() const override {
    static const uint64_t id = read_boot_id();
    return id;
  }

  FileStatus status(const std::string& path) const override {
    struct stat facts{};
    return stat(path.c_str(), &facts) == 0 ? to_status(facts) : FileStatus{};
  }

  FileStatus own_status(const std::string& path) const override {
    struct stat facts{};
    return lstat(path.c_str(), &facts) == 0 ? to_status(facts) : FileStatus{};
  }

  Result<std::vector<FolderEntry>> list(const std::string& folder, bool with_status) const override {
    const std::unique_ptr<DIR, decltype([](DIR* opened) { closedir(opened); })> stream(opendir(folder.c_str()));
    if (!stream) return last_failure(kFileUnreadable, "list", folder);
    std::vector<FolderEntry> entries;
    entries.reserve(64);
    for (errno = 0; const dirent* entry = readdir(stream.get()); errno = 0) {
      const std::string_view name = entry->d_name;
      if (name == "." || name == "..") continue;
      entries.push_back({std::string(name), {}});
      if (!with_status) continue;
      struct stat facts{};
      if (fstatat(dirfd(stream.get()), entry->d_name, &facts, 0) == 0) {
        entries.back().status = to_status(facts);
      } else if (entry->d_type != DT_LNK && errno != ELOOP && !is_absence(errno)) {
        return last_failure(kFileUnreadable, "list", folder);
      }
    }
    if (errno != 0) return last_failure(kFileUnreadable, "list", folder);
    return entries;
  }

  Result<std::unique_ptr<OpenFile>> open(const std::string& path, OpenMode mode) override {
    const Code& code = mode == OpenMode::Read ? kFileUnreadable : kFileUnwritable;
    const int access = mode == OpenMode::Read ? O_RDONLY : O_RDWR | O_CREAT | (mode == OpenMode::Replace ? O_TRUNC : 0);
    const int descriptor = ::open(path.c_str(), access | O_CLOEXEC | O_NONBLOCK, 0666);
    if (descriptor < 0) return last_failure(code, "open", path);
    auto file = std::make_unique<PosixFile>(descriptor, path);
    struct stat facts{};
    if (fstat(descriptor, &facts) != 0) return last_failure(code, "open", path);
    if (!S_ISREG(facts.st_mode)) return Failure(error(code, "it is not a regular file").in(path));
    return file;
  }

  Result<> make_folders(const std::string& path) override {
    if (path.empty() || status(path).kind == FileKind::Folder) return {};
    GRANARY_CHECK(make_folders(std::string(folder_of(path))));
    if (mkdir(path.c_str(), 0777) == 0) return {};
    Failure failure = last_failure(kFileUnwritable, "make a folder of", path);
    if (status(path).kind == FileKind::Folder) return {};  // Another thread was first.
    return failure;
  }

  Result<> rename(const std::string& from, const std::string& to) override {
    if (::rename(from.c_str(), to.c_str()) != 0) return last_failure(kFileUnwritable, "write", to);
    return {};
  }

  bool can_rename_between(const std::string& one, const std::string& other) const override {
    struct stat first{};
    struct stat second{};
    if (stat(one.c_str(), &first) != 0 || stat(other.c_str(), &second) != 0) return false;
    // Two mounts of one device are apart too. Renaming "." always fails, and Linux names that cause before any other.
    const bool are_apart = ::rename((one + "/.").c_str(), (other + "/.").c_str()) != 0 && errno == EXDEV;
    return first.st_dev == second.st_dev && !are_apart;
  }

  Result<> remove_file(const std::string& path) override {
    if (unlink(path.c_str()) != 0 && !is_absence(errno)) return last_failure(kFileUnwritable, "remove", path);
    return {};
  }

  bool remove_empty_folder(const std::string& path) override { return rmdir(path.c_str()) == 0; }

  std::unique_ptr<OpenFolder> open_folder(const std::string& path) const override {
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return nullptr;
    return std::make_unique<PosixFolder>(descriptor);
  }
};

}  // namespace

Disk& real_disk() {
  static PosixDisk disk;
  return disk;
}

}  // namespace granary

#endif
