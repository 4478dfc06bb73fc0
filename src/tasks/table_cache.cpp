#include "tasks/table_cache.hpp"

#include <algorithm>

#include "base/noting_source.hpp"

namespace granary::tasks {

std::optional<uint64_t> version_token(const FileSource& files, const std::string& name) {
  return files.version(name).transform([](const FileVersion& version) { return version.token; });
}

Result<TableCache::Entry> TableCache::read(const client::Input& input) const {
  const auto files = std::make_shared<const NotingSource>(input.files);
  const client::Input client{.files = files, .is_folder = true, .root = input.root, .path = input.root};
  Entry entry;
  GRANARY_TRY(kinds::Tables tables, read_tables(client, options_, entry.warnings));
  entry.tables = std::make_shared<const kinds::Tables>(std::move(tables));
  for (const std::string& name : files->names_asked()) entry.versions[name] = version_token(*input.files, name);
  return entry;
}

Result<std::shared_ptr<const kinds::Tables>> TableCache::around(const client::Input& input, Diagnostics& warnings) {
  const std::scoped_lock lock(mutex_);
  Entry& entry = entries_[input.root];
  const auto has_changed = [&](const auto& file) { return version_token(*input.files, file.first) != file.second; };
  if (!entry.tables || std::ranges::any_of(entry.versions, has_changed)) {
    GRANARY_TRY(entry, read(input));
  }
  warnings.append_range(entry.warnings);
  return entry.tables;
}

}  // namespace granary::tasks
