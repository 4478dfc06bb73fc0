#pragma once

// The Keeper: what his skeleton, models, textures and clips share. His right is -X.

#include "asset/clip.hpp"
#include "sample/shapes.hpp"

namespace granary::sample::keeper {

inline constexpr std::string_view kName = "keeper";
inline constexpr std::string_view kWheatTexture = "ymir work/pc/keeper/keeper_wheat.dds";
inline constexpr std::string_view kHairTexture = "ymir work/pc/keeper/hair/hair.dds";
inline constexpr std::string_view kPitchforkTexture = "ymir work/item/weapon/pitchfork.tga";

// --- keeper_skeleton.cpp ---

inline constexpr std::string_view kRoot = "Bip01", kPelvis = "Bip01 Pelvis", kSpine = "Bip01 Spine",
                                  kChest = "Bip01 Spine1", kNeck = "Bip01 Neck", kHead = "Bip01 Head",
                                  kPonytail = "Bip01 Ponytail1", kSheaf = "Sheaf", kGrip = "equip_right_hand";

struct Side {
  float sign;  // Of X.
  std::string_view upper_arm, forearm, hand, thigh, calf, foot;
};
inline constexpr std::array<Side, 2> kSides{{
    {1, "Bip01 L UpperArm", "Bip01 L Forearm", "Bip01 L Hand", "Bip01 L Thigh", "Bip01 L Calf", "Bip01 L Foot"},
    {-1, "Bip01 R UpperArm", "Bip01 R Forearm", "Bip01 R Hand", "Bip01 R Thigh", "Bip01 R Calf", "Bip01 R Foot"},
}};

// Where a bone is in the bind pose, in model space.
const Transform& joint(std::string_view bone);

// From a fist's space to model space. The origin is the middle of the grip, Z runs along it towards the thumb, and
// the wrist lies towards +Y.
mat4 fist_frame(const Side& side);

// A model with a skeleton and nothing else. Hair has only the bones that lead to the head and the ponytail.
Model bare_model();
Model bare_hair_model();

// --- keeper_model.cpp ---

// Shapes that are painted by position.
Shape tunic_shape();
Shape head_shape();
inline constexpr vec3 kHeadCentre{0, -1, 135};
inline constexpr float kBeltHeight = 74;

Model body_model(float detail);
// With no basket on his back, and no wheat in his hat. The textures are package names.
Model plain_model(std::string_view clothes, std::string_view face);
Model ponytail_model();
Model beard_model();
Model pitchfork_model();

// --- keeper_textures.cpp ---

// The body's texture.
inline constexpr Patch kTunic{0, 0, 320, 224, 2}, kHat{0, 224, 320, 160, 2}, kBelt{0, 384, 320, 32, 2},
    kScarf{0, 416, 192, 96, 2}, kLinen{192, 416, 128, 96, 2}, kSleeve{320, 0, 96, 96, 2}, kBoot{320, 96, 96, 96, 2},
    kTrouser{416, 0, 96, 96, 2}, kMendedTrouser{416, 96, 96, 96, 2}, kBasket{320, 192, 192, 96, 2},
    kLocks{320, 288, 96, 96, 4}, kFlesh{416, 288, 48, 48, 8}, kRosy{464, 288, 48, 48, 8}, kBrass{416, 336, 48, 48, 8},
    kSole{464, 336, 48, 48, 8}, kLeather{320, 384, 96, 128, 4}, kRibbon{416, 384, 96, 128, 4};
// The hair's and the pitchfork's textures.
inline constexpr Patch kHairLocks{0, 0, 384, 512, 16}, kHairRibbon{384, 0, 128, 512, 32};
inline constexpr Patch kWood{0, 0, 256, 512, 32}, kIron{256, 0, 256, 512, 32};

struct Outfit {
  vec3 tunic, trim, trousers, scarf;
};
inline constexpr Outfit kWorkClothes{rgb(0x2f8f8c), rgb(0xf2c65a), rgb(0x4d5a80), rgb(0xd9432f)};
inline constexpr Outfit kFeastClothes{rgb(0xb5323c), rgb(0xf7dc8a), rgb(0x3b4a3c), rgb(0x3f8f58)};

// In all but the wheat, alpha is gloss.
Image body_texture(const Outfit& outfit, uint32_t size);
Image face_texture(uint32_t width);
Image wheat_texture();
Image hair_texture(vec3 ribbon);
Image pitchfork_texture();
// What shining things reflect.
Image sphere_map(vec3 tint);

// --- keeper_clips.cpp ---

Clip idle_clip();
Clip walk_clip();
// Attacks with the pitchfork.
Clip thrust_clip();
Clip sweep_clip();
Clip riding_idle_clip();
Clip riding_run_clip();

}  // namespace granary::sample::keeper
