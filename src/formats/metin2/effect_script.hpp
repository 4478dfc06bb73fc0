#pragma once

// Effect scripts (.mse). Their numbers are read straight into the records that the runtime plays, with Direct3D's
// enumerations resolved, and brought within the player's limits.

#include <array>

#include "formats/metin2/script.hpp"
#include "runtime/effect_layout.hpp"

namespace granary::metin2 {

using EffectCurve = std::vector<layout::Key>;

struct EffectEmitter {
  layout::EmitterRules rules{};
  std::array<EffectCurve, layout::kEmitterCurveCount> curves;
  std::vector<Reference> textures;
};

// How one mesh of an .mde is drawn.
struct EffectElement {
  layout::MeshRules rules{};
  EffectCurve alpha;
};

struct EffectBlock {
  uint32_t line = 0;
  float start = 0;
  uint32_t cycles = 1;  // 0 is for ever.
  std::vector<layout::PathKey> path;

  std::optional<EffectEmitter> emitter;  // Without one, the block plays the meshes of a file.
  Reference mesh_file;
  std::vector<EffectElement> elements;  // For the file's meshes in order,
  EffectElement plain_element;          // and for those that it has beyond them.
};

using EffectScript = std::vector<EffectBlock>;

// What it cannot play as written is a warning.
EffectScript effect_of(const ScriptBlock& script, Diagnostics& warnings);
Result<EffectScript> read_effect_script(ByteView bytes, Diagnostics& warnings);

// A block that plays meshes for ever, as a script does that says nothing of them but their pace.
EffectBlock looping_mesh_block(float frame_delay);

}  // namespace granary::metin2
