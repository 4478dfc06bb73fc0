#include "formats/metin2/pack.hpp"

#include <algorithm>

#include "base/byte_reader.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/metin2/codes.hpp"
#include "formats/metin2/decompress.hpp"
#include "formats/metin2/script.hpp"

namespace granary::metin2 {
namespace {

constexpr size_t kIndexHeaderSize = 12;
constexpr size_t kIndexEntrySize = 192;
constexpr uint64_t kMaxUnpackedSize = uint64_t{1} << 30;
constexpr uint64_t kMaxRatio = 256;  // No byte of either compression stands for more.

struct Wrapper {
  uint32_t magic;
  uint32_t encrypted_size;
  uint32_t compressed_size;
  uint32_t real_size;

  // The bytes after this header that matter: the magic and the stream, in whole blocks if they are encrypted.
  uint64_t body_size() const { return round_up(uint64_t{compressed_size} + 4, encrypted_size == 0 ? 1 : 8); }
};

// Known by its version, since servers change the magic. A wrapper's second word is a multiple of 8.
bool is_plain_index(ByteView bytes) {
  return as_text(bytes).starts_with("EPKD") || (bytes.size() >= 8 && load<uint32_t>(bytes.data() + 4) == kIndexVersion);
}

PackEntry read_entry(ByteReader& reader) {
  PackEntry entry;
  reader.skip(4);  // Its id.
  entry.path = reader.padded_text(161);
  reader.skip(3 + 4);  // Padding, and the checksum of its name.
  // The space reserved and the bytes stored, which some packers swap.
  const auto [first, second] = reader.read<std::array<uint32_t, 2>>();
  reader.skip(4);  // A checksum of the data, which is wrong in many stock packs.
  entry.offset = reader.read<uint32_t>();
  entry.storage = reader.read<Storage>();
  reader.skip(3);
  entry.stored_size = std::min(first, second);
  entry.size = entry.storage == Storage::Plain ? entry.stored_size : std::max(first, second);
  return entry;
}

Result<std::vector<PackEntry>> read_plain_index(ByteView bytes) {
  ByteReader reader(bytes);
  const auto [magic, version, count] = reader.read<std::array<uint32_t, 3>>();
  if (!reader.ok() || version != kIndexVersion) return fail(kPackCorrupt, "it is not a pack index of version 2");
  const uint64_t wanted = kIndexHeaderSize + uint64_t{count} * kIndexEntrySize;
  // A few spare bytes are harmless; more mean entries of another size.
  if (wanted > bytes.size() || (count != 0 && bytes.size() - wanted >= std::max<uint64_t>(count, 8))) {
    return fail(kPackCorrupt, "its {} would take {} bytes, but it has {}", count_of(count, "entry", "entries"), wanted,
                bytes.size());
  }
  std::vector<PackEntry> entries;
  entries.reserve(count);
  for (uint32_t i = 0; i < count; ++i) {
    if (PackEntry entry = read_entry(reader); !entry.path.empty()) entries.push_back(std::move(entry));
  }
  return entries;
}

enum class Direction : uint8_t { Encrypt, Decrypt };

// Blocks are independent, so several at once fill the vector registers.
template <Direction kDirection, size_t kLanes>
void xtea_blocks(uint8_t* bytes, const XteaKey& key) {
  std::array<uint32_t, kLanes> left{};
  std::array<uint32_t, kLanes> right{};
  for (size_t i = 0; i < kLanes; ++i) {
    left[i] = load<uint32_t>(bytes + 8 * i);
    right[i] = load<uint32_t>(bytes + 8 * i + 4);
  }
  for (uint32_t cycle = 0; cycle < kXteaCycles; ++cycle) {
    const uint32_t sum = (kDirection == Direction::Encrypt ? cycle + 1 : kXteaCycles - cycle) * kXteaDelta;
    const uint32_t for_right = sum + key[sum >> 11 & 3];
    const uint32_t for_left = sum - kXteaDelta + key[(sum - kXteaDelta) & 3];
    for (size_t i = 0; i < kLanes; ++i) {
      if constexpr (kDirection == Direction::Encrypt) {
        left[i] += xtea_mix(right[i]) ^ for_left;
        right[i] += xtea_mix(left[i]) ^ for_right;
      } else {
        right[i] -= xtea_mix(left[i]) ^ for_right;
        left[i] -= xtea_mix(right[i]) ^ for_left;
      }
    }
  }
  for (size_t i = 0; i < kLanes; ++i) {
    store(bytes + 8 * i, left[i]);
    store(bytes + 8 * i + 4, right[i]);
  }
}

template <Direction kDirection>
void xtea(std::span<uint8_t> bytes, const XteaKey& key) {
  constexpr size_t kLanes = 16;
  for (; bytes.size() >= 8 * kLanes; bytes = bytes.subspan(8 * kLanes)) {
    xtea_blocks<kDirection, kLanes>(bytes.data(), key);
  }
  for (; bytes.size() >= 8; bytes = bytes.subspan(8)) xtea_blocks<kDirection, 1>(bytes.data(), key);
}

}  // namespace

void xtea_encrypt(std::span<uint8_t> bytes, const XteaKey& key) { xtea<Direction::Encrypt>(bytes, key); }
void xtea_decrypt(std::span<uint8_t> bytes, const XteaKey& key) { xtea<Direction::Decrypt>(bytes, key); }

Result<Bytes> unwrap(Bytes stored, const std::optional<XteaKey>& key, std::string_view key_name) {
  if (stored.size() < sizeof(Wrapper)) return fail(kPackCorrupt, "it has only {}", count_of(stored.size(), "byte"));
  const auto wrapper = load<Wrapper>(stored.data());
  if (!fits(sizeof wrapper, wrapper.body_size(), stored.size())) {
    return fail(kPackCorrupt, "it is cut short or of another format: its header promises {} bytes, and {} follow",
                wrapper.body_size(), stored.size() - sizeof wrapper);
  }
  const std::span body = std::span(stored).subspan(sizeof wrapper, wrapper.body_size());
  if (wrapper.encrypted_size != 0) {
    if (!key) return fail(kPackNoKey, "it is encrypted, and no {} key was given", key_name);
    if (!key_fits(stored, *key)) return fail(kPackWrongKey, "the {} key does not fit it", key_name);
    xtea_decrypt(body, *key);
  }
  if (load<uint32_t>(body.data()) != wrapper.magic) return fail(kPackCorrupt, "its magic is not repeated at byte 16");
  if (wrapper.real_size > std::min(kMaxUnpackedSize, wrapper.compressed_size * kMaxRatio)) {
    return fail(kPackCorrupt, "it claims to unpack from {} bytes to {}", wrapper.compressed_size, wrapper.real_size);
  }
  Bytes bytes(wrapper.real_size);
  const auto decompress = as_text(body).starts_with("MCSP") ? decompress_snappy : decompress_lzo;
  if (!bytes.empty() && !decompress(body.subspan(4, wrapper.compressed_size), bytes)) {
    return fail(kPackCorrupt, "its compressed data is damaged");
  }
  return bytes;
}

bool is_encrypted(ByteView wrapper) {
  return wrapper.size() >= kKeyProbeSize && load<Wrapper>(wrapper.data()).encrypted_size != 0;
}

bool key_fits(ByteView wrapper, const XteaKey& key) {
  if (!is_encrypted(wrapper)) return true;
  const auto header = load<Wrapper>(wrapper.data());
  auto block = load<std::array<uint8_t, 8>>(wrapper.data() + sizeof header);
  xtea_decrypt(block, key);
  return load<uint32_t>(block.data()) == header.magic;
}

Result<std::vector<PackEntry>> read_pack_index(ByteView bytes, const PackKeys& keys) {
  if (is_plain_index(bytes)) return read_plain_index(bytes);
  GRANARY_TRY(const Bytes plain, unwrap(to_bytes(bytes), keys.index, "index"));
  return read_plain_index(plain);
}

PackMagics read_pack_magics(ByteView index, ByteView first_wrapper, const PackKeys& keys) {
  const bool is_plain = is_plain_index(index);
  const std::string_view wrapper = as_text(is_plain ? first_wrapper : index).substr(0, 4);
  const Bytes plain = is_plain ? to_bytes(index) : unwrap(to_bytes(index), keys.index, "index").value_or(Bytes{});
  PackMagics magics;
  if (wrapper.size() == 4 && wrapper != "MCSP") magics.wrapper = wrapper;
  if (plain.size() >= 4) magics.index = as_text(plain).substr(0, 4);
  return magics;
}

size_t stored_length(const PackEntry& entry, ByteView stored) {
  uint64_t length = entry.stored_size;
  if (entry.storage != Storage::Plain && !entry.needs_server() && stored.size() >= sizeof(Wrapper)) {
    const auto wrapper = load<Wrapper>(stored.data());
    length = std::max(length, sizeof wrapper + std::max<uint64_t>(wrapper.body_size(), wrapper.encrypted_size));
  }
  return std::min<uint64_t>(length, stored.size());
}

Result<Bytes> unpack_entry(const PackEntry& entry, Bytes stored, const PackKeys& keys) {
  if (entry.needs_server()) {
    return fail(kPackServerKey, "it is stored as type {}, whose key the game server sends",
                static_cast<int>(entry.storage));
  }
  if (entry.storage != Storage::Plain) return unwrap(std::move(stored), keys.data, "data");
  if (stored.size() < entry.size) {
    return fail(kPackCorrupt, "the pack ends after {} of its {} bytes", stored.size(), entry.size);
  }
  return stored;
}

Result<std::vector<std::string>> read_pack_order(ByteView bytes) {
  Diagnostics ignored;
  GRANARY_TRY(const std::vector<ScriptLine> lines, tokenize(bytes, ignored));
  std::vector<std::string> names;
  for (const ScriptLine& line : lines) {
    const std::string text = join(line.values, " ");
    const bool is_heading = &line == lines.data() && equal_ignoring_case(text, "PACK");
    // The prefix `*` reads as a comment, and the others hold a slash.
    if (!is_heading && text.find_first_of("/\\") == std::string::npos) names.push_back(package_name(text));
  }
  return names;
}

}  // namespace granary::metin2
