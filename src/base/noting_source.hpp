#pragma once

#include <memory>
#include <mutex>
#include <set>

#include "base/file_source.hpp"

namespace granary {

// Passes every call on to another source, and notes which names were asked for.
class NotingSource final : public FileSource {
 public:
  explicit NotingSource(std::shared_ptr<const FileSource> files) : files_(std::move(files)) {}

  // Both are sorted. Asking for a version counts as reading, since a cache asks no more of a file that it holds.
  std::vector<std::string> names_read() const;
  // Also those that were only looked for, found or not.
  std::vector<std::string> names_asked() const;

  Result<std::vector<FileEntry>> list(std::string_view folder, Diagnostics& problems) const override;
  std::optional<FileVersion> version(std::string_view name) const override;
  bool contains(std::string_view name) const override;
  Result<Bytes> read(std::string_view name) const override;
  std::string origin(std::string_view name) const override { return files_->origin(name); }
  Provenance provenance(std::string_view name) const override { return files_->provenance(name); }

 private:
  void note(std::string_view name, bool is_read) const;

  std::shared_ptr<const FileSource> files_;
  mutable std::mutex mutex_;
  mutable std::set<std::string> read_;
  mutable std::set<std::string> asked_;
};

}  // namespace granary
