#include "formats/granny/codecs.hpp"

#include <random>

#include "encoders.hpp"
#include "fixtures.hpp"
#include "formats/granny/codec_tools.hpp"
#include "formats/granny/codes.hpp"
#include "formats/granny/oodle1_coder.hpp"
#include "support/checks.hpp"

namespace granary::granny {
namespace {

using test::code_of;

// Exactly `size` bytes' worth, with skewed literals, short and long matches, and near, far and repeated distances.
Tokens random_tokens(uint32_t seed, uint32_t size, uint32_t farthest = 400 * 1024) {
  std::mt19937 random(seed);
  const auto skewed = [&](uint32_t count) {
    const auto shift = random() % 12;
    return static_cast<uint32_t>(random() % count >> shift);
  };
  Tokens tokens;
  uint32_t distance = 1;
  for (uint32_t done = 0; done < size; done += std::max(tokens.back().length, 1U)) {
    const uint32_t length = random() % 16 == 0 ? std::array{128U, 192U, 256U, 512U}[random() % 4] : 2 + skewed(60);
    if (done == 0 || length > size - done || random() % 3 != 0) {
      tokens.push_back({0, skewed(256)});
      continue;
    }
    if (random() % 4 != 0)
      distance = 1 + (random() % 2 == 0 ? skewed(std::min(done, farthest)) : random() % std::min(done, farthest));
    tokens.push_back({length, distance});
  }
  return tokens;
}

Result<Bytes> from_oodle1(ByteView payload, uint32_t stop0, uint32_t stop1, size_t size,
                          std::endian order = std::endian::little) {
  Bytes out(size);
  return decode_oodle1(payload, stop0, stop1, order, out).transform([&] { return out; });
}

Result<Bytes> from_bitknit(ByteView payload, size_t size) {
  Bytes out(size);
  return decode_bitknit(payload, out).transform([&] { return out; });
}

// As granny_codecs_fuzzer.cpp reads it.
Bytes section_seed(std::array<uint16_t, 3> quarters, const Bytes& payload) {
  Bytes seed = to_bytes(memory_of(quarters));
  seed.insert(seed.end(), payload.begin(), payload.end());
  return seed;
}

TEST(Oodle1, DecodesThreeBlocksInEitherByteOrder) {
  const std::array blocks{random_tokens(1, 2000), random_tokens(2, 400), random_tokens(3, 1600)};
  Bytes expected;
  for (const Tokens& block : blocks) std::ranges::copy(expand(block), std::back_inserter(expected));
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    EXPECT_EQ(from_oodle1(encode_oodle1(blocks, order), 2000, 2400, 4000, order), expected);
  }
  expect_fixture("oodle1.section", section_seed({1000, 500, 600}, encode_oodle1(blocks)));
}

// Long enough for every model to be thinned, and for more high parts of distances than the vector search holds.
TEST(Oodle1, DecodesALongBlockWithFarMatches) {
  const Tokens tokens = random_tokens(4, 900'000);
  EXPECT_TRUE(from_oodle1(encode_oodle1({Tokens(), tokens, {}}), 0, 900'000, 900'000) == expand(tokens));
}

// So many short tokens that the models of literals and distances grow old enough to have tables.
Tokens dense_tokens() {
  std::mt19937 random(12);
  Tokens tokens = literals_of(Bytes(4, 1));
  for (uint32_t done = 4; done < 4000; done += 4) {
    tokens.push_back({0, static_cast<uint32_t>(random() % 256 >> done / 4 % 3)});
    tokens.push_back({2, static_cast<uint32_t>(1 + random() % done)});
    tokens.push_back({0, static_cast<uint32_t>(random() % 40)});
  }
  return tokens;
}

TEST(Oodle1, DecodesDenseTokensAndNoticesAChangeToAnyByte) {
  const Bytes expected = expand(dense_tokens());
  const Bytes payload = encode_oodle1({dense_tokens(), {}, {}});
  EXPECT_EQ(from_oodle1(payload, 4000, 4000, 4000), expected);
  expect_fixture("oodle1_dense.section", section_seed({1000, 1000, 1000}, payload));

  // The codec has no checksum, so damage may give other bytes. The headers and the last bytes hold slack.
  for (size_t at = 36; at + 8 < payload.size(); ++at) {
    Bytes changed = payload;
    changed[at] ^= 0x80 >> at % 4;
    const Result<Bytes> result = from_oodle1(changed, 4000, 4000, 4000);
    EXPECT_TRUE(result ? *result != expected : code_of(result) == kCorrupt.id) << at;
  }
}

TEST(Oodle1, RealignsStreamsOfEveryLength) {
  for (size_t size = 1; size <= 17; ++size) {
    Bytes expected(size + 9);
    std::fill_n(expected.begin(), size + 1, 0xC0);
    expected.front() = 0x40;
    expected[size] = 0x80;
    EXPECT_EQ(to_bytes(ByteView(oodle1::realigned(Bytes(size, 0x81))).first(expected.size())), expected) << size;
  }
}

TEST(Oodle1, RefusesDamage) {
  const Tokens tokens = random_tokens(5, 3000);
  const Bytes payload = encode_oodle1({tokens, {}, {}});
  EXPECT_EQ(code_of(from_oodle1(ByteView(payload).first(35), 3000, 3000, 3000)), kCorrupt.id);
  EXPECT_EQ(code_of(from_oodle1(ByteView(payload).first(payload.size() / 2), 3000, 3000, 3000)), kCorrupt.id);
  EXPECT_EQ(code_of(from_oodle1(payload, 3000, 2000, 3000)), kCorrupt.id);
  EXPECT_EQ(code_of(from_oodle1(Bytes(100), 8, 8, 8)), kCorrupt.id);
  EXPECT_EQ(code_of(from_oodle1(encode_oodle1({Tokens{{0, 7}, {4, 2}}, {}, {}}), 5, 5, 5)), kCorrupt.id);
  EXPECT_EQ(code_of(from_oodle1(encode_oodle1({Tokens{{0, 7}, {9, 1}}, {}, {}}), 5, 5, 5)), kCorrupt.id);
}

TEST(BitKnit, DecodesAcrossChunks) {
  const Tokens tokens = random_tokens(6, 300'000);
  EXPECT_TRUE(from_bitknit(encode_bitknit(tokens), 300'000) == expand(tokens));
  expect_fixture("bitknit.section", section_seed({2000, 0, 0}, encode_bitknit(random_tokens(7, 8000))));
}

TEST(BitKnit, CopiesStoredChunksOfAnyLength) {
  const Tokens tokens = literals_of(expand(random_tokens(8, 70'001)));
  for (const size_t stored : {0, 1})
    EXPECT_TRUE(from_bitknit(encode_bitknit(tokens, stored), 70'001) == expand(tokens));
}

TEST(BitKnit, ReachesBackMoreThanTwoMegabytes) {
  Tokens tokens = random_tokens(9, 1000);
  tokens.insert(tokens.end(), 600, {8000, 3});
  tokens.insert(tokens.end(), {{500, 4'800'900}, {0, 1}, {40, 2'200'000}});
  const Bytes expected = expand(tokens);
  EXPECT_TRUE(from_bitknit(encode_bitknit(tokens), expected.size()) == expected);
}

TEST(BitKnit, RefusesEveryCutAndABadMatch) {
  const Bytes payload = encode_bitknit(random_tokens(10, 2000));
  for (size_t size = 0; size < payload.size(); ++size) {
    EXPECT_EQ(code_of(from_bitknit(ByteView(payload).first(size), 2000)), kCorrupt.id) << size;
  }
  EXPECT_EQ(code_of(from_bitknit(encode_bitknit({{0, 7}, {4, 2}}), 5)), kCorrupt.id);
  EXPECT_EQ(code_of(from_bitknit(encode_bitknit({{0, 7}, {9, 1}}), 5)), kCorrupt.id);
}

TEST(CodecTools, VectorSearchAgreesWithThePortableOne) {
  std::mt19937 random(11);
  for (int trial = 0; trial < 2000; ++trial) {
    std::array<uint16_t, kSearchWidth> edges{};
    for (uint16_t& edge : edges) edge = random() % 0x8000 >> (trial % 12);
    std::ranges::sort(edges);
    const uint32_t value = trial % 2 == 0 ? edges[random() % kSearchWidth] : random() % 0x8000;
    EXPECT_EQ(count_edges(edges.data(), value), count_edges_portably(edges.data(), value));
  }
}

}  // namespace
}  // namespace granary::granny
