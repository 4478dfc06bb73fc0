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

std::unique_ptr<Watcher> open_polling_watcher() { return std::make_unique<PollingWatcher>(); }

#if !defined(__linux__) && !defined(_WIN32)
std::unique_ptr<Watcher> open_watcher(const std::vector<std::string>& /*roots*/,
                                      const std::vector<std::string>& /*excluded*/) {
  return open_polling_watcher();
}
#endif

}  // namespace granary
