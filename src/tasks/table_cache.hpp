#pragma once

#include <map>
#include <mutex>

#include "tasks/tables.hpp"

namespace granary::tasks {

// It changes with the file. Nothing while that is absent.
std::optional<uint64_t> version_token(const FileSource& files, const std::string& name);

// Reads each client's tables once, and again when one of their files changes. Any thread may call it.
class TableCache {
 public:
  explicit TableCache(client::ClientOptions options) : options_(std::move(options)) {}

  const client::ClientOptions& options() const { return options_; }

  // Of the client around any input. Every call gives the warnings of `read_tables`, and asks `input.files` for the
  // version of each file that the tables depend on.
  Result<std::shared_ptr<const kinds::Tables>> around(const client::Input& input, Diagnostics& warnings);

 private:
  struct Entry {
    std::shared_ptr<const kinds::Tables> tables;
    Diagnostics warnings;
    std::map<std::string, std::optional<uint64_t>> versions;
  };

  Result<Entry> read(const client::Input& input) const;

  client::ClientOptions options_;
  std::mutex mutex_;
  std::map<Path, Entry> entries_;  // By root.
};

}  // namespace granary::tasks
