#include "formats/metin2/key_search.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "base/byte_writer.hpp"
#include "base/parallel.hpp"
#include "formats/metin2/rows.hpp"

// GCC for Windows does not align the stack for AVX.
#if defined(__x86_64__) && defined(__linux__) && !defined(__SANITIZE_THREAD__)
#define GRANARY_WIDEST_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define GRANARY_WIDEST_VECTORS
#endif

namespace granary::metin2 {
namespace {

constexpr size_t kLanes = 64;                                // Keys that are tried together, 4 bytes apart.
constexpr size_t kBatchStep = 4 * kLanes;                    // In bytes,
constexpr size_t kBatchSize = kBatchStep + sizeof(XteaKey);  // as is this.

struct Probe {
  uint32_t magic = 0;
  std::array<uint32_t, 2> block{};
};

// Whether any key of the batch turns the probe's first word into its magic. This is xtea_decrypt turned around: one
// block, and a key for each lane.
GRANARY_WIDEST_VECTORS bool any_key_fits(const uint8_t* batch, const Probe& probe) {
  const auto words = load<std::array<uint32_t, kBatchSize / 4>>(batch);
  std::array<uint32_t, kLanes> left{};
  std::array<uint32_t, kLanes> right{};
  left.fill(probe.block[0]);
  right.fill(probe.block[1]);
  for (uint32_t cycle = kXteaCycles; cycle > 0; --cycle) {
    const uint32_t sum = cycle * kXteaDelta;
    const uint32_t next = sum - kXteaDelta;
    for (size_t i = 0; i < kLanes; ++i) {
      right[i] -= xtea_mix(left[i]) ^ (sum + words[i + (sum >> 11 & 3)]);
      left[i] -= xtea_mix(right[i]) ^ (next + words[i + (next & 3)]);
    }
  }
  uint32_t hits = 0;
  for (const uint32_t word : left) hits |= static_cast<uint32_t>(word == probe.magic);
  return hits != 0;
}

// One in 2^32 keys fits the first block by chance, so a key counts only if the whole wrapper opens.
std::optional<XteaKey> search_in_steps_of_4(ByteView bytes, ByteView wrapper) {
  const Probe probe{.magic = load<uint32_t>(wrapper.data()),
                    .block = load<std::array<uint32_t, 2>>(wrapper.data() + 16)};
  std::optional<XteaKey> refused;
  for (; bytes.size() >= sizeof(XteaKey); bytes = bytes.subspan(std::min(kBatchStep, bytes.size()))) {
    if (bytes.size() >= kBatchSize && !any_key_fits(bytes.data(), probe)) continue;
    for (size_t at = 0; at < kBatchStep && at + sizeof(XteaKey) <= bytes.size(); at += 4) {
      const auto key = load<XteaKey>(bytes.data() + at);
      if (key == refused || !key_fits(wrapper, key)) continue;
      if (unwrap(to_bytes(wrapper), key, "")) return key;
      refused = key;
    }
  }
  return std::nullopt;
}

// Programs keep their keys at multiples of 4, so those come first.
std::optional<XteaKey> search_bytes(ByteView bytes, ByteView wrapper) {
  constexpr size_t kPieceSize = size_t{1} << 20;
  std::mutex mutex;
  std::optional<XteaKey> key;
  std::atomic<bool> is_found = false;
  for (size_t shift = 0; shift < std::min<size_t>(4, bytes.size()) && !is_found; ++shift) {
    const ByteView shifted = bytes.subspan(shift);
    parallel_for(round_up(shifted.size(), kPieceSize) / kPieceSize, [&](size_t index) {
      if (is_found) return;
      const ByteView rest = shifted.subspan(index * kPieceSize);
      const auto found = search_in_steps_of_4(rest.first(std::min(rest.size(), kPieceSize + sizeof(XteaKey))), wrapper);
      if (!found) return;
      const std::scoped_lock lock(mutex);
      key = found;
      is_found = true;
    });
  }
  return key;
}

// The bytes that a text's numbers could stand for.
struct Spelled {
  ByteWriter words;
  ByteWriter small_numbers;
  ByteWriter digit_pairs;
};

void add_token(std::string_view token, Spelled& spelled) {
  const bool has_prefix = token.starts_with("0x") || token.starts_with("0X");
  if (has_prefix) token.remove_prefix(2);
  const std::string_view digits = token.substr(0, token.find_last_not_of("uUlL") + 1);
  if (const auto number = whole_number(digits, has_prefix ? 16 : 10)) {
    spelled.words.write(static_cast<uint32_t>(*number));
    spelled.small_numbers.write(static_cast<uint8_t>(*number));
  }
  for (; token.size() >= 2; token.remove_prefix(2)) {
    const auto byte = whole_number(token.substr(0, 2), 16);
    if (!byte) break;
    spelled.digit_pairs.write(static_cast<uint8_t>(*byte));
  }
}

// Zeros are passed over, so that UTF-16 reads too.
Spelled spelled_in(ByteView text) {
  Spelled spelled;
  std::string token;
  for (const uint8_t c : text) {
    const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
    if (is_letter || (c >= '0' && c <= '9') || (c == '-' && token.empty())) {
      token += static_cast<char>(c);
    } else if (c != 0) {
      add_token(std::exchange(token, {}), spelled);
    }
  }
  add_token(token, spelled);
  return spelled;
}

}  // namespace

std::optional<XteaKey> find_key(ByteView file, ByteView wrapper) {
  constexpr size_t kMaxTextSize = size_t{4} << 20;
  if (!is_encrypted(wrapper)) return std::nullopt;
  if (const auto key = search_bytes(file, wrapper)) return key;
  if (file.size() > kMaxTextSize) return std::nullopt;
  const Spelled spelled = spelled_in(file);
  for (const ByteWriter* bytes : {&spelled.words, &spelled.small_numbers, &spelled.digit_pairs}) {
    if (const auto key = search_bytes(bytes->view(), wrapper)) return key;
  }
  return std::nullopt;
}

}  // namespace granary::metin2
