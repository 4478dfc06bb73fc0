#pragma once

#include "base/diagnostic.hpp"

namespace granary::kinds {

inline constexpr Code kNothingToImport{"import-nothing", "In Blender, export with your objects visible or selected."};
inline constexpr Code kImportTooLarge{"import-too-large", "In Blender, export fewer objects, bones or frames."};
inline constexpr Code kBadOriginal{"import-bad-original", "Give --like the .gr2 of a model, not that of a clip."};
inline constexpr Code kImportUnknownClip{"import-unknown-clip", "Give --clip one of the names that are listed."};
inline constexpr Code kImportUnknownBone{
    "import-unknown-bone", "In Blender, rename the bone, or move its weights to a bone that the original has."};
inline constexpr Code kMovedBones{"import-moved-bones",
                                  "In Blender, change the mesh and leave the armature as it was imported."};
inline constexpr Code kWrongScale{"import-scale",
                                  "One unit in Blender is one metre. Scale or move the object, and export it again."};
inline constexpr Code kNoUvMap{"import-no-uv", "In Blender's Edit Mode, select all and choose UV > Smart UV Project."};
inline constexpr Code kNoWeights{"import-no-weights",
                                 "In Blender, give every vertex a weight, or parent the object to a bone."};
inline constexpr Code kDropped{"import-dropped",
                               "In Blender, bake it into the mesh or its colour picture, or remove it."};
inline constexpr Code kBadPicture{"import-bad-picture", "In Blender, save the picture as PNG, and export a .glb."};
inline constexpr Code kTexturePath{"import-texture-path",
                                   "Give --texture-folder \"d:/ymir work/...\", or --texture OLD=NEW."};
inline constexpr Code kOldLod{"import-old-lod", "Remove the model's _lod_ files, or import over them too."};
inline constexpr Code kFrameRate{"import-frame-rate",
                                 "In Blender, set Output > Frame Rate to 30 or more before you import or animate."};

}  // namespace granary::kinds
