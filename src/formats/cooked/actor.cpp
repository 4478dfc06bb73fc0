#include "formats/cooked/actor.hpp"

#include "base/encoding.hpp"
#include "formats/cooked/builder.hpp"

namespace granary::cooked {
namespace {

static_assert(kHitEvent == GRANARY_EVENT_HIT);

Choice read_choice(granary_choice view) { return {view.id, to_utf8(view.package)}; }

ClipEntry read_motion(const granary_motion& view) {
  ClipEntry motion{
      to_utf8(view.name), to_utf8(view.clip), view.weight, {view.travel[0], view.travel[1], view.travel[2]}};
  for (uint32_t i = 0; i < view.event_count; ++i) {
    const granary_event event = granary_motion_event(&view, i);
    motion.events.push_back({event.type, event.start, event.end, to_utf8(event.bone), to_utf8(event.file)});
  }
  return motion;
}

}  // namespace

Bytes write_actor(const ActorPlan& actor) {
  Builder builder(sizeof(layout::Actor));
  const auto choice_record = [&](const Choice& choice) {
    return layout::Choice{choice.id, builder.text(choice.package)};
  };
  const auto event_record = [&](const ClipEvent& event) {
    return layout::Event{event.type, event.start, event.end, builder.text(event.bone), builder.text(event.file)};
  };
  const auto motion_record = [&](const ClipEntry& motion) {
    return layout::Motion{.name = builder.text(motion.name),
                          .clip = builder.text(motion.package),
                          .weight = motion.weight,
                          .travel = {motion.travel.x, motion.travel.y, motion.travel.z},
                          .events = builder.records(motion.events, event_record)};
  };
  return builder.finish(GRANARY_KIND_ACTOR, layout::Actor{.model = builder.text(actor.model),
                                                          .right_hand = builder.text(actor.right_hand),
                                                          .left_hand = builder.text(actor.left_hand),
                                                          .shapes = builder.records(actor.shapes, choice_record),
                                                          .hair = builder.records(actor.hair, choice_record),
                                                          .motions = builder.records(actor.clips, motion_record)});
}

Bytes write_variant(const VariantPlan& variant) {
  Builder builder(sizeof(layout::Variant));
  const auto lod_record = [&](const std::string& lod) { return builder.text(lod); };
  const auto remap_record = [&](const Remap& remap) {
    return layout::Remap{builder.text(remap.from), builder.text(remap.to)};
  };
  return builder.finish(GRANARY_KIND_VARIANT, layout::Variant{.model = builder.text(variant.model),
                                                              .lods = builder.records(variant.lods, lod_record),
                                                              .remaps = builder.records(variant.remaps, remap_record)});
}

ActorPlan read_actor(const granary_actor& view) {
  ActorPlan actor{to_utf8(view.model), to_utf8(view.right_hand), to_utf8(view.left_hand)};
  for (uint32_t i = 0; i < view.shape_count; ++i) actor.shapes.push_back(read_choice(granary_actor_shape(&view, i)));
  for (uint32_t i = 0; i < view.hair_count; ++i) actor.hair.push_back(read_choice(granary_actor_hair(&view, i)));
  for (uint32_t i = 0; i < view.motion_count; ++i) actor.clips.push_back(read_motion(granary_actor_motion(&view, i)));
  return actor;
}

VariantPlan read_variant(const granary_variant& view) {
  VariantPlan variant{to_utf8(view.model)};
  for (uint32_t i = 0; i < view.lod_count; ++i) variant.lods.push_back(to_utf8(granary_variant_lod(&view, i)));
  for (uint32_t i = 0; i < view.remap_count; ++i) {
    const granary_remap remap = granary_variant_remap(&view, i);
    variant.remaps.push_back({to_utf8(remap.from), to_utf8(remap.to)});
  }
  return variant;
}

}  // namespace granary::cooked
