#pragma once

// What installing a mod would do to a client.

#include "tasks/check/check.hpp"
#include "tasks/mod/clashes.hpp"
#include "tasks/mod/fragments.hpp"

namespace granary::tasks {

struct ModReport {
  // Packages, sorted.
  std::vector<std::string> adds;
  std::vector<std::string> replaces;  // With other bytes.
  std::vector<std::string> same;
  std::vector<std::string> needs;  // It names them, and neither it nor the client has them.

  std::vector<Fragment> fragments;
  std::vector<std::string> ignored;  // Paths in the download that are not for the game.
  std::vector<Clash> clashes;
  CheckReport check;  // The findings in its own files, and those that it would cause in the client's.
};

// It checks the client twice, without the mod and with it. What could not be read of the client goes to `warnings`.
Result<ModReport> examine_mod(const Path& mod, const client::ClientOptions& client_options, const CheckOptions& options,
                              Diagnostics& warnings);

}  // namespace granary::tasks
