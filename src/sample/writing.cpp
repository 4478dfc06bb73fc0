#include "sample/writing.hpp"

#include "base/disk.hpp"
#include "sample/codes.hpp"
#include "sample/sample.hpp"

namespace granary::sample {

Result<size_t> write_to(const Path& root, bool force, Diagnostics& conflicts) {
  std::vector<const File*> wanted;
  bool is_safe = true;
  for (const File& file : files()) {
    const Path path = root / to_path(file.path);
    const Result<Bytes> present = read_file(path);
    if (present && *present == file.bytes) continue;
    wanted.push_back(&file);
    if (!force && real_disk().own_status(to_text(path)).kind != FileKind::Absent) {
      conflicts.push_back(error(kFileDiffers, "this is not the sample's file; nothing was written").in(to_text(path)));
      is_safe = false;
    }
  }
  if (!is_safe) return 0;
  for (const File* file : wanted) GRANARY_CHECK(write_file(root / to_path(file->path), file->bytes));
  return wanted.size();
}

}  // namespace granary::sample
