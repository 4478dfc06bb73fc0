#pragma once

// What opening an input takes, and what it gives.

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "asset/actor.hpp"
#include "asset/actor_plan.hpp"
#include "asset/effect.hpp"
#include "asset/projectile.hpp"
#include "asset/world.hpp"
#include "base/noting_source.hpp"
#include "kinds/library.hpp"

namespace granary::kinds {

struct LoadedClip;
struct Riding;

enum class Hands : uint8_t {
  ByWeapon,  // Bows left, daggers in both, the rest right: told by the file's item number or its name.
  Right,
  Left,
  Both,
};

// What an actor wears.
struct Outfit {
  std::string model;         // One of a file's several models; empty for all.
  std::optional<int> shape;  // By default shape 0, or the base model if there is none.
  std::optional<int> hair;   // By default hair 0, if there is one.
  // These three are by the client's tables. A shape, a hair or a weapon that is named outright wins over an item's.
  std::string race;          // Who wears an `item:` input, such as "warrior_m". By default the first who may.
  std::vector<int> items;    // Vnums. Of two for one place, the later counts.
  std::optional<int> mount;  // The vnum of a mount, or of an item that calls one.
  std::string weapon;        // A file, a virtual path, or a name in the client's folder of weapons.
  Hands hands = Hands::ByWeapon;
  int shine = 0;  // From 0 to 100.
  int lod = 0;    // 0 is the full model.
  // Whether `shine` holds for items too, in place of their own.
  bool overrides_shine = false;
  // Each is a file or a virtual path, and may end in "@BONE".
  std::vector<std::string> effects;
};

// What decides whether a texture's alpha means transparency.
enum class AlphaRule : uint8_t {
  Default,    // Material for Metin2's files, Histogram for other games'.
  Material,   // Only where the material has an opacity map.
  Histogram,  // Where the texture has many clear texels and many solid ones.
};

// What becomes of the effects of an actor or a map.
enum class EffectUse : uint8_t {
  Name,  // They are not read.
  Play,
  Hide,
};

// How an input is loaded.
struct OpenOptions {
  AlphaRule alpha = AlphaRule::Default;
  // If false, models' texture slots get their packages, but images only where those are embedded.
  bool decode_textures = true;
  // Whether a lone model lists the clips around it as its own. They can be played by name either way.
  bool nearby_clips = false;
  // Whether a file with bones but no mesh opens as it is, and not as kNothingToShow, if no model is found for it.
  bool allow_bare_skeleton = false;
  bool trees = true;  // If false, a map's trees are left out.
  // Whether an `item:` input opens as its icon, even if it has more to show.
  bool wants_icon = false;
  EffectUse effects = EffectUse::Name;
  bool collision = false;  // Whether Actor::collision and World::collisions are read.
};

using SharedTexture = std::shared_ptr<const Texture>;

// An Actor has at least one part.
using Content = std::variant<Actor, World, SharedTexture, SharedEffect, SharedProjectile>;

// A shape or a hair, as it is offered to the user.
struct Offer {
  int id = 0;
  std::string model;    // A package.
  bool present = true;  // Whether that model is there. Scripts name costumes that were never shipped.

  bool operator==(const Offer&) const = default;
};

// What an actor could wear, and what it does.
struct Wardrobe {
  std::vector<Offer> shapes;
  std::vector<Offer> hairs;
  std::optional<int> shape;
  std::optional<int> hair;
  int lod_count = 1;  // With the full model.
};

// What the client's tables had to do with an input.
struct Numbered {
  std::string label;          // Of an `item:` or `mob:` input: "item 19, Sword+9". Else empty.
  std::optional<int> cells;   // An item's height in the inventory, if a table gives it.
  bool is_icon = false;       // The content is an item's icon.
  bool is_hair = false;       // The input is an item of hair.
  bool is_weapon = false;     // The content is a weapon's model, with no wearer.
  std::string race;           // Of the figure, if it is a player's: "warrior_m".
  std::string weapon_folder;  // Of the clips that suit the item in its hand: "onehand_sword".
};

struct Opened {
  Library library;
  std::string package;  // Without ".cooked". For a map it is its setting.txt, or "<map>/<sector>".
  Content content;

  // Notes all that `library` is asked for, later too, under the files' own names. Set by tasks::Opener.
  std::shared_ptr<const NotingSource> sources;
  // The same for a weapon that was named by its place on the disk, and so has a library of its own. May be null.
  std::shared_ptr<const NotingSource> weapon_sources;
  // Likewise for each such effect.
  std::vector<std::shared_ptr<const NotingSource>> effect_sources;

  // The rest is for actors.
  Wardrobe wardrobe;
  std::vector<ClipEntry> clips;
  // The input's own animations, which are the first of `clips`.
  std::vector<std::shared_ptr<const LoadedClip>> own_clips;
  // Set if the input itself is a clip, shown on the model that was found for it: its name in `clips`.
  std::string default_clip;
  // Set if the clips around this model can be played too, although `clips` leaves them out.
  std::string clips_around;
  // Set if it is mounted. Its first part then has one skeleton for mount and rider, and `clips` are the riding ones.
  std::shared_ptr<const Riding> riding;

  Numbered numbered;

  bool is_clip() const { return !default_clip.empty(); }
};

}  // namespace granary::kinds
