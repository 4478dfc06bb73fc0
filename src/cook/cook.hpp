#pragma once

// The incremental cook. After any history it leaves the bytes of a clean cook, having done only the work that the
// change requires. It knows no game format; docs/cooking.md tells how it decides.

#include <atomic>
#include <map>

#include "cook/config.hpp"
#include "cook/graph/differences.hpp"
#include "cook/recipe.hpp"
#include "cook/store/cache_store.hpp"
#include "cook/writer.hpp"

namespace granary::cook {

inline constexpr std::string_view kConfigName = "granary.toml";

struct Project {
  const FileSource* source = nullptr;
  std::vector<Platform> platforms;
  Config config;
  std::string output;  // The folder OUT, as to_text gives it.
  Disk* disk = &real_disk();
  // For an output that is published as it is. If set, the records are kept here, and OUT is the one platform's folder.
  std::string state_apart;

  std::string state_folder() const { return state_apart.empty() ? output + "/.granary" : state_apart; }
  std::string folder_of(const Platform& platform) const {
    return state_apart.empty() ? output + "/" + platform.name : output;
  }
};

// What a scan of the sources found.
struct SourceScan {
  std::vector<FileEntry> files;  // Sorted by name.
  Diagnostics problems;
};

Result<SourceScan> scan(const FileSource& source);

struct Shard {
  size_t index = 0;
  size_t count = 1;
};

struct CookOptions {
  bool full = false;     // Run every recipe, whatever the registry and the caches hold.
  bool dry_run = false;  // Write nothing.
  bool verify = false;   // Also run the recipes of what is kept, and compare.
  std::vector<Glob> only;
  std::optional<WriterKind> writer;  // Instead of each platform's own.
  CacheStore* shared_cache = nullptr;
  bool cache_read_only = false;
  std::optional<Shard> shard;           // Cook that share into the shared cache, and leave the output alone.
  const SourceScan* listing = nullptr;  // Stands in for the scan.
  bool program_ends = false;            // Leave the records' memory to the system, which frees it far sooner.

  const std::atomic<bool>* stop = nullptr;                  // Ends the cook early with kInterrupted.
  std::function<void(size_t done, size_t total)> progress;  // Called by any thread.
  std::function<void()> waiting;                            // Called once, if another cook has the output.
};

struct Timing {
  std::string package;
  double seconds = 0;
};

// The files with one extension that no recipe claims.
struct Unclaimed {
  std::string extension;  // With its dot; empty for names that have none.
  size_t files = 0;
  size_t read = 0;  // Those of them that went into some other package.
};

// Each list is sorted, and no package is in two of them.
struct PlatformReport {
  std::string platform;
  std::string full_because;             // A clause; empty if the cook was iterative.
  std::vector<std::string> cooked;      // The recipe ran, and gave something.
  std::vector<std::string> from_cache;  // A cache had the result.
  std::vector<std::string> restored;    // Unchanged, but an output was damaged.
  std::vector<std::string> spared;      // Something that it refers to changed, but nothing that it read.
  std::vector<std::string> removed;
  std::vector<std::string> failed;
  size_t unchanged = 0;
  size_t skipped = 0;                // Its recipe had nothing to write, or does not support it.
  std::vector<Unclaimed> unclaimed;  // Empty if not all recipes have had their turn, as in a dry run.
  Diagnostics diagnostics;
  std::vector<Timing> timings;         // Of the recipes that ran, slowest first.
  std::optional<WriterReport> writer;  // Of one that replaces the client. Its diagnostics are among those above.
};

struct CookReport {
  std::vector<PlatformReport> platforms;
  Diagnostics diagnostics;  // About no one platform.

  bool failed() const;
};

// An error means that the cook as a whole could not go on. Packages that fail are in the report.
Result<CookReport> cook(const Project& project, const CookOptions& options);

struct PlatformDiff {
  std::string platform;
  std::vector<std::pair<std::string, State>> packages;
  std::map<std::string, std::vector<std::string>> generated;
};

// Each package's state, as compute_differences gives it. Writes nothing.
Result<std::vector<PlatformDiff>> diff(const Project& project, bool recurse, Diagnostics& problems);

}  // namespace granary::cook
