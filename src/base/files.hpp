#pragma once

// Whole files on the real disk, for inputs and results that the user named. A client's files are read through a
// FileSource.

#include <filesystem>
#include <string>

#include "base/bytes.hpp"
#include "base/result.hpp"

namespace granary {

using Path = std::filesystem::path;

// No file is read whole beyond this size.
inline constexpr uint64_t kMaxFileSize = uint64_t{1} << 30;

// Paths as text with `/`. That is UTF-8 on Windows, and the system's own bytes elsewhere.
Path to_path(std::string_view text);
std::string to_text(const Path& path);

// Reads a regular file; a pipe or a device is refused, since reading one can block for ever.
Result<Bytes> read_file(const Path& path);

// Makes the folders above `path`, then replaces it by a rename: a reader sees the old file or the whole new one.
Result<> write_file(const Path& path, ByteView bytes);

}  // namespace granary
