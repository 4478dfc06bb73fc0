#pragma once

// Puts an actor together. This is the only code that knows defaults, fall-backs, levels of detail, hands, roles and
// shine, so source files, cooked files and glTF all get the same figure.

#include "kinds/actor/plan.hpp"

namespace granary::kinds {

struct Dressed {
  Actor actor;
  Wardrobe wardrobe;
};

// All of the outfit but its weapon. A costume that is missing or broken gives the base model, and such hair none, with
// a warning. The actor has no parts if a lone file has no model.
Result<Dressed> dress(const Library& library, const Figure& figure, const Outfit& outfit, const OpenOptions& options,
                      Diagnostics& warnings);

// The same, into `opened`, whose clips the figure's are added to.
Result<> open_figure(Opened& opened, const Figure& figure, const Outfit& outfit, const OpenOptions& options,
                     Diagnostics& warnings);

// The package of the model that `dress` would take for the script's body, without loading it. Empty if there is none.
std::string body_model(const Library& library, std::string_view script, std::optional<int> shape);

// The models of a weapon or a sash, at the outfit's level of detail and with its shine. Never empty.
struct Carried {
  std::vector<Model> models;
  std::string package;
};
Result<Carried> load_carried(const LibraryFile& file, const Outfit& outfit, const OpenOptions& options,
                             Diagnostics& warnings);

// Puts a weapon in the actor's hands. It may come from another library. `usual` is what the tables say of its kind.
Result<> hold(Actor& actor, const LibraryFile& weapon, const Outfit& outfit, const OpenOptions& options,
              Diagnostics& warnings, Hands usual = Hands::ByWeapon);

// Empty where there is no such bone.
struct HandBones {
  std::string right;
  std::string left;
};
HandBones hand_bones(std::span<const std::string> names);
std::vector<std::string> bone_names(const Skeleton& skeleton);

// The bones of `body` that hold the weapon of that name; none, with a warning, if it has no hand.
std::vector<std::string> weapon_bones(const Skeleton& body, std::string_view weapon, Hands hands,
                                      Diagnostics& warnings);

// Adds a part for each model.
void add_parts(Actor& actor, std::vector<Model> models, std::string_view package,
               Attachment attachment = Attachment::Body);

}  // namespace granary::kinds
