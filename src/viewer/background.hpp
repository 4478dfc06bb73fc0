#pragma once

#include <cassert>
#include <chrono>
#include <functional>
#include <future>

namespace granary::viewer {

// One piece of work at a time, on a thread of its own. Destroying it waits for that thread.
template <class T>
class Background {
 public:
  // Calls `wake`, from that thread, once is_ready() is true: whoever it wakes finds the result.
  void start(std::function<T()> work, std::function<void()> wake) {
    assert(!is_busy());
    std::packaged_task<T()> task(std::move(work));
    result_ = task.get_future();
    thread_ = std::async(std::launch::async, [task = std::move(task), wake = std::move(wake)]() mutable {
      task();
      wake();
    });
  }

  // From start() until take().
  bool is_busy() const { return result_.valid(); }
  bool is_ready() const { return is_busy() && result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
  T take() { return result_.get(); }

 private:
  std::future<T> result_;
  std::future<void> thread_;
};

}  // namespace granary::viewer
