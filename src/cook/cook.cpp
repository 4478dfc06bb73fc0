#include "cook/cook.hpp"

#include <algorithm>
#include <cassert>

#include "base/codes.hpp"
#include "base/os/memory.hpp"
#include "base/parallel.hpp"
#include "base/virtual_path.hpp"
#include "cook/codes.hpp"
#include "cook/graph/platform_cook.hpp"
#include "cook/store/lock.hpp"

namespace granary::cook {
namespace {

// What a cook or a diff starts from. The scan and the loading of the registries run side by side.
struct Start {
  std::unique_ptr<OpenFile> lock;
  SourceScan scanned;
  const SourceScan* listing = nullptr;
  std::vector<std::unique_ptr<Registry>> registries;  // Null in a shard.
  std::optional<Sources> sources;
};

Result<> check_not_empty(const SourceScan& listing, const FileSource& source) {
  if (std::ranges::any_of(listing.files, [](const FileEntry& file) { return file.name != kConfigName; })) return {};
  return Failure(error(kNoSources, "it holds no source files, so nothing was changed").in(source.origin("")));
}

// Its files are written in place, which would go through a link. The cache may well lie on another disk.
Result<> check_no_links(const Disk& disk, const std::string& state_folder) {
  for (const FolderEntry& entry : disk.list(state_folder, false).value_or(std::vector<FolderEntry>{})) {
    const std::string path = join_name(state_folder, entry.name);
    if (entry.name == "cache" || disk.own_status(path).kind != FileKind::Link) continue;
    return Failure(error(kInTheWay, "it is a link, and Granary follows none among its own records").in(path));
  }
  return {};
}

Result<> open_start(const Project& project, const CookOptions& options, Start& start) {
  Disk& disk = *project.disk;
  const bool writes = !options.dry_run && !options.shard;
  if (options.program_ends) os::expect_many_allocations();
  start.listing = options.listing;
  const auto take_listing = [&]() -> Result<> {
    if (start.listing == nullptr) {
      GRANARY_TRY(start.scanned, scan(*project.source));
      start.listing = &start.scanned;
    }
    return check_not_empty(*start.listing, *project.source);
  };
  // A mistyped root must not leave an output folder behind.
  if (disk.status(project.state_folder()).kind == FileKind::Absent) GRANARY_CHECK(take_listing());
  if (writes) GRANARY_CHECK(check_no_links(disk, project.state_folder()));
  if (!options.shard) {
    GRANARY_TRY(start.lock, lock_output(disk, project.state_folder(), writes, options.stop, options.waiting));
  }

  Result<> listed;
  start.registries.resize(project.platforms.size());
  parallel_for(1 + (options.shard ? 0 : start.registries.size()), [&](size_t task) {
    if (options.program_ends) os::expect_many_allocations();
    if (task == 0) {
      listed = take_listing();
    } else {
      const std::string& platform = project.platforms[task - 1].name;
      start.registries[task - 1] = std::make_unique<Registry>(disk, project.state_folder(), platform, writes);
    }
  });
  GRANARY_CHECK(listed);
  start.sources.emplace(*project.source, start.listing->files, disk.now_ns());
  for (const auto& registry : start.registries) {
    if (registry) start.sources->remember(registry->records());
  }
  return {};
}

// Hands out the indices in order, so that the slow work at the front starts first. `lane` is below job_count(), and
// no two calls with the same one run at once.
void for_each_in_order(size_t count, const std::atomic<bool>& stop,
                       const std::function<void(size_t index, size_t lane)>& body) {
  std::atomic<size_t> next = 0;
  parallel_for(std::min<size_t>(job_count(), count), [&](size_t lane) {
    for (size_t i = next++; i < count && !stop; i = next++) body(i, lane);
  });
}

void hash_unknown(const Sources& sources, const std::atomic<bool>& stop, const std::function<bool(size_t)>& wanted) {
  std::vector<size_t> unknown;
  for (size_t i = 0; i < sources.files().size(); ++i) {
    if (sources.is_unknown(i) && wanted(i)) unknown.push_back(i);
  }
  for_each_in_order(unknown.size(), stop, [&](size_t i, size_t /*lane*/) { sources.content(unknown[i]); });
}

struct Visit {
  size_t platform;  // Its place among the project's.
  Node* node;
};

using Task = std::span<const Visit>;

struct Schedule {
  std::vector<Task> tasks;
  std::vector<std::span<const Task>> batches;  // What a thread takes at a time.
};

// One task takes a package through every platform, so that they can share what it decodes. Changed sources come
// first, the largest at the front: a large one left to the end would keep one core busy alone.
Schedule make_schedule(std::vector<Visit>& visits, const Sources& sources) {
  const auto name_of = [](const Visit& visit) { return visit.node->name; };
  if (!visits.empty() && visits.front().platform != visits.back().platform) {
    std::ranges::stable_sort(visits, {}, name_of);
  }
  Schedule schedule;
  std::vector<Task>& tasks = schedule.tasks;
  tasks.reserve(visits.size());
  for (size_t first = 0, end = 0; first < visits.size(); first = end) {
    end = first + 1;
    while (end < visits.size() && name_of(visits[end]) == name_of(visits[first])) ++end;
    tasks.emplace_back(&visits[first], end - first);
  }
  const auto is_changed = [&](Task task) {
    return task[0].node->previous == nullptr || sources.is_unknown(task[0].node->file);
  };
  const auto unchanged = std::ranges::stable_partition(tasks, is_changed);
  std::ranges::stable_sort(tasks.begin(), unchanged.begin(), std::greater<>(),
                           [&](Task task) { return sources.files()[task[0].node->file].version.size; });

  // The rest mostly take microseconds, so threads that took turns at them would fight over cache lines. A changed
  // setting can make them slow all the same, so batches shrink towards the end.
  const size_t shares = 32 * static_cast<size_t>(job_count());
  for (std::span<const Task> rest = tasks; !rest.empty(); rest = rest.subspan(schedule.batches.back().size())) {
    const size_t size = rest.size() > unchanged.size() ? 1 : std::clamp<size_t>(rest.size() / shares, 1, 64);
    schedule.batches.push_back(rest.first(size));
  }
  return schedule;
}

void visit_waves(const Run& run, std::deque<PlatformCook>& cooks) {
  std::vector<std::vector<Node*>> waves;
  waves.reserve(cooks.size());
  for (PlatformCook& cook : cooks) waves.push_back(cook.graph().first_wave());
  std::atomic<size_t> done = 0;
  for (size_t total = 0; !run.stop;) {
    std::vector<Visit> visits;
    for (size_t i = 0; i < cooks.size(); ++i) {
      for (Node* node : waves[i]) visits.push_back({.platform = i, .node = node});
    }
    if (visits.empty()) return;
    const Schedule schedule = make_schedule(visits, run.sources);
    total += schedule.tasks.size();
    std::vector<std::vector<FolderCursor>> cursors_of_lanes(job_count());
    for_each_in_order(schedule.batches.size(), run.stop, [&](size_t i, size_t lane) {
      std::vector<FolderCursor>& cursors = cursors_of_lanes[lane];
      cursors.resize(cooks.size());
      for (const Task task : schedule.batches[i]) {
        Decoded decoded;
        for (const auto [platform, node] : task) cooks[platform].graph().visit(*node, decoded, cursors[platform]);
      }
      if (run.options.progress) run.options.progress(done += schedule.batches[i].size(), total);
    });
    for (size_t i = 0; i < cooks.size(); ++i) waves[i] = cooks[i].graph().next_wave(waves[i]);
  }
}

// A mistyped root would ship nothing, and a mistyped --only would seem to succeed.
void report_idle_patterns(const Run& run, const Start& start, Diagnostics& problems) {
  const auto matches_source = [&](const Glob& glob) {
    return std::ranges::any_of(run.sources.files(), [&](const FileEntry& file) { return glob.matches(file.name); });
  };
  const auto matches_record = [&](const Glob& glob) {
    return std::ranges::any_of(start.registries, [&](const auto& registry) {
      return registry &&
             std::ranges::any_of(registry->records(), [&](const Record& r) { return glob.matches(r.name); });
    });
  };
  for (const Glob& root : run.project.config.roots) {
    if (matches_source(root)) continue;
    problems.push_back(warning(kNoMatch, "the root '{}' matches no source", root.text()).in(kConfigName));
  }
  for (const Glob& only : run.options.only) {
    if (matches_source(only) || matches_record(only)) continue;
    problems.push_back(warning(kNoMatch, "--only '{}' matches no package", only.text()));
  }
}

Result<> cook_platforms(const Run& run, Start& start, CookReport& report) {
  std::deque<PlatformCook> cooks;
  for (size_t i = 0; i < run.project.platforms.size(); ++i) {
    GRANARY_CHECK(cooks.emplace_back(run, run.project.platforms[i], start.registries[i].get()).begin());
  }
  visit_waves(run, cooks);
  if (!run.options.shard) {
    hash_unknown(run.sources, run.stop, [&](size_t i) { return run.selects(run.sources.files()[i].name); });
  }
  // The journals hold all that was finished, exactly as after a kill.
  if (run.stop) return fail(kInterrupted, "the cook was stopped");
  for (PlatformCook& cook : cooks) {
    GRANARY_TRY(PlatformReport finished, cook.finish());
    report.platforms.push_back(std::move(finished));
  }
  return {};
}

// Freeing the records one by one is much of the time of a cook that finds nothing to do, whereas the system takes
// back a program's memory in one step. So they are never freed; only the lock is given up.
void leave_to_the_system(Start start) {
  start.lock.reset();
  [[maybe_unused]] static const Start* kept_until_exit = nullptr;
  kept_until_exit = new Start(std::move(start));
}

}  // namespace

bool CookReport::failed() const {
  return has_errors(diagnostics) || std::ranges::any_of(platforms, has_errors, &PlatformReport::diagnostics);
}

Result<SourceScan> scan(const FileSource& source) {
  SourceScan listing;
  GRANARY_TRY(listing.files, source.list("", listing.problems));
  // Those names are the recipes'. They could not be shipped anyway, having a colon.
  std::erase_if(listing.files, [](const FileEntry& file) { return file.name.starts_with(kScriptPrefix); });
  return listing;
}

Result<CookReport> cook(const Project& project, const CookOptions& options) {
  assert(!options.shard || (options.shared_cache != nullptr && options.shard->index < options.shard->count));
  Start start;
  GRANARY_CHECK(open_start(project, options, start));

  const std::atomic<bool> never = false;
  const std::atomic<bool>& stop = options.stop != nullptr ? *options.stop : never;
  Run run{.project = project, .options = options, .sources = *start.sources, .stop = stop};
  for (const Diagnostic& problem : start.listing->problems) {
    if (problem.is(kFileUnreadable)) run.unlisted.push_back(problem.file);
  }
  run.scan_problems = start.listing->problems;
  std::optional<BoundedStore> local_store;
  std::optional<Cache> local;
  std::optional<Cache> shared;
  if (!options.shard) {
    local_store.emplace(*project.disk, project.state_folder() + "/cache", project.config.local_cache_bytes);
    run.local = &local.emplace(*local_store, run.writes());
  }
  if (options.shared_cache != nullptr) {
    run.shared = &shared.emplace(*options.shared_cache, !options.dry_run && !options.cache_read_only);
  }

  CookReport report{.diagnostics = start.listing->problems};
  report_idle_patterns(run, start, report.diagnostics);
  Result<> cooked;
  // The first key of a cache has to load the library that hashes it. A second core does so while the graphs are built.
  parallel_for(start.sources->knows_all() ? 1 : 2, [&](size_t task) {
    if (task == 0) cooked = cook_platforms(run, start, report);
    if (task == 1) sha256({});
  });
  GRANARY_CHECK(cooked);
  if (run.writes()) local_store->trim();
  if (std::optional<Diagnostic> fault = shared ? shared->fault() : std::nullopt) {
    report.diagnostics.push_back(std::move(*fault));
  }
  if (options.shard && shared->lost_all()) {
    report.diagnostics.push_back(error(kShardLost, "the cache took none of this shard's results, so its work is lost")
                                     .in(options.shared_cache->address()));
  }
  if (options.program_ends) leave_to_the_system(std::move(start));
  return report;
}

Result<std::vector<PlatformDiff>> diff(const Project& project, bool recurse, Diagnostics& problems) {
  Start start;
  GRANARY_CHECK(open_start(project, {.dry_run = true}, start));
  append(problems, start.listing->problems, {});
  const Sources& sources = *start.sources;
  hash_unknown(sources, false, [](size_t /*index*/) { return true; });

  std::vector<PlatformDiff> diffs;
  for (size_t p = 0; p < project.platforms.size(); ++p) {
    const std::vector<Record> scripts = scripts_of(project.platforms[p]);
    std::vector<CurrentPackage> current;
    current.reserve(sources.files().size() + scripts.size());
    for (size_t i = 0; i < sources.files().size(); ++i) {
      current.push_back({sources.files()[i].name, sources.content(i)});
    }
    for (const Record& script : scripts) current.push_back({script.name, script.content});
    std::ranges::inplace_merge(current, current.end() - std::ssize(scripts), {}, &CurrentPackage::name);

    const Differences differences = compute_differences(start.registries[p]->records(), current, recurse);
    PlatformDiff& found = diffs.emplace_back(project.platforms[p].name);
    for (const auto& [name, state] : differences.packages) found.packages.emplace_back(name, state);
    for (const auto& [generator, parts] : differences.generated) {
      found.generated[std::string(generator)].assign(parts.begin(), parts.end());
    }
  }
  return diffs;
}

}  // namespace granary::cook
