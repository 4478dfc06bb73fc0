#pragma once

// Writing results without ever replacing a source.

#include <mutex>
#include <span>
#include <unordered_set>

#include "base/files.hpp"

namespace granary::tasks {

// Any thread may call it.
class Outputs {
 public:
  // A path that is not on the disk needs no protection, and is passed over.
  void protect(const Path& source);
  void protect(std::span<const Path> sources);

  // write_file, unless `path` is a protected file by any name.
  Result<> write(const Path& path, ByteView bytes) const;

 private:
  mutable std::mutex mutex_;
  std::unordered_set<uint64_t> sources_;  // Each a FileStatus::identity.
};

// Whether it is the folder or lies below it. Both are real paths.
bool is_within(const Path& path, const Path& folder);

// Whether -o means a folder: it is one, or ends in a slash.
bool names_folder(const Path& output);

// In lower case, with its dot.
std::string extension_of_path(const Path& path);

// For each of `names`, which are relative paths, what its pictures are called, short of ".png". An extension is
// dropped unless another name needs it to differ, or `keep_extensions` is set. No two results are alike, in any case
// of letters, and each stays inside the folder that it is joined to.
std::vector<std::string> picture_names(std::span<const std::string> names, bool keep_extensions);

}  // namespace granary::tasks
