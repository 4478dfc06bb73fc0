// Oodle1 is LZ77 over a range coder with adaptive models. Decoding is one long chain of divide, search and multiply,
// so each kind of symbol has the search that shortens its part of that chain most.

#include <array>
#include <memory>

#include "formats/granny/codec_tools.hpp"
#include "formats/granny/codecs.hpp"
#include "formats/granny/codes.hpp"

namespace granary::granny {
namespace {

constexpr size_t kHeaderSize = 12;
constexpr size_t kBlockCount = 3;
constexpr size_t kAllowedOverrun = 8;  // Encoders leave out trailing bytes that do not matter.
constexpr uint32_t kLengthCodes = 65;
constexpr uint32_t kScaleBits = 14;
constexpr uint32_t kScale = 1 << kScaleBits;
// Stored in place of an edge at kScale. The last slot also owns the remainder of the range, and no target reaches this.
constexpr uint16_t kOpenEdge = 0x7FFF;
constexpr uint32_t kSearchWidth = 64;  // A search may read this many edges past a model's last.

struct Interval {
  uint32_t start = 0;
  uint32_t size = 0;
};

// The range is above 2^23 between symbols, and the code below the range, whatever the input.
class RangeDecoder {
 public:
  explicit RangeDecoder(const uint8_t* stream) : next_(stream + 3), code_(big_endian(stream) >> 1) {}

  const uint8_t* position() const { return next_; }
  GRANARY_INLINE uint32_t target() const { return code_ / (range_ >> kScaleBits); }
  GRANARY_INLINE bool holds(Interval interval) const { return code_ - interval.start < interval.size; }

  GRANARY_INLINE Interval between(uint32_t low_edge, uint32_t high_edge) const {
    const uint32_t unit = range_ >> kScaleBits;
    return {unit * low_edge, std::min(range_, unit * high_edge) - unit * low_edge};
  }

  // An interval is at least 2^9 wide, so two bytes always refill it. The stream's bytes are offset by seven bits.
  GRANARY_INLINE void take(Interval interval) {
    const uint32_t bytes = ((interval.size - (1 << 23) - 1) >> 31) + ((interval.size - (1 << 15) - 1) >> 31);
    const uint64_t window = uint64_t{code_ - interval.start} << 32 | big_endian(next_) << 7;
    code_ = static_cast<uint32_t>(window << (bytes * 8) >> 32);
    range_ = interval.size << (bytes * 8);
    next_ += bytes;
  }

  // For a likely symbol, which seldom narrows the range enough to need a refill.
  GRANARY_INLINE void take_wide(Interval interval) {
    if (interval.size <= 1 << 23) [[unlikely]]
      return take(interval);
    code_ -= interval.start;
    range_ = interval.size;
  }

  // `count` is from 1 to 2^14.
  GRANARY_INLINE uint32_t uniform(uint32_t count) {
    const uint32_t unit = range_ / count;
    const uint32_t value = std::min(code_ / unit, count - 1);
    take({unit * value, value + 1 < count ? unit : range_ - unit * value});
    return value;
  }

 private:
  static uint32_t big_endian(const uint8_t* bytes) { return std::byteswap(load<uint32_t>(bytes)); }

  const uint8_t* next_;
  uint32_t code_;
  uint32_t range_ = 1U << 31;
};

// Slot 0 is the escape, and the others hold the values seen so far. The edges lag behind the weights: they are
// rebuilt at growing intervals, and slots admitted since then are reached through the escape.
struct AdaptiveModel {
  uint16_t* edges;
  uint16_t* weights;
  uint16_t* values;
  int32_t until_rebuild;  // `due` less the sum of the weights.
  uint32_t last_slot;
  uint32_t last_with_edges;
  uint32_t max_values;
  uint32_t due;
  uint32_t step;
  uint32_t max_step;
  uint32_t thinning_limit;

  static size_t storage_for(uint32_t max_values) { return 3 * (max_values + 2) + kSearchWidth; }

  void start(uint32_t alphabet, uint32_t value_limit, uint16_t*& storage) {
    const uint32_t limit = std::clamp(32 * (alphabet - 1), 256U, 15160U);
    *this = {.edges = storage + 2 * (value_limit + 2),
             .weights = storage,
             .values = storage + value_limit + 2,
             .until_rebuild = 4,
             .last_slot = 0,
             .last_with_edges = 0,
             .max_values = value_limit,
             .due = 8,
             .step = 4,
             .max_step = alphabet <= 65 ? 128 : std::min(2 * (alphabet - 1), limit / 2 - 32),
             .thinning_limit = limit};
    storage += storage_for(value_limit);
    weights[0] = 4;
    edges[0] = 0;
    std::fill_n(edges + 1, kSearchWidth + 1, kOpenEdge);
  }

  GRANARY_INLINE void add_weight(uint32_t slot, int32_t amount) {
    weights[slot] += amount;
    until_rebuild -= amount;
  }

  // False if the model is full.
  bool admit(uint32_t value) {
    if (last_slot >= max_values) return false;
    values[++last_slot] = value;
    weights[last_slot] = 0;
    add_weight(last_slot, 2);
    if (last_slot == max_values) add_weight(0, -weights[0]);
    return true;
  }

  // Halves the weights, forgets the values that fall to zero and moves the heaviest to the end. Gives the new sum.
  uint32_t thin() {
    uint32_t total = 0;
    for (uint32_t i = 0; i <= last_slot; ++i) total += weights[i] /= 2;
    uint32_t heaviest = 0;
    uint32_t greatest = 0;
    for (uint32_t i = 1; i <= last_slot;) {
      if (weights[i] == 0) {
        weights[i] = weights[last_slot];
        values[i] = values[last_slot--];
        continue;
      }
      heaviest = weights[i] > greatest ? i : heaviest;
      greatest = std::max<uint32_t>(greatest, weights[i++]);
    }
    if (heaviest != 0) {
      std::swap(weights[heaviest], weights[last_slot]);
      std::swap(values[heaviest], values[last_slot]);
    }
    if (last_slot < max_values && weights[0] == 0) total += weights[0] = 1;
    return total;
  }

  void rebuild_edges() {
    const uint32_t total = due >= thinning_limit ? thin() : due - until_rebuild;
    const uint32_t factor = 8 * kScale / std::max(total, 1U);
    uint32_t edge = 0;
    for (uint32_t i = 0; i < last_slot; ++i) edges[i + 1] = edge += weights[i] * factor / 8;
    last_with_edges = last_slot;
    std::fill_n(edges + last_slot + 1, kSearchWidth + 1, kOpenEdge);
    for (uint32_t i = last_slot; edges[i] == kScale; --i) edges[i] = kOpenEdge;

    const bool grows = 2 * step <= max_step;
    if (grows) step *= 2;
    until_rebuild = grows ? step : max_step;
    due = total + until_rebuild;
  }

  GRANARY_NOINLINE uint32_t search_slowly(uint32_t target) const {
    return std::upper_bound(edges + 1, edges + last_with_edges + 1, target) - (edges + 1);
  }

  GRANARY_INLINE uint32_t search(uint32_t target) const {
    if (last_with_edges >= kSearchWidth) [[unlikely]]
      return search_slowly(target);
    return count_edges<kSearchWidth>(edges + 1, target);
  }
};

// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): the decoder is a template on these three models.

// A model with one value so likely that testing for it, which needs no division, comes before any search.
struct BiasedModel : AdaptiveModel {
  uint32_t likely_slot;
  uint32_t likely_low;
  uint32_t likely_high;

  void start(uint32_t alphabet, uint32_t value_limit, uint16_t*& storage) {
    AdaptiveModel::start(alphabet, value_limit, storage);
    likely_slot = likely_low = likely_high = 0;
  }

  // The likely value is 0, a literal, among lengths, and 3, a multiple of four, in the low part of distances.
  GRANARY_NOINLINE void rebuild(uint32_t likely_value) {
    rebuild_edges();
    if (likely_slot == 0 || likely_slot > last_slot || values[likely_slot] != likely_value) {
      likely_slot = std::find(values + 1, values + last_slot + 1, likely_value) - values;
    }
    const bool present = likely_slot <= last_slot && edges[likely_slot] != kOpenEdge;
    likely_low = present ? edges[likely_slot] : 0;
    likely_high = present ? edges[likely_slot + 1] : 0;
  }

  GRANARY_INLINE bool take_likely(RangeDecoder& coder, uint32_t likely_value) {
    if (until_rebuild <= 0) [[unlikely]]
      rebuild(likely_value);
    const Interval interval = coder.between(likely_low, likely_high);
    if (!coder.holds(interval)) return false;
    coder.take_wide(interval);
    add_weight(likely_slot, 1);
    return true;
  }
};

// Up to 256 values that are seldom used: every sixteenth edge is searched first.
struct WideModel : AdaptiveModel {
  std::array<uint16_t, 16> coarse;

  void start(uint32_t alphabet, uint32_t value_limit, uint16_t*& storage) {
    AdaptiveModel::start(alphabet, value_limit, storage);
    coarse.fill(kOpenEdge);
  }

  GRANARY_NOINLINE void rebuild() {
    rebuild_edges();
    coarse.fill(kOpenEdge);
    for (uint32_t i = 0; i < std::min(last_slot / 16, 16U); ++i) coarse[i] = edges[16 * (i + 1)];
  }

  GRANARY_INLINE uint32_t search(uint32_t target) const {
    if (last_with_edges > 256) [[unlikely]]
      return search_slowly(target);
    const uint32_t first = 16 * count_edges<16>(coarse.data(), target);
    return first + count_edges<16>(edges + first + 1, target);
  }
};

// Used so often that a table from targets to slots repays its building.
struct LiteralModel : AdaptiveModel {
  static constexpr uint32_t kShift = 4;
  static constexpr uint32_t kEntries = (kScale >> kShift) + 2;  // Targets can pass kScale by 31.
  std::array<uint8_t, kEntries + 16> first_slot;

  void start(uint32_t alphabet, uint32_t value_limit, uint16_t*& storage) {
    AdaptiveModel::start(alphabet, value_limit, storage);
    first_slot.fill(0);
  }

  GRANARY_NOINLINE void rebuild() {
    rebuild_edges();
    const uint16_t* const high_edges = edges + 1;
    uint32_t entry = 0;
    for (uint32_t slot = 0; entry < kEntries; ++slot) {
      const uint32_t end = std::min<uint32_t>((high_edges[slot] + (1 << kShift) - 1) >> kShift, kEntries);
      const uint64_t pattern = std::min(slot, 255U) * 0x0101010101010101;
      do {
        store(&first_slot[entry], std::array{pattern, pattern});
        entry += 16;
      } while (entry < end);
      entry = end;
    }
  }

  GRANARY_INLINE uint32_t search(uint32_t target) const {
    size_t slot = first_slot[target >> kShift];
    while (edges[slot + 1] <= target) [[unlikely]]
      ++slot;
    return slot;
  }
};

// NOLINTEND(bugprone-derived-method-shadowing-base-method)

struct BlockHeader {
  uint32_t literal_alphabet;
  uint32_t window;
  uint32_t literal_limit;
  uint32_t distance_limit;
  uint32_t length_limits;  // A byte for each sixteen length models, the first at the top.

  uint32_t length_limit(uint32_t model) const { return length_limits >> (24 - 8 * std::min(model / 16, 3U)) & 255; }
};

BlockHeader read_block_header(const uint8_t* bytes, std::endian order) {
  auto words = load<std::array<uint32_t, 3>>(bytes);
  if (order == std::endian::big) std::ranges::transform(words, words.begin(), std::byteswap<uint32_t>);
  return {words[0] & 511, words[0] >> 9, words[1] & 511, words[1] >> 9, words[2]};
}

class BlockDecoder {
 public:
  // NOLINTNEXTLINE(*-member-init): the models are large, and start() sets all that is read of them.
  BlockDecoder(const BlockHeader& header, size_t size) : header_(header) {
    const uint32_t middle_alphabet = std::min(header.window / 4 + 1, 256U);
    const uint32_t high_limit = header.distance_limit / 1024 + 1;
    const size_t middle_count = std::min<size_t>(header.window, size) / 1024 + 1;
    size_t words = 4 * AdaptiveModel::storage_for(header.literal_limit) + AdaptiveModel::storage_for(4) +
                   AdaptiveModel::storage_for(high_limit) + middle_count * AdaptiveModel::storage_for(middle_alphabet);
    for (uint32_t i = 0; i < kLengthCodes; ++i) words += AdaptiveModel::storage_for(header.length_limit(i));
    storage_ = std::make_unique_for_overwrite<uint16_t[]>(words);
    middles_ = std::make_unique_for_overwrite<WideModel[]>(middle_count);

    uint16_t* next = storage_.get();
    for (uint32_t i = 0; i < kLengthCodes; ++i) lengths_[i].start(kLengthCodes, header.length_limit(i), next);
    for (LiteralModel& model : literals_) model.start(header.literal_alphabet, header.literal_limit, next);
    low_.start(low_alphabet(), low_alphabet(), next);
    high_.start(header.window / 1024 + 1, high_limit, next);
    for (size_t i = 0; i < middle_count; ++i) middles_[i].start(middle_alphabet, middle_alphabet, next);
  }

  // Fills [first, last) of `out`. Gives null, or what is wrong with the stream.
  const char* decode(RangeDecoder& shared_coder, const uint8_t* input_end, std::span<uint8_t> out, size_t first,
                     size_t last) {
    RangeDecoder coder = shared_coder;
    uint8_t* const bytes = out.data();
    uint32_t code = 0;
    for (size_t at = first; at < last;) {
      if (coder.position() > input_end) [[unlikely]]
        return "it ends early";
      BiasedModel& length_model = lengths_[code];
      code = length_model.take_likely(coder, 0) ? 0 : searched_symbol(coder, length_model, kLengthCodes);
      if (code == 0) {
        const uint32_t literal = symbol(coder, literals_[at % 4], header_.literal_alphabet);
        if (literal > 255) [[unlikely]]
          return "a literal is no byte";
        bytes[at++] = literal;
        continue;
      }
      const size_t length = kLengths[code];
      const size_t distance = read_distance(coder, std::min<size_t>(header_.window, at - first));
      if (distance > at - first || length > last - at) [[unlikely]]
        return "a match leaves its block";
      copy_match(bytes + at, length, distance, bytes + out.size());
      at += length;
    }
    shared_coder = coder;
    return overfull_ ? "a model holds more values than its header allows" : nullptr;
  }

 private:
  static constexpr std::array<uint16_t, kLengthCodes> kLengths = [] {
    std::array<uint16_t, kLengthCodes> lengths{};
    for (uint16_t code = 1; code <= 60; ++code) lengths[code] = code + 1;
    std::ranges::copy(std::array<uint16_t, 4>{128, 192, 256, 512}, lengths.begin() + 61);
    return lengths;
  }();

  uint32_t low_alphabet() const { return std::min(header_.window + 1, 4U); }

  GRANARY_INLINE size_t read_distance(RangeDecoder& coder, uint32_t reach) {
    const uint32_t low = low_.take_likely(coder, 3) ? 3 : searched_symbol(coder, low_, low_alphabet());
    const uint32_t high = symbol(coder, high_, reach / 1024 + 1);
    const uint32_t middle = symbol(coder, middles_[high], std::min(reach / 4 + 1, 256U));
    return 1024 * high + 4 * middle + low + 1;
  }

  template <class Model>
  GRANARY_INLINE uint32_t symbol(RangeDecoder& coder, Model& model, uint32_t alphabet) {
    if (model.until_rebuild <= 0) [[unlikely]]
      model.rebuild();
    return searched_symbol(coder, model, alphabet);
  }

  template <class Model>
  GRANARY_INLINE uint32_t searched_symbol(RangeDecoder& coder, Model& model, uint32_t alphabet) {
    const size_t slot = model.search(coder.target());
    coder.take(coder.between(model.edges[slot], model.edges[slot + 1]));
    model.add_weight(slot, 1);
    if (slot != 0) [[likely]]
      return model.values[slot];

    if (const uint32_t fresh = model.last_slot - model.last_with_edges; fresh != 0 && coder.uniform(2) == 1) {
      const uint32_t fresh_slot = model.last_with_edges + 1 + coder.uniform(fresh);
      model.add_weight(fresh_slot, 2);
      return model.values[fresh_slot];
    }
    const uint32_t value = coder.uniform(alphabet);
    if (!model.admit(value)) overfull_ = true;
    return value;
  }

  BlockHeader header_;
  bool overfull_ = false;
  BiasedModel low_;
  WideModel high_;
  std::array<BiasedModel, kLengthCodes> lengths_;  // Chosen by the code before.
  std::array<LiteralModel, 4> literals_;           // Chosen by the position.
  std::unique_ptr<WideModel[]> middles_;           // Chosen by the high part of the distance.
  std::unique_ptr<uint16_t[]> storage_;
};

Failure damaged(const char* cause) { return fail(kCorrupt, "the Oodle1 stream is damaged: {}", cause); }

}  // namespace

Result<> decode_oodle1(ByteView payload, uint32_t stop0, uint32_t stop1, std::endian order, std::span<uint8_t> out) {
  if (payload.size() < kBlockCount * kHeaderSize) return damaged("it has no header");
  if (stop0 > stop1 || stop1 > out.size()) return damaged("its blocks are out of order");

  const Bytes input = with_padding(payload);
  const uint8_t* const input_end = input.data() + payload.size() + kAllowedOverrun;
  RangeDecoder coder(input.data() + kBlockCount * kHeaderSize);
  const std::array<size_t, kBlockCount + 1> stops{0, stop0, stop1, out.size()};
  for (size_t i = 0; i < kBlockCount; ++i) {
    if (stops[i] == stops[i + 1]) continue;
    const BlockHeader header = read_block_header(input.data() + i * kHeaderSize, order);
    if (header.literal_alphabet == 0) return damaged("a block has no alphabet");
    BlockDecoder block(header, stops[i + 1] - stops[i]);
    if (const char* cause = block.decode(coder, input_end, out, stops[i], stops[i + 1])) return damaged(cause);
  }
  return {};
}

}  // namespace granary::granny
