#include "viewer/loader.hpp"

#include <algorithm>

#include "base/codes.hpp"
#include "tasks/numbers.hpp"
#include "tasks/table_cache.hpp"
#include "viewer/number_panel.hpp"

namespace granary::viewer {
namespace {

std::optional<uint64_t> version_of(const client::Input& input, const std::string& name) {
  if (!input.files) return std::nullopt;
  return tasks::version_token(*input.files, name);
}

Result<OpenedView> open_if_it_fits(tasks::Opener& opener, const client::Input& input, const Request& request,
                                   Diagnostics& warnings) {
  try {
    return open_view(opener, input, request, warnings);
  } catch (const std::bad_alloc&) {
    return fail(kOutOfMemory, "there is not enough memory to open it");
  }
}

std::vector<std::string> names_to_offer(const FileSource& files, const kinds::KindTable& kinds) {
  Diagnostics ignored;
  std::vector<FileEntry> entries = files.list("", ignored).value_or(std::vector<FileEntry>());
  std::vector<std::string> names;
  for (FileEntry& entry : entries) {
    if (kinds.can_open(entry.name)) names.push_back(std::move(entry.name));
  }
  return names;
}

}  // namespace

Loader::Loader(client::ClientOptions client, std::function<void()> wake)
    : opener_(std::move(client)), wake_(std::move(wake)) {}

void Loader::open(Request request) {
  request_ = std::move(request);
  wanted_ = true;
  is_new_input_ = true;
}

Result<client::Input> Loader::locate(const Request& request, Diagnostics& problems) {
  if (tasks::names_number(request.input)) return tasks::locate_number(opener_, request.input, request.client, problems);
  return opener_.locate(request.input, problems);
}

// Versions are taken before the files are read wherever that can be, so that a change during the load is not lost.
Loader::Loaded Loader::load(const Request& request, Versions watched) {
  Loaded loaded;
  const Result<client::Input> input = locate(request, loaded.problems);
  if (input) {
    loaded.input = *input;
    watched.try_emplace(input->package);
  }
  for (auto& [name, version] : watched) version = version_of(loaded.input, name);

  Result<OpenedView> opened = input.and_then(
      [&](const client::Input& found) { return open_if_it_fits(opener_, found, request, loaded.problems); });
  std::vector<std::string> names;
  if (opened) {
    loaded.view = std::move(opened->view);
    names = std::move(opened->watched);
  } else {
    // Any file of the last load may mend it, and so may one that a message names.
    loaded.failed = true;
    loaded.problems.push_back(std::move(opened.error()).in(to_text(request.input)));
    loaded.versions = watched;
    for (const Diagnostic& problem : loaded.problems) names.push_back(problem.file);
  }

  for (const std::string& name : names) {
    const auto known = watched.find(name);
    loaded.versions[name] = known != watched.end() ? known->second : version_of(loaded.input, name);
  }
  return loaded;
}

bool Loader::has_changed(const Request& request, bool was_found, const Versions& watched) {
  opener_.locator().refresh();
  Diagnostics ignored;
  const Result<client::Input> input = locate(request, ignored);
  if (input.has_value() != was_found) return true;
  if (!input) return false;
  return std::ranges::any_of(watched, [&](const auto& file) { return version_of(*input, file.first) != file.second; });
}

void Loader::start_load() {
  wanted_ = false;
  loading_new_input_ = std::exchange(is_new_input_, false);
  const Versions watched = loading_new_input_ ? Versions() : loaded_.versions;
  loading_.start([this, request = request_, watched] { return load(request, watched); }, wake_);
}

void Loader::finish_load() {
  Loaded loaded = loading_.take();
  if (!loading_new_input_ && loaded_.view) {
    if (loaded.view) loaded.view->continue_from(*loaded_.view);
    if (loaded.failed) loaded.view = std::move(loaded_.view);
  }
  loaded_ = std::move(loaded);
}

void Loader::start_listing() {
  listed_root_ = input().root;
  const auto list = [this, client = input()] {
    return News{.listing = names_to_offer(*client.files, opener_.kinds()), .numbers = read_numbers(opener_, client)};
  };
  listing_.start(list, wake_);
}

void Loader::start_check() {
  const bool was_found = input().files != nullptr;
  const auto check = [this, request = request_, was_found, watched = loaded_.versions] {
    return has_changed(request, was_found, watched);
  };
  checking_.start(check, wake_);
}

Loader::News Loader::update(Clock::time_point now) {
  News news = listing_.is_ready() ? listing_.take() : News();
  if (loading_.is_ready()) {
    finish_load();
    checked_at_ = now;
    news.loaded = true;
  }
  if (checking_.is_ready() && checking_.take()) wanted_ = true;
  // A number stays in the client that it was chosen from, though it may know that by another of its roots.
  const bool is_listed = listed_root_ == input().root || (listed_root_ && tasks::number_of(input()));
  if (!listing_.is_busy() && input().files && !is_listed) start_listing();

  // Loads and checks take turns, so that a check always speaks of what is open.
  if (loading_.is_busy() || checking_.is_busy()) return news;
  if (wanted_) {
    start_load();
  } else if (!request_.input.empty() && now - checked_at_ >= kCheckInterval) {
    checked_at_ = now;
    start_check();
  }
  return news;
}

}  // namespace granary::viewer
