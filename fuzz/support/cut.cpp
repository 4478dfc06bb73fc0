// Gives every fuzzer two more modes, which feed it the beginnings of files:
//
//   NAME_fuzzer --cut-all FILE...   at every length
//   NAME_fuzzer --cut-some FILE...  at every length within a header, and at lengths spread over the rest

#include <algorithm>
#include <string>

#include <fmt/format.h>

#include "base/files.hpp"
#include "support/fuzz.hpp"

// The sanitizers' own interface.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" void __asan_poison_memory_region(const volatile void* address, size_t size);
extern "C" void __asan_unpoison_memory_region(const volatile void* address, size_t size);
extern "C" void __sanitizer_set_death_callback(void (*callback)());
// NOLINTEND(readability-identifier-naming)

namespace granary::fuzz {
namespace {

constexpr size_t kHeaderLengths = 512;
constexpr size_t kSpreadLengths = 61;

const char* current_file = "";
size_t current_length = 0;

// Poisoning what is cut off catches a read past the end as a copy would, without the copy.
size_t cut(const Bytes& file, bool every_length) {
  const size_t step = every_length ? 1 : file.size() / kSpreadLengths + 1;
  size_t count = 0;
  for (current_length = file.size();; ++count) {
    LLVMFuzzerTestOneInput(file.data(), current_length);
    if (current_length == 0) break;
    const size_t dropped = current_length > kHeaderLengths ? std::min(step, current_length - kHeaderLengths) : 1;
    current_length -= dropped;
    __asan_poison_memory_region(file.data() + current_length, std::min(dropped + 8, file.size() - current_length));
  }
  __asan_unpoison_memory_region(file.data(), file.size());
  return count + 1;
}

}  // namespace
}  // namespace granary::fuzz

extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  using namespace granary;
  const std::string_view mode = *argc > 1 ? (*argv)[1] : "";
  if (mode != "--cut-all" && mode != "--cut-some") return 0;

  __sanitizer_set_death_callback(
      [] { fmt::println(stderr, "The input was the first {} bytes of {}", fuzz::current_length, fuzz::current_file); });
  size_t count = 0;
  for (int i = 2; i < *argc; ++i) {
    fuzz::current_file = (*argv)[i];
    const Result<Bytes> file = read_file(to_path(fuzz::current_file));
    fuzz::require(file.has_value());
    count += fuzz::cut(*file, mode == "--cut-all");
  }
  fmt::println("{} cuts", count);
  std::exit(0);
}
