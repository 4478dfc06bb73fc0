#include "content/models.hpp"

#include <algorithm>

#include "asset/texture_alpha.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "content/codes.hpp"
#include "content/read.hpp"
#include "content/resolver.hpp"
#include "content/texture_cache.hpp"
#include "formats/granny/codes.hpp"
#include "formats/granny/reader.hpp"

namespace granary::content {
namespace {

// The game's test for characters is "above zero".
constexpr float kAnyAlpha = 0.5f / 255;

std::optional<ModelRole> role_by_folder(std::string_view package) {
  constexpr std::string_view kAssets = "ymir work/";
  if (!package.starts_with(kAssets)) return std::nullopt;
  package.remove_prefix(kAssets.size());
  if (package.starts_with("zone/") || package.starts_with("guild/")) return ModelRole::Building;
  for (const std::string_view kind : {"pc", "monster", "npc", "item", "pet", "mount"}) {
    if (package.starts_with(kind)) return ModelRole::Character;
  }
  return std::nullopt;
}

bool uses_histogram(const Model& model, AlphaRule rule) {
  return rule == AlphaRule::Histogram || (rule == AlphaRule::Default && !model.is_metin2);
}

void add_texture_named_after(const FileSource& files, std::string_view package, Model& model) {
  const std::string twin = texture_named_after(package);
  if (!model.textures.empty() || model.meshes.empty() || !files.contains(twin)) return;
  model.textures.push_back({.path = std::string(file_name_of(twin))});
  for (Material& material : model.materials) material.stages[0].texture = 0;
}

// Finds and loads textures for the models of one file, which often share them.
class Dresser {
 public:
  Dresser(const FileSource& files, std::string_view package, const ModelOptions& options)
      : files_(files), package_(package), options_(options) {}

  void dress(TextureSlot& slot, const metin2::SkinRemap* skin, bool decode) {
    const bool remapped = skin != nullptr && !skin->target.path.empty();
    if (remapped) slot = {.path = skin->target.path};
    if (slot.image) return;

    const std::string_view referrer = remapped && !options_.script.empty() ? options_.script : package_;
    const Resolved found = resolve_texture(files_, slot.path, referrer);
    if (!found) {
      warn(warning(kMissingTexture, "the texture {} is missing; {}", slot.path, found.places())
               .in(referrer)
               .at_line(remapped ? skin->target.line : 0));
      return;
    }
    slot.package = found.package;
    if (!decode) return;
    Diagnostics problems;
    Result<SharedTexture> texture = options_.cache ? options_.cache->load(files_, slot.package, problems)
                                                   : load_texture(files_, slot.package, problems);
    if (texture) slot.image = std::move(*texture);
    if (!texture) problems.push_back(std::move(texture.error()).as(Severity::Warning));
    for (Diagnostic& problem : problems) warn(std::move(problem));
  }

  Diagnostics take_warnings() { return std::move(warnings_); }

 private:
  void warn(Diagnostic problem) {
    if (!std::ranges::contains(warnings_, problem)) warnings_.push_back(std::move(problem));
  }

  const FileSource& files_;
  std::string_view package_;
  const ModelOptions& options_;
  Diagnostics warnings_;
};

}  // namespace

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

void drop_embedded_warnings(Diagnostics& of_one_file) {
  if (std::ranges::contains(of_one_file, kMissingTexture.id, &Diagnostic::code)) return;
  std::erase_if(of_one_file, [](const Diagnostic& problem) { return problem.is(granny::kEmbeddedTexture); });
}

ModelRole role_of(std::string_view package, const Model& model) {
  if (const auto role = role_by_folder(package)) return *role;
  // A model that was copied out of its client still names the folder that it came from.
  for (const TextureSlot& slot : model.textures) {
    if (const auto role = role_by_folder(package_name(slot.path))) return *role;
  }
  const bool skinned = std::ranges::any_of(model.meshes, [](const Mesh& mesh) { return !mesh.influences.empty(); });
  return skinned ? ModelRole::Character : ModelRole::Building;
}

void apply_material_rules(Model& model, ModelRole role, AlphaRule rule) {
  const bool is_character = role == ModelRole::Character;
  for (Material& material : model.materials) {
    material.two_sided = material.two_sided || is_character;
    material.alpha = AlphaMode::Opaque;
    material.alpha_cutoff = Material().alpha_cutoff;
    if (uses_histogram(model, rule)) {
      const int32_t slot = material.stages[0].texture;
      const Texture* texture = slot == kNoTexture ? nullptr : model.textures[slot].image.get();
      if (texture != nullptr && looks_cut_out(*texture)) material.alpha = AlphaMode::Mask;
    } else if (material.has_opacity_map) {
      material.alpha = is_character ? AlphaMode::Mask : AlphaMode::Blend;
      if (is_character) material.alpha_cutoff = kAnyAlpha;
    }
  }
}

std::vector<const metin2::SkinRemap*> match_skins(std::span<const std::string> slot_paths,
                                                  std::span<const metin2::SkinRemap> skins) {
  std::vector<const metin2::SkinRemap*> matches(slot_paths.size());
  if (skins.empty()) return matches;
  std::vector<std::string> names(slot_paths.size());
  std::ranges::transform(slot_paths, names.begin(), package_name);
  for (const metin2::SkinRemap& skin : skins) {
    const std::string source = package_name(skin.source.path);
    const bool by_path = std::ranges::contains(names, source);
    for (size_t i = 0; i < names.size(); ++i) {
      const bool same = by_path ? names[i] == source : file_name_of(names[i]) == file_name_of(source);
      if (same && (matches[i] == nullptr || (by_path && package_name(matches[i]->source.path) != source))) {
        matches[i] = &skin;
      }
    }
  }
  return matches;
}

Diagnostics unmatched_skins(std::string_view model, std::span<const std::string> slot_paths,
                            std::span<const metin2::SkinRemap> skins) {
  const std::vector<const metin2::SkinRemap*> matches = match_skins(slot_paths, skins);
  Diagnostics found;
  for (const metin2::SkinRemap& skin : skins) {
    if (std::ranges::contains(matches, &skin)) continue;
    found.push_back(warning(kSkinUnmatched, "the skin {} matches no texture of {}, which uses {}", skin.source.path,
                            model, slot_paths.empty() ? "none" : join(slot_paths, ", "))
                        .at_line(skin.source.line));
  }
  return found;
}

std::string texture_named_after(std::string_view package) { return std::string(without_extension(package)) + ".dds"; }

void dress_models(const FileSource& files, std::string_view package, std::span<Model> models,
                  const ModelOptions& options, Diagnostics& warnings) {
  std::vector<std::string> paths;
  for (Model& model : models) {
    add_texture_named_after(files, package, model);
    for (const TextureSlot& slot : model.textures) paths.push_back(slot.path);
  }
  const std::vector<const metin2::SkinRemap*> skins = match_skins(paths, options.skins);

  Dresser dresser(files, package, options);
  auto skin = skins.begin();
  for (Model& model : models) {
    const ModelRole role = options.role == ModelRole::ByPlace ? role_of(package, model) : options.role;
    const bool decode = options.decode_textures || uses_histogram(model, options.alpha);
    for (TextureSlot& slot : model.textures) dresser.dress(slot, *skin++, decode);
    apply_material_rules(model, role, options.alpha);
    for (TextureSlot& slot : model.textures) {
      if (!options.decode_textures && !slot.package.empty()) slot.image = nullptr;
    }
  }
  append(warnings, unmatched_skins(package, paths, options.skins), options.script);
  append(warnings, dresser.take_warnings(), package);
}

Result<std::vector<Model>> load_models(const FileSource& files, std::string_view package,
                                       const granny::Document& document, const ModelOptions& options,
                                       Diagnostics& warnings) {
  const bool in_client = package.starts_with("ymir work/") || options.role != ModelRole::ByPlace;
  Diagnostics found;
  std::vector<Model> models =
      granny::make_models(document, in_client ? granny::Rules::Metin2 : granny::Rules::Guess, found);
  if (!options.model.empty()) GRANARY_CHECK(in_file(package, keep_only(models, options.model)));
  dress_models(files, package, models, options, found);
  drop_embedded_warnings(found);
  append(warnings, std::move(found), package);
  return models;
}

Result<std::vector<Model>> load_models(const FileSource& files, std::string_view package, const ModelOptions& options,
                                       Diagnostics& warnings) {
  GRANARY_TRY(const granny::Document document, read_with(granny::read_document, files, package, warnings));
  return load_models(files, package, document, options, warnings);
}

}  // namespace granary::content
