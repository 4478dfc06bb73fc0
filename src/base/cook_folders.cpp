#include "base/cook_folders.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

namespace granary {

// A cook writes its journal or its ledger before the first output, and its registry before the journal goes.
bool is_cook_output(const Disk& disk, const std::string& output, std::string_view name) {
  const std::string state = fmt::format("{}/{}/{}", output, kCookStateName, name);
  const std::array proofs{fmt::format("{}/{}/granary.manifest", output, name), state + ".journal", state + ".files",
                          state + ".sqlite"};
  return std::ranges::any_of(proofs, [&](const std::string& path) { return disk.status(path).kind == FileKind::File; });
}

}  // namespace granary
