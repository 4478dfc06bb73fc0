#pragma once

// A platform's outputs in one file. It is a valid zstd stream: a skippable frame that holds the index, then one
// frame for each file, in the order of the index. Separate frames compress less than one would, but any file can be
// read alone, and a cook can copy those that it keeps without compressing them again.
//
//   u32 0x184D2A57, u32 size of the rest of this frame
//   "granary\0", u32 version, u32 packer, u32 count
//   count times: u64 size, u64 stored size, u64 stored checksum, u64 hash high, u64 hash low, u32 length, name
//   u64 checksum of all the above
//
// Numbers are little-endian. Hashes are XXH3-128, and checksums their low half. Names are sorted.

#include "base/disk.hpp"
#include "base/hash.hpp"

namespace granary::archive {

inline constexpr std::string_view kExtension = ".archive";

struct Entry {
  std::string name;
  uint64_t size = 0;
  Hash hash;
  uint64_t stored_size = 0;
  uint64_t stored_checksum = 0;
  uint64_t offset = 0;  // Of its frame. Not stored: the frames follow one another.
};

// Identifies the compressor and its level: equal ones make equal frames.
uint32_t packer();

struct Packed {
  Entry entry;
  Bytes frame;
};
Packed pack(std::string name, ByteView bytes);

// The start of an archive. The entries are sorted by name, and their frames are to follow in that order.
Bytes write_index(std::span<const Entry> entries);

// Safe on untrusted input. Each file is checked as it is read.
class Archive final : public FileSource {
 public:
  // `origin` is the archive's path, for people.
  static Result<std::unique_ptr<Archive>> open(std::unique_ptr<OpenFile> file, std::string origin);
  static Result<std::unique_ptr<Archive>> open(Bytes bytes);

  uint32_t packed_by() const { return packed_by_; }
  std::span<const Entry> entries() const { return entries_; }
  const Entry* find(std::string_view name) const;
  Result<Bytes> frame_of(const Entry& entry) const;

  Result<std::vector<FileEntry>> list(std::string_view folder, Diagnostics& problems) const override;
  std::optional<FileVersion> version(std::string_view name) const override;
  Result<Bytes> read(std::string_view name) const override;
  std::string origin(std::string_view name) const override;

 private:
  Result<> read_index();

  std::unique_ptr<OpenFile> file_;
  std::string origin_;
  uint32_t packed_by_ = 0;
  std::vector<Entry> entries_;
};

// The bytes that a frame holds.
Result<Bytes> unpack(const Entry& entry, ByteView frame);

}  // namespace granary::archive
