#include "kinds/actor/plan.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "base/virtual_path.hpp"
#include "formats/cooked/actor.hpp"
#include "kinds/cooked_file.hpp"

namespace granary::kinds {
namespace {

std::vector<Choice> choices_of(const Race& race, const VariantList& list) {
  std::vector<Choice> choices;
  for (const metin2::Variant& variant : race.script.*list.variants) {
    choices.push_back(
        {.id = variant.index, .package = fmt::format("{}/{}/{}", race.package, list.noun, variant.index)});
  }
  return choices;
}

std::vector<Offer> offers_of(const FileSource& files, const Race& race, const VariantList& list) {
  std::vector<Offer> offers;
  for (const metin2::Variant& variant : race.script.*list.variants) {
    const std::string& path = variant.model.path;
    const Resolved found = resolve_file(files, path, race.package);
    offers.push_back(
        {.id = variant.index, .model = found ? found.package : package_name(path), .present = found || path.empty()});
  }
  return offers;
}

// One that is missing is told of where it is played or cooked, since most commands have no use for it.
std::vector<AttachedEffect> effects_of(const FileSource& files, const Race& race) {
  std::vector<AttachedEffect> effects;
  Diagnostics told_later;
  for (const metin2::ScriptEffect& effect : race.script.effects) {
    std::string file = follow_or_keep(files, effect.file, kNeedEffect, race.package, told_later);
    if (!file.empty()) effects.push_back({.file = std::move(file), .bone = effect.bone, .position = effect.position});
  }
  return effects;
}

Result<VariantPlan> read_variant(const Library& library, std::string_view package) {
  GRANARY_TRY(const cooked::File file, open_cooked(library, package, GRANARY_KIND_VARIANT));
  return cooked::read_variant(granary_file_variant(&file.view));
}

Result<ActorPlan> read_actor(const Library& library, std::string_view package) {
  GRANARY_TRY(const cooked::File file, open_cooked(library, package, GRANARY_KIND_ACTOR));
  return cooked::read_actor(granary_file_actor(&file.view));
}

std::vector<Offer> cooked_offers(const Library& library, std::span<const Choice> choices) {
  std::vector<Offer> offers;
  for (const Choice& choice : choices) {
    const std::string model = read_variant(library, choice.package).value_or(VariantPlan()).model;
    offers.push_back({.id = choice.id, .model = model, .present = !model.empty()});
  }
  return offers;
}

Result<Figure> load_cooked_figure(const Library& library, std::string_view script) {
  Figure figure{.package = std::string(script), .has_script = true};
  GRANARY_TRY(figure.plan, read_actor(library, script));
  figure.shapes = cooked_offers(library, figure.plan.shapes);
  figure.hairs = cooked_offers(library, figure.plan.hair);
  figure.variant = [library](const VariantList& list, const Choice& choice, Diagnostics& warnings) {
    Result<VariantPlan> variant = load_cooked_variant(library, choice.package, warnings);
    // Hair may name no model on purpose, and the cooked file does not say which it was.
    if (variant && variant->model.empty() && &list == &kShapes) {
      const std::string name = fmt::format("of shape {}", choice.id);
      warnings.push_back(missing_when_cooked(list.need, name).in(library.file_of(choice.package)));
    }
    return variant;
  };
  return figure;
}

}  // namespace

ActorPlan plan_actor(const FileSource& files, const Race& race, Diagnostics& warnings) {
  return {.model = resolve_file(files, race.script.base_model.path, race.package).package,
          .shapes = choices_of(race, kShapes),
          .hair = choices_of(race, kHair),
          .clips = race_clips(files, race, warnings),
          .effects = effects_of(files, race),
          .spheres = race.script.spheres};
}

VariantPlan plan_variant(const FileSource& files, std::string_view script, const metin2::Variant& variant,
                         const VariantList& list, Diagnostics& warnings) {
  const Need need = need_of(list, variant);
  VariantPlan plan{.model = follow_or_warn(files, variant.model, need, script, warnings)};
  if (plan.model.empty()) return plan;
  plan.remaps = remaps_of(variant);
  for (size_t i = 0; i < plan.remaps.size(); ++i) {
    plan.remaps[i].to = follow_or_warn(files, variant.skins[i].target, kNeedTexture, script, warnings);
  }
  return plan;
}

Figure figure_of(const FileSource& files, const Race& race, Diagnostics& warnings) {
  Figure figure{.package = race.package, .plan = plan_actor(files, race, warnings), .has_script = true};
  if (const Reference& base = race.script.base_model; figure.plan.model.empty() && !base.path.empty()) {
    figure.missing_model = follow(files, base, kNeedModel, race.package).error();
  }
  figure.variant = [&files, race](const VariantList& list, const Choice& choice, Diagnostics& found) {
    const auto variant = std::ranges::find(race.script.*list.variants, choice.id, &metin2::Variant::index);
    return plan_variant(files, race.package, *variant, list, found);
  };
  return figure;
}

Result<Figure> load_figure(const Library& library, std::string_view script, Diagnostics& warnings) {
  if (library.is_cooked) return load_cooked_figure(library, script);
  GRANARY_TRY(const Race race, load_race(*library.files, script, warnings));
  Figure figure = figure_of(*library.files, race, warnings);
  figure.shapes = offers_of(*library.files, race, kShapes);
  figure.hairs = offers_of(*library.files, race, kHair);
  return figure;
}

Figure lone_figure(std::string_view model) {
  return {.package = std::string(model), .plan = {.model = std::string(model)}};
}

Figure variant_figure(std::string_view package, VariantPlan variant) {
  Choice only{.package = std::string(package)};
  const std::string_view number = file_name_of(package);
  std::from_chars(std::to_address(number.begin()), std::to_address(number.end()), only.id);
  const auto give_it = [variant = std::move(variant)](const VariantList&, const Choice&, Diagnostics&) {
    return variant;
  };
  return {.package = std::string(package), .plan = {.shapes = {only}}, .has_script = true, .variant = give_it};
}

Result<VariantPlan> load_cooked_variant(const Library& library, std::string_view package, Diagnostics& warnings) {
  GRANARY_TRY(VariantPlan variant, read_variant(library, package));
  for (Remap& remap : variant.remaps) {
    remap.to_path = remap.to.empty() ? remap.from : remap.to;
    if (!remap.to.empty()) continue;
    warnings.push_back(missing_when_cooked(kNeedTexture, "for " + remap.from).in(library.file_of(package)));
  }
  return variant;
}

std::string model_of_script(const Library& library, std::string_view script) {
  if (!library.is_cooked) {
    Diagnostics ignored;
    const Result<Race> race = load_race(*library.files, script, ignored);
    return race ? find_figure(*library.files, *race) : "";
  }
  const ActorPlan plan = read_actor(library, script).value_or(ActorPlan());
  if (!plan.model.empty() || plan.shapes.empty()) return plan.model;
  return read_variant(library, plan.shapes[0].package).value_or(VariantPlan()).model;
}

}  // namespace granary::kinds
