#include "encoders.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <utility>

namespace granary::granny {
namespace {

class RangeEncoder {
 public:
  void put(uint32_t start, uint32_t size, uint32_t total) {
    for (; range_ <= 1 << 23; range_ *= 256) low_.push_back(0);
    const uint32_t unit = range_ / total;
    uint64_t carry = uint64_t{unit} * start;
    for (auto digit = low_.rbegin(); carry != 0; carry >>= 8, ++digit) *digit = carry += *digit;
    range_ = start + size < total ? unit * size : range_ - unit * start;
  }

  // The first digit has seven bits.
  void append_to(Bytes& out) const {
    for (size_t i = 0; i < low_.size(); ++i) out.push_back(low_[i] << 1 | (i + 1 < low_.size() ? low_[i + 1] >> 7 : 0));
  }

 private:
  Bytes low_{0};
  uint32_t range_ = 128;
};

class OodleModel {
 public:
  explicit OodleModel(uint32_t alphabet)
      : alphabet_(alphabet),
        limit_(std::max(256U, std::min(32 * (alphabet - 1), 15160U))),
        cap_(alphabet <= 65 ? 128 : std::min(2 * (alphabet - 1), limit_ / 2 - 32)) {}

  void put(RangeEncoder& coder, uint32_t value, uint32_t choices) {
    if (total() >= due_) rebuild();
    const size_t coded = edges_.size() - 1;
    const size_t found = std::find(values_.begin() + 1, values_.end(), value) - values_.begin();
    const size_t slot = found < coded ? found : 0;
    coder.put(edges_[slot], edges_[slot + 1] - edges_[slot], 16384);
    ++weights_[slot];
    if (slot != 0) return;
    if (values_.size() > coded) coder.put(found < values_.size() ? 1 : 0, 1, 2);
    if (found < values_.size()) {
      coder.put(found - coded, 1, values_.size() - coded);
      weights_[found] += 2;
      return;
    }
    coder.put(value, 1, choices);
    values_.push_back(value);
    weights_.push_back(2);
    if (values_.size() > alphabet_) weights_[0] = 0;
  }

 private:
  uint32_t total() const { return std::reduce(weights_.begin(), weights_.end()); }

  void swap_with_last(size_t slot) {
    std::swap(weights_[slot], weights_.back());
    std::swap(values_[slot], values_.back());
  }

  void rebuild() {
    if (due_ >= limit_) {
      for (uint32_t& weight : weights_) weight /= 2;
      for (size_t i = 1; i < weights_.size(); ++i) {
        if (weights_[i] != 0) continue;
        swap_with_last(i--);
        weights_.pop_back();
        values_.pop_back();
      }
      if (weights_.size() > 1)
        swap_with_last(std::max_element(weights_.begin() + 1, weights_.end()) - weights_.begin());
      if (values_.size() <= alphabet_ && weights_[0] == 0) weights_[0] = 1;
    }
    const uint32_t factor = 131072 / total();
    edges_ = {0};
    for (const uint32_t weight : weights_) edges_.push_back(edges_.back() + weight * factor / 8);
    edges_.back() = 16384;
    due_ = total() + (2 * step_ <= cap_ ? step_ *= 2 : cap_);
  }

  uint32_t alphabet_;
  uint32_t limit_;
  uint32_t cap_;
  uint32_t due_ = 8;
  uint32_t step_ = 4;
  std::vector<uint32_t> weights_{4};
  std::vector<uint32_t> values_{0};
  std::vector<uint32_t> edges_{0, 16384};
};

constexpr uint32_t kWindow = 400 * 1024;

void encode_block(RangeEncoder& coder, const Tokens& tokens, uint32_t& position) {
  std::vector lengths(65, OodleModel(65));
  std::vector literals(4, OodleModel(256));
  std::vector middles(kWindow / 1024 + 1, OodleModel(256));
  OodleModel low(4);
  OodleModel high(kWindow / 1024 + 1);
  const std::map<uint32_t, uint32_t> long_codes{{0, 0}, {128, 61}, {192, 62}, {256, 63}, {512, 64}};
  const uint32_t start = position;
  uint32_t before = 0;
  for (const auto& [length, value] : tokens) {
    const uint32_t code = long_codes.contains(length) ? long_codes.at(length) : length - 1;
    lengths[std::exchange(before, code)].put(coder, code, 65);
    if (length == 0) {
      literals[position++ % 4].put(coder, value, 256);
      continue;
    }
    const uint32_t reach = std::min(kWindow, position - start);
    low.put(coder, (value - 1) % 4, 4);
    high.put(coder, (value - 1) / 1024, reach / 1024 + 1);
    middles[(value - 1) / 1024].put(coder, (value - 1) % 1024 / 4, std::min(reach / 4 + 1, 256U));
    position += length;
  }
}

// A slice of 2^bits, or with no size a word that goes into the stream as it is.
struct Slice {
  uint32_t start;
  uint32_t size;
  uint32_t bits;
};

class KnitModel {
 public:
  KnitModel(uint32_t symbols, uint32_t even) : tallies_(symbols, 1) {
    for (uint32_t i = 0; i <= symbols; ++i)
      edges_.push_back(i < even ? (32768 - symbols + even) * i / even : 32768 - symbols + i);
  }

  Slice put(uint32_t symbol) {
    const Slice slice{edges_[symbol], edges_[symbol + 1] - edges_[symbol], 15};
    tallies_[symbol] += 31;
    if (++count_ % 1024 != 0) return slice;
    tallies_[symbol] += 1025 - tallies_.size();
    std::inclusive_scan(tallies_.begin(), tallies_.end(), tallies_.begin());
    for (size_t i = 0; i < tallies_.size(); ++i) edges_[i + 1] = (edges_[i + 1] + std::exchange(tallies_[i], 1)) / 2;
    return slice;
  }

 private:
  std::vector<uint32_t> edges_;
  std::vector<uint32_t> tallies_;
  uint32_t count_ = 0;
};

// rANS is written backwards.
void append_chunk(std::vector<uint16_t>& out, const std::vector<Slice>& slices) {
  std::vector<uint16_t> words;
  const auto push = [&](uint64_t state, Slice slice) {
    if (state >= uint64_t{slice.size} << (32 - slice.bits)) words.push_back(std::exchange(state, state >> 16));
    return static_cast<uint32_t>((state / slice.size << slice.bits) + state % slice.size + slice.start);
  };
  uint32_t x = 65536;
  uint32_t y = 65536;
  for (const Slice& slice : std::views::reverse(slices)) {
    if (slice.size == 0) {
      words.push_back(slice.start);
    } else {
      y = std::exchange(x, push(y, slice));
    }
  }
  const uint32_t split = std::bit_width(y) - 17;
  words.push_back(y);
  const uint32_t packed = push(push(x, {(y >> 16) - (1U << split), 1, split}), {split, 1, 4});
  words.push_back(packed);
  words.push_back(packed >> 16);
  out.insert(out.end(), words.rbegin(), words.rend());
}

struct KnitEncoder {
  std::vector<KnitModel> commands{4, KnitModel(300, 264)};
  std::vector<KnitModel> references{4, KnitModel(40, 40)};
  KnitModel magnitudes{21, 21};
  std::vector<uint32_t> recent = std::vector<uint32_t>(8, 1);
  uint32_t last = 1;
  std::vector<Slice> slices;

  void match(uint32_t length, uint32_t distance, size_t position) {
    const uint32_t length_bits = length < 34 ? 0 : std::bit_width(length - 32) - 1;
    slices.push_back(commands[position % 4].put(length < 34 ? length + 254 : 287 + length_bits));
    if (length >= 34) slices.push_back({length - 32 - (1U << length_bits), 1, length_bits});
    last = distance;
    if (const auto found = std::ranges::find(recent, distance); found != recent.end()) {
      slices.push_back(references[position % 4].put(found - recent.begin()));
      std::rotate(recent.begin(), found, found + 1);
      return;
    }
    const uint32_t high = (distance - 1) / 32 + 1;
    const uint32_t magnitude = std::bit_width(high) - 1;
    const uint32_t extra = high - (1U << magnitude);
    slices.push_back(references[position % 4].put((distance - 1) % 32 + 8));
    slices.push_back(magnitudes.put(magnitude));
    slices.push_back({magnitude < 16 ? extra : extra >> 16, 1, magnitude % 16});
    if (magnitude >= 16) slices.push_back({extra & 0xFFFF, 0, 0});
    recent[7] = std::exchange(recent[6], distance);
  }
};

}  // namespace

Tokens literals_of(ByteView bytes) {
  Tokens tokens;
  for (const uint8_t byte : bytes) tokens.push_back({0, byte});
  return tokens;
}

Bytes expand(const Tokens& tokens) {
  Bytes out;
  for (const auto& [length, value] : tokens) {
    if (length == 0) out.push_back(value);
    for (uint32_t i = 0; i < length; ++i) out.push_back(value <= out.size() ? out[out.size() - value] : 0);
  }
  return out;
}

Bytes encode_oodle1(const std::array<Tokens, 3>& blocks, std::endian order) {
  std::vector<uint32_t> header;
  RangeEncoder coder;
  uint32_t position = 0;
  for (const Tokens& block : blocks) {
    header.insert(header.end(), {kWindow << 9 | 256, kWindow << 9 | 256, 0x41414141});
    encode_block(coder, block, position);
  }
  if (order == std::endian::big) std::ranges::transform(header, header.begin(), std::byteswap<uint32_t>);
  Bytes out = to_bytes(memory_of(header));
  coder.append_to(out);
  return out;
}

Bytes encode_bitknit(const Tokens& tokens, size_t stored_chunk) {
  const Bytes bytes = expand(tokens);
  std::vector<uint16_t> words{0x75B1};
  KnitEncoder encoder;
  auto token = tokens.begin();
  for (size_t position = 0; position < bytes.size();) {
    const size_t end = std::min(bytes.size(), (position / 65536 + 1) * 65536);
    if (position / 65536 == stored_chunk) {
      words.push_back(0);
      for (size_t i = position; i < end; i += 2) words.push_back(bytes[i] | (i + 1 < end ? bytes[i + 1] << 8 : 0));
      token += static_cast<ptrdiff_t>(end - std::exchange(position, end));
      continue;
    }
    for (; position < end; position += std::max(token++->length, 1U)) {
      if (token->length != 0) {
        encoder.match(token->length, token->value, position);
      } else if (position == 0) {
        encoder.slices.push_back({token->value, 1, 8});
      } else {
        const uint8_t predicted = encoder.last <= position ? bytes[position - encoder.last] : 0;
        encoder.slices.push_back(encoder.commands[position % 4].put((token->value - predicted) % 256));
      }
    }
    append_chunk(words, std::exchange(encoder.slices, {}));
  }
  return to_bytes(memory_of(words));
}

}  // namespace granary::granny
