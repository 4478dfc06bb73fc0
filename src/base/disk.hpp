#pragma once

// The disk and its clock behind one interface, so that tests can stop time, fill the disk and cut the power.

#include <memory>
#include <string>
#include <vector>

#include "base/file_source.hpp"

namespace granary {

enum class FileKind : uint8_t { Absent, File, Folder, Other, Link };

struct FileStatus {
  FileKind kind = FileKind::Absent;
  FileVersion version;
  uint64_t identity = 0;  // Equal for two paths to the same file or folder.
};

struct FolderEntry {
  std::string name;  // As the disk spells it.
  FileStatus status;
};

// Any thread may read, and write to a range that no other is using.
class OpenFile {
 public:
  virtual ~OpenFile() = default;

  virtual uint64_t size() const = 0;
  // Gives the count read, which is short only at the end of the file.
  virtual Result<size_t> read(uint64_t offset, std::span<uint8_t> destination) const = 0;
  virtual Result<> write(uint64_t offset, ByteView bytes) = 0;
  virtual Result<> truncate(uint64_t size) = 0;
  // Never waits. The lock is advisory, and goes with this object or with the process, however that ends.
  virtual bool try_lock(bool exclusive) = 0;

  // Exactly `count` bytes, or an error.
  Result<Bytes> read_exactly(uint64_t offset, uint64_t count) const;
};

// Saves walking a folder's path again for each of its entries.
class OpenFolder {
 public:
  virtual ~OpenFolder() = default;

  // As Disk::own_status, of a name directly in the folder.
  virtual FileStatus own_status(const char* name) const = 0;
};

enum class OpenMode : uint8_t {
  Read,
  Update,   // Creates the file if it is absent.
  Replace,  // The same, and empties it.
};

// Paths are text as to_text gives it, and errors name them. Any thread may call any function.
class Disk {
 public:
  virtual ~Disk() = default;

  // The clock that dates files.
  virtual int64_t now_ns() const = 0;
  // Changes when the machine restarts, which may have lost writes that were not flushed. Never 0.
  virtual uint64_t boot_id() const = 0;

  // Links are followed, here and in `list`; one that leads nowhere is Absent.
  virtual FileStatus status(const std::string& path) const = 0;
  // The same, except that a link at the end of the path is a Link.
  virtual FileStatus own_status(const std::string& path) const = 0;
  // In any order. Without `with_status` only the names are filled in, which is far cheaper.
  virtual Result<std::vector<FolderEntry>> list(const std::string& folder, bool with_status) const = 0;

  // Opens regular files only: a pipe or a device could block for ever.
  virtual Result<std::unique_ptr<OpenFile>> open(const std::string& path, OpenMode mode) = 0;
  virtual Result<> make_folders(const std::string& path) = 0;
  // Replaces `to` in one step.
  virtual Result<> rename(const std::string& from, const std::string& to) = 0;
  // Whether `rename` can move a file between these folders, which must exist. It cannot leave a file system.
  virtual bool can_rename_between(const std::string& one, const std::string& other) const = 0;
  // A file that is absent already is no error.
  virtual Result<> remove_file(const std::string& path) = 0;
  // Whether the folder was empty, and is gone.
  virtual bool remove_empty_folder(const std::string& path) = 0;
  // Null if it cannot be opened, or if this disk would gain nothing by it. Then ask by whole paths.
  virtual std::unique_ptr<OpenFolder> open_folder(const std::string& /*path*/) const { return nullptr; }

  // Refuses a file beyond kMaxFileSize.
  Result<Bytes> read(const std::string& path);
  // Writes `staged` and renames it to `path`, making the folders of both: a reader sees all of the file or none.
  Result<> replace(const std::string& path, ByteView bytes, const std::string& staged);
};

Disk& real_disk();

// Whether any change to the file after `now_ns` is sure to change its version.
bool is_settled(const FileVersion& version, int64_t now_ns);

}  // namespace granary
