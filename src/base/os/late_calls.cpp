// The first call of a function whose library is loaded late (see cmake/LateLibraries.cmake). Its stub jumps to
// granary_first_call, which keeps the arguments, has the function's address put in the stub's slot, and goes on there.
// A table of pointers, as gpu/functions.hpp has, cannot stand in for the member functions of a C++ library.
#if defined(__linux__) && defined(__x86_64__)

#include <atomic>
#include <cstdlib>
#include <cstring>

#include <fmt/format.h>

#include "base/os/console.hpp"
#include "base/os/library.hpp"

namespace granary::os {
namespace {

// The caller cannot be given an error. To a cook this end is as harmless as a kill.
[[noreturn]] void end_for_want_of(std::string_view cause) {
  print(Stream::Errors, fmt::format("granary: error: a library cannot be used: {}\n  Install Granary again.\n", cause));
  std::_Exit(EXIT_FAILURE);
}

}  // namespace

// After the slot come the names of the library's file and of the function. Threads may do this at once.
extern "C" [[gnu::used, gnu::visibility("hidden")]] void* granary_fill_slot(void** slot) noexcept {
  const auto* file = reinterpret_cast<const char*>(slot + 1);
  const char* name = file + std::strlen(file) + 1;
  const auto library = Library::load_file(file);
  if (!library) end_for_want_of(library.error());
  void* function = library->find(name);
  if (function == nullptr) end_for_want_of(fmt::format("{} lacks {}", file, name));
  std::atomic_ref(*slot).store(function);
  return function;
}

}  // namespace granary::os

// Arguments are in six integer registers and eight vector ones, and rax counts the latter for a variadic function.
// With seven of them and the return address on it, the stack is aligned to 16 bytes.
asm(R"(
  .pushsection .text
  .globl granary_first_call
  .hidden granary_first_call
  .type granary_first_call, @function
granary_first_call:
  .cfi_startproc
  .irp name, rdi, rsi, rdx, rcx, r8, r9, rax
  pushq %\name
  .cfi_adjust_cfa_offset 8
  .endr
  subq $128, %rsp
  .cfi_adjust_cfa_offset 128
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
  movaps %xmm\number, 16 * \number(%rsp)
  .endr

  movq %r11, %rdi
  call granary_fill_slot
  movq %rax, %r11

  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
  movaps 16 * \number(%rsp), %xmm\number
  .endr
  addq $128, %rsp
  .cfi_adjust_cfa_offset -128
  .irp name, rax, r9, r8, rcx, rdx, rsi, rdi
  popq %\name
  .cfi_adjust_cfa_offset -8
  .endr
  jmpq *%r11
  .cfi_endproc
  .size granary_first_call, . - granary_first_call
  .popsection
)");

#endif
