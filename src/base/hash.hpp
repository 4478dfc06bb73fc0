#pragma once

#include <compare>
#include <optional>
#include <string>

#include "base/bytes.hpp"

namespace granary {

// 128 bits of XXH3. It tells contents apart by accident, not against an adversary. Stored in registries and caches,
// so the algorithm is part of their formats.
struct Hash {
  uint64_t high = 0;
  uint64_t low = 0;

  auto operator<=>(const Hash&) const = default;
};

Hash hash_bytes(ByteView bytes);
inline Hash hash_text(std::string_view text) { return hash_bytes(as_bytes(text)); }

// 32 hexadecimal digits, and back.
std::string to_string(Hash hash);
std::optional<Hash> parse_hash(std::string_view digits);

// The CRC-32 of zlib and PNG.
uint32_t crc32(ByteView bytes);

// 64 hexadecimal digits, for where others have chosen the algorithm.
std::string sha256(ByteView bytes);

}  // namespace granary
