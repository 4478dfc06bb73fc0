#pragma once

#include <map>

#include "base/file_source.hpp"

namespace granary {

// Files held in memory: the embedded sample, and the trees of tests. No thread may read while another changes it.
class MemorySource final : public FileSource {
 public:
  // `path` is spelled in any way that package_name accepts.
  void put(std::string_view path, Bytes bytes);
  void put(std::string_view path, std::string_view text) { put(path, to_bytes(text)); }
  void remove(std::string_view path);

  Result<std::vector<FileEntry>> list(std::string_view folder, Diagnostics& problems) const override;
  std::optional<FileVersion> version(std::string_view name) const override;
  Result<Bytes> read(std::string_view name) const override;

 private:
  struct File {
    Bytes bytes;
    FileVersion version;
  };
  std::map<std::string, File, std::less<>> files_;
};

}  // namespace granary
