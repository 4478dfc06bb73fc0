#pragma once

#include "base/diagnostic.hpp"

namespace granary::content {

// Opening an input.
inline constexpr Code kUnknownInput{"unknown-input",
                                    "Name a .gr2, .msm or .msa file, a texture, a map's folder or a cooked file."};
inline constexpr Code kNothingToShow{"nothing-to-show", "Open a file that holds or names a model."};
inline constexpr Code kUnknownModel{"unknown-model", "Give --model one of the names listed."};
inline constexpr Code kUnknownShape{"unknown-shape", "Give --shape one of the numbers listed."};
inline constexpr Code kUnknownHair{"unknown-hair", "Give --hair one of the numbers listed."};
inline constexpr Code kUnknownMotion{"unknown-motion", "Give --motion one of the names listed, or a file."};
inline constexpr Code kNoAnimation{"no-animation", "Name a Granny file that holds an animation."};
inline constexpr Code kNoHand{"no-hand", "Give weapons to a model with an equip_right or equip_right_hand bone."};
inline constexpr Code kMissingLod{"missing-lod", "Add <model>_lod_NN.gr2 beside the model, or ask for a lower --lod."};

// References.
inline constexpr Code kMissingModel{"missing-model", "Add the model, or correct the path that names it."};
inline constexpr Code kMissingTexture{"missing-texture",
                                      "Add the texture, or correct the path that names it. Until then it draws white."};
inline constexpr Code kMissingClip{"missing-clip", "Add the .msa or animation, or correct the path that names it."};
inline constexpr Code kMissingMotionList{
    "missing-motion-list", "Add motlist.txt beside the script. Without it the game plays none of the clips."};
inline constexpr Code kMissingCostume{"missing-costume", "Add the file, or remove the shape from the script."};
inline constexpr Code kMissingHair{"missing-hair", "Add the file, or remove the hair from the script."};
inline constexpr Code kMissingEffect{"missing-effect", "Add the file, or correct the path that names it."};
inline constexpr Code kMissingSound{"missing-sound", "Add the sound, or correct the path that names it."};
inline constexpr Code kMissingRace{"missing-race", "Add the folder with its .msm, or remove the row of npclist.txt."};
inline constexpr Code kMissingFile{"missing-file", "Add the file, or correct the path that names it."};
inline constexpr Code kFoundByFallback{"found-by-fallback",
                                       "Move the file to the path that is named: the game may not look further."};
inline constexpr Code kSkinUnmatched{"skin-unmatched", "Set SourceSkin to a texture that the model uses."};
inline constexpr Code kClipMisfit{"clip-misfit", "Export the clip from the model's own skeleton, or list another."};

// A client as a whole.
inline constexpr Code kEmptyClient{"empty-client", "Name the folder that holds `ymir work/` or `pack/`."};
inline constexpr Code kUnknownCode{"unknown-code", "Correct the code in `[check] silence`."};
inline constexpr Code kDuplicateProperty{"duplicate-property-id", "Remove one file, or give it an id of its own."};
inline constexpr Code kShadowedFile{"shadowed-file", "Remove the hidden copies, unless a patch is meant to hide them."};
inline constexpr Code kUnusedFile{"unused-file", "Remove the file, unless the game's own code loads it."};
inline constexpr Code kIdenticalFile{"identical-file", "Keep one copy, and name that one everywhere."};

}  // namespace granary::content
