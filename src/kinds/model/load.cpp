#include "kinds/model/load.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/cooked/scene.hpp"
#include "formats/granny/codes.hpp"
#include "formats/granny/reader.hpp"
#include "kinds/cooked_file.hpp"
#include "kinds/game_folders.hpp"
#include "kinds/model/codes.hpp"
#include "kinds/model/remaps.hpp"
#include "kinds/model/untextured.hpp"
#include "kinds/resolver.hpp"
#include "kinds/texture/slot.hpp"

namespace granary::kinds {
namespace {

void add_texture_named_after(const FileSource& files, std::string_view package, Model& model) {
  const std::string twin = texture_named_after(package);
  if (!model.textures.empty() || model.meshes.empty() || !files.contains(twin)) return;
  model.textures.push_back({.path = std::string(file_name_of(twin))});
  for (Material& material : model.materials) material.stages[0].texture = 0;
}

std::vector<Model> make_models(const FileSource& files, std::string_view package, const granny::Document& document,
                               Diagnostics& warnings) {
  const granny::Rules rules = package.starts_with(kAssetFolder) ? granny::Rules::Metin2 : granny::Rules::Guess;
  std::vector<Model> models = granny::make_models(document, rules, warnings);
  for (Model& model : models) add_texture_named_after(files, package, model);
  return models;
}

// As the file has them, with no external texture loaded.
Result<std::vector<Model>> read_models(const Library& library, std::string_view package,
                                       const granny::Document* decoded, Diagnostics& warnings) {
  if (library.is_cooked) return open_cooked(library, package, GRANARY_KIND_SCENE).transform(cooked::read_models);
  if (decoded != nullptr) return make_models(*library.files, package, *decoded, warnings);
  GRANARY_TRY(const granny::Document document, read_with(granny::read_document, *library.files, package, warnings));
  return make_models(*library.files, package, document, warnings);
}

Result<> keep_only(std::vector<Model>& models, const std::string& name) {
  auto chosen = std::ranges::find(models, name, &Model::name);
  if (chosen == models.end()) {
    chosen = std::ranges::find_if(models, [&](const Model& model) { return equal_ignoring_case(model.name, name); });
  }
  if (chosen == models.end()) {
    std::vector<std::string> names(models.size());
    std::ranges::transform(models, names.begin(), &Model::name);
    return fail(kUnknownModel, "it has no model {}; it has {}", name, names.empty() ? "none" : join(names, ", "));
  }
  std::iter_swap(models.begin(), chosen);
  models.resize(1);
  return {};
}

// Finds and loads the textures of one file's models, which often share them, and so their faults.
class TextureFinder {
 public:
  TextureFinder(const Library& library, std::string_view package, Diagnostics& warnings)
      : library_(library), package_(package), warnings_(warnings) {}

  // Sets the slot's package. `remap` may be null.
  void find(TextureSlot& slot, const Remap* remap) {
    slot.is_skin = remap != nullptr;
    if (remap != nullptr && !remap->keeps) {
      slot = {.path = remap->to_path, .package = remap->to, .is_skin = true};
    } else if (slot.image) {
      return;
    } else if (!library_.is_cooked) {
      Result<std::string> found = follow(*library_.files, {slot.path}, kNeedTexture, package_);
      if (!found) warn(std::move(found.error()));
      slot.package = found.value_or("");
    } else if (slot.package.empty()) {
      warn(missing_when_cooked(kNeedTexture, slot.path));
    }
  }

  void load(TextureSlot& slot) {
    if (slot.package.empty()) return;
    if (library_.is_cooked && !library_.files->contains(slot.package)) {
      warn(missing(kNeedTexture, {slot.path}, {.searched = {library_.file_of(slot.package)}}, {}));
      return;
    }
    load_slot_image(library_, slot, warnings_);
  }

 private:
  void warn(Diagnostic problem) { warn_once(warnings_, std::move(problem)); }

  const Library& library_;
  std::string_view package_;
  Diagnostics& warnings_;
};

// A model is cooked once, with the role of its own place, and cannot become one-sided again. So a role that a script
// or a map gives is laid over that one, for source files too. Gives the role that chooses the alpha rule.
ModelRole take_role(Model& model, std::string_view package, std::optional<ModelRole> given) {
  const ModelRole own = role_of(package, model);
  if (!given) return own;
  for (Material& material : model.materials) material.two_sided = material.two_sided || own == ModelRole::Character;
  model.is_metin2 = true;
  model.basis = kMetin2Basis;
  return *given;
}

}  // namespace

bool is_granny_name(std::string_view package) { return package.ends_with(".gr2") || package.ends_with(".fgx"); }

Result<std::vector<Model>> load_models(const Library& library, std::string_view package, const ModelOptions& options,
                                       Diagnostics& warnings) {
  const std::string file = library.file_of(package);
  Diagnostics found;
  GRANARY_TRY(std::vector<Model> models, read_models(library, package, options.decoded, found));
  if (!options.model.empty()) GRANARY_CHECK(in_file(file, keep_only(models, options.model)));
  drop_collision_shapes(models, package);
  if (std::optional<Diagnostic> white = find_untextured(models)) found.push_back(std::move(*white));

  const std::vector<std::string> paths = slot_paths(models);
  // A cooked variant lists the slots of all its levels of detail.
  if (!library.is_cooked) append(found, unmatched_remaps(package, paths, options.remaps), options.script);
  const std::vector<const Remap*> remaps = match_remaps(paths, options.remaps);

  // The cook has applied the default rules already, and to pixels that were not yet compressed.
  const bool has_rules = library.is_cooked && !options.role && options.alpha == AlphaRule::Default;
  TextureFinder textures(library, package, found);
  auto remap = remaps.begin();
  for (Model& model : models) {
    const ModelRole role = take_role(model, package, options.role);
    const bool needs_pixels = options.decode_textures || (!has_rules && uses_histogram(model, options.alpha));
    for (TextureSlot& slot : model.textures) {
      textures.find(slot, *remap++);
      if (needs_pixels) textures.load(slot);
    }
    if (!has_rules) apply_material_rules(model, role, options.alpha);
    for (TextureSlot& slot : model.textures) {
      if (!options.decode_textures && !slot.package.empty()) slot.image = nullptr;
    }
  }
  drop_embedded_warnings(found);
  append(warnings, std::move(found), file);
  return models;
}

std::vector<Model> load_rigs(const Library& library, std::string_view package, const granny::Document* decoded) {
  Diagnostics ignored;
  std::vector<Model> models = read_models(library, package, decoded, ignored).value_or(std::vector<Model>());
  drop_collision_shapes(models, package);
  std::vector<Model> rigs;
  for (const Model& model : models) {
    if (!model.meshes.empty()) rigs.push_back(cooked::rig_of(model));
  }
  return rigs;
}

void drop_embedded_warnings(Diagnostics& of_one_file) {
  if (std::ranges::contains(of_one_file, kMissingTexture.id, &Diagnostic::code)) return;
  std::erase_if(of_one_file, [](const Diagnostic& problem) { return problem.is(granny::kEmbeddedTexture); });
}

std::string texture_named_after(std::string_view package) { return std::string(without_extension(package)) + ".dds"; }

}  // namespace granary::kinds
