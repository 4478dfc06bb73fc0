#pragma once

// Writes the parts of a pack (see pack.hpp) as the stock client has them. No pack has been tried in the game.

#include "base/byte_writer.hpp"
#include "formats/metin2/pack.hpp"

namespace granary::metin2 {

inline constexpr size_t kMaxEntryPath = 160;
// A data file stays below this, since the game may read its offsets as signed.
inline constexpr uint64_t kPackSizeLimit = uint64_t{1} << 31;

// How stock packs mostly store a file with that name. Sounds are plain, since the game may play them in place.
Storage usual_storage(std::string_view name);

// An entry as it lies in the data file.
struct StoredEntry {
  Storage storage = Storage::Plain;
  Bytes bytes;
};

// As near to `wanted` as can be: an empty file is plain, and with no key nothing is encrypted.
StoredEntry store_entry(ByteView file, Storage wanted, const std::optional<XteaKey>& key, const PackMagics& magics);

// Puts the wrapper around an LZO stream, and encrypts it if there is a key.
Bytes wrap_lzo(ByteView stream, size_t real_size, const std::optional<XteaKey>& key, std::string_view magic);

// What an entry takes in the data file, with the zeros after it. Stock packs always have at least one.
constexpr uint64_t reserved_size(uint64_t stored_size) { return round_up(stored_size + 1, 256); }

// Fails unless a data file of that size can be read.
Result<> check_pack_size(uint64_t data_size);

// The index of a data file whose entries follow one another, each in its reserved_size.
class IndexWriter {
 public:
  // `path` has at most kMaxEntryPath bytes. Fails if the data file grows too large.
  Result<> add(std::string_view path, Storage storage, ByteView stored);
  // The whole file, which is bare if there is no key.
  Bytes finish(const std::optional<XteaKey>& key, const PackMagics& magics) const;

 private:
  ByteWriter entries_;
  uint32_t count_ = 0;
  uint64_t data_size_ = 0;
};

// pack/Index with more packs, before and after those that it lists. It keeps its form and line ends; `text` may be
// empty.
std::string extend_pack_order(std::string_view text, std::span<const std::string> first,
                              std::span<const std::string> last);

}  // namespace granary::metin2
