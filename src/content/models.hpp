#pragma once

// A Granny file's models with their textures found. Like every loader here it touches nothing but the FileSource,
// and its diagnostics name packages, never paths of this machine.

#include <span>
#include <string>
#include <vector>

#include "asset/model.hpp"
#include "base/file_source.hpp"
#include "formats/metin2/race_script.hpp"

namespace granary::granny {
struct Document;
}

namespace granary::content {

class TextureCache;

// What decides whether a texture's alpha is coverage.
enum class AlphaRule : uint8_t {
  Default,    // Material for Metin2's files, Histogram for other games'.
  Material,   // Only where the material has an opacity map.
  Histogram,  // Where the texture has many clear texels and many solid ones.
};

// The game chooses render states by the kind of object.
enum class ModelRole : uint8_t {
  ByPlace,    // As role_of says.
  Character,  // Never culled; opacity cuts out.
  Building,   // Culled unless marked two-sided; opacity blends.
};

// Building under zone/ and guild/, and Character under pc/, monster/, npc/, item/ and their like. Elsewhere a model
// with a skinned mesh is a character.
ModelRole role_of(std::string_view package, const Model& model);

struct ModelOptions {
  std::string model;  // Keeps only the model of this name; an unknown one is an error that lists the others.
  ModelRole role = ModelRole::ByPlace;
  AlphaRule alpha = AlphaRule::Default;
  // If false, TextureSlot::package is set, but `image` only where it is embedded, and a texture is read only if the
  // histogram rule needs it.
  bool decode_textures = true;
  TextureCache* cache = nullptr;
  std::span<const metin2::SkinRemap> skins;  // A remapped slot's `path` becomes the target's.
  std::string script;                        // The package that `skins` come from.
};

// Empty for a file with only animations. A texture that is missing or broken is a warning, and draws white.
Result<std::vector<Model>> load_models(const FileSource& files, std::string_view package, const ModelOptions& options,
                                       Diagnostics& warnings);

// The same, for a caller that has read the document itself.
Result<std::vector<Model>> load_models(const FileSource& files, std::string_view package,
                                       const granny::Document& document, const ModelOptions& options,
                                       Diagnostics& warnings);

// The second half of load_models, for a caller that has made the models itself: finds the textures, and sets each
// material's alpha mode and sidedness.
void dress_models(const FileSource& files, std::string_view package, std::span<Model> models,
                  const ModelOptions& options, Diagnostics& warnings);

// Drops all but the model of that name, or fails with kUnknownModel and the names.
Result<> keep_only(std::vector<Model>& models, const std::string& name);

// An embedded image that cannot be decoded matters only if a texture then is missing: else its warning goes.
void drop_embedded_warnings(Diagnostics& of_one_file);

// Sets Material::alpha, alpha_cutoff and two_sided. `role` is not ByPlace. The histogram rule reads the slots' images.
void apply_material_rules(Model& model, ModelRole role, AlphaRule rule);

// The remap of `skins` that applies to each texture path of a model, or null: by whole path, else by file name.
std::vector<const metin2::SkinRemap*> match_skins(std::span<const std::string> slot_paths,
                                                  std::span<const metin2::SkinRemap> skins);

// A warning, with its line but no file, for each remap that applies to none of the texture paths of `model`.
Diagnostics unmatched_skins(std::string_view model, std::span<const std::string> slot_paths,
                            std::span<const metin2::SkinRemap> skins);

// The texture that a model gets if it names none: "a/b.dds" for "a/b.gr2".
std::string texture_named_after(std::string_view package);

}  // namespace granary::content
