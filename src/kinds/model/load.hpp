#pragma once

// A Granny file's models with their textures, from the file itself or from what it was cooked to.

#include <span>
#include <string>
#include <vector>

#include "kinds/model/materials.hpp"
#include "kinds/opened.hpp"

namespace granary::granny {
struct Document;
}

namespace granary::kinds {

// Whether a package name ends in .gr2 or .fgx.
bool is_granny_name(std::string_view package);

struct ModelOptions {
  std::string model;  // Keeps only the model of this name; an unknown one is an error that lists the others.
  // Set by a script or a map, which also shows that the file is Metin2's. Otherwise role_of tells.
  std::optional<ModelRole> role;
  AlphaRule alpha = AlphaRule::Default;
  bool decode_textures = true;  // As in OpenOptions. If false, a texture is read only if the alpha rule needs it.
  std::span<const Remap> remaps;
  std::string script;                         // The package that `remaps` come from.
  const granny::Document* decoded = nullptr;  // The source file, if the caller has read it already.
};

// Empty for a file with only animations. A texture that is missing or broken is a warning, and draws white.
// Collision shapes are left out, unless `options.model` names one.
Result<std::vector<Model>> load_models(const Library& library, std::string_view package, const ModelOptions& options,
                                       Diagnostics& warnings);

// The skeletons of the file's models that have meshes. Empty if it cannot be read. `decoded` is as in ModelOptions.
std::vector<Model> load_rigs(const Library& library, std::string_view package,
                             const granny::Document* decoded = nullptr);

// An embedded image that cannot be decoded matters only if a texture then is missing: else its warning goes.
void drop_embedded_warnings(Diagnostics& of_one_file);

// The texture that a model gets if it names none: "a/b.dds" for "a/b.gr2".
std::string texture_named_after(std::string_view package);

}  // namespace granary::kinds
