#pragma once

// How a clip's tracks are stored. They are read once, when a sampler is built, so they are packed with no offsets
// and no alignment.
//
// A track is its name, a zero, and a byte with a bit for each part that differs from the identity. The five parts
// are the rows of granary_transform. Each present part has:
//
//   u8 widths           0 for a constant; else the bytes of a value (low four bits) and of a bend: 1, 2 or 4
//   f32 base[lanes]     four lanes for the rotation, three for the rest
//
// and if it is not constant:
//
//   f32 step, u16 n
//   u16 end[n]          ticks at which the pieces end: rising, and the last is kLastTick
//   int value[n + 1][lanes], int bend[n][lanes]
//
// Piece i is a parabola. At u from 0 to 1 it is base + step * (mix(value[i], value[i + 1], u) + 4u(1 - u) * bend[i]).
//
// Why parabolas: Granny's curves are quadratic splines, so one piece holds a whole span of the source, where
// straight keys need several to stay within a millimetre. Why not evenly spaced frames: the fastest swing would set
// the rate for every bone.

#include "checker.hpp"

namespace granary::layout {

inline constexpr uint32_t kPartCount = 5;
inline constexpr uint32_t kPositionPart = 0;
inline constexpr uint32_t kRotationPart = 1;
inline constexpr uint32_t kFirstScalePart = 2;
// The tick of the clip's duration.
inline constexpr uint32_t kLastTick = 65535;
// Zeros that end a stream, so that four lanes can be loaded wherever three are stored.
inline constexpr uint32_t kStreamPadding = 4;

constexpr uint32_t lane_count(uint32_t part) { return part == kRotationPart ? 4 : 3; }

struct Channel {
  float base[4];
  float step;
  uint16_t piece_count;  // 0 for a constant.
  uint8_t value_width;
  uint8_t bend_width;
  const uint8_t* ends;
  const uint8_t* values;
  const uint8_t* bends;
};

struct Track {
  const char* name;
  uint32_t parts;
  Channel channels[kPartCount];
};

// Steps through a stream. Safe on any bytes, but it leaves the ends and floats for check_clip to judge.
class TrackReader {
 public:
  TrackReader(const uint8_t* file, const TrackGroup& group)
      : next_(group.tracks.in(file)), left_(group.tracks.count - std::min(group.tracks.count, kStreamPadding)) {}

  bool read(Track& track) {
    const auto* zero = static_cast<const uint8_t*>(std::memchr(next_, 0, left_));
    track.name = reinterpret_cast<const char*>(next_);
    if (zero == nullptr || take(zero - next_ + 2) == nullptr) return false;
    track.parts = zero[1];
    for (uint32_t part = 0; part < kPartCount; ++part) {
      if ((track.parts >> part & 1) != 0 && !read(track.channels[part], lane_count(part))) return false;
    }
    return true;
  }

 private:
  const uint8_t* take(size_t count) {
    if (count > left_) return nullptr;
    left_ -= count;
    next_ += count;
    return next_ - count;
  }

  bool read(Channel& channel, size_t lanes) {
    const uint8_t* head = take(1 + 4 * lanes);
    if (head == nullptr) return false;
    channel = {};
    for (size_t lane = 0; lane < lanes; ++lane)
      channel.base[lane] = runtime::read_unaligned<float>(head + 1 + 4 * lane);
    if (head[0] == 0) return true;

    const auto is_width = [](uint8_t width) { return width == 1 || width == 2 || width == 4; };
    channel.value_width = head[0] & 15;
    channel.bend_width = head[0] >> 4;
    const uint8_t* counts = take(6);
    if (counts == nullptr || !is_width(channel.value_width) || !is_width(channel.bend_width)) return false;
    channel.step = runtime::read_unaligned<float>(counts);
    channel.piece_count = runtime::read_unaligned<uint16_t>(counts + 4);
    const size_t pieces = channel.piece_count;
    channel.ends = take(2 * pieces);
    channel.values = take((pieces + 1) * lanes * channel.value_width);
    channel.bends = take(pieces * lanes * channel.bend_width);
    return pieces > 0 && channel.ends != nullptr && channel.values != nullptr && channel.bends != nullptr;
  }

  const uint8_t* next_;
  size_t left_;
};

inline uint32_t piece_end(const uint8_t* ends, size_t piece) {
  return runtime::read_unaligned<uint16_t>(ends + 2 * piece);
}

}  // namespace granary::layout
