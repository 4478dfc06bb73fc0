#include <algorithm>
#include <charconv>
#include <set>

#include "base/codes.hpp"
#include "base/os/signals.hpp"
#include "base/text.hpp"
#include "cli/cook_report.hpp"
#include "cli/output.hpp"
#include "cli/project.hpp"
#include "cook/codes.hpp"
#include "platforms/archive_writer.hpp"
#include "tasks/cooking.hpp"

namespace granary::cli {
namespace {

constexpr size_t kMaxShards = 100'000;

struct CookFlags : ProjectFlags {
  cook::CookOptions cooking;
  std::vector<std::string> only;
  std::string cache;
  std::string shard;
  bool iterate = false;
  bool archive = false;
  bool watch = false;
};

Result<cook::Shard> parse_shard(std::string_view text) {
  const auto parse = [](std::string_view digits, size_t& number) {
    const auto [end, problem] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return problem == std::errc{} && end == digits.data() + digits.size();
  };
  const std::vector<std::string_view> halves = split(text, '/');
  cook::Shard shard;
  if (halves.size() == 2 && parse(halves[0], shard.index) && parse(halves[1], shard.count) &&
      shard.index < shard.count && shard.count <= kMaxShards) {
    return shard;
  }
  return fail(kUsage, "--shard takes I/N, with I from 0 to N - 1 and N up to {}, not '{}'", kMaxShards, text);
}

Result<tasks::CookRequest> request_of(const CookFlags& flags) {
  tasks::CookRequest request{.project = flags.options(), .options = flags.cooking, .cache = flags.cache};
  cook::CookOptions& options = request.options;
  if (options.full && flags.iterate) return fail(kUsage, "--full cannot be used with --iterate");
  if (flags.watch && options.dry_run) return fail(kUsage, "--watch cannot be used with --dry-run");
  if (options.cache_read_only && flags.cache.empty()) return fail(kUsage, "--cache-read-only needs --cache");
  if (!flags.shard.empty()) {
    GRANARY_TRY(options.shard, parse_shard(flags.shard));
    if (flags.cache.empty() || options.cache_read_only) return fail(kUsage, "--shard needs a --cache to write to");
    if (flags.watch) return fail(kUsage, "--watch cannot be used with --shard");
  }
  options.only = std::vector<cook::Glob>(flags.only.begin(), flags.only.end());
  if (flags.archive) options.writer = platforms::archive_writer();
  options.waiting = [&flags] { print_note("Waiting for another cook to finish with " + flags.project.output); };
  return request;
}

void print_result(const CookFlags& flags, const tasks::CookResult& result) {
  if (flags.json) {
    print_cook_json(*result.report, result.diagnostics, result.seconds);
  } else {
    print_cook_summary(*result.report, flags.cooking.dry_run, result.seconds);
  }
}

tasks::CookResult cook_with_bar(tasks::CookRequest request) {
  ProgressBar bar("Cooking");
  request.options.progress = [&](size_t done, size_t total) { bar.update(done, total); };
  return tasks::cook_project(std::move(request));
}

Exit cook_once(const CookFlags& flags, tasks::CookRequest request) {
  request.options.program_ends = true;
  const tasks::CookResult result = cook_with_bar(std::move(request));
  report(result.diagnostics);
  if (!result.report) {
    const Exit exit = give_up(result.report.error(), flags.json);
    return result.report.error().is(cook::kInterrupted) ? static_cast<Exit>(os::stopped_status()) : exit;
  }
  print_result(flags, result);
  return result.report->failed() ? Exit::Failed : Exit::Done;
}

bool did_work(const cook::PlatformReport& report) {
  if (report.writer && !report.writer->written.empty()) return true;
  return !report.cooked.empty() || !report.from_cache.empty() || !report.restored.empty() || !report.removed.empty();
}

// Prints each cook of a watch that did something, and each problem once for as long as it lasts.
class WatchPrinter {
 public:
  explicit WatchPrinter(const CookFlags& flags) : flags_(flags) {}

  void print(const tasks::CookResult& result) {
    Diagnostics problems = result.diagnostics;
    if (!result.report) problems.insert(problems.begin(), result.report.error());
    const bool problems_changed = report_unseen(problems);
    if (result.report && (first_ || problems_changed || std::ranges::any_of(result.report->platforms, did_work))) {
      print_result(flags_, result);
    }
    if (first_) print_note("Watching " + flags_.project.root + "; press Ctrl-C to stop");
    first_ = false;
  }

 private:
  // Whether they differ from those of the cook before.
  bool report_unseen(const Diagnostics& problems) {
    std::set<std::string> lines;
    for (const Diagnostic& problem : problems) {
      std::string line = to_string(problem);
      if (!shown_.contains(line)) report(problem);
      lines.insert(std::move(line));
    }
    sum_up_warnings();
    const bool changed = lines != shown_;
    shown_ = std::move(lines);
    return changed;
  }

  const CookFlags& flags_;
  std::set<std::string> shown_;
  bool first_ = true;
};

Exit cook_and_watch(const CookFlags& flags, tasks::CookRequest request) {
  WatchPrinter printer(flags);
  const Result<> watched =
      tasks::watch_project(std::move(request), [&](const tasks::CookResult& result) { printer.print(result); });
  return watched ? Exit::Done : give_up(watched.error(), flags.json);
}

Exit run_cook(const CookFlags& flags) {
  Result<tasks::CookRequest> request = request_of(flags);
  if (!request) return give_up(std::move(request.error()), flags.json);
  // The first signal lets the packages that are being cooked finish. The second loses no more than those.
  request->options.stop = &os::catch_stop_signals();
  if (flags.watch) return cook_and_watch(flags, std::move(*request));
  return cook_once(flags, std::move(*request));
}

}  // namespace

void add_cook_command(Command& program) {
  const auto flags = std::make_shared<CookFlags>();
  cook::CookOptions& options = flags->cooking;
  Command command{
      .name = "cook",
      .summary = "Cook what has changed in a client",
      .examples = {"granary cook client -o cooked", "granary cook client -o cooked --platform mobile --watch",
                   "granary cook client -o cooked --cache https://cache.example/granary"},
      .run = [flags] { return run_cook(*flags); }};
  flags->add_to(command);
  command.options.insert(
      command.options.end(),
      {{"--iterate", &flags->iterate, "Cook only what has changed (the default)"},
       {"--full", &options.full, "Run every recipe, whatever the registry and the caches hold"},
       {"--only", &flags->only, "Cook only the packages that match, and leave the rest pending", "GLOB"},
       {"--dry-run", &options.dry_run, "List what would be done, and write nothing"},
       {"--verify", &options.verify, "Also cook again what would be kept, and fail where it differs"},
       {"--watch", &flags->watch, "Keep running, and cook whatever is saved"},
       {"--archive", &flags->archive, "Write one compressed file for each platform instead of loose files"},
       {"--cache", &flags->cache, "Share results through a folder or an HTTP server", "DIR|URL"},
       {"--cache-read-only", &options.cache_read_only, "Take from that cache, and add nothing to it"},
       {"--shard", &flags->shard, "Cook share I of N (from 0) into that cache, and leave OUT alone", "I/N"}});
  program.subcommands.push_back(std::move(command));
}

}  // namespace granary::cli
