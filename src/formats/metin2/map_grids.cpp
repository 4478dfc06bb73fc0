#include "formats/metin2/map_grids.hpp"

#include "base/byte_reader.hpp"
#include "base/byte_writer.hpp"
#include "base/text.hpp"
#include "formats/metin2/map_codes.hpp"

namespace granary::metin2 {
namespace {

// A magic number, a width and a height.
using GridHeader = std::array<uint16_t, 3>;
constexpr GridHeader kAttributeHeader{2634, kSectorTiles, kSectorTiles};
constexpr GridHeader kWaterHeader{5426, kSectorCells, kSectorCells};

template <class T>
Result<std::vector<T>> read_square(ByteReader& reader, size_t side, std::string_view what) {
  const size_t start = reader.offset();
  const size_t size = start + reader.remaining();
  std::vector<T> values = reader.read_array<T>(side * side);
  if (reader.ok()) return values;
  return fail(kBadGrid, "it is cut short: it has {}, and {} x {} {} take {}", count_of(size, "byte"), side, side, what,
              start + side * side * sizeof(T));
}

Result<> read_header(ByteReader& reader, const GridHeader& wanted) {
  const auto header = reader.read<GridHeader>();
  if (!reader.ok()) return fail(kBadGrid, "it ends within its header");
  if (header[0] != wanted[0]) return fail(kBadGrid, "it starts with the number {}, not {}", header[0], wanted[0]);
  if (header == wanted) return {};
  return fail(kBadGrid, "its grid is {} x {}, not {} x {}", header[1], header[2], wanted[1], wanted[2]);
}

}  // namespace

Result<std::vector<uint16_t>> read_heights(ByteView bytes, Diagnostics& /*warnings*/) {
  ByteReader reader(bytes);
  return read_square<uint16_t>(reader, kHeightSide, "heights");
}

Result<Bytes> read_tiles(ByteView bytes, Diagnostics& /*warnings*/) {
  ByteReader reader(bytes);
  return read_square<uint8_t>(reader, kTileSide, "tiles");
}

Result<Bytes> read_attributes(ByteView bytes, Diagnostics& /*warnings*/) {
  ByteReader reader(bytes);
  GRANARY_CHECK(read_header(reader, kAttributeHeader));
  return read_square<uint8_t>(reader, kSectorTiles, "attributes");
}

Result<Water> read_water(ByteView bytes, Diagnostics& warnings) {
  ByteReader reader(bytes);
  GRANARY_CHECK(read_header(reader, kWaterHeader));
  const size_t count = reader.read<uint8_t>();
  if (!reader.ok()) return fail(kBadGrid, "it ends within its header");
  Water water;
  GRANARY_TRY(water.cells, read_square<uint8_t>(reader, kSectorCells, "cells"));

  // Old files have levels of 16 bits, which only their size tells.
  if (reader.remaining() == 2 * count) {
    for (const uint16_t level : reader.read_array<uint16_t>(count)) water.levels.push_back(level);
  } else {
    water.levels = reader.read_array<int32_t>(count);
  }
  if (!reader.ok()) return fail(kBadGrid, "it is cut short within its {}", count_of(count, "level"));

  size_t strays = 0;
  for (uint8_t& cell : water.cells) {
    if (cell == kDry || cell < count) continue;
    cell = kDry;
    ++strays;
  }
  if (strays > 0) {
    warnings.push_back(warning(kBadWaterLevel, "it has {}, and {} with a higher number", count_of(count, "level"),
                               count_of(strays, "cell")));
  }
  if (count == 0) water.cells.clear();
  return water;
}

Result<Image> read_shadows(ByteView bytes, Diagnostics& /*warnings*/) {
  ByteReader reader(bytes);
  GRANARY_TRY(const std::vector<uint16_t> pixels, read_square<uint16_t>(reader, kSectorTiles, "pixels"));
  Image image{PixelFormat::Rgba8, kSectorTiles, kSectorTiles, Bytes(pixels.size() * 4, 255)};
  for (size_t i = 0; i < pixels.size(); ++i) {
    for (size_t channel = 0; channel < 3; ++channel) {
      const int five_bits = pixels[i] >> (10 - 5 * channel) & 31;
      image.data[4 * i + channel] = static_cast<uint8_t>(five_bits << 3 | five_bits >> 2);
    }
  }
  return image;
}

Bytes write_attributes(ByteView attributes) {
  assert(attributes.size() == size_t{kSectorTiles} * kSectorTiles);
  ByteWriter out;
  out.write(kAttributeHeader);
  out.bytes(attributes);
  return out.take();
}

Bytes write_water(const Water& water) {
  assert(water.levels.size() <= kDry);
  ByteWriter out;
  out.write(kWaterHeader);
  out.write(static_cast<uint8_t>(water.levels.size()));
  out.bytes(water.cells.empty() ? Bytes(size_t{kSectorCells} * kSectorCells, kDry) : water.cells);
  out.bytes(memory_of(water.levels));
  return out.take();
}

Bytes write_shadows(const Image& shadows) {
  assert(shadows.format == PixelFormat::Rgba8 && shadows.width == kSectorTiles && shadows.height == kSectorTiles);
  std::vector<uint16_t> pixels(shadows.data.size() / 4);
  for (size_t i = 0; i < pixels.size(); ++i) {
    const uint8_t* rgb = &shadows.data[4 * i];
    pixels[i] = static_cast<uint16_t>(rgb[0] >> 3 << 10 | rgb[1] >> 3 << 5 | rgb[2] >> 3);
  }
  return to_bytes(memory_of(pixels));
}

}  // namespace granary::metin2
