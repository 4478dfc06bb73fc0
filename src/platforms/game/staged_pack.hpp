#pragma once

// A pack's two files while they are written, under temporary names.

#include "base/disk.hpp"
#include "base/hash.hpp"
#include "formats/metin2/pack_writer.hpp"

namespace granary::game {

// A file too large to hold in memory, and a digest of it. It is removed unless it has been renamed.
class StagedFile {
 public:
  StagedFile(Disk& disk, std::string path) : disk_(disk), path_(std::move(path)) {}
  ~StagedFile();
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;

  const std::string& path() const { return path_; }
  uint64_t size() const { return written_ + pending_.size(); }

  Result<> append(ByteView bytes);
  Result<> append_file(const std::string& source);
  // Gives what digest_of would.
  Result<Hash> close();

 private:
  Result<> flush();

  Disk& disk_;
  std::string path_;
  std::unique_ptr<OpenFile> file_;
  Bytes pending_;
  uint64_t written_ = 0;
  std::vector<Hash> hashes_;
};

// Tells one file's contents from another's. Zero if it cannot be read.
Hash digest_of(Disk& disk, const std::string& path);

// Rename the data first: then a kill between the two never leaves an index that is newer than its data.
class StagedPack {
 public:
  StagedPack(Disk& disk, std::string data_path, std::string index_path)
      : data(disk, std::move(data_path)), index(disk, std::move(index_path)) {}

  // Gives the entry's offset.
  Result<uint64_t> add(std::string_view path, const metin2::StoredEntry& entry);
  Result<> write_index(const std::optional<metin2::XteaKey>& key, const metin2::PackMagics& magics);

  StagedFile data;
  StagedFile index;

 private:
  metin2::IndexWriter entries_;
};

}  // namespace granary::game
