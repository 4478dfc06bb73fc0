#include "base/noting_source.hpp"

namespace granary {

std::vector<std::string> NotingSource::names_read() const {
  const std::scoped_lock lock(mutex_);
  return {read_.begin(), read_.end()};
}

std::vector<std::string> NotingSource::names_asked() const {
  const std::scoped_lock lock(mutex_);
  return {asked_.begin(), asked_.end()};
}

Result<std::vector<FileEntry>> NotingSource::list(std::string_view folder, Diagnostics& problems) const {
  return files_->list(folder, problems);
}

std::optional<FileVersion> NotingSource::version(std::string_view name) const {
  const std::optional<FileVersion> found = files_->version(name);
  note(name, found.has_value());
  return found;
}

bool NotingSource::contains(std::string_view name) const {
  note(name, false);
  return files_->contains(name);
}

Result<Bytes> NotingSource::read(std::string_view name) const {
  Result<Bytes> bytes = files_->read(name);
  note(name, bytes.has_value());
  return bytes;
}

void NotingSource::note(std::string_view name, bool is_read) const {
  const std::scoped_lock lock(mutex_);
  asked_.emplace(name);
  if (is_read) read_.emplace(name);
}

}  // namespace granary
