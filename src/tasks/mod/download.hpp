#pragma once

// The files of a mod, as it was downloaded.

#include <functional>

#include "base/files.hpp"
#include "formats/metin2/pack.hpp"

namespace granary::tasks {

struct ModFile {
  std::string path;     // Within the download, spelled as a package name.
  std::string package;  // Its place in the client. Empty until that is found, and for a file that has none.
  uint64_t size = 0;
  std::function<Result<Bytes>()> read;  // Any thread may call it.
};

// `mod` is a folder or one file. The entries of its packs come with their places. Sorted by path.
Result<std::vector<ModFile>> read_download(const Path& mod, const metin2::PackKeys& keys, Diagnostics& problems);

struct TextLine {
  uint32_t number = 0;
  std::string text;  // In the file's own 8-bit encoding, or in UTF-8.
};

// Those that are neither blank nor a comment. None if it is no text.
std::vector<TextLine> lines_of(const Result<Bytes>& bytes);

}  // namespace granary::tasks
