#pragma once

// Checks a whole client in two passes: every file alone, on all cores, and then what the files say about each other.

#include <functional>
#include <string>
#include <vector>

#include "kinds/library.hpp"
#include "tasks/check/report.hpp"

namespace granary::kinds {
struct Tables;
}

namespace granary::tasks {

struct CheckOptions {
  bool unused = false;               // Also reports assets that nothing names,
  bool identical = false;            // and files with the same bytes.
  std::vector<std::string> silence;  // What to leave out: see Silence.
  const kinds::KindTable* kinds = &kinds::built_in_kinds();
  std::function<void(size_t done, size_t total)> progress;  // Any thread may call it.
};

// Fails only if the client cannot be opened or listed, or if the options name tables that are not there.
Result<CheckReport> check_client(const client::ClientOptions& client_options, const CheckOptions& options);

// A client that is open.
struct CheckInput {
  const client::Client& client;
  Diagnostics unread_packs;
  std::function<Result<kinds::Tables>(const FileSource& files, Diagnostics& problems)> load_tables;
};

// The report has no roots.
Result<CheckReport> check_open_client(const CheckInput& input, const CheckOptions& options);

}  // namespace granary::tasks
