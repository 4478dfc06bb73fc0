#pragma once

// A fuzzer is one file that defines LLVMFuzzerTestOneInput and names its seeds in a comment of the form
//
//   // Seeds: *.gr2 *.fgx
//
// The patterns are tried on the file names of the sample, of its cooked output, and of every fixtures/ folder in
// tests/.

#include <cstdio>
#include <cstdlib>
#include <source_location>

#include "base/bytes.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace granary::fuzz {

// A promise that must hold for any input.
inline void require(bool holds, std::source_location where = std::source_location::current()) {
  if (holds) return;
  std::fprintf(stderr, "%s:%u: a promise was broken\n", where.file_name(), static_cast<unsigned>(where.line()));
  std::abort();
}

}  // namespace granary::fuzz
