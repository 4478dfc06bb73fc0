#pragma once

#include <cstdlib>
#include <string>

namespace granary::test {

// Leaves a variable that is set already, unless told to replace it.
inline void set_variable(const char* name, const std::string& value, bool replace = true) {
  if (!replace && std::getenv(name) != nullptr) return;
#ifdef _WIN32
  _putenv_s(name, value.c_str());
#else
  setenv(name, value.c_str(), 1);
#endif
}

// For a seed or a number of steps that a developer may want to set.
inline size_t from_environment(const char* name, size_t fallback) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : fallback;
}

}  // namespace granary::test
