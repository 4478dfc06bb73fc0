// A greedy matcher: one earlier place is remembered for each hash of four bytes, and any match there is taken.

#include "formats/metin2/compress.hpp"

#include <array>
#include <memory>

namespace granary::metin2 {
namespace {

constexpr size_t kMinMatch = 4;
// How far back each of the three kinds of copy reaches.
constexpr size_t kNear = 0x800;
constexpr size_t kMiddle = 0x4000;
constexpr size_t kFar = 0xBFFF;
// Short runs of literals are copied this many bytes at a time, so both buffers need that much to spare.
constexpr size_t kStride = 16;
constexpr int kHashBits = 14;
// After each run of this many bytes with no match the search takes longer steps, which hurries over packed data.
constexpr size_t kPatience = 32;

// Writes instructions to a buffer that is known to be large enough. Literals and copies take turns.
class Instructions {
 public:
  explicit Instructions(uint8_t* start) : start_(start), out_(start) {}

  // kStride bytes can be read at `from`.
  void literals_before_copy(const uint8_t* from, size_t count) {
    announce_literals(count);
    std::memcpy(out_, from, kStride);
    if (count > kStride) std::memcpy(out_ + kStride, from + kStride, count - kStride);
    out_ += count;
  }

  void copy(size_t distance, size_t count) {
    if (distance <= kNear && count <= 8) {
      byte((count - 1) << 5 | ((distance - 1) & 7) << 2);
      byte((distance - 1) >> 3);
    } else if (distance <= kMiddle) {
      opcode_with_length(32, 31, count - 2);
      word((distance - 1) << 2);
    } else {
      const size_t beyond = distance - kMiddle;
      opcode_with_length(16 | (beyond >> 11 & 8), 7, count - 2);
      word(beyond << 2);
    }
  }

  ByteView finish(ByteView last_literals) {
    if (!last_literals.empty()) {
      announce_literals(last_literals.size());
      std::memcpy(out_, last_literals.data(), last_literals.size());
      out_ += last_literals.size();
    }
    byte(0x11);
    word(0);
    return {start_, out_};
  }

 private:
  void byte(size_t value) { *out_++ = static_cast<uint8_t>(value); }

  void word(size_t value) {
    store(out_, static_cast<uint16_t>(value));
    out_ += 2;
  }

  // A length beyond the opcode's `mask` bits follows it: a zero for each 255, and then the rest.
  void opcode_with_length(size_t opcode, size_t mask, size_t length) {
    if (length <= mask) {
      byte(opcode | length);
      return;
    }
    byte(opcode);
    for (length -= mask; length > 255; length -= 255) byte(0);
    byte(length);
  }

  void announce_literals(size_t count) {
    if (out_ == start_ && count <= 238) {
      byte(17 + count);
    } else if (count <= 3) {
      out_[-2] |= static_cast<uint8_t>(count);  // Every copy leaves two bits free there.
    } else {
      opcode_with_length(0, 15, count - 3);
    }
  }

  uint8_t* start_;
  uint8_t* out_;
};

// How many bytes from `here` on equal those `distance` before them.
size_t match_length(const uint8_t* here, size_t distance, const uint8_t* end) {
  const uint8_t* next = here;
  for (; end - next >= 8; next += 8) {
    const uint64_t difference = load<uint64_t>(next) ^ load<uint64_t>(next - distance);
    if (difference != 0) return next - here + std::countr_zero(difference) / 8;
  }
  while (next != end && *next == *(next - distance)) ++next;
  return next - here;
}

}  // namespace

Bytes compress_lzo(ByteView input) {
  const size_t size = input.size();
  const auto buffer = std::make_unique_for_overwrite<uint8_t[]>(size + size / 16 + 8 + kStride);
  Instructions out(buffer.get());
  // Places are kept modulo 65,536, so that the table fits the nearest cache. A stale one is only a wrong guess.
  std::array<uint16_t, size_t{1} << kHashBits> last_seen{};
  const uint8_t* const bytes = input.data();
  size_t written = 0;
  for (size_t place = 1; place + kStride <= size;) {
    const auto four = load<uint32_t>(bytes + place);
    uint16_t& slot = last_seen[four * 0x9E3779B1u >> (32 - kHashBits)];
    const size_t distance = static_cast<uint16_t>(place - slot);
    slot = static_cast<uint16_t>(place);
    if (load<uint32_t>(bytes + place - distance) != four || distance == 0 || distance > kFar) {
      place += 1 + (place - written) / kPatience;
      continue;
    }
    const size_t length = kMinMatch + match_length(bytes + place + kMinMatch, distance, bytes + size);
    out.literals_before_copy(bytes + written, place - written);
    out.copy(distance, length);
    place += length;
    written = place;
  }
  return to_bytes(out.finish(input.subspan(written)));
}

}  // namespace granary::metin2
