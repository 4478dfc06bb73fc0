#include "base/parallel.hpp"

#include <atomic>
#include <latch>
#include <stdexcept>
#include <thread>

#include <gtest/gtest.h>

namespace granary {
namespace {

TEST(Parallel, NestedLoopsVisitEachIndexOnceWithinTheJobsGiven) {
  for (const int jobs : {1, 5}) {
    std::vector<std::atomic<int>> visits(10 * 1001);
    std::mutex mutex;
    std::set<std::thread::id> threads;
    with_jobs(jobs, [&] {
      parallel_for(10, [&](size_t i) {
        EXPECT_EQ(job_count(), jobs);
        parallel_for(1001, [&](size_t j) {
          ++visits[1001 * i + j];
          const std::scoped_lock lock(mutex);
          threads.insert(std::this_thread::get_id());
        });
      });
    });
    EXPECT_EQ(std::count(visits.begin(), visits.end(), 1), std::ssize(visits));
    EXPECT_LE(std::ssize(threads), jobs);
  }
}

// A latch lets nobody on until all its threads are there, so these two tests end only if the threads come.
TEST(Parallel, AllTheJobsRunAtOnce) {
  std::latch all(6);
  with_jobs(6, [&] { parallel_for(6, [&](size_t) { all.arrive_and_wait(); }); });
  EXPECT_TRUE(all.try_wait());
}

TEST(Parallel, AThreadThatWaitsForItsLoopHelpsWithTheLoopsInsideIt) {
  const std::thread::id starter = std::this_thread::get_id();
  std::latch outer(2);
  std::latch inner(2);
  with_jobs(2, [&] {
    parallel_for(2, [&](size_t) {
      outer.arrive_and_wait();
      if (std::this_thread::get_id() != starter) parallel_for(2, [&](size_t) { inner.arrive_and_wait(); });
    });
  });
  EXPECT_TRUE(inner.try_wait());
}

TEST(Parallel, AThreadThatWaitsTakesNoWorkFromOutsideItsLoop) {
  static thread_local size_t current = SIZE_MAX;
  std::atomic<int> strays = 0;
  with_jobs(4, [&] {
    parallel_for(300, [&](size_t i) {
      if (std::exchange(current, i) != SIZE_MAX) ++strays;
      parallel_for(8, [&](size_t) {
        if (current != SIZE_MAX && current != i) ++strays;
        std::this_thread::yield();
      });
      current = SIZE_MAX;
    });
  });
  EXPECT_EQ(strays, 0);
}

TEST(Parallel, AnExceptionOnAnotherThreadReachesTheCallerAndThePoolGoesOn) {
  const std::thread::id starter = std::this_thread::get_id();
  std::latch both(2);
  const auto throw_elsewhere = [&](size_t) {
    both.arrive_and_wait();
    if (std::this_thread::get_id() != starter) throw std::out_of_range("odd");
  };
  with_jobs(2, [&] {
    EXPECT_THROW(parallel_for(2, throw_elsewhere), std::out_of_range);
    std::atomic<int> visits = 0;
    parallel_for(100, [&](size_t) { ++visits; });
    EXPECT_EQ(visits, 100);
  });
}

TEST(Parallel, AThreadThatTheWorkStartsHasTheSameLimit) {
  int seen = 0;
  with_jobs(7, [&] { std::thread([&] { seen = job_count(); }).join(); });
  EXPECT_EQ(seen, 7);
}

}  // namespace
}  // namespace granary
