#include "tasks/cooking.hpp"

#include <algorithm>
#include <chrono>
#include <set>

#include "base/codes.hpp"
#include "base/os/system.hpp"
#include "base/text.hpp"
#include "cook/watch.hpp"
#include "tasks/written_folders.hpp"

namespace granary::tasks {
namespace {

using Clock = std::chrono::steady_clock;

Result<std::unique_ptr<cook::CacheStore>> open_server(const std::string& url) {
  const std::string scheme = to_lower(url.substr(0, url.find("://")));
  if (scheme != "http" && scheme != "https") return fail(kUsage, "--cache takes a folder, or an http or https URL");
  const std::string token(trim(os::variable("GRANARY_CACHE_TOKEN")));
  if (std::ranges::any_of(token, [](char c) { return c < ' ' || c > '~'; })) {
    return fail(kUsage, "GRANARY_CACHE_TOKEN may hold only printable ASCII");
  }
  return cook::open_http_store(url, {.token = token,
                                     .user = os::variable("GRANARY_CACHE_USER"),
                                     .password = os::variable("GRANARY_CACHE_PASSWORD"),
                                     .certificates = std::string(trim(os::variable("SSL_CERT_FILE")))});
}

// Opens the cache that the request names, if any, and has the request use it.
Result<std::unique_ptr<cook::CacheStore>> attach_cache(CookRequest& request) {
  std::unique_ptr<cook::CacheStore> store;
  if (request.cache.empty()) return store;
  if (request.cache.contains("://")) {
    GRANARY_TRY(store, open_server(request.cache));
  } else {
    store = std::make_unique<cook::FolderStore>(real_disk(), to_text(to_path(request.cache)));
    request.project.cache_folder = request.cache;
  }
  request.options.shared_cache = store.get();
  return store;
}

CookResult conclude(Result<cook::CookReport> report, const Diagnostics& client_problems, Clock::time_point start) {
  CookResult result{.report = std::move(report), .diagnostics = client_problems};
  if (result.report) {
    append(result.report->diagnostics, client_problems, {});
    result.diagnostics = result.report->diagnostics;
    std::set<std::string> seen;
    for (const cook::PlatformReport& platform : result.report->platforms) {
      for (const Diagnostic& diagnostic : platform.diagnostics) {
        if (seen.insert(to_string(diagnostic)).second) result.diagnostics.push_back(diagnostic);
      }
    }
  }
  result.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  return result;
}

// Opens the project again whenever its settings or its packs change.
class ProjectHost final : public cook::WatchHost {
 public:
  ProjectHost(const ProjectOptions& options, std::span<const cook::Platform> known,
              const std::function<void(const CookResult&)>& cooked)
      : options_(options), known_(known), cooked_(cooked) {}

  Result<const cook::Project*> open() override {
    opened_.reset();
    config_version_ = config_version();
    GRANARY_TRY(opened_, open_project(options_, known_));
    return &opened_->project;
  }

  bool is_stale(bool touched) override {
    started_ = Clock::now();
    if (config_version() != config_version_) return true;
    if (!touched || !opened_) return false;
    opened_->client->forget_places();
    // The watch works out names from paths, and knows only of pack folders.
    return opened_->client->moves_names() || opened_->client->is_stale();
  }

  void report(const Result<cook::CookReport>& outcome) override {
    cooked_(conclude(outcome, opened_ ? opened_->problems : Diagnostics{}, started_));
  }

 private:
  FileVersion config_version() const { return real_disk().status(options_.config_path()).version; }

  const ProjectOptions& options_;
  std::span<const cook::Platform> known_;
  const std::function<void(const CookResult&)>& cooked_;
  std::optional<OpenProject> opened_;
  FileVersion config_version_;
  Clock::time_point started_ = Clock::now();
};

}  // namespace

CookResult cook_project(CookRequest request, std::span<const cook::Platform> known) {
  const Clock::time_point start = Clock::now();
  const auto cache = attach_cache(request);
  if (!cache) return {.report = Failure(cache.error())};
  const Result<OpenProject> opened = open_project(request.project, known);
  if (!opened) return {.report = Failure(opened.error())};
  return conclude(cook::cook(opened->project, request.options), opened->problems, start);
}

Result<> watch_project(CookRequest request, const std::function<void(const CookResult&)>& cooked,
                       std::span<const cook::Platform> known) {
  GRANARY_TRY(const auto cache, attach_cache(request));
  const ProjectOptions& project = request.project;
  GRANARY_CHECK(open_project(project, known));
  std::vector<std::string> roots = project.further_roots;
  roots.push_back(project.root);
  ProjectHost host(project, known, cooked);
  cook::watch(host, *open_watcher(roots, written_folders(project, known)), request.options);
  return {};
}

Result<std::vector<PlatformExplanation>> explain_package(const std::string& output, std::string_view package,
                                                         std::span<const std::string> lists,
                                                         std::span<const cook::Platform> known) {
  GRANARY_TRY(const std::vector<cook::Platform> chosen, choose_platforms(lists, known));
  const std::string folder = to_text(to_path(output));
  std::vector<PlatformExplanation> found;
  Diagnostics problems;
  for (const cook::Platform& platform : chosen.empty() ? known : std::span(chosen)) {
    Result<cook::Explanation> why = cook::explain(real_disk(), folder, platform.name, package);
    if (why) {
      found.push_back({.platform = platform.name, .why = std::move(*why)});
    } else {
      problems.push_back(std::move(why.error()));
    }
  }
  if (!chosen.empty() && !problems.empty()) return Failure(problems.front());
  if (!found.empty()) return found;
  // That a cooked platform lacks the package says more than that another was never cooked.
  const auto about_package = std::ranges::find_if(problems, [&](const Diagnostic& d) { return d.file != folder; });
  return Failure(about_package != problems.end() ? *about_package : problems.front());
}

}  // namespace granary::tasks
