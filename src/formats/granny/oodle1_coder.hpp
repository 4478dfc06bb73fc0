#pragma once

// Oodle1's range coder.

#include "formats/granny/codec_tools.hpp"

namespace granary::granny::oodle1 {

// A model divides the range into kScale units, and its edges say which of them each slot owns.
inline constexpr uint32_t kScaleBits = 14;
inline constexpr uint32_t kScale = 1 << kScaleBits;
// The last slot also owns what that division leaves over, so a target can pass kScale.
inline constexpr uint32_t kMaxTarget = kScale + 31;
// Stored in place of an edge at kScale. No target reaches it.
inline constexpr uint16_t kOpenEdge = 0x7FFF;

// A slot's units, in the form that is quickest to scale. It is empty by default.
struct Share {
  uint32_t low = 0;
  uint32_t width = 0;
  uint32_t leftover_mask = 0;

  static Share between(uint32_t low_edge, uint32_t high_edge) {
    if (high_edge == kOpenEdge) return {.low = low_edge, .width = kScale - low_edge, .leftover_mask = kScale - 1};
    return {.low = low_edge, .width = high_edge - low_edge};
  }
};

// A part of the range.
struct Interval {
  uint32_t start = 0;
  uint32_t size = 0;
};

// The coder starts with seven bits, so each later byte of its own straddles two of the stream's. This gives those
// bytes, with zeros after them, so that a decoder can check its position once a token and not once a read.
inline Bytes realigned(ByteView stream) {
  Bytes bytes = with_padding(stream);
  uint64_t carry = 0;
  for (size_t at = 0; at <= stream.size(); at += 8) {
    const uint64_t word = std::byteswap(load<uint64_t>(&bytes[at]));
    store(&bytes[at], std::byteswap(carry | word >> 1));
    carry = word << 63;
  }
  return bytes;
}

// The range is above 2^23 between symbols, and the code below the range, whatever the input.
class RangeDecoder {
 public:
  // The stream has been realigned.
  explicit RangeDecoder(const uint8_t* stream) : next_(stream + 4), code_(std::byteswap(load<uint32_t>(stream))) {}

  const uint8_t* position() const { return next_; }
  GRANARY_INLINE uint32_t target() const { return code_ / (range_ >> kScaleBits); }
  GRANARY_INLINE bool holds(Interval interval) const { return code_ - interval.start < interval.size; }

  GRANARY_INLINE Interval between(uint32_t low_edge, uint32_t high_edge) const {
    const uint32_t unit = range_ >> kScaleBits;
    if (high_edge == kOpenEdge) return {unit * low_edge, range_ - unit * low_edge};
    return {unit * low_edge, unit * (high_edge - low_edge)};
  }

  GRANARY_INLINE Interval scaled(Share share) const {
    const uint32_t unit = range_ >> kScaleBits;
    return {unit * share.low, unit * share.width + (range_ & share.leftover_mask)};
  }

  // An interval is at least 2^9 wide, so two bytes always refill it. Whether it needs one cannot be predicted.
  GRANARY_INLINE void take(Interval interval) {
    const uint32_t size = interval.size;
    const uint32_t code = code_ - interval.start;
    if (size <= 1 << 15) [[unlikely]] {
      code_ = code << 16 | next_[0] << 8 | next_[1];
      range_ = size << 16;
      next_ += 2;
      return;
    }
    code_ = if_below(size, kLeastRange, code << 8 | next_[0], code);
    range_ = if_below(size, kLeastRange, size << 8, size);
    next_ += size < kLeastRange ? 1 : 0;
  }

  // For a likely symbol, which seldom narrows the range enough to need a refill.
  GRANARY_INLINE void take_wide(Interval interval) {
    if (interval.size < kLeastRange) [[unlikely]] {
      take(interval);
      return;
    }
    code_ -= interval.start;
    range_ = interval.size;
  }

  // Whether uniform(2) is 1, without its divisions.
  GRANARY_INLINE bool flag() {
    const uint32_t half = range_ / 2;
    const bool set = code_ >= half;
    take(set ? Interval{half, range_ - half} : Interval{0, half});
    return set;
  }

  // `count` is from 1 to 2^14.
  GRANARY_INLINE uint32_t uniform(uint32_t count) {
    const uint32_t unit = range_ / count;
    const uint32_t value = std::min(code_ / unit, count - 1);
    take({unit * value, value + 1 < count ? unit : range_ - unit * value});
    return value;
  }

 private:
  static constexpr uint32_t kLeastRange = (1 << 23) + 1;

  const uint8_t* next_;
  uint32_t code_;
  uint32_t range_ = 1U << 31;
};

}  // namespace granary::granny::oodle1
