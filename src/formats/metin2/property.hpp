#pragma once

// Property files say what the ids in a map's areadata.txt stand for.

#include "formats/metin2/script.hpp"

namespace granary::metin2 {

enum class PropertyKind : uint8_t { Building, DungeonBlock, Tree, Effect, Ambience, Unknown };

struct Property {
  uint32_t id = 0;  // Called a CRC, but it cannot be computed from anything.
  PropertyKind kind = PropertyKind::Unknown;
  std::string name;
  Reference file;      // The .gr2, .spt or .mse that is placed; none for an ambience.
  ScriptBlock fields;  // Every key of the file.

  bool operator==(const Property&) const = default;
};

// Whether a package name ends in .prb, .prd, .prt, .pre or .pra.
bool is_property_name(std::string_view name);

Result<Property> read_property(ByteView bytes, Diagnostics& warnings);

}  // namespace granary::metin2
