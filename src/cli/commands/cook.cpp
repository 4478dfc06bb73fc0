#include <algorithm>
#include <charconv>
#include <csignal>
#include <cstdlib>
#include <set>

#include "base/codes.hpp"
#include "base/text.hpp"
#include "cli/cook_report.hpp"
#include "cli/output.hpp"
#include "cli/project.hpp"
#include "cook/codes.hpp"
#include "cook/watch.hpp"
#include "platforms/archive_writer.hpp"

namespace granary::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kMaxShards = 100'000;

struct CookFlags : ProjectFlags {
  cook::CookOptions options;
  std::vector<std::string> only;
  std::string cache;
  std::string shard;
  bool iterate = false;
  bool archive = false;
  bool watch = false;
};

std::atomic<bool> stop_requested = false;
volatile std::sig_atomic_t stop_signal = 0;

// The first signal lets the packages in hand finish. The second ends the program, which loses no more than those.
void request_stop(int number) {
  stop_signal = number;
  stop_requested = true;
  std::signal(number, SIG_DFL);
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::string(trim(value)) : "";
}

Result<std::unique_ptr<cook::CacheStore>> open_cache(const std::string& address) {
  if (!address.contains("://")) return std::make_unique<cook::FolderStore>(real_disk(), to_text(to_path(address)));
  const std::string scheme = to_lower(address.substr(0, address.find("://")));
  if (scheme != "http" && scheme != "https") return fail(kUsage, "--cache takes a folder, or an http or https URL");
  const std::string token = variable("GRANARY_CACHE_TOKEN");
  if (std::ranges::any_of(token, [](char c) { return c < ' ' || c > '~'; })) {
    return fail(kUsage, "GRANARY_CACHE_TOKEN may hold only printable ASCII");
  }
  return cook::open_http_store(address, token, variable("SSL_CERT_FILE"));
}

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

Result<> resolve_options(CookFlags& flags) {
  cook::CookOptions& options = flags.options;
  if (options.full && flags.iterate) return fail(kUsage, "--full and --iterate exclude each other");
  if (flags.watch && options.dry_run) return fail(kUsage, "--watch and --dry-run exclude each other");
  if (options.cache_read_only && flags.cache.empty()) return fail(kUsage, "--cache-read-only needs --cache");
  if (!flags.shard.empty()) {
    GRANARY_TRY(options.shard, parse_shard(flags.shard));
    if (flags.cache.empty() || options.cache_read_only) return fail(kUsage, "--shard needs a --cache to write to");
    if (flags.watch) return fail(kUsage, "--watch and --shard exclude each other");
  }
  options.only = std::vector<cook::Glob>(flags.only.begin(), flags.only.end());
  if (flags.archive) options.writer = platforms::archive_writer();
  if (!flags.cache.empty() && !flags.cache.contains("://")) flags.excluded.push_back(flags.cache);
  options.stop = &stop_requested;
  options.waiting = [&flags] { print_note("Waiting for another cook to finish with " + flags.output); };
  return {};
}

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

void print_result(const CookFlags& flags, const cook::CookReport& result, const Diagnostics& all, double seconds) {
  if (flags.json) return print_cook_json(result, all, seconds);
  print_cook_summary(result, flags.options.dry_run, seconds);
}

Exit cook_once(CookFlags& flags) {
  const Clock::time_point start = Clock::now();
  Result<OpenProject> opened = flags.open();
  if (!opened) return give_up(std::move(opened.error()), flags.json);
  Result<cook::CookReport> result = [&] {
    ProgressBar bar("Cooking");
    cook::CookOptions options = flags.options;
    options.program_ends = true;
    options.progress = [&](size_t done, size_t total) { bar.update(done, total); };
    return cook::cook(opened->project, options);
  }();
  if (!result) {
    report(opened->problems);
    const Exit exit = give_up(result.error(), flags.json);
    return result.error().is(cook::kInterrupted) ? static_cast<Exit>(128 + stop_signal) : exit;
  }
  append(result->diagnostics, std::move(opened->problems), {});
  const Diagnostics all = diagnostics_of(*result);
  report(all);
  print_result(flags, *result, all, seconds_since(start));
  return result->failed() ? Exit::Failed : Exit::Done;
}

// Prints each cook that did something, and each problem once for as long as it lasts.
class Console final : public cook::WatchHost {
 public:
  explicit Console(const CookFlags& flags) : flags_(flags) {}

  Result<const cook::Project*> open() override {
    opened_.reset();
    config_version_ = real_disk().status(flags_.config_path()).version;
    GRANARY_TRY(opened_, flags_.open());
    return &opened_->project;
  }

  bool is_stale(bool touched) override {
    started_ = Clock::now();
    return real_disk().status(flags_.config_path()).version != config_version_ ||
           (touched && opened_ && opened_->client->is_stale());
  }

  void report(const Result<cook::CookReport>& outcome) override {
    Diagnostics all = outcome ? diagnostics_of(*outcome) : Diagnostics{outcome.error()};
    if (opened_) append(all, opened_->problems, {});
    std::set<std::string> lines;
    for (const Diagnostic& diagnostic : all) {
      if (!shown_.contains(*lines.insert(to_string(diagnostic)).first)) cli::report(diagnostic);
    }
    const bool same_problems = std::exchange(shown_, lines) == lines;
    const auto did_work = [](const cook::PlatformReport& p) {
      return !p.cooked.empty() || !p.from_cache.empty() || !p.restored.empty() || !p.removed.empty();
    };
    if (outcome && (first_ || !same_problems || std::ranges::any_of(outcome->platforms, did_work))) {
      print_result(flags_, *outcome, all, seconds_since(started_));
    }
    if (std::exchange(first_, false)) print_note("Watching " + flags_.root + "; press Ctrl-C to stop");
  }

 private:
  const CookFlags& flags_;
  std::optional<OpenProject> opened_;
  FileVersion config_version_;
  std::set<std::string> shown_;
  Clock::time_point started_ = Clock::now();
  bool first_ = true;
};

Exit cook_and_watch(CookFlags& flags) {
  if (auto opened = flags.open(); !opened) return give_up(std::move(opened.error()), flags.json);
  std::vector<std::string> roots = flags.client.roots;
  roots.push_back(flags.root);
  std::vector<std::string> excluded = flags.excluded;
  excluded.push_back(flags.output);
  Console console(flags);
  cook::watch(console, *open_watcher(roots, excluded), flags.options);
  return Exit::Done;
}

Exit run_cook(CookFlags& flags) {
  if (Result<> resolved = resolve_options(flags); !resolved) return give_up(std::move(resolved.error()), flags.json);
  auto cache = flags.cache.empty() ? nullptr : open_cache(flags.cache);
  if (!cache) return give_up(std::move(cache.error()), flags.json);
  flags.options.shared_cache = cache->get();
  std::signal(SIGINT, request_stop);
  std::signal(SIGTERM, request_stop);
  return flags.watch ? cook_and_watch(flags) : cook_once(flags);
}

}  // namespace

void add_cook_command(Command& program) {
  const auto flags = std::make_shared<CookFlags>();
  cook::CookOptions& options = flags->options;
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
