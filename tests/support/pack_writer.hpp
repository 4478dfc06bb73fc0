#pragma once

// Writes packs as the game's tools do, with liblzo's compressor and keys of our own. Inline, so that only the suites
// that include tests/support/lzo.cmake need that library.

#include <string>
#include <vector>

#include <lzo/lzo1x.h>

#include "base/byte_writer.hpp"
#include "base/hash.hpp"
#include "formats/metin2/pack.hpp"
#include "support/paths.hpp"

namespace granary::test {

inline constexpr metin2::XteaKey kIndexKey{0x03020100, 0x07060504, 0x0B0A0908, 0x0F0E0D0C};
inline constexpr metin2::XteaKey kDataKey{11, 22, 33, 0xFFFFFFFF};
inline constexpr metin2::PackKeys kKeys{kIndexKey, kDataKey};
inline constexpr std::string_view kKeysToml =
    "index = \"00010203 04050607 08090a0b 0C0D0E0F\"\ndata = [11, 22, 33, 0xFFFFFFFF]\n";

// The slow compressor uses every kind of instruction; the quick one does not.
inline Bytes lzo_compress(ByteView bytes, bool slow = false) {
  Bytes memory(slow ? LZO1X_999_MEM_COMPRESS : LZO1X_1_MEM_COMPRESS);
  Bytes packed(bytes.size() + bytes.size() / 16 + 67);
  lzo_uint size = packed.size();
  (slow ? lzo1x_999_compress : lzo1x_1_compress)(bytes.data(), bytes.size(), packed.data(), &size, memory.data());
  packed.resize(size);
  return packed;
}

inline void xtea_encrypt(Bytes& bytes, const metin2::XteaKey& key) {
  for (size_t i = 0; i < bytes.size(); i += 8) {
    auto words = load<std::array<uint32_t, 2>>(&bytes[i]);
    for (uint32_t cycle = 0, sum = 0; cycle < 32; ++cycle) {
      words[0] += (((words[1] << 4) ^ (words[1] >> 5)) + words[1]) ^ (sum + key[sum % 4]);
      sum += 0x9E3779B9;
      words[1] += (((words[0] << 4) ^ (words[0] >> 5)) + words[0]) ^ (sum + key[(sum >> 11) % 4]);
    }
    store(&bytes[i], words);
  }
}

inline Bytes wrap_stream(ByteView stream, size_t real_size, const std::optional<metin2::XteaKey>& key,
                         std::string_view magic) {
  ByteWriter inner;
  inner.text(magic);
  inner.bytes(stream);
  if (key) inner.align(8);
  Bytes body = inner.take();
  if (key) xtea_encrypt(body, *key);
  ByteWriter out;
  out.text(magic);
  for (const size_t size : {key ? body.size() : 0, stream.size(), real_size}) out.write(static_cast<uint32_t>(size));
  out.bytes(body);
  return out.take();
}

inline Bytes wrap(ByteView bytes, const std::optional<metin2::XteaKey>& key, std::string_view magic = "MCOZ") {
  return wrap_stream(lzo_compress(bytes), bytes.size(), key, magic);
}

class PackWriter {
 public:
  PackWriter& add(std::string_view path, ByteView bytes, metin2::Storage storage = metin2::Storage::Compressed) {
    const bool encrypted = storage == metin2::Storage::Encrypted;
    const Bytes stored = storage == metin2::Storage::Plain
                             ? to_bytes(bytes)
                             : wrap(bytes, encrypted ? std::optional(kDataKey) : std::nullopt);
    entries_.write(count_++);
    entries_.text(path);
    entries_.zeros(164 - path.size());
    entries_.write(crc32(as_bytes(path)));
    for (const size_t field : {round_up(stored.size(), 256), stored.size(), size_t{crc32(stored)}, data_.size()}) {
      entries_.write(static_cast<uint32_t>(field));
    }
    entries_.write(static_cast<uint32_t>(storage));
    data_.bytes(stored);
    data_.align(256);
    return *this;
  }

  PackWriter& add(std::string_view path, std::string_view text, metin2::Storage storage = metin2::Storage::Compressed) {
    return add(path, as_bytes(text), storage);
  }

  Bytes index() const {
    ByteWriter out;
    out.text("EPKD");
    out.write(uint32_t{2});
    out.write(count_);
    out.bytes(entries_.view());
    return out.take();
  }

  ByteView data() const { return data_.view(); }

  // `stem` is the path of both files, less their extensions.
  void save(const Path& stem, bool encrypt_index = false) const {
    write_bytes(Path(stem) += ".eix", encrypt_index ? wrap(index(), kIndexKey) : index());
    write_bytes(Path(stem) += ".epk", data());
  }

 private:
  uint32_t count_ = 0;
  ByteWriter entries_;
  ByteWriter data_;
};

}  // namespace granary::test
