#pragma once

// Packing one folder, by the rules of the `game` platform.

#include <functional>

#include "base/files.hpp"

namespace granary::tasks {

struct PackRequest {
  Path folder;
  Path output;  // The index.
  Path keys;
  int code_page = 0;  // For names that are neither ASCII nor Korean.
  std::function<void(size_t done, size_t total)> progress;
};

struct CreatedPack {
  std::string index_path;
  std::string data_path;
  size_t entries = 0;
  uint64_t data_size = 0;
  bool index_encrypted = false;
  std::vector<std::string> left_out;
};

// Any error about a file is among `problems`, and then fails the whole: an old pack stays.
Result<CreatedPack> create_pack(const PackRequest& request, Diagnostics& problems);

}  // namespace granary::tasks
