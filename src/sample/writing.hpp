#pragma once

#include "base/files.hpp"

namespace granary::sample {

// Writes the sample's files below `root`, and gives the count of those that were not there already. Unless `force`,
// each file there that differs from the sample's is an error in `conflicts`, and then nothing is written.
Result<size_t> write_to(const Path& root, bool force, Diagnostics& conflicts);

}  // namespace granary::sample
