#pragma once

// .msm: the models, skins and effects of a monster, NPC, player class or item.

#include "asset/combat.hpp"
#include "formats/metin2/script.hpp"

namespace granary::metin2 {

// Where the model uses `source`, draw `target`.
struct SkinRemap {
  Reference source;
  Reference target;  // May be absent: the skin then stays.

  bool operator==(const SkinRemap&) const = default;
};

// A shape or a hair. Its paths are whole: the script's folder is joined to them already.
struct Variant {
  int32_t index = 0;  // What the game asks for; sparse, and unrelated to the block's number.
  uint32_t line = 0;
  Reference model;  // A shape with none dresses the base model.
  std::vector<SkinRemap> skins;

  bool operator==(const Variant&) const = default;
};

// Its model and skins.
std::vector<Reference> files_of(const Variant& variant);

// An effect that plays for as long as the model shows.
struct ScriptEffect {
  Reference file;
  std::string bone;  // Empty unless it is attached to it.
  vec3 position{0};

  bool operator==(const ScriptEffect&) const = default;
};

struct RaceScript {
  Reference base_model;         // May be absent, as in a guild's trees.
  Reference motion_list;        // If absent, motlist.txt beside the script.
  std::vector<Variant> shapes;  // In file order, each index once.
  std::vector<Variant> hair;
  std::vector<Reference> extras;      // Effects, sounds, icons, collision, trees, sashes, and all in unknown groups.
  std::vector<ScriptEffect> effects;  // Their files are among the extras too.
  std::vector<BodySphere> spheres;

  bool operator==(const RaceScript&) const = default;
};

Result<RaceScript> read_race_script(ByteView bytes, Diagnostics& warnings);

}  // namespace granary::metin2
