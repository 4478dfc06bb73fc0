#pragma once

// The client's own packs, as the writer needs them. The cook sees one file for each name, so it knows nothing of the
// entries that are locked, or hidden by another pack. Those must ship too.

#include "base/file_source.hpp"
#include "formats/metin2/pack.hpp"

namespace granary::game {

// A pair of files, or a folder that stands for one.
struct SourcePack {
  std::string name;  // As the disk spells it, with no extension.

  std::string index_path;
  std::string data_path;
  FileVersion version;        // Of both.
  bool sealed = false;        // Its index cannot be read, so all that can be done is to copy it.
  bool data_key_fits = true;  // Also if it has no entry that needs that key.
  bool is_index_encrypted = false;
  metin2::PackMagics magics;
  std::vector<metin2::PackEntry> entries;

  const FileSource* folder = nullptr;
  std::vector<FileEntry> hidden;  // Those of its files that an earlier pack has too.
};

struct SourcePacks {
  std::vector<SourcePack> packs;  // In the order of the search.
  std::string order;              // The text of pack/Index; empty if there is none.
};

}  // namespace granary::game
