#include "viewer/session.hpp"

#include <algorithm>

#include "base/codes.hpp"
#include "content/cooked_files.hpp"

namespace granary::viewer {
namespace {

using namespace std::chrono_literals;

constexpr auto kCheckInterval = 250ms;

// A cooked package is known by its source's name. `client` is the fresher of the two sources, where packs change.
uint64_t version_of(const std::string& package, const FileSource* client, const FileSource* used) {
  uint64_t mixed = 0;
  for (const FileSource* files : {client, used}) {
    if (!files) continue;
    const std::optional<FileVersion> version = files->version(package);
    if (version) mixed = version->token | 1;
    if (const auto cooked = version ? std::nullopt : files->version(content::cooked_name(package)))
      mixed = cooked->token | 1;
    if (mixed != 0) break;
  }
  return mixed;
}

template <class T>
bool is_ready(const std::future<T>& future) {
  return future.valid() && future.wait_for(0s) == std::future_status::ready;
}

}  // namespace

Session::Session(client::ClientOptions client, std::function<void()> wake)
    : workspace_(std::move(client)), wake_(std::move(wake)) {}

template <class Work>
auto Session::in_background(Work work) {
  return std::async(std::launch::async, [this, work = std::move(work)]() mutable {
    auto result = work();
    wake_();
    return result;
  });
}

void Session::open(Request request) {
  request_ = std::move(request);
  wanted_ = is_new_input_ = true;
}

// Versions are taken before the files are read wherever that can be, so that a change during the load is not lost.
Session::Loaded Session::load(const Request& request, Versions watched,
                              const std::shared_ptr<const FileSource>& files) {
  Loaded loaded;
  loaded.input = workspace_.locate(request.input, loaded.problems).value_or(content::Input{});
  watched.try_emplace(loaded.input.package);
  for (auto& [package, version] : watched) version = version_of(package, loaded.input.files.get(), files.get());

  Result<std::unique_ptr<Document>> opened = [&]() -> Result<std::unique_ptr<Document>> {
    try {
      return open_document(workspace_, request, loaded.problems);
    } catch (const std::bad_alloc&) {
      return fail(kOutOfMemory, "there is not enough memory to open it");
    }
  }();

  std::vector<std::string> packages{loaded.input.package};
  if (opened) {
    loaded.document = std::move(*opened);
    if (loaded.document) packages.append_range(loaded.document->packages());
  } else {
    loaded.failed = true;
    loaded.problems.push_back(std::move(opened.error()).in(to_text(request.input)));
    loaded.versions = watched;
  }
  for (const Diagnostic& problem : loaded.problems) packages.push_back(problem.file);

  const std::shared_ptr<const FileSource> used = loaded.document ? loaded.document->files() : files;
  for (const std::string& package : packages) {
    const auto known = watched.find(package);
    loaded.versions[package] =
        known != watched.end() ? known->second : version_of(package, loaded.input.files.get(), used.get());
  }
  return loaded;
}

void Session::start_load() {
  wanted_ = false;
  loading_new_input_ = std::exchange(is_new_input_, false);
  const bool again = !loading_new_input_;
  loading_ = in_background(
      [this, request = request_, watched = again ? loaded_.versions : Versions(),
       files = again && document() ? document()->files() : nullptr] { return load(request, watched, files); });
}

void Session::finish_load() {
  Loaded loaded = loading_.get();
  if (!loading_new_input_ && loaded_.document) {
    if (loaded.document) loaded.document->continue_from(*loaded_.document);
    if (loaded.failed) loaded.document = std::move(loaded_.document);
  }
  loaded_ = std::move(loaded);
}

void Session::start_listing() {
  listed_root_ = input().root;
  listing_ = in_background([files = input().files] {
    Diagnostics ignored;
    std::vector<std::string> names;
    for (FileEntry& entry : files->list("", ignored).value_or(std::vector<FileEntry>{})) {
      if (!input_for(entry.name).empty()) names.push_back(std::move(entry.name));
    }
    return names;
  });
}

bool Session::files_changed() {
  const auto now = std::chrono::steady_clock::now();
  if (now - checked_at_ < kCheckInterval || loaded_.versions.empty()) return false;
  checked_at_ = now;

  workspace_.refresh();
  Diagnostics ignored;
  const content::Input fresh = workspace_.locate(request_.input, ignored).value_or(content::Input{});
  if ((fresh.files == nullptr) != (input().files == nullptr)) return true;
  const std::shared_ptr<const FileSource> used = document() ? document()->files() : nullptr;
  return std::ranges::any_of(loaded_.versions, [&](const auto& entry) {
    return version_of(entry.first, fresh.files.get(), used.get()) != entry.second;
  });
}

Session::News Session::update() {
  News news;
  if (is_ready(loading_)) {
    finish_load();
    news.loaded = true;
  }
  if (is_ready(listing_)) news.listing = listing_.get();
  if (!listing_.valid() && input().files && listed_root_ != input().root) start_listing();
  if (!loading_.valid() && (wanted_ || files_changed())) start_load();
  return news;
}

}  // namespace granary::viewer
