// Oodle1 and BitKnit. An input is three 16-bit numbers, then a payload: the expanded size and the two stops, each
// divided by four.
// Seeds: *.section

#include "base/byte_reader.hpp"
#include "formats/granny/codecs.hpp"
#include "support/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace granary;
  ByteReader reader({data, size});
  Bytes out(4 * size_t{reader.read<uint16_t>()});
  const uint32_t stop0 = 4 * reader.read<uint16_t>();
  const uint32_t stop1 = 4 * reader.read<uint16_t>();
  const ByteView payload = reader.bytes(reader.remaining());
  if (!granny::decode_bitknit(payload, out)) {
    std::ignore = granny::decode_oodle1(payload, stop0, stop1, std::endian::little, out);
  }
  return 0;
}
