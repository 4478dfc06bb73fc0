#pragma once

// The binary grids in a sector's folder, laid out as Sector holds them. The readers are safe on any bytes, and
// ignore spare ones at the end.

#include "asset/world.hpp"
#include "base/result.hpp"

namespace granary::metin2 {

struct Water {
  Bytes cells;                  // As Sector::water.
  std::vector<int32_t> levels;  // In the units of height.raw. Fewer than 256.

  bool operator==(const Water&) const = default;
};

Result<std::vector<uint16_t>> read_heights(ByteView bytes, Diagnostics& warnings);  // height.raw
Result<Bytes> read_tiles(ByteView bytes, Diagnostics& warnings);                    // tile.raw
Result<Bytes> read_attributes(ByteView bytes, Diagnostics& warnings);               // attr.atr
Result<Water> read_water(ByteView bytes, Diagnostics& warnings);                    // water.wtr
Result<Image> read_shadows(ByteView bytes, Diagnostics& warnings);                  // shadowmap.raw, as Rgba8

// Heights and tiles have no header: their memory is their file.
Bytes write_attributes(ByteView attributes);
Bytes write_water(const Water& water);
Bytes write_shadows(const Image& shadows);

}  // namespace granary::metin2
