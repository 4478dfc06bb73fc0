#pragma once

// Dresses a figure: a script's shape with its skins, hair, a weapon, a level of detail and shine.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "asset/actor.hpp"
#include "content/clips.hpp"
#include "content/models.hpp"

namespace granary::content {

enum class Hands : uint8_t {
  ByWeapon,  // Bows left, daggers in both, the rest right: told by the file's item number or its name.
  Right,
  Left,
  Both,
};

struct ActorOptions {
  std::string model;         // One of a file's several models; empty for all.
  std::optional<int> shape;  // By default shape 0, or the base model if there is none.
  std::optional<int> hair;   // By default hair 0, if there is one.
  std::string weapon;        // A file, or a virtual path.
  Hands hands = Hands::ByWeapon;
  int shine = 0;  // From 0 to 100.
  int lod = 0;    // 0 is the full model.
  AlphaRule alpha = AlphaRule::Default;
  bool decode_textures = true;  // See ModelOptions.
  // Whether a lone Granny file lists the clips around it as its own. They can be played by name either way.
  bool nearby_clips = false;
  // Whether a file with bones but no mesh opens as it is, and not as kNothingToShow, if no model is found for it.
  bool allow_bare_skeleton = false;
};

// A shape or a hair that can be asked for.
struct VariantEntry {
  int index = 0;
  std::string model;    // A package name.
  bool present = true;  // Whether that model is there. Scripts name costumes that were never shipped.
};

// An .msm, and the package that its paths start from.
struct Race {
  std::string package;
  metin2::RaceScript script;
};

Result<Race> load_race(const FileSource& files, std::string_view package, Diagnostics& warnings);

// The model that a shape or a hair wears. A shape that names none has the base model.
const metin2::Reference& model_of(const Race& race, const metin2::Variant& variant);

// The package of the race's motion list; empty if it has none.
std::string find_motion_list(const FileSource& files, const Race& race);

// From its motion list; if it has none, from the folder of its base model.
std::vector<ClipEntry> race_clips(const FileSource& files, const Race& race, Diagnostics& warnings);

std::vector<VariantEntry> list_variants(const FileSource& files, const Race& race,
                                        std::span<const metin2::Variant> variants);

// `wanted` if it is among `indices`, else an error that lists them. By default 0, if that is there. `code` is
// kUnknownShape or kUnknownHair.
Result<std::optional<int>> choose_variant(std::span<const int> indices, std::optional<int> wanted, const Code& code);

struct DressedActor {
  Actor actor;
  std::optional<int> shape;
  std::optional<int> hair;
  int lod_count = 1;
};

// All of `options` but the weapon. A missing costume gives the base model, and missing hair none, with a warning.
Result<DressedActor> dress_race(const FileSource& files, const Race& race, const ActorOptions& options,
                                TextureCache* cache, Diagnostics& warnings);

// The same for a Granny file with no script. It has no parts if the file has no model.
Result<DressedActor> dress_model(const FileSource& files, std::string_view package, const granny::Document& document,
                                 const ActorOptions& options, TextureCache* cache, Diagnostics& warnings);

// Loads `package` from `files` and puts it in the actor's hands.
Result<> add_weapon(Actor& actor, const FileSource& files, std::string_view package, const ActorOptions& options,
                    TextureCache* cache, Diagnostics& warnings);

// Hair and weapons follow an actor's first part, so that must be the model with most bones and not a prop beside it.
void put_figure_first(std::span<Model> models);

// Empty where the skeleton has no such bone.
struct HandBones {
  std::string right;
  std::string left;
};
HandBones hand_bones(const Skeleton& body);

// The bones of `body` that hold the weapon of that name; none, with a warning, if it has no hand.
std::vector<std::string> weapon_bones(const Skeleton& body, std::string_view weapon, Hands hands,
                                      Diagnostics& warnings);

inline constexpr int kMaxLod = 5;

// "a/b_lod_01.gr2" for "a/b.gr2" and 1; and whether a name is such a one.
std::string lod_name(std::string_view package, int lod);
bool is_lod_name(std::string_view package);

// The package of that level, or of the nearest finer one that is there.
std::string nearest_lod(const FileSource& files, std::string_view package, int lod);
// One more than the coarsest level that is there.
int lod_count(const FileSource& files, std::string_view package);

}  // namespace granary::content
