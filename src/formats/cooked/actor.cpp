#include "formats/cooked/actor.hpp"

#include "base/encoding.hpp"
#include "formats/cooked/builder.hpp"
#include "runtime/attach_layout.hpp"

namespace granary::cooked {
namespace {

static_assert(kHitEvent == GRANARY_EVENT_HIT && kEffectEvent == GRANARY_EVENT_EFFECT &&
              kProjectileEvent == GRANARY_EVENT_PROJECTILE && kTargetEffectEvent == GRANARY_EVENT_TARGET_EFFECT);

granary_event_details details_record(const ClipEvent& event) {
  return {.position = {event.position.x, event.position.y, event.position.z},
          .follows = event.follows,
          .weapon_length = event.weapon_length};
}

AttachedEffect read_attached_effect(const granary_attached_effect& view) {
  return {.file = to_utf8(view.effect), .bone = to_utf8(view.bone), .position = std::bit_cast<vec3>(view.position)};
}

Choice read_choice(granary_choice view) { return {view.id, to_utf8(view.package)}; }

ClipEntry read_motion(const granary_motion& view) {
  ClipEntry motion{
      to_utf8(view.name), to_utf8(view.clip), view.weight, {view.travel[0], view.travel[1], view.travel[2]}};
  for (uint32_t i = 0; i < view.event_count; ++i) {
    const granary_event event = granary_motion_event(&view, i);
    const granary_event_details details = granary_motion_event_details(&view, i);
    motion.events.push_back({.type = event.type,
                             .start = event.start,
                             .end = event.end,
                             .bone = to_utf8(event.bone),
                             .file = to_utf8(event.file),
                             .position = std::bit_cast<vec3>(details.position),
                             .follows = details.follows != 0,
                             .weapon_length = details.weapon_length});
  }
  return motion;
}

}  // namespace

Bytes write_actor(const ActorPlan& actor) {
  Builder builder(sizeof(layout::ActorVersion2));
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
  const auto effect_record = [&](const AttachedEffect& effect) {
    return layout::AttachedEffect{.effect = builder.text(effect.file),
                                  .bone = builder.text(effect.bone),
                                  .position = {effect.position.x, effect.position.y, effect.position.z}};
  };
  const auto details_of = [&](const ClipEntry& motion) { return builder.records(motion.events, details_record); };
  const layout::ActorVersion2 root{.actor = {.model = builder.text(actor.model),
                                             .right_hand = builder.text(actor.right_hand),
                                             .left_hand = builder.text(actor.left_hand),
                                             .shapes = builder.records(actor.shapes, choice_record),
                                             .hair = builder.records(actor.hair, choice_record),
                                             .motions = builder.records(actor.clips, motion_record)},
                                   .effects = builder.records(actor.effects, effect_record),
                                   .event_details = builder.records(actor.clips, details_of)};
  return builder.finish(GRANARY_KIND_ACTOR, root);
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
  for (uint32_t i = 0; i < granary_actor_effect_count(&view); ++i) {
    actor.effects.push_back(read_attached_effect(granary_actor_effect(&view, i)));
  }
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
