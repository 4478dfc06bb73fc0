#pragma once

//   .msm ---- plan_actor ----+                    +-- write_actor, write_variant --> cooked
//                            +---- ActorPlan -----+
//   cooked -- read_actor ----+                    +-- dress --> Actor --> picture, pose, glTF
//
// A shape or a hair is planned in a step of its own. A player's script has hundreds, of which one is worn; and editing
// one must cook no other.

#include <functional>

#include "kinds/actor/script.hpp"

namespace granary::granny {
struct Document;
}

namespace granary::kinds {

// It reads the motion list, but no .msa and no model.
ActorPlan plan_actor(const FileSource& files, const Race& race, Diagnostics& warnings);

// A model or a skin that is missing is a warning. `script` is the package that the variant's paths start from.
VariantPlan plan_variant(const FileSource& files, std::string_view script, const metin2::Variant& variant,
                         const VariantList& list, Diagnostics& warnings);

// All that `dress` needs to know of a script, of a cooked actor or of a lone model.
struct Figure {
  std::string package;
  ActorPlan plan;
  bool has_script = false;
  // The plan of one of its choices.
  std::function<Result<VariantPlan>(const VariantList&, const Choice&, Diagnostics&)> variant;
  // Why the plan has no base model, if the script names one.
  std::optional<Diagnostic> missing_model;
  const granny::Document* decoded = nullptr;  // The base model, if it has been read already.

  std::vector<Offer> shapes;  // Set by load_figure alone.
  std::vector<Offer> hairs;
};

// `files` must outlive the figure.
Figure figure_of(const FileSource& files, const Race& race, Diagnostics& warnings);
// From a script, or from what it was cooked to.
Result<Figure> load_figure(const Library& library, std::string_view script, Diagnostics& warnings);
Figure lone_figure(std::string_view model);
// One shape or hair by itself, as the body. `package` is its own, or its script's.
Figure variant_figure(std::string_view package, VariantPlan variant);

// A texture that was missing when it was cooked is a warning.
Result<VariantPlan> load_cooked_variant(const Library& library, std::string_view package, Diagnostics& warnings);

// As find_figure, of a script or of what it was cooked to. Empty if that cannot be read.
std::string model_of_script(const Library& library, std::string_view script);

}  // namespace granary::kinds
