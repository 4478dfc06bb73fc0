#pragma once

// Packs on the disk, read in place.

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/file_source.hpp"
#include "base/files.hpp"
#include "formats/metin2/pack.hpp"

namespace granary::client {

// Whether a name ends like a pack's index (.eix, .index) or its data (.epk, .data), in any case.
bool is_pack_index_name(std::string_view name);
bool is_pack_data_name(std::string_view name);
// Whether it ends like the packs of some forks, which are not read (.pck).
bool is_unsupported_pack_name(std::string_view name);

// The path of the other file of a pair, whatever its letter case. The error says why `path` is no pack to be read.
Result<std::string> other_half_of_pack(const Path& path);

// It keeps no file open, since a client has hundreds. Any thread may read from it. Its diagnostics name no file.
class PackFile {
 public:
  // `path` is either file of the pair.
  static Result<PackFile> open(const Path& path, const metin2::PackKeys& keys);

  std::span<const metin2::PackEntry> entries() const { return entries_; }
  const std::string& index_path() const { return index_path_; }
  const std::string& data_path() const { return data_path_; }

  // Whether the entry needs a key that was not given, or does not fit.
  bool is_locked(const metin2::PackEntry& entry) const;
  // One warning for each reason that entries are locked, with their count.
  Diagnostics locks() const;

  // An entry that the data key opens, as it is stored. Empty if there is none.
  Bytes encrypted_sample() const;

  Result<Bytes> read(const metin2::PackEntry& entry) const;
  FileVersion version(const metin2::PackEntry& entry) const;

 private:
  Result<Bytes> read_stored(uint64_t offset, uint64_t size) const;
  bool data_key_fits() const;

  std::string index_path_;
  std::string data_path_;
  metin2::PackKeys keys_;
  bool data_key_fits_ = false;
  FileVersion version_;  // Of both files together.
  std::vector<metin2::PackEntry> entries_;
};

struct Extraction {
  size_t written = 0;
  size_t locked = 0;
  size_t failed = 0;
};

// Writes each readable entry below `folder`, under its package name. An entry whose name climbs, is absolute or
// names a device is refused, and so is one that would be written through a link or over the pack itself.
Extraction extract_pack(const PackFile& pack, const Path& folder, Diagnostics& problems,
                        const std::function<void(size_t done, size_t total)>& progress = {});

}  // namespace granary::client
