#pragma once

// What the window has open, apart from how it is shown: loads it, and loads it again when a file changes. All of
// that is done in the background, so a slow disk never holds the window up.

#include <chrono>
#include <map>

#include "viewer/background.hpp"
#include "viewer/view.hpp"

namespace granary::viewer {

struct Numbers;

class Loader {
 public:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kCheckInterval{250};

  // `wake` is called, from another thread, when update() has something to do.
  Loader(client::ClientOptions client, std::function<void()> wake);

  // Closes what is open once the other input has loaded, or has failed to.
  void open(Request request);
  // Loads again with request() as it is now. If that fails, the view stays, beside the error.
  void reload() { wanted_ = true; }
  // Lists the client again.
  void relist() { listed_root_.reset(); }

  struct News {
    bool loaded = false;                              // A load has ended, well or not.
    std::optional<std::vector<std::string>> listing;  // The packages that can be opened, in a client new or changed.
    std::shared_ptr<const Numbers> numbers;           // With each listing, unless the client has no tables.
  };
  // Starts and finishes the work. Call it after each of the three above, when woken, and every kCheckInterval.
  News update(Clock::time_point now);

  Request& request() { return request_; }
  bool is_loading() const { return wanted_ || loading_.is_busy(); }
  View* view() const { return loaded_.view.get(); }
  // The warnings of the last load, and then its error if it failed.
  const Diagnostics& problems() const { return loaded_.problems; }
  const Diagnostic* error() const { return loaded_.failed ? &loaded_.problems.back() : nullptr; }
  // Where the input stands in its client; `files` is null if that is unknown.
  const client::Input& input() const { return loaded_.input; }

 private:
  // For each file that is watched, its FileVersion::token; nothing while it is absent.
  using Versions = std::map<std::string, std::optional<uint64_t>>;

  struct Loaded {
    client::Input input;
    std::unique_ptr<View> view;
    Diagnostics problems;
    bool failed = false;
    Versions versions;
  };

  // These three run in the background.
  Result<client::Input> locate(const Request& request, Diagnostics& problems);
  Loaded load(const Request& request, Versions watched);
  bool has_changed(const Request& request, bool was_found, const Versions& watched);

  void start_load();
  void finish_load();
  void start_listing();
  void start_check();

  tasks::Opener opener_;
  std::function<void()> wake_;
  Request request_;
  bool wanted_ = false;
  bool is_new_input_ = false;
  bool loading_new_input_ = false;
  Loaded loaded_;
  Clock::time_point checked_at_;
  std::optional<Path> listed_root_;

  // Last, since their threads use the rest and are waited for when these go.
  Background<Loaded> loading_;
  Background<bool> checking_;
  Background<News> listing_;
};

}  // namespace granary::viewer
