#pragma once

// Whole files on the real disk, for inputs and results that the user named. A client's files are read through a
// FileSource. Outside os/, a Path is only taken apart and put together: on Windows the calls of std::filesystem that
// touch the disk know neither long paths, nor servers, nor junctions.

#include <filesystem>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/result.hpp"

namespace granary {

struct FileStatus;  // In disk.hpp.

using Path = std::filesystem::path;

// No file is read whole beyond this size.
inline constexpr uint64_t kMaxFileSize = uint64_t{1} << 30;

// Paths as text with `/`. That is UTF-8 on Windows, and the system's own bytes elsewhere.
Path to_path(std::string_view text);
std::string to_text(const Path& path);

// Links stay, and on POSIX so does `..`.
Path absolute_path(const Path& path);
// Absolute, with every link followed and no slash at its end, so that two ways to one place are equal. The path need
// not exist.
Path real_path(const Path& path);
// Whether both exist, and lead to one file or folder.
bool is_same_file(const Path& one, const Path& other);

FileStatus status_of(const Path& path);

// The folders in a folder, and the links to folders, in any order. It asks less of the disk than Disk::list.
std::vector<Path> subfolders_in(const Path& folder);
// A hint that costs no listing. Some disks never give it, and some that ignore case always do; links are not counted.
bool seems_to_lack_subfolders(const Path& folder);

// Reads a regular file; a pipe or a device is refused, since reading one can block for ever.
Result<Bytes> read_file(const Path& path);

// Makes the folders above `path`, then replaces it by a rename: a reader sees the old file or the whole new one.
Result<> write_file(const Path& path, ByteView bytes);

}  // namespace granary
