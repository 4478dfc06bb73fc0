#include "formats/cooked/actor.hpp"

#include "base/encoding.hpp"
#include "formats/cooked/builder.hpp"
#include "runtime/attach_layout.hpp"

namespace granary::cooked {
namespace {

static_assert(kHitEvent == GRANARY_EVENT_HIT && kEffectEvent == GRANARY_EVENT_EFFECT &&
              kProjectileEvent == GRANARY_EVENT_PROJECTILE && kTargetEffectEvent == GRANARY_EVENT_TARGET_EFFECT);
static_assert(kSoundEvent == GRANARY_EVENT_SOUND && kSphereHitEvent == GRANARY_EVENT_SPHERE_HIT);
static_assert(kBlockingSphere == GRANARY_SPHERE_BLOCKING && kHurtSphere == GRANARY_SPHERE_HURT);

granary_sphere sphere_record(vec3 centre, float radius) {
  return {.centre = {centre.x, centre.y, centre.z}, .radius = radius};
}

granary_blow blow_record(const Blow& blow) {
  return {.hitting_type = blow.hitting_type,
          .hit_limit = blow.hit_limit,
          .force = blow.force,
          .stiffen_time = blow.stiffen_time,
          .invisible_time = blow.invisible_time,
          .hit_process = blow.hit_process};
}

granary_timing timing_record(const ClipEntry& motion) {
  const ComboWindow combo = motion.combo.value_or(ComboWindow());
  const InnerLoop loop = motion.loop.value_or(InnerLoop());
  return {.repeats = clip_repeats(motion.name),
          .has_combo = motion.combo.has_value(),
          .combo = {.pre_input = combo.pre_input, .direct_input = combo.direct_input, .input_limit = combo.input_limit},
          .has_loop = motion.loop.has_value(),
          .loop = {.count = loop.count, .start = loop.start, .end = loop.end}};
}

granary_event_details details_record(const ClipEvent& event) {
  return {.position = {event.position.x, event.position.y, event.position.z},
          .follows = event.follows,
          .weapon_length = event.weapon_length};
}

layout::MotionVersion2 motion_version_2_record(Builder& builder, const ClipEntry& motion) {
  const auto hit_sphere_record = [](const HitSphere& sphere) { return sphere_record(sphere.position, sphere.radius); };
  const auto hit_record = [&](const ClipEvent& event) {
    return layout::Hit{.blow = blow_record(event.blow), .spheres = builder.records(event.spheres, hit_sphere_record)};
  };
  return {.timing = timing_record(motion),
          .details = builder.records(motion.events, details_record),
          .hits = builder.records(motion.events, hit_record)};
}

AttachedEffect read_attached_effect(const granary_attached_effect& view) {
  return {.file = to_utf8(view.effect), .bone = to_utf8(view.bone), .position = std::bit_cast<vec3>(view.position)};
}

Choice read_choice(granary_choice view) { return {view.id, to_utf8(view.package)}; }

BodySphere read_body_sphere(const granary_body_sphere& view) {
  return {.type = view.type,
          .bone = to_utf8(view.bone),
          .position = std::bit_cast<vec3>(view.sphere.centre),
          .radius = view.sphere.radius};
}

Blow blow_of(const granary_blow& view) {
  return {.hitting_type = view.hitting_type,
          .hit_limit = view.hit_limit,
          .force = view.force,
          .stiffen_time = view.stiffen_time,
          .invisible_time = view.invisible_time,
          .hit_process = view.hit_process != 0};
}

ClipEvent read_clip_event(const granary_motion& motion, uint32_t index) {
  const granary_event view = granary_motion_event(&motion, index);
  const granary_event_details details = granary_motion_event_details(&motion, index);
  const granary_hit hit = granary_motion_event_hit(&motion, index);
  ClipEvent event{.type = view.type,
                  .start = view.start,
                  .end = view.end,
                  .bone = to_utf8(view.bone),
                  .file = to_utf8(view.file),
                  .position = std::bit_cast<vec3>(details.position),
                  .follows = details.follows != 0,
                  .weapon_length = details.weapon_length,
                  .blow = blow_of(hit.blow)};
  event.spheres.reserve(hit.sphere_count);
  for (const granary_sphere& sphere : std::span(hit.spheres, hit.sphere_count)) {
    event.spheres.push_back({.position = std::bit_cast<vec3>(sphere.centre), .radius = sphere.radius});
  }
  return event;
}

ClipEntry read_motion(const granary_motion& view) {
  ClipEntry motion{.name = to_utf8(view.name),
                   .package = to_utf8(view.clip),
                   .weight = view.weight,
                   .travel = {view.travel[0], view.travel[1], view.travel[2]}};
  for (uint32_t i = 0; i < view.event_count; ++i) motion.events.push_back(read_clip_event(view, i));
  const granary_timing timing = granary_motion_timing(&view);
  if (timing.has_combo != 0) {
    motion.combo = {.pre_input = timing.combo.pre_input,
                    .direct_input = timing.combo.direct_input,
                    .input_limit = timing.combo.input_limit};
  }
  if (timing.has_loop != 0) {
    motion.loop = {.count = timing.loop.count, .start = timing.loop.start, .end = timing.loop.end};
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
  const auto more_of = [&](const ClipEntry& motion) { return motion_version_2_record(builder, motion); };
  const auto body_sphere_record = [&](const BodySphere& sphere) {
    return layout::BodySphere{.type = sphere.type,
                              .bone = builder.text(sphere.bone),
                              .sphere = sphere_record(sphere.position, sphere.radius)};
  };
  const layout::ActorVersion2 root{.actor = {.model = builder.text(actor.model),
                                             .right_hand = builder.text(actor.right_hand),
                                             .left_hand = builder.text(actor.left_hand),
                                             .shapes = builder.records(actor.shapes, choice_record),
                                             .hair = builder.records(actor.hair, choice_record),
                                             .motions = builder.records(actor.clips, motion_record)},
                                   .effects = builder.records(actor.effects, effect_record),
                                   .motions = builder.records(actor.clips, more_of),
                                   .spheres = builder.records(actor.spheres, body_sphere_record)};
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
  for (uint32_t i = 0; i < granary_actor_sphere_count(&view); ++i) {
    actor.spheres.push_back(read_body_sphere(granary_actor_sphere(&view, i)));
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
