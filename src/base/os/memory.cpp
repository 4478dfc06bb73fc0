#include "base/os/memory.hpp"

#include <array>
#include <cstdint>
#include <cstdlib>
#include <utility>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace granary::os {

#ifdef __GLIBC__

// It takes blocks from the thread's heap, marks their pages, and gives them back untouched. glibc keeps no block of
// more than 32 MiB in a heap, and no more than 64 MiB in that of a thread.
void expect_many_allocations() {
  constexpr int kBlockSize = 30 << 20;
  constexpr uintptr_t kHugePageSize = 2 << 20;
  thread_local bool is_done = false;
  if (std::exchange(is_done, true)) return;
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  const auto page = static_cast<uintptr_t>(sysconf(_SC_PAGESIZE));
  const std::array blocks{std::malloc(kBlockSize), std::malloc(kBlockSize)};
  const auto start = reinterpret_cast<uintptr_t>(blocks[0]);
  for (void* block : blocks) {
    if (block == nullptr) continue;
    const uintptr_t into_page = reinterpret_cast<uintptr_t>(block) % page;
    madvise(static_cast<char*>(block) - into_page, kBlockSize + into_page, MADV_HUGEPAGE);
    std::free(block);
  }
  // A huge page starts at a multiple of its size. What lies before the first is taken for good, so that it is never
  // touched. The pointer is volatile, or the compiler would drop an allocation that nothing uses.
  [[maybe_unused]] thread_local void* volatile const gap = std::malloc(kHugePageSize - start % kHugePageSize);
}

#else

void expect_many_allocations() {}

#endif

}  // namespace granary::os
