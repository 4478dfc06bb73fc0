#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "asset/math.hpp"

namespace granary {

// The numbers of these enumerations are stored in cooked files: add to the end, and never reorder.

// Direct3D's texture operations on arguments a and b. Each result is clamped to [0, 1].
enum class StageOp : uint8_t {
  SelectArg1,             // a
  SelectArg2,             // b
  Modulate,               // a * b
  Modulate2x,             // 2 * a * b
  Modulate4x,             // 4 * a * b
  Add,                    // a + b
  AddSigned,              // a + b - 0.5
  AddSigned2x,            // 2 * (a + b - 0.5)
  Subtract,               // a - b
  BlendTextureAlpha,      // mix(b, a, the alpha of this stage's texture)
  ModulateAlphaAddColor,  // a.rgb + a.alpha * b.rgb; for colour only
};

enum class StageArg : uint8_t {
  Texture,  // This stage's texture; white if it has none.
  Current,  // The result of the stage before; Diffuse in the first.
  Diffuse,  // The lit vertex colour.
  Factor,   // Material::factor.
};

enum class UvSource : uint8_t {
  Uv0,
  Uv1,
  Reflection,  // A sphere map, looked up by the camera-space reflection vector.
};

// What the alpha of the last stage does.
enum class AlphaMode : uint8_t {
  Opaque,  // Nothing. Metin2's armour keeps gloss there.
  Mask,    // Cuts the surface out where it is below Material::alpha_cutoff.
  Blend,   // Blends the surface, which is drawn last.
};

struct StageFunction {
  StageOp op = StageOp::Modulate;
  StageArg arg1 = StageArg::Texture;
  StageArg arg2 = StageArg::Current;

  bool operator==(const StageFunction&) const = default;
};

inline constexpr int32_t kNoTexture = -1;
inline constexpr size_t kMaxStages = 2;

// By default, texture times light.
struct TextureStage {
  int32_t texture = kNoTexture;  // Into Model::textures.
  UvSource uv = UvSource::Uv0;
  StageFunction colour;
  StageFunction alpha;

  bool operator==(const TextureStage&) const = default;
};

struct Material {
  std::string name;
  std::vector<TextureStage> stages{TextureStage{}};  // From 1 to kMaxStages.
  vec4 factor{1};
  bool has_opacity_map = false;  // What the file says; the alpha rules turn it into `alpha`.
  AlphaMode alpha = AlphaMode::Opaque;
  float alpha_cutoff = 0.5f;
  bool two_sided = false;
};

}  // namespace granary
