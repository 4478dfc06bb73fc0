#pragma once

// How outputs reach OUT/<platform>/.

#include <atomic>
#include <functional>

#include "base/disk.hpp"
#include "cook/store/record.hpp"

namespace granary::cook {

// Two names in a platform's folder are always the cook's own.
inline constexpr std::string_view kManifestName = "granary.manifest";
inline constexpr std::string_view kContainerName = "granary.archive";

struct OutputFile {
  std::string name;
  Hash hash;
  uint64_t size = 0;

  bool operator==(const OutputFile&) const = default;
};

// One platform's folder. Files appear in it by rename, whole or not at all.
class OutputFolder {
 public:
  OutputFolder(Disk& disk, std::string path, std::string staging)
      : disk_(disk), path_(std::move(path)), staging_(std::move(staging)) {}

  Disk& disk() const { return disk_; }
  std::string path_of(std::string_view name) const;
  // A new path outside the folder and on the same disk. The next cook clears what is left there.
  std::string stage();

  // Whether the file is right, going by `stamp` where that can be trusted and else by `verify`. Renews the stamp.
  bool is_intact(std::string_view name, Stamp& stamp, const std::function<bool()>& verify) const;
  bool is_intact(std::string_view name, Artifact& expected) const;
  // For a file that has just been written.
  Stamp stamp_of(std::string_view name) const;

  Result<> write(std::string_view name, ByteView bytes);
  // Also removes the folders that this leaves empty, so no other thread may be writing.
  Result<> remove(std::string_view name);

 private:
  bool is_intact(const FileStatus& status, Stamp& stamp, const std::function<bool()>& verify) const;

  Disk& disk_;
  std::string path_;
  std::string staging_;
  std::atomic<uint64_t> staged_count_ = 0;
};

// Call when the cook ends. Drops the stamp of a file so fresh that a change to it might not show.
void settle(Stamp& stamp, int64_t now_ns);

// Any thread may call the first three, for different names. A dry run calls only `holds` and `read`.
class PackageWriter {
 public:
  virtual ~PackageWriter() = default;

  // Whether the output is there already, whole. May renew its stamp.
  virtual bool holds(const std::string& name, Artifact& output) = 0;
  virtual Result<Bytes> read(const std::string& name) = 0;
  virtual Result<> commit(const std::string& name, Artifact& output, ByteView bytes) = 0;

  // Whether outputs are files in the folder. If not, they are in the container.
  virtual bool is_loose() const = 0;
  // Whether `finish` has work to do even if no record has changed.
  virtual bool is_unfinished() const = 0;
  // `shipped` is sorted by name, and is all that the platform now consists of.
  virtual Result<> finish(std::span<const OutputFile> shipped) = 0;
};

struct WriterKind {
  std::string name;
  // The registry keeps `container` from cook to cook.
  std::function<std::unique_ptr<PackageWriter>(OutputFolder& folder, Stamp& container)> open;
};

// One file for each output.
WriterKind loose_writer();

}  // namespace granary::cook
