#include "base/memory_source.hpp"

#include "base/codes.hpp"
#include "base/hash.hpp"
#include "base/virtual_path.hpp"

namespace granary {

void MemorySource::put(std::string_view path, Bytes bytes) {
  const FileVersion version{.token = hash_bytes(bytes).low, .size = bytes.size()};
  files_[package_name(path)] = {std::move(bytes), version};
}

void MemorySource::remove(std::string_view path) { files_.erase(package_name(path)); }

Result<std::vector<FileEntry>> MemorySource::list(std::string_view folder, Diagnostics& /*problems*/) const {
  const std::string prefix = join_name(folder, "");
  std::vector<FileEntry> entries;
  for (auto file = files_.lower_bound(prefix); file != files_.end() && file->first.starts_with(prefix); ++file) {
    entries.push_back({file->first, file->second.version});
  }
  return entries;
}

std::optional<FileVersion> MemorySource::version(std::string_view name) const {
  const auto file = files_.find(name);
  if (file == files_.end()) return std::nullopt;
  return file->second.version;
}

Result<Bytes> MemorySource::read(std::string_view name) const {
  const auto file = files_.find(name);
  if (file == files_.end()) return Failure(error(kFileNotFound, "there is no such file").in(name));
  return file->second.bytes;
}

}  // namespace granary
