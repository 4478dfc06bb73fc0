#include "formats/metin2/decompress.hpp"

#include <algorithm>
#include <utility>

namespace granary::metin2 {
namespace {

// What both formats are made of: runs of literal bytes, and copies of earlier output. After a failure it reads as
// ones and writes nothing, so a decoder checks once for each instruction.
class Lz77Stream {
 public:
  Lz77Stream(ByteView input, std::span<uint8_t> output)
      : in_(input.data()),
        in_end_(in_ + input.size()),
        start_(output.data()),
        out_(start_),
        out_end_(out_ + output.size()) {}

  bool ok() const { return ok_; }
  bool full() const { return out_ == out_end_; }

  size_t byte() {
    if (in_ != in_end_) return *in_++;
    ok_ = false;
    return 1;
  }

  size_t little_endian(size_t bytes) {
    size_t value = 0;
    for (size_t i = 0; i < bytes; ++i) value |= byte() << 8 * i;
    return value;
  }

  void literals(size_t count) {
    const ptrdiff_t room = std::min(in_end_ - in_, out_end_ - out_);
    if (std::cmp_greater(count, room)) {
      ok_ = false;
      return;
    }
    if (count <= kStride && std::cmp_greater_equal(room, kStride)) {
      std::memcpy(out_, in_, kStride);
    } else {
      std::copy_n(in_, count, out_);
    }
    in_ += count;
    out_ += count;
  }

  // A copy may overlap what it writes, and then repeats itself.
  void copy(size_t distance, size_t count) {
    const size_t room = out_end_ - out_;
    if (distance == 0 || distance > static_cast<size_t>(out_ - start_) || count > room) {
      ok_ = false;
      return;
    }
    const uint8_t* from = out_ - distance;
    if (distance >= kStride && room - count >= kStride) {
      for (size_t i = 0; i < count; i += kStride) std::memcpy(out_ + i, from + i, kStride);
    } else {
      for (size_t i = 0; i < count; ++i) out_[i] = from[i];
    }
    out_ += count;
  }

 private:
  // Where there is room, bytes move this many at a time, and the next instruction overwrites the excess.
  static constexpr size_t kStride = 16;

  const uint8_t* in_;
  const uint8_t* in_end_;
  uint8_t* start_;
  uint8_t* out_;
  uint8_t* out_end_;
  bool ok_ = true;
};

// A length in the `mask` bits of an opcode. Zero there means a longer one: 255 for each zero byte, then a last byte.
size_t lzo_length(Lz77Stream& stream, size_t opcode, size_t mask) {
  if ((opcode & mask) != 0) return opcode & mask;
  size_t length = mask;
  size_t next = stream.byte();
  for (; next == 0; next = stream.byte()) length += 255;
  return length + next;
}

}  // namespace

bool decompress_lzo(ByteView input, std::span<uint8_t> output) {
  Lz77Stream stream(input, output);
  // How many literals came last, up to 4. It decides what the opcodes below 16 mean.
  size_t literals = 0;
  if (!input.empty() && input[0] > 17) {
    stream.byte();
    literals = input[0] - 17;
    stream.literals(literals);
  }
  while (stream.ok()) {
    const size_t opcode = stream.byte();
    size_t tail = opcode;  // Its low two bits count the literals after a copy.
    if (opcode >= 64) {
      stream.copy((stream.byte() << 3) + (opcode >> 2 & 7) + 1, (opcode >> 5) + 1);
    } else if (opcode >= 32) {
      const size_t length = lzo_length(stream, opcode, 31) + 2;
      tail = stream.little_endian(2);
      stream.copy((tail >> 2) + 1, length);
    } else if (opcode >= 16) {
      const size_t length = lzo_length(stream, opcode, 7) + 2;
      tail = stream.little_endian(2);
      const size_t beyond = ((opcode & 8) << 11) + (tail >> 2);
      if (beyond == 0) return stream.ok() && stream.full();
      stream.copy(0x4000 + beyond, length);
    } else if (literals == 0) {
      literals = lzo_length(stream, opcode, 15) + 3;
      stream.literals(literals);
      continue;
    } else {
      const size_t distance = (stream.byte() << 2) + (opcode >> 2) + 1;
      if (literals < 4) {
        stream.copy(distance, 2);
      } else {
        stream.copy(distance + 0x800, 3);
      }
    }
    literals = tail & 3;
    stream.literals(literals);
  }
  return false;
}

bool decompress_snappy(ByteView input, std::span<uint8_t> output) {
  Lz77Stream stream(input, output);
  uint64_t size = 0;
  for (size_t shift = 0, next = 0x80; next >= 0x80 && shift < 35; shift += 7) {
    next = stream.byte();
    size |= uint64_t{next & 0x7F} << shift;
  }
  if (size != output.size()) return false;
  while (stream.ok() && !stream.full()) {
    const size_t tag = stream.byte();
    const size_t high = tag >> 2;
    switch (tag & 3) {
      case 0: stream.literals((high < 60 ? high : stream.little_endian(high - 59)) + 1); break;
      case 1: stream.copy((high >> 3 << 8) + stream.byte(), (high & 7) + 4); break;
      case 2: stream.copy(stream.little_endian(2), high + 1); break;
      default: stream.copy(stream.little_endian(4), high + 1); break;
    }
  }
  return stream.ok();
}

}  // namespace granary::metin2
