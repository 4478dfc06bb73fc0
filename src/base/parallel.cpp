#include "base/parallel.hpp"

#include <algorithm>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace granary {

void with_jobs(int count, const std::function<void()>& work) {
  if (count <= 0) return work();
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, count);
  tbb::task_arena(count).execute(work);
}

int job_count() { return tbb::this_task_arena::max_concurrency(); }

void parallel_for(size_t count, const std::function<void(size_t)>& body) {
  if (count == 1) return body(0);
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(size_t{0}, count, body); });
}

}  // namespace granary
