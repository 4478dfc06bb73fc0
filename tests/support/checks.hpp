#pragma once

#include <ostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/result.hpp"

namespace granary {

inline void PrintTo(const Diagnostic& diagnostic, std::ostream* out) { *out << to_string(diagnostic); }

namespace test {

// The result's value. An error ends the test, which fails with its text.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(to_string(result.error()));
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

// The code of the result's error, or "ok": `EXPECT_EQ(code_of(read_dds(cut)), kDdsTruncated.id)`.
template <class T>
std::string code_of(const Result<T>& result) {
  return result ? "ok" : result.error().code;
}

inline std::vector<std::string> codes_of(const Diagnostics& diagnostics) {
  std::vector<std::string> codes;
  codes.reserve(diagnostics.size());
  for (const Diagnostic& diagnostic : diagnostics) codes.push_back(diagnostic.code);
  return codes;
}

}  // namespace test
}  // namespace granary
