#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/result.hpp"

namespace granary {

// A cheap stand-in for a file's contents: while it stays the same, so do they, with one exception. A file changed
// twice within one tick of the disk's clock keeps its version, so a version as recent as its reader is not trusted.
struct FileVersion {
  uint64_t token = 0;      // Mixes all that would show a change: size, dates, inode, place in a pack.
  int64_t changed_ns = 0;  // When the file last changed, on the disk's clock.
  uint64_t size = 0;       // In bytes; for a packed file, as stored.

  bool operator==(const FileVersion&) const = default;
};

struct FileEntry {
  std::string name;
  FileVersion version;
};

// What a package name leaves out, and the game's own packs need.
struct Provenance {
  std::string spelling;  // The bytes of the name as its pack or the disk has them, such as "d:/Ymir Work/..." in CP949.
  std::string pack;      // The name of the pack or pack folder that it is in, or whose entry it hides; or empty.

  bool operator==(const Provenance&) const = default;
};

// A read-only tree of files under their package names (see virtual_path.hpp). Folders, packs, archives and the
// cook's recorder all implement it, so that every command finds files through the same code. Any thread may call it.
class FileSource {
 public:
  virtual ~FileSource() = default;

  // Every file at any depth below `folder` ("" is the root), sorted by name. An absent folder lists as empty, but
  // an unreadable one, or an absent root, is an error. Entries passed over are reported in `problems`.
  virtual Result<std::vector<FileEntry>> list(std::string_view folder, Diagnostics& problems) const = 0;

  // Nothing if there is no such file.
  virtual std::optional<FileVersion> version(std::string_view name) const = 0;

  virtual bool contains(std::string_view name) const { return version(name).has_value(); }

  // Fails with kFileNotFound if there is no such file. Errors name the package, never a path of this machine.
  virtual Result<Bytes> read(std::string_view name) const = 0;

  // Where the file really is, for people: a path, or a pack's path. Never stored in anything cooked.
  virtual std::string origin(std::string_view name) const { return std::string(name); }

  // Unlike `origin` it is the same on every machine, so cooked bytes may depend on it.
  virtual Provenance provenance(std::string_view name) const { return {.spelling = std::string(name)}; }
};

}  // namespace granary
