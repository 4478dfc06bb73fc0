#pragma once

#include <expected>
#include <utility>

#include "base/diagnostic.hpp"

namespace granary {

// A value, or the diagnostic that says why there is none. Functions that can also warn take a `Diagnostics&`.
template <class T = void>
using Result = std::expected<T, Diagnostic>;

using Failure = std::unexpected<Diagnostic>;

// `return fail(kTruncated, "section {} ends at byte {}", index, end);`
template <class... Args>
Failure fail(const Code& code, fmt::format_string<Args...> format, Args&&... arguments) {
  return Failure(make_diagnostic(code, Severity::Error, format.str, fmt::make_format_args(arguments...)));
}

// Names `file` in the result's error, if it has one.
template <class T>
Result<T> in_file(std::string_view file, Result<T> result) {
  if (!result) return Failure(std::move(result.error()).in(file));
  return result;
}

}  // namespace granary

// Returns the error of a Result from the enclosing function.
#define GRANARY_CHECK(...)                                    \
  do {                                                        \
    if (auto checked_ = (__VA_ARGS__); !checked_) {           \
      return ::granary::Failure(std::move(checked_.error())); \
    }                                                         \
  } while (false)

// `GRANARY_TRY(const Bytes bytes, read_file(path));` declares or assigns the value, or returns the error.
#define GRANARY_TRY(target, ...) GRANARY_TRY_AS(GRANARY_JOIN(tried_, __LINE__), target, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` is a declaration.
#define GRANARY_TRY_AS(result, target, ...)                          \
  auto result = (__VA_ARGS__);                                       \
  if (!result) return ::granary::Failure(std::move(result.error())); \
  target = std::move(*result)
// NOLINTEND(bugprone-macro-parentheses)

#define GRANARY_JOIN(a, b) GRANARY_JOIN_EXPANDED(a, b)
#define GRANARY_JOIN_EXPANDED(a, b) a##b
