#pragma once

#include "base/diagnostic.hpp"

namespace granary::kinds {

inline constexpr Code kUnknownProperty{"unknown-property",
                                       "Add the file with that id under property/, or remove the objects."};
inline constexpr Code kDuplicateProperty{"duplicate-property-id", "Remove one file, or give it an id of its own."};
inline constexpr Code kUnknownTile{"unknown-tile",
                                   "Add that block to the texture set, or paint the tiles over. They draw white."};
inline constexpr Code kMissingSectorFile{"missing-sector-file",
                                         "Restore the file, or save the sector again in a map editor."};
inline constexpr Code kMissingMapSetting{"missing-map-setting",
                                         "Restore the map's setting.txt, or save the map again in a map editor."};
inline constexpr Code kMissingParentMap{"missing-parent-map",
                                        "Add that map, or correct ParentMapName in mapproperty.txt."};
inline constexpr Code kMapKey{"map-required-key", "Add or correct that line: the game needs it to load the file."};
inline constexpr Code kMissingSector{"missing-sector", "Add the sector's folder, or make MapSize smaller."};
inline constexpr Code kSectorOutside{"sector-outside-map", "Make MapSize larger, or remove the sector's folder."};
inline constexpr Code kTerrainSeam{"terrain-seam", "Smooth across the border in a map editor, and save both sectors."};
inline constexpr Code kMissingTextureSet{"missing-texture-set",
                                         "Add the file under textureset/, or correct TextureSet in setting.txt."};
inline constexpr Code kMissingEnvironment{
    "missing-environment", "Add the .msenv beside setting.txt or under ymir work/environment/, or correct its name."};

}  // namespace granary::kinds
