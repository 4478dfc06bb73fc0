#pragma once

#include <cstddef>
#include <functional>

namespace granary {

// Runs `work` with at most `count` threads for the parallel loops inside it; 0 means one for each core.
void with_jobs(int count, const std::function<void()>& work);

// How many threads a parallel loop started here can use.
int job_count();

// Calls `body` once for each index below `count`, in any order, and returns when all are done. Loops may nest: a
// thread that waits for one takes no work from outside it, so a lock may be held around a loop. If a body throws,
// other indices may be left out, and the loop throws the first such exception.
void parallel_for(size_t count, const std::function<void(size_t)>& body);

}  // namespace granary
