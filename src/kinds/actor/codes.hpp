#pragma once

#include "base/diagnostic.hpp"

namespace granary::kinds {

inline constexpr Code kUnknownShape{"unknown-shape", "Give --shape one of the numbers listed."};
inline constexpr Code kUnknownHair{"unknown-hair", "Give --hair one of the numbers listed."};
inline constexpr Code kNoHand{"no-hand", "Give weapons to a model with an equip_right or equip_right_hand bone."};
inline constexpr Code kNoSpine{"no-spine", "Give sashes to a model with a bone named Bip01 Spine2."};
inline constexpr Code kNoSaddle{"no-saddle", "Give --mount the number of a race whose model has a bone named saddle."};
inline constexpr Code kNoRidingClip{"no-riding-clip", "Add the rider's clips in a folder horse/ beside its model."};
inline constexpr Code kUnknownNumber{"unknown-number",
                                     "Look the number up with `granary find NAME`, or name the client with --root."};
inline constexpr Code kCookedByNumber{"cooked-by-number",
                                      "Open the source script, or use --shape, --hair and --weapon."};
inline constexpr Code kUnknownRace{"unknown-race", "Give --race one of the names listed."};
inline constexpr Code kForbiddenWearer{"forbidden-wearer", "Choose a race that may wear it, or another item."};
inline constexpr Code kItemNotShown{
    "item-not-shown", "Only armour, costumes, hair, weapons, sashes and mounts show on a figure. See `granary info`."};
inline constexpr Code kItemUndefined{"item-undefined",
                                     "Add the shape or hair to the race's script, or correct the item's value 3."};
inline constexpr Code kMissingLod{"missing-lod", "Add <model>_lod_NN.gr2 beside the model, or ask for a lower --lod."};
inline constexpr Code kMissingCostume{"missing-costume", "Add the file, or remove the shape from the script."};
inline constexpr Code kMissingHair{"missing-hair", "Add the file, or remove the hair from the script."};
inline constexpr Code kMissingMotionList{
    "missing-motion-list", "Add motlist.txt beside the script. Without it the game plays none of the clips."};
inline constexpr Code kUnknownBone{"unknown-bone", "Choose one of the bones listed."};
inline constexpr Code kEffectIgnored{"effect-ignored", "Give --effect with a model or an actor."};
inline constexpr Code kTooManyEffects{"too-many-effects", "Remove some, or join them into fewer effect files."};

}  // namespace granary::kinds
