#pragma once

// For benchmarks that time another reader on whole Granny files.

#include <algorithm>
#include <vector>

#include <sys/wait.h>
#include <unistd.h>

#include "formats/granny/reader.hpp"
#include "support/bench.hpp"

namespace granary::bench {

// Loads a file and frees it. Gives 0 on failure.
using PeerLoad = int(const uint8_t* file, size_t size);

// Those that Granary reads, in the order of their paths.
inline std::vector<Bytes> granny_files_below(const Path& folder) {
  std::vector<Path> paths(std::filesystem::recursive_directory_iterator(folder), {});
  std::ranges::sort(paths);
  std::vector<Bytes> files;
  for (const Path& path : paths) {
    Diagnostics warnings;
    Result<Bytes> file = read_file(path);
    if (file && granny::read_document(*file, warnings)) files.push_back(std::move(*file));
  }
  return files;
}

// Each file is tried in a process of its own, since peers crash on some.
inline void keep_those_loaded(PeerLoad* load, std::vector<Bytes>& files) {
  std::erase_if(files, [load](const Bytes& file) {
    const pid_t child = fork();
    if (child == 0) {
      close(STDERR_FILENO);
      _exit(load(file.data(), file.size()) ? 0 : 1);
    }
    int status = 1;
    if (child < 0 || waitpid(child, &status, 0) < 0) abandon("could not start a process");
    return status != 0;
  });
}

}  // namespace granary::bench
