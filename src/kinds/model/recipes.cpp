#include "kinds/model/recipes.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/cooked/clip_compressor.hpp"
#include "formats/cooked/codes.hpp"
#include "formats/granny/reader.hpp"
#include "formats/image/libraries.hpp"
#include "kinds/actor/dress.hpp"
#include "kinds/clip/fit.hpp"
#include "kinds/clip/model_search.hpp"
#include "kinds/collision/load.hpp"
#include "kinds/cooking.hpp"
#include "kinds/model/load.hpp"
#include "kinds/model/recent.hpp"
#include "kinds/model/remaps.hpp"
#include "kinds/texture/recipes.hpp"

namespace granary::kinds {
namespace {

constexpr double kRuntimeToleranceInMillimetres = 1;

// What a file with models publishes on the runtime's platforms.
constexpr std::string_view kRigPart = "rig";      // A cooked scene of the skeletons that have meshes.
constexpr std::string_view kSlotsPart = "slots";  // One a line.
constexpr std::string_view kBonesPart = "bones";

Result<> publish_parts(cook::Context& context, std::span<const Model> models) {
  std::vector<Model> rigs;
  for (const Model& model : models) {
    if (!model.meshes.empty()) rigs.push_back(cooked::rig_of(model));
  }
  GRANARY_TRY(Bytes bytes, cooked::write_scene(rigs, {}));
  context.publish(kRigPart, std::move(bytes));
  context.publish(kSlotsPart, to_bytes(join(slot_paths(models), "\n")));

  const Model& figure = *std::ranges::max_element(models, {}, [](const Model& m) { return m.skeleton.bones.size(); });
  context.publish(kBonesPart, to_bytes(join(bone_names(figure.skeleton), "\n")));
  return {};
}

std::vector<std::string> published_lines(cook::Context& context, std::string_view package, std::string_view part) {
  const Result<Bytes> bytes = context.result(package, part);
  if (!bytes || bytes->empty()) return {};
  const std::vector<std::string_view> lines = split(as_text(*bytes), '\n');
  return {lines.begin(), lines.end()};
}

std::vector<Model> published_rigs(cook::Context& context, std::string_view package) {
  const auto open = [](Bytes bytes) { return cooked::open_file(std::move(bytes)); };
  return context.result(package, kRigPart).and_then(open).transform(cooked::read_models).value_or(std::vector<Model>());
}

std::vector<Model> guessed_rigs(const Library& library, std::string_view package) {
  const auto document = recent_model_file(*library.files, package);
  return document ? load_rigs(library, package, document.get()) : std::vector<Model>();
}

// A guess is never asked for its result: if it is a clip too, the two would wait for each other.
FoundModel find_model(cook::Context& context, const Target& target, const Clip& clip) {
  const Library library = source_library(context, *target.kinds);
  return find_model_for(library, context.name(), clip, [&](const std::string& package, bool is_named) {
    const bool has_published = is_named && target.format == OutputFormat::Runtime;
    return has_published ? published_rigs(context, package) : guessed_rigs(library, package);
  });
}

// Metin2's clips hold no skeleton, and their error is measured through one. A player's play on both of its class's.
std::vector<Model> rigs_for(cook::Context& context, const Target& target, const Clip& clip) {
  FoundModel found = find_model(context, target, clip);
  const std::vector<std::string> named = models_named_after(folder_of(found.package));
  if (found.package == named.front() && named.back() != context.name() && context.contains(named.back())) {
    found.rigs.append_range(published_rigs(context, named.back()));
  }
  return std::move(found.rigs);
}

Result<std::vector<cooked::PackedClip>> pack_clips(cook::Context& context, const Target& target,
                                                   std::span<const Clip> clips, std::span<const Model> rigs) {
  std::vector<cooked::PackedClip> packed;
  if (clips.empty()) return packed;
  const double millimetres = context.setting(kClipTolerance.key).value_or(kRuntimeToleranceInMillimetres);
  const auto tolerance = static_cast<float>(millimetres / 1000);
  std::vector<Model> others;
  if (needs_other_model(clips, rigs)) others = rigs_for(context, target, clips[0]);
  if (!others.empty()) rigs = others;
  for (const Clip& clip : clips) {
    GRANARY_TRY(packed.emplace_back(), cooked::compress_clip(clip, rigs, tolerance));
    if (const float error = packed.back().error; error > tolerance) {
      context.diagnostics().push_back(warning(cooked::kClipInexact,
                                              "the cooked clip may be off by {:.2f} mm, more than the {:g} mm allowed",
                                              error * 1000, tolerance * 1000));
    }
  }
  return packed;
}

Result<> write_scene(cook::Context& context, const Target& target, std::span<const Model> models,
                     std::span<const Clip> clips) {
  for (const Model& model : models) {
    for (const TextureSlot& slot : model.textures) ship_too(context, slot.package);
  }
  if (!models.empty()) GRANARY_CHECK(publish_parts(context, models));
  GRANARY_TRY(const std::vector<cooked::PackedClip> packed, pack_clips(context, target, clips, models));
  GRANARY_TRY(Bytes scene, cooked::write_scene(models, packed, target.precision));
  context.write(cooked::kSuffix, std::move(scene));
  return {};
}

// The model that the clip was made for, with no triangles. Its vertices stay, since keys are fitted to them.
std::vector<Model> skeleton_for(cook::Context& context, const Target& target, const Clip& clip) {
  const FoundModel found = find_model(context, target, clip);
  if (!found.package.empty()) {
    Diagnostics its_own;
    const auto document = recent_model_file(context, found.package);
    const ModelOptions options{.alpha = AlphaRule::Material, .decode_textures = false, .decoded = document.get()};
    auto models = load_models(source_library(context, *target.kinds), found.package, options, its_own);
    for (Model& model : std::move(models).value_or(std::vector<Model>())) {
      if (const ClipFit fit = clip_fit(clip, model); fit.matched == 0 || !fit.fits()) continue;
      for (Mesh& mesh : model.meshes) mesh.groups.clear();
      return {std::move(model)};
    }
  }
  context.diagnostics().push_back(no_model_found().as(Severity::Warning));
  return {};
}

Result<> write_gltf_scene(cook::Context& context, const Target& target, std::vector<Model> models,
                          std::span<const Clip> clips) {
  if (needs_other_model(clips, models)) models = skeleton_for(context, target, clips[0]);
  Actor actor{.name = std::string(stem_of(context.name()))};
  add_parts(actor, std::move(models), context.name());
  std::vector<gltf::Animation> animations;
  animations.reserve(clips.size());
  for (const Clip& clip : clips) animations.push_back({.name = actor.name, .clip = clip});
  return write_actor_glb(context, actor, animations);
}

Result<> cook_model(cook::Context& context, const Target& target) {
  GRANARY_TRY(const auto document, decode_source(context, "granny", granny::read_document));
  const Library library = source_library(context, *target.kinds);
  const ModelOptions options{.decode_textures = false, .decoded = document.get()};
  GRANARY_TRY(std::vector<Model> models, load_models(library, context.name(), options, context.diagnostics()));
  if (!models.empty()) ship_too(context, collision_named_after(context.name()));
  if (target.format == OutputFormat::Gltf) return write_gltf_scene(context, target, std::move(models), document->clips);
  for (Model& model : models) {
    for (TextureSlot& slot : model.textures) {
      if (slot.image) slot.image = std::make_shared<const Texture>(usable_by_engines(*slot.image));
    }
  }
  return write_scene(context, target, models, document->clips);
}

}  // namespace

std::vector<cook::Recipe> model_recipes(const Target& target) {
  // In glTF, embedded textures are written as PNG.
  const std::string libraries = target.format == OutputFormat::Gltf ? image::library_versions() : "";
  return {{.name = "model",
           .version = 8,
           .libraries = libraries,
           .claims = is_granny_name,
           .cook = [target](cook::Context& context) { return cook_model(context, target); },
           .settings = {kClipTolerance, kForGodot}}};
}

std::vector<std::string> published_slot_paths(cook::Context& context, std::string_view package) {
  return published_lines(context, package, kSlotsPart);
}

std::vector<std::string> published_bone_names(cook::Context& context, std::string_view package) {
  return published_lines(context, package, kBonesPart);
}

Result<> write_actor_glb(cook::Context& context, const Actor& actor, std::span<const gltf::Animation> animations) {
  if (actor.parts.empty()) return {};
  gltf::AnimationOptions options;
  if (!animations.empty()) {
    const std::optional<double> millimetres = context.setting(kClipTolerance.key);
    if (millimetres) options.tolerance = static_cast<float>(*millimetres / 1000);
    options.for_godot = context.setting(kForGodot.key) == 1.0;
  }
  gltf::Builder builder = linking_builder(context);
  gltf::add_actor(builder, actor, animations, options, context.diagnostics());
  return write_glb(context, builder);
}

}  // namespace granary::kinds
