#include "catalogue/live_site.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/disk.hpp"
#include "base/json_or_null.hpp"
#include "base/noting_source.hpp"
#include "base/virtual_path.hpp"
#include "base/watcher.hpp"
#include "catalogue/codes.hpp"
#include "catalogue/fence.hpp"
#include "catalogue/making.hpp"
#include "kinds/name_index.hpp"
#include "tasks/check/check.hpp"
#include "tasks/tables.hpp"

namespace granary::catalogue {

// The client at one moment.
struct LiveSite::Snapshot {
  uint64_t revision = 0;
  int64_t taken_ns = 0;
  std::shared_ptr<const client::Client> whole;
  Diagnostics unread_packs;
  std::vector<FileEntry> watched;  // All that would show a change, served or not.
  std::shared_ptr<const client::Client> served;
  std::shared_ptr<const kinds::NameIndex> files;
  Hash names;

  std::once_flag checked;
  SharedText findings;
};

namespace {

constexpr size_t kMostKeptBytes = size_t{256} << 20;

SharedText share(std::string_view text) { return std::make_shared<const std::string>(text); }

Hash hash_of_names(std::span<const FileEntry> files) {
  std::string names;
  for (const FileEntry& file : files) names.append(file.name).push_back('\0');
  return hash_text(names);
}

Result<std::vector<FileEntry>> list_watched(const client::Client& client, const client::ClientOptions& options) {
  Diagnostics told_by_the_fence;
  GRANARY_TRY(std::vector<FileEntry> files, client.list("", told_by_the_fence));
  if (options.tables.empty()) return files;
  for (FolderEntry& dump : real_disk().list(to_text(options.tables), true).value_or(std::vector<FolderEntry>())) {
    files.push_back({.name = std::move(dump.name), .version = dump.status.version});
  }
  return files;
}

SharedText list_files(std::span<const FileEntry> files) {
  JsonWriter json;
  json.object([&] {
    json.key("files").array([&] {
      for (const FileEntry& file : files) {
        json.array([&] {
          json.value(file.name);
          json.value(file.version.size);
          write_or_null(json, kind_of_file(file.name));
        });
      }
    });
  });
  return share(json.text());
}

}  // namespace

Result<std::unique_ptr<LiveSite>> LiveSite::open(LiveOptions options) {
  std::unique_ptr<LiveSite> site(new LiveSite(std::move(options)));
  GRANARY_CHECK(site->take_snapshot(false));
  return site;
}

// Only this writes `snapshot_`, so it may read that with no lock.
Result<> LiveSite::take_snapshot(bool was_touched) {
  const std::shared_ptr<const Snapshot> before = snapshot_;
  const auto now = std::make_shared<Snapshot>();
  now->taken_ns = real_disk().now_ns();
  // By the clock, so that a page which outlives one server sees the next one as a change.
  now->revision = before ? before->revision + 1 : static_cast<uint64_t>(now->taken_ns / 1'000'000);
  if (before) before->whole->forget_places();
  if (before && !before->whole->is_stale()) {
    now->whole = before->whole;
    now->unread_packs = before->unread_packs;
  } else {
    GRANARY_TRY(now->whole, client::open_client(options_.client, now->unread_packs));
  }
  GRANARY_TRY(now->watched, list_watched(*now->whole, options_.client));
  const auto is_same = [&](const FileEntry& one, const FileEntry& other) {
    const bool is_trusted = !was_touched || is_settled(one.version, before->taken_ns);
    return one.name == other.name && one.version == other.version && is_trusted;
  };
  if (before && before->whole == now->whole && std::ranges::equal(before->watched, now->watched, is_same)) return {};

  Diagnostics warnings = now->unread_packs;
  now->served = fenced(now->whole, options_.client);
  GRANARY_TRY(std::vector<FileEntry> listing, now->served->list("", warnings));
  now->names = hash_of_names(listing);
  now->files = std::make_shared<const kinds::NameIndex>(*now->served, std::move(listing));
  Result<SitePlan> plan = plan_site(*now->files, options_.client, options_.site, true, warnings);
  make_warnings(warnings);
  options_.on_warnings(warnings);
  if (!plan) return Failure(std::move(plan.error()));

  const std::scoped_lock lock(mutex_);
  remember(std::move(plan->orders));
  snapshot_ = now;
  return {};
}

// The caller holds the mutex.
void LiveSite::remember(Orders orders) {
  for (auto& [name, order] : orders) orders_.insert_or_assign(name, std::move(order));
}

void LiveSite::refresh(bool was_touched) {
  if (Result<> taken = take_snapshot(was_touched); !taken) {
    options_.on_warnings({std::move(taken.error()).as(Severity::Warning)});
  }
}

void LiveSite::follow(const std::atomic<bool>& stop) {
  std::vector<std::string> folders;
  folders.reserve(options_.client.roots.size() + 1);
  for (const Path& root : options_.client.roots) folders.push_back(to_text(root));
  if (!options_.client.tables.empty()) folders.push_back(to_text(options_.client.tables));
  const std::unique_ptr<Watcher> watcher = open_watcher(folders, {});
  refresh(false);  // For what was saved before the watch began.
  while (!stop) {
    const Changes changes = gather_changes(*watcher);
    if (changes.any()) refresh(!changes.paths.empty());
  }
}

SharedText LiveSite::get(std::string_view name, const std::string& id) {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<Snapshot> now = snapshot_;
  std::optional<Order> order;
  if (const auto known = orders_.find(name); known != orders_.end()) order = known->second;
  lock.unlock();

  if (name == "live/revision.json") return share(fmt::format(R"({{"revision":{}}})", now->revision));
  if (name == "live/files.json") return list_files(now->files->entries());
  if (name == "live/file.json") return describe_file(*now, id);
  if (name == "live/findings.json") return findings(*now);
  if (!order) return nullptr;
  if (const auto* given = std::get_if<Given>(&*order)) return given->bytes;
  return make(now, std::string(name), *order);
}

SharedText LiveSite::make(const std::shared_ptr<Snapshot>& now, const std::string& name, const Order& order) {
  const auto is_current = [&](const Made& made) {
    if (made.snapshot.lock() == now) return true;
    const auto is_same = [&](const auto& source) { return now->files->version(source.first) == source.second; };
    return made.names == now->names && made.has_settled_sources && std::ranges::all_of(made.sources, is_same);
  };
  {
    const std::scoped_lock lock(mutex_);
    if (const auto kept = made_.find(name); kept != made_.end() && is_current(kept->second)) return kept->second.bytes;
  }

  const NotingSource files(now->files);
  Diagnostics warnings;
  const std::optional<Bytes> bytes =
      kinds::or_warn(make_file(order, {.files = files, .studio = options_.studio}, warnings), warnings);
  options_.on_warnings(warnings);
  if (!bytes) return share(as_text(placeholder_for(name)));

  Made made{.bytes = share(as_text(*bytes)), .snapshot = now, .names = now->names};
  for (std::string& source : files.names_read()) {
    const std::optional<FileVersion> version = now->files->version(source);
    if (version && !is_settled(*version, now->taken_ns)) made.has_settled_sources = false;
    made.sources.emplace_back(std::move(source), version);
  }
  const std::scoped_lock lock(mutex_);
  made_bytes_ += bytes->size();
  if (made_bytes_ > kMostKeptBytes) {
    made_.clear();
    made_bytes_ = bytes->size();
  }
  return made_.insert_or_assign(name, std::move(made)).first->second.bytes;
}

SharedText LiveSite::describe_file(const Snapshot& now, const std::string& id) {
  FileView view{.id = id, .name = std::string(stem_of(id))};
  const std::optional<FileVersion> version = now.files->version(id);
  if (version) {
    const kinds::Library library = kinds::source_library(*now.files);
    Orders orders;
    Diagnostics told_as_findings;
    view =
        view_file({.library = library, .options = options_.site, .orders = orders, .warnings = told_as_findings}, id);
    const std::scoped_lock lock(mutex_);
    remember(std::move(orders));
  }
  JsonWriter json;
  json.object([&] {
    write_members(json, view);
    write_or_null(json.key("bytes"), version.transform([](const FileVersion& known) { return known.size; }));
    write_or_null(json.key("clip"), view.clip);
  });
  return share(json.text());
}

SharedText LiveSite::findings(Snapshot& now) const {
  std::call_once(now.checked, [&] {
    const auto load_tables = [&](const FileSource& files, Diagnostics& problems) -> Result<kinds::Tables> {
      GRANARY_TRY(const kinds::TableOptions wanted, tasks::table_options(options_.client, {}));
      return kinds::load_tables(files, wanted, problems);
    };
    const tasks::CheckInput input{.client = *now.served, .unread_packs = now.unread_packs, .load_tables = load_tables};
    Result<tasks::CheckReport> report = tasks::check_open_client(input, {.silence = options_.silence});
    Diagnostics found;
    if (report) {
      found = std::move(report->findings);
    } else {
      options_.on_warnings({Diagnostic(report.error()).as(Severity::Warning)});
      // Its own words may be about the file of keys.
      found.push_back(
          {.code = report.error().code, .message = "the client could not be checked; the terminal says why"});
    }
    // It names a file that is not served.
    std::erase_if(found, [](const Diagnostic& finding) { return finding.is(kOutsideClient); });
    for (Diagnostic& finding : found) {
      if (finding.file.empty() || now.files->contains(finding.file)) continue;
      finding.message = fmt::format("{}: {}", file_name_of(finding.file), finding.message);
      finding.file.clear();
    }
    JsonWriter json;
    json.object([&] { json.key("findings").values(found); });
    now.findings = share(json.text());
  });
  return now.findings;
}

}  // namespace granary::catalogue
