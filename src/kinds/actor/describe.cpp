#include "kinds/actor/describe.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "formats/cooked/actor.hpp"
#include "kinds/model/describe.hpp"

namespace granary::kinds {
namespace {

void describe_offers(Description& out, std::string_view key, std::string_view heading,
                     const std::vector<Offer>& offers) {
  out.list(key, heading, offers, [&](const Offer& offer) {
    out.json.field("index", offer.id);
    out.json.field("model", offer.model);
    out.json.field("present", offer.present);
    return fmt::format("{}: {}{}", offer.id, offer.model, offer.present ? "" : " (missing)");
  });
}

void describe_clips(Description& out, const std::vector<ClipEntry>& clips) {
  out.list("clips", "Clips", clips, [&](const ClipEntry& clip) {
    out.json.field("name", clip.name);
    out.json.field("file", clip.package);
    out.json.field("weight", clip.weight);
    return fmt::format("{}: {}", clip.name, clip.package);
  });
}

void describe_effects(Description& out, const std::vector<AttachedEffect>& effects) {
  out.list("effects", "Effects", effects, [&](const AttachedEffect& effect) {
    out.json.field("file", effect.file);
    out.json.field("bone", effect.bone);
    return effect.bone.empty() ? effect.file : fmt::format("{} on {}", effect.file, effect.bone);
  });
}

void describe_spheres(Description& out, const std::vector<BodySphere>& spheres) {
  out.list("spheres", "Spheres", spheres, [&](const BodySphere& sphere) {
    out.json.field("type", sphere.type);
    out.json.field("bone", sphere.bone);
    out.json.field("radius", sphere.radius);
    const std::string line =
        fmt::format("type {}: radius {:g} at {}", sphere.type, sphere.radius, out.vector("position", sphere.position));
    return sphere.bone.empty() ? line : fmt::format("{} from {}", line, sphere.bone);
  });
}

}  // namespace

Result<> describe_actor(Description& out, const Describing& input) {
  GRANARY_TRY(const Opened opened, input.open());
  const std::vector<Part>& parts = std::get<Actor>(opened.content).parts;
  const Wardrobe& wardrobe = opened.wardrobe;
  out.json.field("kind", "actor");
  out.json.field("model", parts[0].package);
  out.json.field("lods", wardrobe.lod_count);
  out.lines.push_back(
      fmt::format("Actor on {}, with {} of detail", parts[0].package, count_of(wardrobe.lod_count, "level")));
  std::vector<const Model*> models(parts.size());
  for (size_t i = 0; i < models.size(); ++i) models[i] = parts[i].model.get();
  describe_models(out, models);
  out.json.key("animations").array([] {});
  describe_offers(out, "shapes", "Shapes", wardrobe.shapes);
  describe_offers(out, "hair", "Hair", wardrobe.hairs);
  describe_clips(out, opened.clips);
  describe_effects(out, std::get<Actor>(opened.content).effects);
  describe_spheres(out, std::get<Actor>(opened.content).spheres);
  return {};
}

void describe_cooked_actor(Description& out, const cooked::File& file) {
  const ActorPlan actor = cooked::read_actor(granary_file_actor(&file.view));
  out.json.field("model", actor.model);
  out.lines.push_back("Model: " + actor.model);
  const auto describe_choice = [&](const Choice& choice) {
    out.json.field("index", choice.id);
    out.json.field("package", choice.package);
    return fmt::format("{}: {}", choice.id, choice.package);
  };
  out.list("shapes", "Shapes", actor.shapes, describe_choice);
  out.list("hair", "Hair", actor.hair, describe_choice);
  describe_clips(out, actor.clips);
  describe_effects(out, actor.effects);
  describe_spheres(out, actor.spheres);
}

void describe_cooked_variant(Description& out, const cooked::File& file) {
  const VariantPlan variant = cooked::read_variant(granary_file_variant(&file.view));
  out.json.field("model", variant.model);
  out.json.field("lods", variant.lods.size() + 1);
  out.lines.push_back(
      fmt::format("Model: {}, with {} of detail", variant.model, count_of(variant.lods.size() + 1, "level")));
  out.list("skins", "Skins", variant.remaps, [&](const Remap& remap) {
    out.json.field("from", remap.from);
    out.json.field("to", remap.to);
    return fmt::format("{} becomes {}", remap.from, remap.to);
  });
}

}  // namespace granary::kinds
