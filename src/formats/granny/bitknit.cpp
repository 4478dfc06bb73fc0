// BitKnit is LZ77 with delta-coded literals, over two interleaved rANS states and adaptive models.

#include <array>

#include "formats/granny/codec_tools.hpp"
#include "formats/granny/codecs.hpp"
#include "formats/granny/codes.hpp"

namespace granary::granny {
namespace {

constexpr uint16_t kBitKnitMagic = 0x75B1;
constexpr size_t kChunkSize = 1 << 16;
constexpr uint32_t kOddsBits = 15;
constexpr uint32_t kOddsTotal = 1 << kOddsBits;
constexpr uint32_t kStateFloor = 1 << 16;

// Reads past the end of the input without checking: the caller pads it, and looks at position() after each token.
class RansDecoder {
 public:
  explicit RansDecoder(const uint8_t* stream) : next_(stream) {}

  const uint8_t* position() const { return next_; }
  void skip(size_t count) { next_ += count; }
  bool at_rest() const { return current_ == kStateFloor && waiting_ == kStateFloor; }

  GRANARY_INLINE uint32_t word() {
    next_ += 2;
    return load<uint16_t>(next_ - 2);
  }

  // The two states are packed into one number whose low four bits say where it splits.
  GRANARY_INLINE void start_chunk(uint32_t first_word) {
    const uint32_t packed = first_word << 16 | word();
    const uint32_t split = packed % 16;
    const uint32_t rest = filled(packed / 16);
    current_ = filled(rest >> split);
    const uint32_t top = kStateFloor << split;
    waiting_ = top + ((rest << 16 | word()) & (top - 1));
  }

  GRANARY_INLINE uint32_t bits(uint32_t count) {
    const uint32_t value = current_ & ((1U << count) - 1);
    retire(current_ >> count);
    return value;
  }

  GRANARY_INLINE uint32_t target() const { return current_ % kOddsTotal; }
  GRANARY_INLINE void take(uint32_t low, uint32_t high) {
    retire(current_ / kOddsTotal * (high - low) + target() - low);
  }

 private:
  // Whether a word is needed cannot be predicted, so this has no branch.
  GRANARY_INLINE uint32_t filled(uint32_t state) {
    const uint64_t needed = (uint64_t{state} - kStateFloor) >> 63;
    const uint64_t window = uint64_t{state} << 16 | load<uint16_t>(next_);
    next_ += 2 * needed;
    return static_cast<uint32_t>(window << (16 * needed) >> 16);
  }

  GRANARY_INLINE void retire(uint32_t state) {
    current_ = waiting_;
    waiting_ = filled(state);
  }

  const uint8_t* next_;
  uint32_t current_ = 0;
  uint32_t waiting_ = 0;
};

// The first kCommon symbols start equally likely, and the rest as unlikely as can be. Every 1024 symbols the edges
// move half way to the tallies. A table of 2^kTableBits entries gives the place to search from.
template <uint32_t kSymbols, uint32_t kCommon, uint32_t kTableBits>
class SymbolModel {
 public:
  constexpr SymbolModel() {
    for (uint32_t i = 0; i <= kSymbols; ++i) {
      edges_[i] = i < kCommon ? (kOddsTotal - (kSymbols - kCommon)) * i / kCommon : kOddsTotal - kSymbols + i;
    }
    tallies_.fill(1);
    build_table();
  }

  GRANARY_INLINE uint32_t read(RansDecoder& coder) {
    const uint32_t target = coder.target();
    size_t symbol = first_symbol_[target >> kShift];
    symbol += edges_[symbol + 1] <= target ? 1 : 0;
    while (edges_[symbol + 1] <= target) [[unlikely]]
      ++symbol;
    coder.take(edges_[symbol], edges_[symbol + 1]);
    tallies_[symbol] += 31;
    if (--until_update_ == 0) [[unlikely]]
      update(symbol);
    return symbol;
  }

 private:
  static constexpr uint32_t kPeriod = 1024;
  static constexpr uint32_t kShift = kOddsBits - kTableBits;
  static constexpr uint32_t kStride = 8;  // Table entries are written this many at a time, as one vector.

  GRANARY_NOINLINE void update(size_t last_symbol) {
    tallies_[last_symbol] += kPeriod + 1 - kSymbols;
    uint32_t sum = 0;
    for (uint32_t i = 0; i < kSymbols; ++i) {
      sum += tallies_[i];
      edges_[i + 1] = (edges_[i + 1] + sum) / 2;
    }
    tallies_.fill(1);
    until_update_ = kPeriod;
    build_table();
  }

  constexpr void build_table() {
    size_t entry = 0;
    for (uint32_t symbol = 0; symbol < kSymbols; ++symbol) {
      const size_t end = (edges_[symbol + 1] + (1U << kShift) - 1) >> kShift;
      do {
        for (size_t i = 0; i < kStride; ++i) first_symbol_[entry + i] = symbol;
        entry += kStride;
      } while (entry < end);
      entry = end;
    }
  }

  uint32_t until_update_ = kPeriod;
  std::array<uint16_t, kSymbols + 1> edges_{};
  std::array<uint16_t, kSymbols> tallies_{};
  std::array<uint16_t, (1 << kTableBits) + kStride> first_symbol_{};
};

// All that lasts from chunk to chunk. The models of four are chosen by the position.
struct StreamState {
  std::array<SymbolModel<300, 264, 10>, 4> commands;
  std::array<SymbolModel<40, 40, 8>, 4> references;
  SymbolModel<21, 21, 8> magnitudes;
  std::array<uint32_t, 8> recent{1, 1, 1, 1, 1, 1, 1, 1};
  uint32_t recent_order = 0x76543210;  // Indices into `recent`, four bits each, the most recent lowest.
  uint32_t distance = 1;
};

constexpr StreamState kInitialState;

GRANARY_INLINE uint32_t read_distance(RansDecoder& coder, StreamState& state, size_t at) {
  const uint32_t reference = state.references[at % 4].read(coder);
  const uint32_t order = state.recent_order;
  if (reference < 8) {
    const uint32_t index = order >> (4 * reference) & 7;
    const uint32_t moved = (16U << (4 * reference)) - 1;
    state.recent_order = (order & ~moved) | (order << 4 & moved) | index;
    return state.recent[index];
  }
  const uint32_t magnitude = state.magnitudes.read(coder);
  uint32_t extra = coder.bits(magnitude % 16);
  if (magnitude >= 16) [[unlikely]]
    extra = extra << 16 | coder.word();
  const uint32_t distance = 32 * ((1U << magnitude) + extra - 1) + reference - 7;
  // A new distance enters second from the back.
  const uint32_t second_oldest = order >> 24 & 7;
  state.recent[order >> 28] = state.recent[second_oldest];
  state.recent[second_oldest] = distance;
  return distance;
}

// Decodes from `done` to at least `end`, and moves `done` on. Gives null, or what is wrong with the stream.
const char* decode_tokens(RansDecoder& shared_coder, StreamState& state, const uint8_t* input_end,
                          std::span<uint8_t> out, size_t& done, size_t end) {
  RansDecoder coder = shared_coder;
  uint8_t* const bytes = out.data();
  size_t at = done;
  size_t distance = state.distance;
  if (at == 0) bytes[at++] = coder.bits(8);
  while (at < end) {
    if (coder.position() > input_end) [[unlikely]]
      return "it ends early";
    const uint32_t command = state.commands[at % 4].read(coder);
    if (command < 256) {
      bytes[at] = command + bytes[at - distance];
      ++at;
      continue;
    }
    size_t length = command - 254;
    if (command >= 288) length = 32 + (1U << (command - 287)) + coder.bits(command - 287);
    distance = read_distance(coder, state, at);
    if (distance > at || length > out.size() - at) [[unlikely]]
      return "a match leaves the section";
    copy_match(bytes + at, length, distance, bytes + out.size());
    at += length;
  }
  shared_coder = coder;
  done = at;
  state.distance = distance;
  if (coder.position() > input_end) return "it ends early";
  return coder.at_rest() ? nullptr : "a chunk fails its check";
}

Failure damaged_bitknit(const char* cause) { return fail(kCorrupt, "the BitKnit stream is damaged: {}", cause); }

}  // namespace

Result<> decode_bitknit(ByteView payload, std::span<uint8_t> out) {
  const Bytes input = with_padding(payload);
  const uint8_t* const input_end = input.data() + payload.size();
  RansDecoder coder(input.data());
  if (coder.word() != kBitKnitMagic) return damaged_bitknit("it lacks its signature");

  StreamState state = kInitialState;
  for (size_t done = 0; done < out.size();) {
    const size_t end = std::min(out.size(), (done / kChunkSize + 1) * kChunkSize);
    if (const uint32_t first_word = coder.word(); first_word != 0) {
      coder.start_chunk(first_word);
      if (const char* cause = decode_tokens(coder, state, input_end, out, done, end)) return damaged_bitknit(cause);
      continue;
    }
    if (input_end - coder.position() < static_cast<ptrdiff_t>(end - done)) return damaged_bitknit("it ends early");
    std::memcpy(out.data() + done, coder.position(), end - done);
    coder.skip(end - done);
    done = end;
  }
  return {};
}

}  // namespace granary::granny
