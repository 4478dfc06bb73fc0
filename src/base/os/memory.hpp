#pragma once

namespace granary::os {

// For a thread that is about to fill megabytes with small objects. Where the system allows it, the next 60 MiB that
// the thread allocates come in huge pages, each of which saves 511 page faults. From then on the whole program keeps
// that much freed memory for itself. Later calls on the same thread do nothing.
void expect_many_allocations();

}  // namespace granary::os
