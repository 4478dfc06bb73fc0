#pragma once

// Checks a whole client in two passes: every file alone, on all cores, and then what the files say about each other.

#include <functional>
#include <string>
#include <vector>

#include "client/client.hpp"
#include "kinds/library.hpp"

namespace granary::tasks {

struct CheckOptions {
  bool unused = false;               // Also reports assets that nothing names,
  bool identical = false;            // and files with the same bytes.
  std::vector<std::string> silence;  // Codes to leave out.
  const kinds::KindTable* kinds = &kinds::built_in_kinds();
  std::function<void(size_t done, size_t total)> progress;  // Any thread may call it.
};

struct CheckReport {
  Diagnostics findings;  // By file, line and code, whatever the number of threads.
  size_t files = 0;
  size_t silenced = 0;
  std::vector<client::RootSummary> roots;
  std::string likely_cause;  // Some sentences, if most references fail; else empty.

  size_t count(Severity severity) const;
};

// Fails only if the client cannot be opened or listed.
Result<CheckReport> check_client(const client::ClientOptions& client_options, const CheckOptions& options);

}  // namespace granary::tasks
