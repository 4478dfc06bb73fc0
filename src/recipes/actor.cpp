#include "recipes/actor.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "content/actors.hpp"
#include "content/codes.hpp"
#include "content/read.hpp"
#include "content/resolver.hpp"
#include "formats/cooked/actor.hpp"
#include "recipes/scene.hpp"

namespace granary::recipes {
namespace {

// A part that the model recipe published, line by line. Nothing if the model could not be cooked.
std::vector<std::string> lines_of(cook::Context& context, std::string_view model, std::string_view part) {
  const Result<Bytes> bytes = context.result(model, part);
  if (!bytes || bytes->empty()) return {};
  const std::vector<std::string_view> lines = split(as_text(*bytes), '\n');
  return {lines.begin(), lines.end()};
}

// The package that a path of the script leads to, which then ships with the one being cooked. Empty, with a warning,
// if it is missing.
std::string need(cook::Context& context, const content::Resolved& found, const metin2::Reference& reference,
                 const Code& code, std::string_view referrer) {
  if (found) {
    context.needs(found.package);
  } else if (!reference.path.empty()) {
    context.diagnostics().push_back(
        warning(code, "{} is missing; {}", reference.path, found.places()).in(referrer).at_line(reference.line));
  }
  return found.package;
}

std::string need_file(cook::Context& context, const metin2::Reference& reference, const Code& code,
                      std::string_view referrer) {
  return need(context, content::resolve_file(context, reference.path, referrer), reference, code, referrer);
}

std::optional<ClipEntry> cook_motion(cook::Context& context, const ClipEntry& entry) {
  ClipEntry motion{.name = entry.name, .package = entry.package, .weight = static_cast<float>(entry.weight)};
  if (!entry.package.ends_with(".msa")) {
    context.needs(entry.package);
    return motion;
  }
  auto script = content::read_with(metin2::read_motion_script, context, entry.package, context.diagnostics());
  if (!script) {
    context.diagnostics().push_back(std::move(script.error()).as(Severity::Warning));
    return std::nullopt;
  }
  motion.package = need_file(context, script->animation, content::kMissingClip, entry.package);
  if (motion.package.empty()) return std::nullopt;
  motion.travel = script->travel;
  for (const metin2::HitWindow& hit : script->hits) {
    motion.events.push_back({GRANARY_EVENT_HIT, hit.start, hit.end, hit.bone});
  }
  for (const metin2::MotionEvent& event : script->events) {
    const float end = std::min(event.time + event.duration, std::numeric_limits<float>::max());
    motion.events.push_back(
        {event.type, event.time, std::max(end, event.time), event.bone, package_name(event.file.path)});
  }
  return motion;
}

Result<> cook_actor(cook::Context& context) {
  GRANARY_TRY(const content::Race race, content::load_race(context, context.name(), context.diagnostics()));
  // An item's script may name no more than an icon.
  if (race.script.base_model.path.empty() && race.script.shapes.empty()) return {};

  ActorPlan actor{.model = need_file(context, race.script.base_model, content::kMissingModel, race.package),
                  .shapes = generate_variants(context, race, "shape", race.script.shapes),
                  .hair = generate_variants(context, race, "hair", race.script.hair)};
  if (!actor.model.empty()) {
    Skeleton body;
    for (std::string& name : lines_of(context, actor.model, kBonesPart)) body.bones.push_back({std::move(name)});
    content::HandBones hands = content::hand_bones(body);
    actor.right_hand = std::move(hands.right);
    actor.left_hand = std::move(hands.left);
  }
  for (const ClipEntry& entry : content::race_clips(context, race, context.diagnostics())) {
    if (auto motion = cook_motion(context, entry)) actor.clips.push_back(std::move(*motion));
  }
  context.write(cooked::kSuffix, cooked::write_actor(actor));
  return {};
}

// Adds a remap for each texture slot of `model` that a skin names. One with no target keeps its texture, and is
// listed all the same, since these are the slots that shine.
void add_remaps(cook::Context& context, VariantPlan& variant, const std::string& model,
                std::span<const metin2::SkinRemap> skins) {
  if (skins.empty()) return;
  const std::string& script = context.source_name();
  const std::vector<std::string> slots = lines_of(context, model, kSlotsPart);
  const std::vector<const metin2::SkinRemap*> matches = content::match_skins(slots, skins);
  for (size_t i = 0; i < slots.size(); ++i) {
    if (matches[i] == nullptr || std::ranges::contains(variant.remaps, slots[i], &Remap::from)) continue;
    const metin2::Reference& target = matches[i]->target;
    const content::Resolved found = target.path.empty() ? content::resolve_texture(context, slots[i], model)
                                                        : content::resolve_texture(context, target.path, script);
    variant.remaps.push_back({slots[i], need(context, found, target, content::kMissingTexture, script)});
  }
  if (model == variant.model) append(context.diagnostics(), content::unmatched_skins(model, slots, skins), script);
}

Result<> cook_variant(cook::Context& context) {
  GRANARY_TRY(const VariantSource source, load_variant(context));
  VariantPlan variant{.model = source.model};
  if (!variant.model.empty()) {
    add_remaps(context, variant, variant.model, source.skins);
    // A level that was never made repeats the one before, so that the levels keep their numbers.
    for (int lod = 1, count = content::lod_count(context, variant.model); lod < count; ++lod) {
      variant.lods.push_back(content::nearest_lod(context, variant.model, lod));
      context.needs(variant.lods.back());
      if (variant.lods.back() != variant.model) add_remaps(context, variant, variant.lods.back(), source.skins);
    }
  }
  context.write(cooked::kSuffix, cooked::write_variant(variant));
  return {};
}

}  // namespace

// Each variant reads only its own entry, so editing one shape cooks no other. The entry is lines of paths as the script
// spells them: the model, then each skin's source and target. Line numbers are left out, since any edit moves them.
std::vector<Choice> generate_variants(cook::Context& context, const content::Race& race, std::string_view kind,
                                      std::span<const metin2::Variant> variants) {
  std::vector<Choice> choices;
  for (const metin2::Variant& variant : variants) {
    std::vector<std::string> paths{content::model_of(race, variant).path};
    for (const metin2::SkinRemap& skin : variant.skins) paths.insert(paths.end(), {skin.source.path, skin.target.path});
    const std::string part = fmt::format("{}/{}", kind, variant.index);
    context.publish(part, to_bytes(join(paths, "\n")));

    choices.push_back({variant.index, join_name(race.package, part)});
    context.generate(choices.back().package, kVariantRecipe);
    context.needs(choices.back().package);
  }
  return choices;
}

Result<VariantSource> load_variant(cook::Context& context) {
  const std::string& script = context.source_name();
  const std::string part = context.name().substr(script.size() + 1);
  GRANARY_TRY(const Bytes entry, context.result(script, part));
  const std::vector<std::string_view> paths = split(as_text(entry), '\n');
  const auto path = [&](size_t i) { return metin2::Reference{std::string(paths[i])}; };
  std::vector<metin2::SkinRemap> skins;
  for (size_t i = 1; i + 1 < paths.size(); i += 2) skins.push_back({path(i), path(i + 1)});

  const Code& if_missing = part.starts_with("hair") ? content::kMissingHair : content::kMissingCostume;
  return VariantSource{need_file(context, path(0), if_missing, script), std::move(skins)};
}

std::vector<cook::Recipe> actor_recipes() {
  return {{.name = "actor",
           .claims = [](std::string_view name) { return name.ends_with(".msm"); },
           .generates = true,
           .cook = cook_actor},
          {.name = std::string(kVariantRecipe), .cook = cook_variant}};
}

}  // namespace granary::recipes
