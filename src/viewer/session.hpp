#pragma once

// What the window has open, apart from how it is shown: loads in the background, and loads again when a file changes.

#include <chrono>
#include <future>
#include <map>

#include "viewer/document.hpp"

namespace granary::viewer {

class Session {
 public:
  // `wake` is called, from another thread, when update() has news.
  Session(client::ClientOptions client, std::function<void()> wake);

  // Closes what is open once the other input has loaded, or has failed to.
  void open(Request request);
  // Loads again with request() as it is now. If that fails, the document stays, beside the error.
  void reload() { wanted_ = true; }
  // Lists the client again.
  void relist() { listed_root_.reset(); }

  struct News {
    bool loaded = false;                              // A load has ended, well or not.
    std::optional<std::vector<std::string>> listing;  // The packages that can be opened, in a client new or changed.
  };
  // Call it several times a second.
  News update();

  Request& request() { return request_; }
  bool is_loading() const { return wanted_ || loading_.valid(); }
  Document* document() const { return loaded_.document.get(); }
  // The warnings of the last load, and then its error if it failed.
  const Diagnostics& problems() const { return loaded_.problems; }
  const Diagnostic* error() const { return loaded_.failed ? &loaded_.problems.back() : nullptr; }
  // Where the input stands in its client; `files` is null if that is unknown.
  const content::Input& input() const { return loaded_.input; }

 private:
  // For each package, a number that changes when the file does.
  using Versions = std::map<std::string, uint64_t>;

  struct Loaded {
    content::Input input;
    std::unique_ptr<Document> document;
    Diagnostics problems;
    bool failed = false;
    Versions versions;
  };

  template <class Work>
  auto in_background(Work work);
  Loaded load(const Request& request, Versions watched, const std::shared_ptr<const FileSource>& files);
  void start_load();
  void finish_load();
  void start_listing();
  bool files_changed();

  content::Workspace workspace_;
  std::function<void()> wake_;
  Request request_;
  bool wanted_ = false;
  bool is_new_input_ = false;
  bool loading_new_input_ = false;
  Loaded loaded_;
  std::chrono::steady_clock::time_point checked_at_;
  std::optional<Path> listed_root_;

  // Last, since their threads use the rest and are waited for when these go.
  std::future<Loaded> loading_;
  std::future<std::vector<std::string>> listing_;
};

}  // namespace granary::viewer
