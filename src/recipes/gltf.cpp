#include "recipes/gltf.hpp"

#include <algorithm>

#include "base/virtual_path.hpp"
#include "content/codes.hpp"
#include "content/gltf_export.hpp"
#include "content/model_search.hpp"
#include "content/resolver.hpp"
#include "formats/image/libraries.hpp"
#include "recipes/actor.hpp"
#include "recipes/scene.hpp"

namespace granary::recipes {
namespace {

// The way from the folder of one package to another package.
std::string relative_name(std::string_view from, std::string_view to) {
  std::string climb;
  std::string_view shared = folder_of(from);
  for (; !to.starts_with(join_name(shared, "")); shared = folder_of(shared)) climb += "../";
  return climb.append(to.substr(join_name(shared, "").size()));
}

Actor actor_of(std::string_view package, std::vector<Model> models) {
  Actor actor{std::string(stem_of(package))};
  for (Model& model : models)
    actor.parts.push_back({std::make_shared<const Model>(std::move(model)), std::string(package)});
  return actor;
}

Result<> write_actor(cook::Context& context, const Actor& actor, std::span<const gltf::Animation> animations) {
  if (actor.parts.empty()) return {};
  gltf::AnimationOptions options;
  if (!animations.empty()) {
    if (const auto millimetres = context.setting("clip_tolerance"))
      options.tolerance = static_cast<float>(*millimetres / 1000);
  }
  gltf::Builder builder = linking_builder(context);
  gltf::add_actor(builder, actor, animations, options, context.diagnostics());
  return write_glb(context, builder);
}

// The first model nearby that the clip fits, with no triangles. Its vertices stay, since keys are fitted to them.
std::vector<Model> skeleton_for(cook::Context& context, const Clip& clip) {
  for (const std::string& candidate : content::models_near(context, context.name())) {
    Diagnostics its_own;
    auto models = content::load_models(context, candidate,
                                       {.alpha = content::AlphaRule::Material, .decode_textures = false}, its_own);
    if (!models) continue;
    for (Model& model : *models) {
      if (const content::ClipFit fit = content::clip_fit(clip, model); fit.matched == 0 || !fit.fits()) continue;
      for (Mesh& mesh : model.meshes) mesh.groups.clear();
      return {std::move(model)};
    }
  }
  context.diagnostics().push_back(
      warning(content::kNothingToShow, "it is a clip, and no model near it fits its tracks"));
  return {};
}

Result<> cook_model(cook::Context& context) {
  const std::string& name = context.name();
  GRANARY_TRY(const auto decoded, decode_granny(context));
  const granny::Document& document = *decoded;
  GRANARY_TRY(std::vector<Model> models,
              content::load_models(context, name, document, {.decode_textures = false}, context.diagnostics()));
  if (content::needs_other_model(document.clips, models)) models = skeleton_for(context, document.clips[0]);
  std::vector<gltf::Animation> animations;
  animations.reserve(document.clips.size());
  for (const Clip& clip : document.clips) animations.push_back({std::string(stem_of(name)), clip});
  return write_actor(context, actor_of(name, std::move(models)), animations);
}

Result<> cook_actor(cook::Context& context) {
  Diagnostics& warnings = context.diagnostics();
  GRANARY_TRY(const content::Race race, content::load_race(context, context.name(), warnings));
  if (race.script.base_model.path.empty() && race.script.shapes.empty()) return {};
  generate_variants(context, race, "shape", race.script.shapes);
  generate_variants(context, race, "hair", race.script.hair);

  // A model that is broken fails as its own package.
  auto dressed = content::dress_race(context, race, {.decode_textures = false}, nullptr, warnings);
  if (!dressed) {
    warnings.push_back(std::move(dressed.error()).as(Severity::Warning));
    return {};
  }
  const std::vector<ClipEntry> clips = content::race_clips(context, race, warnings);
  return write_actor(context, dressed->actor, content::load_animations(context, clips, warnings));
}

Result<> cook_variant(cook::Context& context) {
  GRANARY_TRY(const VariantSource source, load_variant(context));
  if (source.model.empty()) return {};
  const content::ModelOptions options{.role = content::ModelRole::Character,
                                      .decode_textures = false,
                                      .skins = source.skins,
                                      .script = context.source_name()};
  auto models = content::load_models(context, source.model, options, context.diagnostics());
  if (models) return write_actor(context, actor_of(source.model, std::move(*models)), {});
  context.diagnostics().push_back(std::move(models.error()).as(Severity::Warning));
  return {};
}

}  // namespace

gltf::Builder linking_builder(cook::Context& context) {
  return gltf::Builder([&context](const TextureSlot& slot) {
    if (slot.package.empty()) return std::string();
    context.needs(slot.package);
    return relative_name(context.name(), slot.package) + ".png";
  });
}

Result<> write_glb(cook::Context& context, const gltf::Builder& builder) {
  GRANARY_TRY(Bytes file, builder.glb());
  context.write(".glb", std::move(file));
  return {};
}

std::vector<cook::Recipe> gltf_recipes() {
  const std::string libraries = image::library_versions();  // Embedded textures are written as PNG.
  return {{.name = "model", .libraries = libraries, .claims = content::is_granny_name, .cook = cook_model},
          {.name = "actor",
           .libraries = libraries,
           .claims = [](std::string_view name) { return name.ends_with(".msm"); },
           .generates = true,
           .cook = cook_actor},
          {.name = std::string(kVariantRecipe), .libraries = libraries, .cook = cook_variant}};
}

}  // namespace granary::recipes
