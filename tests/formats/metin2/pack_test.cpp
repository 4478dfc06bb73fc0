#include "formats/metin2/pack.hpp"

#include <random>

#include <gmock/gmock.h>

#include "formats/metin2/codes.hpp"
#include "formats/metin2/compress.hpp"
#include "formats/metin2/decompress.hpp"
#include "formats/metin2/pack_writer.hpp"
#include "support/checks.hpp"
#include "support/pack_writer.hpp"

namespace granary::metin2 {
namespace {

using namespace std::string_view_literals;
using test::code_of;
using test::kKeys;
using test::must;

// Noise, runs, and repeats from near and far.
Bytes compressible(std::mt19937& random, size_t size) {
  Bytes bytes;
  while (bytes.size() < size) {
    const size_t length = 1 + random() % (random() % 8 == 0 ? 700 : 6);
    const size_t reach = std::min(bytes.size(), size_t{1} << random() % 17);
    const size_t distance = random() % 3 == 0 || reach == 0 ? 0 : 1 + random() % reach;
    for (size_t i = 0; i < length; ++i) bytes.push_back(distance == 0 ? random() : bytes[bytes.size() - distance]);
  }
  bytes.resize(size);
  return bytes;
}

Result<Bytes> unpack(const test::PackWriter& pack, const PackEntry& entry, const PackKeys& keys) {
  return unpack_entry(entry, to_bytes(pack.data().subspan(entry.offset, entry.size)), keys);
}

TEST(Lzo, UndoesBothOfLiblzosCompressors) {
  std::mt19937 random(1);
  for (size_t round = 0; round < 300; ++round) {
    const Bytes original = compressible(random, round < 40 ? round : random() % (round % 10 == 0 ? 200'000 : 5'000));
    Bytes out(original.size());
    ASSERT_TRUE(decompress_lzo(test::lzo_compress(original, round % 4 < 2), out)) << round;
    ASSERT_EQ(out, original) << round;
  }
}

TEST(Lzo, RefusesEveryPrefixAndAnyOtherSize) {
  std::mt19937 random(2);
  const Bytes packed = test::lzo_compress(compressible(random, 3000), true);
  Bytes out(3000);
  for (size_t size = 0; size < packed.size(); ++size) {
    ASSERT_FALSE(decompress_lzo(to_bytes(ByteView(packed).first(size)), out)) << size;
  }
  for (const size_t size : {0, 2999, 3001}) {
    Bytes other(size);
    EXPECT_FALSE(decompress_lzo(packed, other)) << size;
  }
}

TEST(Lzo, AgreesWithLiblzoOnDamagedStreams) {
  std::mt19937 random(3);
  const Bytes sound = test::lzo_compress(compressible(random, 4000), true);
  for (int round = 0; round < 3000; ++round) {
    Bytes packed = sound;
    packed[random() % packed.size()] = random();
    Bytes ours(4000);
    Bytes theirs(4000);
    lzo_uint size = theirs.size();
    const int status = lzo1x_decompress_safe(packed.data(), packed.size(), theirs.data(), &size, nullptr);
    const bool whole = (status == LZO_E_OK || status == LZO_E_INPUT_NOT_CONSUMED) && size == theirs.size();
    ASSERT_EQ(decompress_lzo(packed, ours), whole) << round;
    ASSERT_TRUE(!whole || ours == theirs) << round;
  }
}

TEST(Snappy, ReadsEachKindOfElement) {
  // The size, 4 literals, copies with offsets of one, two and four bytes, and a literal with a length byte.
  constexpr std::string_view kStream = "\x10\x0Cwxyz\x05\x04\x06\x09\x00\x0B\x01\x00\x00\x00\xF0\x01!?"sv;
  const PackEntry entry{.storage = Storage::EncryptedSnappy};
  const auto read = [&](std::string_view stream) {
    return unpack_entry(entry, test::wrap_stream(as_bytes(stream), 16, test::kDataKey, "MCSP"), kKeys);
  };
  EXPECT_EQ(as_text(must(read(kStream))), "wxyzwxyzwwxxxx!?");
  for (size_t size = 0; size < kStream.size(); ++size)
    EXPECT_EQ(code_of(read(kStream.substr(0, size))), kPackCorrupt.id);
}

TEST(Xtea, MatchesThePublishedVector) {
  // Key 00 01 .. 0F and the text "ABCDEFGH", as big-endian words.
  std::vector<uint32_t> words;
  for (int block = 0; block < 19; ++block) words.insert(words.end(), {0x497DF3D0, 0x72612CB5});
  Bytes bytes = to_bytes(memory_of(words));
  xtea_decrypt(bytes, {0x00010203, 0x04050607, 0x08090A0B, 0x0C0D0E0F});
  for (size_t i = 0; i < bytes.size(); i += 8) EXPECT_EQ(as_text(bytes).substr(i, 8), "DCBAHGFE") << i;
}

TEST(Pack, GivesBackEveryKindOfEntry) {
  std::mt19937 random(4);
  test::PackWriter pack;
  std::vector<Bytes> originals;
  for (const Storage storage : {Storage::Plain, Storage::Compressed, Storage::Encrypted}) {
    for (const size_t size : {0, 1, 256, 9000})
      pack.add("d:/a", originals.emplace_back(compressible(random, size)), storage);
  }
  for (const Bytes& index :
       {pack.index(), test::wrap(pack.index(), {}), test::wrap(pack.index(), kKeys.index, "MINE")}) {
    const std::vector<PackEntry> entries = must(read_pack_index(index, kKeys));
    ASSERT_EQ(entries.size(), originals.size());
    for (size_t i = 0; i < entries.size(); ++i) EXPECT_EQ(must(unpack(pack, entries[i], kKeys)), originals[i]) << i;
  }
}

TEST(Pack, TakesTheTwoSizesInEitherOrder) {
  test::PackWriter pack;
  pack.add("a", "text", Storage::Plain);
  Bytes index = pack.index();
  std::swap_ranges(&index[12 + 172], &index[12 + 176], &index[12 + 176]);
  EXPECT_EQ(as_text(must(unpack(pack, must(read_pack_index(index, {}))[0], {}))), "text");
}

TEST(Pack, TellsAMissingKeyFromAWrongOneAndFromDamage) {
  test::PackWriter pack;
  pack.add("a", "text", Storage::Encrypted).add("b", "text", Storage{4});
  const PackKeys swapped{kKeys.data, kKeys.index};
  Bytes index = test::wrap(pack.index(), kKeys.index);
  EXPECT_EQ(code_of(read_pack_index(index, {})), kPackNoKey.id);
  EXPECT_EQ(code_of(read_pack_index(index, swapped)), kPackWrongKey.id);
  const std::vector<PackEntry> entries = must(read_pack_index(index, kKeys));
  EXPECT_EQ(code_of(unpack(pack, entries[0], {})), kPackNoKey.id);
  EXPECT_EQ(code_of(unpack(pack, entries[0], swapped)), kPackWrongKey.id);
  EXPECT_EQ(code_of(unpack(pack, entries[1], kKeys)), kPackServerKey.id);
  store(&index[12], uint32_t{0xFFFFFFFF});
  EXPECT_EQ(code_of(read_pack_index(index, kKeys)), kPackCorrupt.id);
}

TEST(Pack, RefusesAnIndexCutAtAnyLengthOrWithEntriesOfAnotherSize) {
  test::PackWriter pack;
  pack.add("a", "text").add("b", "more");
  for (const Bytes& index : {pack.index(), test::wrap(pack.index(), kKeys.index)}) {
    for (size_t size = 0; size < index.size(); ++size) {
      ASSERT_EQ(code_of(read_pack_index(to_bytes(ByteView(index).first(size)), kKeys)), kPackCorrupt.id) << size;
    }
  }
  Bytes longer = pack.index();
  longer.resize(longer.size() + 2 * 20);
  EXPECT_EQ(code_of(read_pack_index(longer, kKeys)), kPackCorrupt.id);
}

TEST(Pack, ReadsBothFormsOfTheIndexFile) {
  for (const char* text :
       {"PACK\r\n*\r\nPatch\r\nd:/ymir work/ui/\r\nETC\r\npack/\r\npack\r\n", "pack\npatch\netc\nPack"}) {
    EXPECT_THAT(must(read_pack_order(as_bytes(text))), testing::ElementsAre("patch", "etc", "pack"));
  }
}

void expect_liblzo_decodes(const Bytes& bytes) {
  const Bytes stream = compress_lzo(bytes);
  Bytes decoded(bytes.size() + 1);
  lzo_uint size = decoded.size();
  ASSERT_EQ(lzo1x_decompress_safe(stream.data(), stream.size(), decoded.data(), &size, nullptr), LZO_E_OK);
  decoded.resize(size);
  ASSERT_TRUE(decoded == bytes) << bytes.size();
  ASSERT_LE(stream.size(), bytes.size() + bytes.size() / 16 + 8);
}

Bytes noise(std::mt19937& random, size_t size) {
  Bytes bytes(size);
  std::ranges::generate(bytes, std::ref(random));
  return bytes;
}

TEST(LzoCompressor, GivesWhatLiblzoDecodes) {
  std::mt19937 random(15);
  for (size_t size = 0; size < 800; ++size) {
    for (const Bytes& bytes : {noise(random, size), Bytes(size), compressible(random, size)}) {
      expect_liblzo_decodes(bytes);
    }
  }
  for (int round = 0; round < 40; ++round) expect_liblzo_decodes(compressible(random, random() % 200'000));
}

TEST(LzoCompressor, CopiesAtTheEdgesOfEachInstructionsReach) {
  std::mt19937 random(16);
  for (const size_t distance : {0x7FF, 0x800, 0x801, 0x4000, 0x4001, 0x7FFF, 0x8000, 0xBFFF, 0xC000, 0x10000}) {
    for (const size_t length : {4, 8, 9, 10, 33, 34, 264, 265, 288, 289}) {
      // Zeros lie between the two, so that the search does not hurry past the second.
      const Bytes repeated = noise(random, length);
      Bytes bytes(1 + distance + length + 20);
      std::ranges::copy(repeated, bytes.begin() + 1);
      const size_t without = compress_lzo(bytes).size();
      std::ranges::copy(repeated, &bytes[1 + distance]);
      expect_liblzo_decodes(bytes);
      if (distance >= 0xC000 || length < 30) continue;
      EXPECT_LT(compress_lzo(bytes).size(), without + length / 2);
    }
  }
}

TEST(PackWriter, EncryptsAsTheReferenceDoesWithTheStockPadding) {
  std::mt19937 random(17);
  for (size_t size = 0; size < 300; ++size) {
    const Bytes stream = noise(random, size);
    Bytes body = to_bytes("MCOZ");
    body.append_range(stream);
    body.resize((size + 19 + 7) / 8 * 8);
    test::xtea_encrypt(body, test::kDataKey);
    ByteWriter expected;
    expected.text("MCOZ");
    for (const size_t field : {body.size(), size, size_t{7}}) expected.write(static_cast<uint32_t>(field));
    expected.bytes(body);
    expected.zeros(4);
    EXPECT_EQ(wrap_lzo(stream, 7, test::kDataKey, "MCOZ"), expected.take());
  }
}

TEST(PackWriter, AddsToAnIndexHoweverItWasSaved) {
  const std::array first{std::string("new")};
  const std::array last{std::string("end")};
  EXPECT_EQ(extend_pack_order("", first, {}), "PACK\r\n*\r\nnew\r\n");
  EXPECT_EQ(extend_pack_order("\xEF\xBB\xBFPACK\npack/\na\n\n", first, last), "PACK\n*\nnew\npack/\na\n*\nend\n");
  EXPECT_EQ(extend_pack_order("pack \ra", first, last), "PACK\rnew\ra\rend\r");
  EXPECT_EQ(extend_pack_order("a\r\n", first, {}), "PACK\r\nnew\r\na\r\n");
}

}  // namespace
}  // namespace granary::metin2
