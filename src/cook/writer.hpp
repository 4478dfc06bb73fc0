#pragma once

// How outputs reach OUT/<platform>/.

#include <array>
#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <shared_mutex>

#include "base/disk.hpp"
#include "cook/store/record.hpp"

namespace granary::cook {

inline constexpr std::string_view kManifestName = "granary.manifest";
inline constexpr std::string_view kArchiveName = "granary.archive";
// Where files are staged if the platform's folder is on another file system than the cook's state.
inline constexpr std::string_view kOwnStagingName = ".granary-staging";
// No output may take one of these names.
inline constexpr std::array<std::string_view, 3> kReservedNames{kManifestName, kArchiveName, kOwnStagingName};
bool is_reserved(std::string_view name);

struct OutputFile {
  std::string name;
  Hash hash;
  uint64_t size = 0;

  bool operator==(const OutputFile&) const = default;
};

// Where one thread last looked for an output, since the next one mostly lies beside it. It must not outlive the removal
// of any folder.
struct FolderCursor {
  std::string folder;
  size_t looks = 0;  // In a row, at that folder.
  std::unique_ptr<OpenFolder> open;
};

// One platform's folder. Files appear in it by rename, whole or not at all. The folder itself may be a link, but no
// link below it is followed or replaced, and neither is a file that has not been shown to be the cook's own.
class OutputFolder {
 public:
  OutputFolder(Disk& disk, std::string path, std::string staging)
      : disk_(disk), path_(std::move(path)), staging_(std::move(staging)) {}
  ~OutputFolder();

  Disk& disk() const { return disk_; }
  std::string path_of(std::string_view name) const;
  // A new path from which a file can be renamed into the folder. The next cook clears what is left there.
  std::string stage();
  Result<> clear_staging();

  // Says that a file of this name, if there is one, is the cook's own.
  void adopt(std::string_view name);
  // Fails with kInTheWay unless a file of this name can be written with no harm to anything of the user's. A file that
  // has the `intended` bytes already is no obstacle.
  Result<> check_way(std::string_view name, std::optional<Hash> intended = {}) const;
  // Removes folders of this name that hold no files. No other thread may be writing.
  void remove_empty_folders(std::string_view name);

  // Whether the files are right, going by `stamp` where that can be trusted and else by `verify`. Renews the stamp.
  // One stamp serves them all, so that a writer with many containers reads none of them while none is touched.
  bool are_intact(std::span<const std::string> names, Stamp& stamp, const std::function<bool()>& verify) const;
  bool is_intact(std::string_view name, Artifact& expected) const;
  // The same, and faster for many files of one folder.
  bool is_intact(const std::string& name, Artifact& expected, FolderCursor& cursor) const;
  // For files that have just been written, or found to be right.
  Stamp stamp_of(std::string_view name) const;
  Stamp stamp_of(std::span<const std::string> names) const;

  Result<> write(std::string_view name, ByteView bytes);
  // For a file that the caller knows to be the cook's. Also removes the folders that this leaves empty, so no other
  // thread may be writing.
  Result<> remove(std::string_view name);

 private:
  // The first of the folders above `name` that is something else; empty if there is none.
  std::string_view obstacle_above(std::string_view name) const;
  // Absent if it lies behind a link.
  FileStatus status_of(std::string_view name) const;
  bool may_replace(std::string_view name, std::optional<Hash> intended) const;
  bool remove_folder(std::string_view name);
  void choose_staging();
  FileStatus joint_status(std::span<const std::string> names) const;
  bool is_intact(const FileStatus& status, Stamp& stamp, const std::function<bool()>& verify) const;
  bool is_intact(const FileStatus& status, std::string_view name, Artifact& expected) const;

  Disk& disk_;
  std::string path_;
  std::string staging_;
  std::once_flag staging_chosen_;
  std::atomic<uint64_t> staged_count_ = 0;
  mutable std::shared_mutex mutex_;
  std::set<std::string, std::less<>> adopted_;
  mutable std::set<std::string, std::less<>> real_folders_;  // Known to be no link, and behind none.
};

// Call when the cook ends. Drops the stamp of a file so fresh that a change to it might not show.
void settle(Stamp& stamp, int64_t now_ns);

// The sources that a cook could not ship, or was not to. Both lists are sorted.
struct Omissions {
  std::vector<std::string> faulty;  // They have an error. Of two files with one name, the first ships all the same.
  std::vector<std::string> unused;  // No recipe makes anything of them, or they match never_cook.
};

// What a writer adds to the cook's report.
struct WriterReport {
  std::vector<std::string> written;   // Containers.
  std::vector<std::string> left_out;  // Sources that are in no container.
  std::vector<std::string> refused;   // Packages that no container can take, sorted. They count as failed.
  std::vector<std::string> remarks;   // Clauses for the summary.
  Diagnostics diagnostics;
};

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

  // Below, `shipped` is sorted by name, and is all that the platform consists of.

  // Called before `containers`, and only if its kind `replaces_client`. An error leaves the folder as it is.
  virtual Result<> prepare(std::span<const OutputFile> /*shipped*/, const Omissions& /*omissions*/) { return {}; }

  // The files of the folder that it owns once it has finished, in any order; none if each output is a file. The cook
  // checks that nothing of the user's is in their way and notes them before it calls `finish`, and afterwards removes
  // those that this writer or another owned before.
  virtual std::vector<std::string> containers(std::span<const OutputFile> shipped) const = 0;
  // Brings the containers up to date, each by a rename. The next cook must mend what a kill between two leaves.
  virtual Result<> finish(std::span<const OutputFile> shipped) = 0;
  virtual WriterReport report() { return {}; }
};

struct WriterKind {
  std::string name;  // One word, which the registry and the manifest store.
  // The registry keeps `containers` from cook to cook.
  std::function<std::unique_ptr<PackageWriter>(OutputFolder& folder, Stamp& containers)> open;
  // Its containers take the place of the client's own. So `roots` may not thin them out, nor another writer stand in.
  bool replaces_client = false;
};

// One file for each output. Every other writer keeps its outputs in containers.
inline constexpr std::string_view kLooseWriter = "loose";
WriterKind loose_writer();

// The name of the writer whose container is kArchiveName.
inline constexpr std::string_view kArchiveWriter = "archive";

}  // namespace granary::cook
