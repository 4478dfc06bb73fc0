#pragma once

#include "base/diagnostic.hpp"

namespace granary::metin2 {

inline constexpr Code kBadGrid{"map-grid-corrupt", "Restore the file, or save the sector again in a map editor."};
inline constexpr Code kBadWaterLevel{"map-water-level",
                                     "Paint that water again in a map editor. Until then it is dry."};
inline constexpr Code kBadSetting{"map-setting", "Correct that line of the map's setting.txt."};
inline constexpr Code kBadBlockFile{"map-list-corrupt", "Restore the file, or save it again in a map editor."};
inline constexpr Code kBadCollision{"mdatr-corrupt", "Restore the file, or export the model's collision again."};
inline constexpr Code kBadTree{"spt-corrupt", "Restore the file, or save it again."};

}  // namespace granary::metin2
