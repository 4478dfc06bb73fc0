// Oodle1 is LZ77 over a range coder with adaptive models.

#include <array>
#include <memory>

#include "formats/granny/codecs.hpp"
#include "formats/granny/codes.hpp"
#include "formats/granny/oodle1_models.hpp"

namespace granary::granny {
namespace oodle1 {
namespace {

constexpr size_t kHeaderSize = 12;
constexpr size_t kBlockCount = 3;
constexpr size_t kAllowedOverrun = 9;  // Realigning adds a byte, and encoders leave out last ones that do not matter.
constexpr uint32_t kLengthCodes = 65;

// Most tokens are literals, whose code is 0, and most distances are multiples of four.
using LengthModel = BiasedModel<0>;
using LowModel = BiasedModel<3>;
using LiteralModel = TableModel<1024>;
using DistanceModel = TableModel<512>;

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
    middles_ = std::make_unique_for_overwrite<DistanceModel[]>(middle_count);

    uint16_t* next = storage_.get();
    for (uint32_t i = 0; i < kLengthCodes; ++i) lengths_[i].start(kLengthCodes, header.length_limit(i), next);
    for (LiteralModel& model : literals_) model.start(header.literal_alphabet, header.literal_limit, next);
    low_.start(low_alphabet(), low_alphabet(), next);
    high_.start(header.window / 1024 + 1, high_limit, next);
    for (size_t i = 0; i < middle_count; ++i) middles_[i].start(middle_alphabet, middle_alphabet, next);
  }

  // Fills [first, last) of `out`. Gives null, or what is wrong with the stream.
  GRANARY_NOINLINE const char* decode(RangeDecoder& shared_coder, const uint8_t* input_end, std::span<uint8_t> out,
                                      size_t first, size_t last) {
    RangeDecoder coder = shared_coder;
    uint8_t* const bytes = out.data();
    LengthModel* length_model = lengths_.data();
    for (size_t at = first; at < last;) {
      if (coder.position() > input_end) [[unlikely]]
        return "it ends early";
      const uint32_t code = length_model->take_likely(coder) ? 0 : searched_symbol(coder, *length_model, kLengthCodes);
      length_model = &lengths_[code];
      if (code == 0) [[likely]] {
        const uint32_t literal = symbol(coder, literals_[at % 4], header_.literal_alphabet);
        if (literal > 255) [[unlikely]]
          return "a literal is not a byte";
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
    const uint32_t low = low_.take_likely(coder) ? 3 : searched_symbol(coder, low_, low_alphabet());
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

    if (const uint32_t fresh = model.last_slot - model.last_with_edges; fresh != 0 && coder.flag()) {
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
  LowModel low_;
  DistanceModel high_;
  std::array<LengthModel, kLengthCodes> lengths_;  // Chosen by the code before.
  std::array<LiteralModel, 4> literals_;           // Chosen by the position.
  std::unique_ptr<DistanceModel[]> middles_;       // Chosen by the high part of the distance.
  std::unique_ptr<uint16_t[]> storage_;
};

Failure damaged(const char* cause) { return fail(kCorrupt, "the Oodle1 stream is damaged: {}", cause); }

Result<> decode(ByteView payload, uint32_t stop0, uint32_t stop1, std::endian order, std::span<uint8_t> out) {
  if (payload.size() < kBlockCount * kHeaderSize) return damaged("it has no header");
  if (stop0 > stop1 || stop1 > out.size()) return damaged("its blocks are out of order");

  const ByteView stream = payload.subspan(kBlockCount * kHeaderSize);
  const Bytes input = realigned(stream);
  const uint8_t* const input_end = input.data() + stream.size() + kAllowedOverrun;
  RangeDecoder coder(input.data());
  const std::array<size_t, kBlockCount + 1> stops{0, stop0, stop1, out.size()};
  for (size_t i = 0; i < kBlockCount; ++i) {
    if (stops[i] == stops[i + 1]) continue;
    const BlockHeader header = read_block_header(payload.data() + i * kHeaderSize, order);
    if (header.literal_alphabet == 0) return damaged("a block has no alphabet");
    BlockDecoder block(header, stops[i + 1] - stops[i]);
    if (const char* cause = block.decode(coder, input_end, out, stops[i], stops[i + 1])) return damaged(cause);
  }
  return {};
}

}  // namespace
}  // namespace oodle1

Result<> decode_oodle1(ByteView payload, uint32_t stop0, uint32_t stop1, std::endian order, std::span<uint8_t> out) {
  return oodle1::decode(payload, stop0, stop1, order, out);
}

}  // namespace granary::granny
