#include "kinds/actor/recipes.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/cooked/actor.hpp"
#include "formats/image/libraries.hpp"
#include "kinds/actor/dress.hpp"
#include "kinds/clip/animations.hpp"
#include "kinds/cooking.hpp"
#include "kinds/model/lods.hpp"
#include "kinds/model/recipes.hpp"
#include "kinds/model/remaps.hpp"

namespace granary::kinds {
namespace {

constexpr std::string_view kVariantRecipe = "variant";
constexpr OpenOptions kWithoutPixels{.decode_textures = false};

// "shape/9" for "<msm>/shape/9".
std::string_view part_of(const cook::Context& context, std::string_view variant) {
  return variant.substr(context.source_name().size() + 1);
}

// Each variant reads only its own entry, so editing one shape cooks no other. The entry is lines of paths as the script
// spells them: the model, then each skin's source and target. Line numbers are left out, since any edit moves them.
void generate_variants(cook::Context& context, std::span<const metin2::Variant> variants,
                       std::span<const Choice> choices) {
  for (size_t i = 0; i < variants.size(); ++i) {
    std::vector<std::string> paths{variants[i].model.path};
    for (const metin2::SkinRemap& skin : variants[i].skins) {
      paths.push_back(skin.source.path);
      paths.push_back(skin.target.path);
    }
    context.publish(part_of(context, choices[i].package), to_bytes(join(paths, "\n")));
    context.generate(choices[i].package, kVariantRecipe);
    context.needs(choices[i].package);
  }
}

Result<VariantPlan> plan_generated_variant(cook::Context& context) {
  const std::string_view part = part_of(context, context.name());
  GRANARY_TRY(const Bytes entry, context.result(context.source_name(), part));
  const std::vector<std::string_view> paths = split(as_text(entry), '\n');
  const auto path = [&](size_t i) { return Reference{.path = std::string(paths[i])}; };
  metin2::Variant variant{.index = std::stoi(std::string(file_name_of(part))), .model = path(0)};
  for (size_t i = 1; i + 1 < paths.size(); i += 2) variant.skins.push_back({.source = path(i), .target = path(i + 1)});
  const VariantList& list = folder_of(part) == kHair.noun ? kHair : kShapes;
  return plan_variant(context, context.source_name(), variant, list, context.diagnostics());
}

Result<> write_runtime_actor(cook::Context& context, Figure figure) {
  Diagnostics& warnings = context.diagnostics();
  ActorPlan& plan = figure.plan;
  if (figure.missing_model) warnings.push_back(std::move(*figure.missing_model).as(Severity::Warning));
  if (!plan.model.empty()) {
    context.needs(plan.model);
    const HandBones hands = hand_bones(published_bone_names(context, plan.model));
    plan.right_hand = hands.right;
    plan.left_hand = hands.left;
  }
  for (ClipEntry& listed : std::exchange(plan.clips, {})) {
    std::optional<ClipEntry> clip = or_warn(read_motion_script(context, std::move(listed), warnings), warnings);
    if (!clip) continue;
    context.needs(clip->package);
    for (const ClipEvent& event : clip->events) ship_too(context, event.file);
    plan.clips.push_back(std::move(*clip));
  }
  for (const AttachedEffect& effect : plan.effects) ship_too(context, effect.file);
  context.write(cooked::kSuffix, cooked::write_actor(plan));
  return {};
}

// Engines know a slot only by its exact path, so each slot of `model` that a skin names gets a remap of its own. One
// that keeps its texture is listed all the same, since these are the slots that shine.
void add_slot_remaps(cook::Context& context, const VariantPlan& planned, const std::string& model,
                     VariantPlan& cooked) {
  if (planned.remaps.empty()) return;
  const std::vector<std::string> slots = published_slot_paths(context, model);
  const std::vector<const Remap*> matches = match_remaps(slots, planned.remaps);
  for (size_t i = 0; i < slots.size(); ++i) {
    if (matches[i] == nullptr || std::ranges::contains(cooked.remaps, slots[i], &Remap::from)) continue;
    const std::string texture = matches[i]->keeps ? resolve_texture(context, slots[i], model).package : matches[i]->to;
    ship_too(context, texture);
    cooked.remaps.push_back({.from = slots[i], .to = texture});
  }
  if (model != planned.model) return;
  append(context.diagnostics(), unmatched_remaps(model, slots, planned.remaps), context.source_name());
}

Result<> write_runtime_variant(cook::Context& context, const VariantPlan& planned) {
  VariantPlan cooked{.model = planned.model};
  const int levels = planned.model.empty() ? 0 : lod_count(context, planned.model);
  for (int lod = 0; lod < levels; ++lod) {
    // A level that was never made repeats the one before, so that the levels keep their numbers.
    const std::string model = nearest_lod(context, planned.model, lod);
    if (lod > 0) cooked.lods.push_back(model);
    context.needs(model);
    if (model == lod_name(planned.model, lod)) add_slot_remaps(context, planned, model, cooked);
  }
  context.write(cooked::kSuffix, cooked::write_variant(cooked));
  return {};
}

// A model that is broken fails as its own package, so here it is only a warning.
std::optional<Actor> dress_or_warn(cook::Context& context, const Library& library, const Figure& figure) {
  Diagnostics& warnings = context.diagnostics();
  std::optional<Dressed> dressed = or_warn(dress(library, figure, {}, kWithoutPixels, warnings), warnings);
  if (!dressed) return std::nullopt;
  return std::move(dressed->actor);
}

Result<> write_gltf_actor(cook::Context& context, const Library& library, const Figure& figure) {
  const std::optional<Actor> actor = dress_or_warn(context, library, figure);
  if (!actor) return {};
  const auto load = [&](const ClipEntry& clip, Diagnostics& found) {
    return load_clip(library, clip.package, found, clip.name);
  };
  return write_actor_glb(context, *actor,
                         load_animations(figure.plan.clips, load, *actor, Playback::InPlace, context.diagnostics()));
}

Result<> write_gltf_variant(cook::Context& context, const Library& library, const VariantPlan& planned) {
  if (planned.model.empty()) return {};
  context.needs(planned.model);
  std::optional<Actor> actor = dress_or_warn(context, library, variant_figure(context.source_name(), planned));
  if (!actor) return {};
  actor->name = stem_of(planned.model);
  return write_actor_glb(context, *actor, {});
}

Result<> cook_actor(cook::Context& context, const Target& target) {
  GRANARY_TRY(const Race race, load_race(context, context.name(), context.diagnostics()));
  // An item's script may name no more than an icon.
  if (race.script.base_model.path.empty() && race.script.shapes.empty()) return {};
  Figure figure = figure_of(context, race, context.diagnostics());
  for (const metin2::ScriptEffect& effect : race.script.effects) {
    follow_or_warn(context, effect.file, kNeedEffect, race.package, context.diagnostics());
  }
  generate_variants(context, race.script.shapes, figure.plan.shapes);
  generate_variants(context, race.script.hair, figure.plan.hair);
  if (target.format == OutputFormat::Runtime) return write_runtime_actor(context, std::move(figure));
  return write_gltf_actor(context, source_library(context, *target.kinds), figure);
}

Result<> cook_variant(cook::Context& context, const Target& target) {
  GRANARY_TRY(const VariantPlan planned, plan_generated_variant(context));
  if (target.format == OutputFormat::Runtime) return write_runtime_variant(context, planned);
  return write_gltf_variant(context, source_library(context, *target.kinds), planned);
}

}  // namespace

std::vector<cook::Recipe> actor_recipes(const Target& target) {
  // In glTF, embedded textures are written as PNG.
  const std::string libraries = target.format == OutputFormat::Gltf ? image::library_versions() : "";
  return {{.name = "actor",
           .version = 6,
           .libraries = libraries,
           .claims = is_script_name,
           .generates = true,
           .cook = [target](cook::Context& context) { return cook_actor(context, target); },
           .settings = {kClipTolerance, kForGodot}},
          {.name = std::string(kVariantRecipe),
           .version = 4,
           .libraries = libraries,
           .cook = [target](cook::Context& context) { return cook_variant(context, target); }}};
}

}  // namespace granary::kinds
