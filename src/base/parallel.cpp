// A pool of threads that share out the indices of open loops. The thread that starts a loop works on it too, so a
// loop never waits for a thread to come free. All of it is standard C++, which ThreadSanitizer can follow.

#include "base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "base/os/system.hpp"

namespace granary {
namespace {

// Lives on the stack of the thread that started it, which stays until no helper is left.
struct Loop {
  const std::function<void(size_t)>& body;
  const size_t count;
  const size_t step;  // How many indices a thread takes at a time.
  const Loop* const outer;
  std::atomic<size_t> next = 0;

  // The pool's mutex guards these.
  int helpers = 0;
  std::exception_ptr failure;

  bool is_within(const Loop* other) const { return outer == other || (outer != nullptr && outer->is_within(other)); }
};

// Gives a variable another value until the end of the scope.
template <class T>
class Replacing {
 public:
  Replacing(T& variable, T value) : variable_(variable), before_(std::exchange(variable, value)) {}
  ~Replacing() { variable_ = before_; }
  Replacing(const Replacing&) = delete;
  Replacing& operator=(const Replacing&) = delete;

 private:
  T& variable_;
  T before_;
};

class Pool;
thread_local Pool* own_pool = nullptr;
thread_local const Loop* own_loop = nullptr;  // The innermost whose body this thread is running.

class Pool {
 public:
  explicit Pool(int jobs) : jobs_(jobs) {}

  ~Pool() {
    {
      const std::scoped_lock lock(mutex_);
      closing_ = true;
    }
    work_came_.notify_all();
    for (std::thread& worker : workers_) worker.join();
  }

  int jobs() const { return jobs_; }

  void run(size_t count, const std::function<void(size_t)>& body) {
    // Enough steps to even out bodies of unequal cost, and few enough that cheap ones do not fight over `next`.
    constexpr size_t kStepsForEachJob = 64;
    const size_t step = std::max<size_t>(count / (kStepsForEachJob * jobs_), 1);
    Loop loop{.body = body, .count = count, .step = step, .outer = own_loop};
    open(loop);
    work_on(loop);

    std::unique_lock lock(mutex_);
    std::erase(open_, &loop);
    while (loop.helpers != 0) {
      if (!help_within(&loop, lock)) loops_changed_.wait(lock);
    }
    if (loop.failure) std::rethrow_exception(loop.failure);
  }

 private:
  void open(Loop& loop) {
    {
      const std::scoped_lock lock(mutex_);
      if (workers_.empty()) start_workers();
      open_.push_back(&loop);
    }
    for (size_t woken = 1; woken < std::min<size_t>(loop.count, jobs_); ++woken) work_came_.notify_one();
    loops_changed_.notify_all();
  }

  void start_workers() {
    try {
      while (std::ssize(workers_) + 1 < jobs_) workers_.emplace_back([this] { serve(); });
    } catch (const std::system_error&) {
      return;  // The system allows no more threads. Loops finish with any number.
    }
  }

  void serve() {
    own_pool = this;
    std::unique_lock lock(mutex_);
    while (!closing_) {
      if (!help_within(nullptr, lock)) work_came_.wait(lock);
    }
  }

  // Works on the oldest loop that is nested in `scope` and has indices left; a null scope holds them all. Whether
  // there was one.
  bool help_within(const Loop* scope, std::unique_lock<std::mutex>& lock) {
    const auto found = std::ranges::find_if(
        open_, [&](const Loop* loop) { return loop->next < loop->count && loop->is_within(scope); });
    if (found == open_.end()) return false;
    Loop& loop = **found;
    ++loop.helpers;
    lock.unlock();
    work_on(loop);
    lock.lock();
    if (--loop.helpers == 0) loops_changed_.notify_all();
    return true;
  }

  void work_on(Loop& loop) {
    const Replacing<Pool*> pool(own_pool, this);
    const Replacing<const Loop*> innermost(own_loop, &loop);
    try {
      for (size_t first = loop.next.fetch_add(loop.step); first < loop.count; first = loop.next.fetch_add(loop.step)) {
        const size_t end = std::min(first + loop.step, loop.count);
        for (size_t i = first; i < end; ++i) loop.body(i);
      }
    } catch (...) {
      loop.next = loop.count;
      const std::scoped_lock lock(mutex_);
      if (!loop.failure) loop.failure = std::current_exception();
    }
  }

  const int jobs_;
  std::mutex mutex_;
  std::condition_variable work_came_;      // For idle workers.
  std::condition_variable loops_changed_;  // For threads that wait for their own loop's helpers.
  std::vector<Loop*> open_;
  std::vector<std::thread> workers_;
  bool closing_ = false;
};

// The pool of the outermost with_jobs. Threads that its work starts by itself have no other way to learn of it.
std::mutex outermost_mutex;
std::weak_ptr<Pool> outermost_pool;

// For a thread that has no pool of its own.
std::shared_ptr<Pool> common_pool() {
  const std::scoped_lock lock(outermost_mutex);
  if (std::shared_ptr<Pool> pool = outermost_pool.lock()) return pool;
  static const auto kForAllCores = std::make_shared<Pool>(os::core_count());
  return kForAllCores;
}

}  // namespace

void with_jobs(int count, const std::function<void()>& work) {
  if (count <= 0) {
    work();
    return;
  }
  const auto pool = std::make_shared<Pool>(count);
  {
    const std::scoped_lock lock(outermost_mutex);
    if (outermost_pool.expired()) outermost_pool = pool;
  }
  const Replacing<Pool*> own(own_pool, pool.get());
  work();
}

int job_count() { return own_pool != nullptr ? own_pool->jobs() : common_pool()->jobs(); }

void parallel_for(size_t count, const std::function<void(size_t)>& body) {
  if (count <= 1 || job_count() == 1) {
    for (size_t i = 0; i < count; ++i) body(i);
  } else if (own_pool != nullptr) {
    own_pool->run(count, body);
  } else {
    common_pool()->run(count, body);
  }
}

}  // namespace granary
