#pragma once

#include <cstdlib>
#include <string>

namespace granary::test {

// For a seed or a number of steps that a developer may want to set.
inline size_t from_environment(const char* name, size_t fallback) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : fallback;
}

}  // namespace granary::test
