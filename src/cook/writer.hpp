#pragma once

// How outputs reach OUT/<platform>/.

#include <array>
#include <atomic>
#include <functional>

#include "base/disk.hpp"
#include "cook/store/record.hpp"

namespace granary::cook {

inline constexpr std::string_view kManifestName = "granary.manifest";
// Files of these names in a platform's folder are the cook's own, with no need of proof. No output may take one.
inline constexpr std::array<std::string_view, 2> kReservedNames{kManifestName, "granary.archive"};
bool is_reserved(std::string_view name);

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

  // Whether the files are right, going by `stamp` where that can be trusted and else by `verify`. Renews the stamp.
  // One stamp serves them all, so that a writer with many containers reads none of them while none is touched.
  bool are_intact(std::span<const std::string> names, Stamp& stamp, const std::function<bool()>& verify) const;
  bool is_intact(std::string_view name, Artifact& expected) const;
  // For files that have just been written, or found to be right.
  Stamp stamp_of(std::string_view name) const;
  Stamp stamp_of(std::span<const std::string> names) const;

  Result<> write(std::string_view name, ByteView bytes);
  // Also removes the folders that this leaves empty, so no other thread may be writing.
  Result<> remove(std::string_view name);

 private:
  FileStatus joint_status(std::span<const std::string> names) const;
  bool is_intact(const FileStatus& status, Stamp& stamp, const std::function<bool()>& verify) const;

  Disk& disk_;
  std::string path_;
  std::string staging_;
  std::atomic<uint64_t> staged_count_ = 0;
};

// Call when the cook ends. Drops the stamp of a file so fresh that a change to it might not show.
void settle(Stamp& stamp, int64_t now_ns);

// Stores each output either as a file of its name, or in containers of the writer's own, such as packs.
// Any thread may call the first three, for different names. A dry run calls only `holds` and `read`.
class PackageWriter {
 public:
  virtual ~PackageWriter() = default;

  // Whether the output is there already, whole. May renew its stamp.
  virtual bool holds(const std::string& name, Artifact& output) = 0;
  virtual Result<Bytes> read(const std::string& name) = 0;
  virtual Result<> commit(const std::string& name, Artifact& output, ByteView bytes) = 0;

  // Whether `finish` has work to do even if no record has changed.
  virtual bool is_unfinished() const = 0;

  // For the last two, `shipped` is sorted by name, and is all that the platform consists of.

  // The files of the folder that it owns once it has finished, in any order; none if each output is a file. The cook
  // notes them before it calls `finish`, and afterwards removes those that this writer or another owned before.
  virtual std::vector<std::string> containers(std::span<const OutputFile> shipped) const = 0;
  // Brings the containers up to date, each by a rename. The next cook must mend what a kill between two leaves.
  virtual Result<> finish(std::span<const OutputFile> shipped) = 0;
};

struct WriterKind {
  std::string name;  // One word, which the registry and the manifest store.
  // The registry keeps `containers` from cook to cook.
  std::function<std::unique_ptr<PackageWriter>(OutputFolder& folder, Stamp& containers)> open;
};

// One file for each output. Every other writer keeps its outputs in containers.
inline constexpr std::string_view kLooseWriter = "loose";
WriterKind loose_writer();

}  // namespace granary::cook
