#pragma once

// A pack is an index (.eix) and its data (.epk). The index, and each entry, is stored as it is or in a wrapper:
//
//   0  magic        "MCOZ" for LZO, "MCSP" for Snappy; servers choose their own for LZO
//   4  u32          encrypted size, or 0
//   8  u32          compressed size
//   12 u32          real size
//   16 magic again, then the compressed stream; XTEA covers both, so the magic tells a wrong key
//
// All of this is safe on any bytes.

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/result.hpp"

namespace granary::metin2 {

inline constexpr uint32_t kIndexVersion = 2;

using XteaKey = std::array<uint32_t, 4>;

// The user's own keys. Granary holds none.
struct PackKeys {
  std::optional<XteaKey> index;
  std::optional<XteaKey> data;
};

// Other numbers, 3 to 5 among them, need keys that the game server sends.
enum class Storage : uint8_t { Plain = 0, Compressed = 1, Encrypted = 2, EncryptedSnappy = 6 };

struct PackEntry {
  std::string path;          // As the pack spells it, in the pack's encoding. Untrusted.
  uint32_t offset = 0;       // In the data file.
  uint32_t stored_size = 0;  // The bytes there; not the unpacked size of a wrapper.
  uint32_t size = 0;         // How many to read: for a wrapper, all the space reserved, since its own header is surer.
  Storage storage = Storage::Plain;

  bool needs_key() const { return storage == Storage::Encrypted || storage == Storage::EncryptedSnappy; }
  bool needs_server() const { return storage > Storage::Encrypted && storage != Storage::EncryptedSnappy; }
};

// The four letters that start a wrapper, and a plain index. Servers change them.
struct PackMagics {
  std::string wrapper = "MCOZ";
  std::string index = "EPKD";
};

// Deleted entries are left out.
Result<std::vector<PackEntry>> read_pack_index(ByteView bytes, const PackKeys& keys);

// What an index shows of the magics that go with LZO. `first_wrapper` starts any wrapped entry, or is empty.
PackMagics read_pack_magics(ByteView index, ByteView first_wrapper, const PackKeys& keys);

// How many of the bytes at an entry's offset are its own, for moving it to another pack unopened.
size_t stored_length(const PackEntry& entry, ByteView stored);

// `stored` is the data file from the entry's offset, for its size or up to the file's end.
Result<Bytes> unpack_entry(const PackEntry& entry, Bytes stored, const PackKeys& keys);

// What a wrapper holds. Messages call its key by `key_name`, such as "index".
Result<Bytes> unwrap(Bytes stored, const std::optional<XteaKey>& key, std::string_view key_name);

// These two need only the start of a wrapper. Fewer bytes than that, and no encryption, fit any key.
inline constexpr size_t kKeyProbeSize = 24;
bool is_encrypted(ByteView wrapper);
bool key_fits(ByteView wrapper, const XteaKey& key);

inline constexpr uint32_t kXteaCycles = 32;
inline constexpr uint32_t kXteaDelta = 0x9E3779B9;
constexpr uint32_t xtea_mix(uint32_t word) { return (word << 4 ^ word >> 5) + word; }

// Standard XTEA with little-endian words, on each whole block of 8 bytes.
void xtea_encrypt(std::span<uint8_t> bytes, const XteaKey& key);
void xtea_decrypt(std::span<uint8_t> bytes, const XteaKey& key);

// The pack names of pack/Index in order, in lower case. Takes the form with prefixes and the form without.
Result<std::vector<std::string>> read_pack_order(ByteView bytes);

}  // namespace granary::metin2
