#pragma once

// A site whose files are made when they are asked for, from the client as it is then. It knows nothing of HTTP.

#include <atomic>
#include <mutex>

#include "base/hash.hpp"
#include "catalogue/site_plan.hpp"
#include "catalogue/studio.hpp"

namespace granary::catalogue {

struct LiveOptions {
  client::ClientOptions client;  // It has at least one root.
  SiteOptions site;
  Studio* studio = nullptr;                             // Needed if the site has pictures.
  std::vector<std::string> silence;                     // For `check`.
  std::function<void(const Diagnostics&)> on_warnings;  // Any thread may call it.
};

using SharedText = std::shared_ptr<const std::string>;

class LiveSite {
 public:
  static Result<std::unique_ptr<LiveSite>> open(LiveOptions options);

  // The file of that name, or null if the site has none. `id` is for live/file.json. Any thread may call it.
  SharedText get(std::string_view name, const std::string& id = {});

  // Looks at the client again. `was_touched` says that some file is known to have been written. One thread at a time
  // may call it. If the client cannot be read just then, the site stays as it was.
  void refresh(bool was_touched);

  // Refreshes after each saved edit, until `stop` is set.
  void follow(const std::atomic<bool>& stop);

 private:
  struct Snapshot;

  // A file that was made, with what it was made from.
  struct Made {
    SharedText bytes;
    std::vector<std::pair<std::string, std::optional<FileVersion>>> sources;
    std::weak_ptr<Snapshot> snapshot;
    Hash names;  // Of the snapshot's listing. A recipe may depend on which files there are.
    bool has_settled_sources = true;
  };

  explicit LiveSite(LiveOptions options) : options_(std::move(options)) {}

  Result<> take_snapshot(bool was_touched);
  void remember(Orders orders);
  SharedText make(const std::shared_ptr<Snapshot>& now, const std::string& name, const Order& order);
  SharedText describe_file(const Snapshot& now, const std::string& id);
  SharedText findings(Snapshot& now) const;

  LiveOptions options_;
  std::mutex mutex_;  // For all that follows.
  std::shared_ptr<Snapshot> snapshot_;
  // Those of earlier snapshots stay, since a page may ask for them before it learns of the change.
  Orders orders_;
  std::map<std::string, Made> made_;
  size_t made_bytes_ = 0;
};

}  // namespace granary::catalogue
