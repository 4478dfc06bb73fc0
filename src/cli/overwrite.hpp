#pragma once

#include <span>

#include "base/files.hpp"

namespace granary::cli {

// write_file, unless `path` is one of `sources` by any name.
Result<> write_result(const Path& path, ByteView bytes, std::span<const Path> sources);

}  // namespace granary::cli
