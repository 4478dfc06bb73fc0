#include "base/watcher.hpp"

#include <thread>

namespace granary {
namespace {

class PollingWatcher final : public Watcher {
 public:
  Changes wait(std::chrono::milliseconds limit) override {
    std::this_thread::sleep_for(limit);
    waited_ += limit;
    if (waited_ < std::chrono::seconds(1)) return {};
    waited_ = {};
    return {.unknown = true};
  }

 private:
  std::chrono::milliseconds waited_{0};
};

}  // namespace

Changes gather_changes(Watcher& watcher) {
  using namespace std::chrono_literals;
  Changes all = watcher.wait(100ms);
  const auto deadline = std::chrono::steady_clock::now() + 1s;
  for (bool more = all.any(); more && std::chrono::steady_clock::now() < deadline;) {
    // After the end of a save the pause need only show that no other file is being saved with it.
    const Changes next = watcher.wait(all.ends_a_save ? 2ms : 30ms);
    more = next.any();
    all.ends_a_save = next.ends_a_save;
    all.unknown = all.unknown || next.unknown;
    all.paths.insert(all.paths.end(), next.paths.begin(), next.paths.end());
  }
  return all;
}

std::unique_ptr<Watcher> open_polling_watcher() { return std::make_unique<PollingWatcher>(); }

#if !defined(__linux__) && !defined(_WIN32)
std::unique_ptr<Watcher> open_watcher(const std::vector<std::string>& /*roots*/,
                                      const std::vector<std::string>& /*excluded*/) {
  return open_polling_watcher();
}
#endif

}  // namespace granary
