#include "base/hash.hpp"

#include <array>
#include <charconv>

#include <fmt/ranges.h>
#include <libdeflate.h>
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace granary {

Hash hash_bytes(ByteView bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.high64, hash.low64};
}

std::string to_string(Hash hash) { return fmt::format("{:016x}{:016x}", hash.high, hash.low); }

std::optional<Hash> parse_hash(std::string_view digits) {
  if (digits.size() != 32) return std::nullopt;
  const auto parse_half = [](const char* first, uint64_t& half) {
    return std::from_chars(first, first + 16, half, 16).ptr == first + 16;
  };
  Hash hash;
  if (!parse_half(&digits[0], hash.high) || !parse_half(&digits[16], hash.low)) return std::nullopt;
  return hash;
}

uint32_t crc32(ByteView bytes) { return libdeflate_crc32(0, bytes.data(), bytes.size()); }

std::string sha256(ByteView bytes) {
  std::array<uint8_t, SHA256_DIGEST_LENGTH> digest{};
  // SHA256() would first set up all of OpenSSL's algorithms, which takes a millisecond.
  SHA256_CTX state;
  SHA256_Init(&state);
  SHA256_Update(&state, bytes.data(), bytes.size());
  SHA256_Final(digest.data(), &state);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace granary
