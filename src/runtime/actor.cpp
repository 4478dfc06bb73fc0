#include "attach_layout.hpp"
#include "checker.hpp"
#include "include/granary_runtime_dress.h"
#include "transform.hpp"

namespace granary::runtime {
namespace {

bool check_motion(Checker& check, const layout::Motion& motion) {
  const auto is_event = [&](const layout::Event& event) {
    return Checker::finite(event.start) && Checker::finite(event.end) && check.text(event.bone) &&
           check.text(event.file);
  };
  return check.text(motion.name) && check.package(motion.clip) && Checker::finite(motion.weight) &&
         Checker::finite(motion.travel) && check.each(motion.events, is_event);
}

bool has_version_2(const uint8_t* bytes) { return read_unaligned<layout::Header>(bytes).version >= 2; }

bool is_sphere(const granary_sphere& sphere) { return Checker::finite(sphere) && sphere.radius >= 0; }

bool is_timing(const granary_timing& timing) {
  return timing.repeats <= 1 && timing.has_combo <= 1 && timing.has_loop <= 1 && Checker::finite(timing.combo) &&
         Checker::finite(timing.loop.start) && Checker::finite(timing.loop.end);
}

bool is_blow(const granary_blow& blow) {
  return Checker::finite(blow.force) && Checker::finite(blow.stiffen_time) && Checker::finite(blow.invisible_time) &&
         blow.hit_process <= 1;
}

bool check_motion_version_2(Checker& check, const layout::MotionVersion2& motion, uint32_t event_count) {
  const auto are_details = [](const granary_event_details& details) {
    return Checker::finite(details.position) && details.follows <= 1 && Checker::finite(details.weapon_length);
  };
  const auto is_hit = [&](const layout::Hit& hit) { return is_blow(hit.blow) && check.each(hit.spheres, is_sphere); };
  return is_timing(motion.timing) && motion.details.count == event_count && motion.hits.count == event_count &&
         check.each(motion.details, are_details) && check.each(motion.hits, is_hit);
}

// What version 1 has is checked already.
bool check_version_2(Checker& check, const layout::ActorVersion2& root) {
  if (root.motions.count != root.actor.motions.count || !check.holds(root.motions)) return false;
  for (uint32_t i = 0; i < root.motions.count; ++i) {
    const uint32_t event_count = root.actor.motions.at(check.file(), i).events.count;
    if (!check_motion_version_2(check, root.motions.at(check.file(), i), event_count)) return false;
  }
  const auto is_effect = [&](const layout::AttachedEffect& effect) {
    return check.package(effect.effect) && check.text(effect.bone) && Checker::finite(effect.position);
  };
  const auto is_body_sphere = [&](const layout::BodySphere& body) {
    return check.text(body.bone) && is_sphere(body.sphere);
  };
  return check.each(root.effects, is_effect) && check.each(root.spheres, is_body_sphere);
}

bool check_version_1(Checker& check, const layout::Actor& actor) {
  const auto is_choice = [&](const layout::Choice& choice) { return check.package(choice.package); };
  return check.package(actor.model) && check.text(actor.right_hand) && check.text(actor.left_hand) &&
         check.each(actor.shapes, is_choice) && check.each(actor.hair, is_choice) &&
         check.each(actor.motions, [&](const layout::Motion& motion) { return check_motion(check, motion); });
}

// Null in version 1.
const layout::MotionVersion2* version_2_of(const granary_motion& motion) {
  if (!has_version_2(motion.bytes)) return nullptr;
  const auto& root = layout::root<layout::ActorVersion2>(motion.bytes);
  const ptrdiff_t place = static_cast<const layout::Motion*>(motion.record) - root.actor.motions.in(motion.bytes);
  return &root.motions.at(motion.bytes, static_cast<uint32_t>(place));
}

granary_choice view_choice(const uint8_t* bytes, layout::Array<layout::Choice> choices, uint32_t index) {
  const layout::Choice& choice = choices.at(bytes, index);
  return {choice.id, choice.package.in(bytes)};
}

}  // namespace

bool check_actor(Checker& check) {
  if (!has_version_2(check.file())) {
    const auto* actor = check.root<layout::Actor>();
    return actor != nullptr && check_version_1(check, *actor);
  }
  const auto* root = check.root<layout::ActorVersion2>();
  return root != nullptr && check_version_1(check, root->actor) && check_version_2(check, *root);
}

bool check_variant(Checker& check) {
  const auto* variant = check.root<layout::Variant>();
  const auto is_remap = [&](const layout::Remap& remap) { return check.text(remap.from) && check.package(remap.to); };
  return variant != nullptr && check.package(variant->model) && check.each(variant->remaps, is_remap) &&
         check.each(variant->lods, [&](layout::Text lod) { return check.package(lod); });
}

}  // namespace granary::runtime

using namespace granary;

granary_actor granary_file_actor(const granary_file* file) {
  assert(file->kind == GRANARY_KIND_ACTOR);
  const uint8_t* bytes = file->bytes;
  const auto& record = layout::root<layout::Actor>(bytes);
  granary_actor actor{};
  actor.model = record.model.in(bytes);
  actor.right_hand = record.right_hand.in(bytes);
  actor.left_hand = record.left_hand.in(bytes);
  actor.shape_count = record.shapes.count;
  actor.hair_count = record.hair.count;
  actor.motion_count = record.motions.count;
  actor.bytes = bytes;
  return actor;
}

granary_choice granary_actor_shape(const granary_actor* actor, uint32_t index) {
  return runtime::view_choice(actor->bytes, layout::root<layout::Actor>(actor->bytes).shapes, index);
}

granary_choice granary_actor_hair(const granary_actor* actor, uint32_t index) {
  return runtime::view_choice(actor->bytes, layout::root<layout::Actor>(actor->bytes).hair, index);
}

granary_motion granary_actor_motion(const granary_actor* actor, uint32_t index) {
  const uint8_t* bytes = actor->bytes;
  const layout::Motion& record = layout::root<layout::Actor>(bytes).motions.at(bytes, index);
  return {
      record.name.in(bytes), record.clip.in(bytes), record.weight, record.travel, record.events.count, bytes, &record};
}

granary_event granary_motion_event(const granary_motion* motion, uint32_t index) {
  const uint8_t* bytes = motion->bytes;
  const layout::Event& event = static_cast<const layout::Motion*>(motion->record)->events.at(bytes, index);
  return {event.type, event.start, event.end, event.bone.in(bytes), event.file.in(bytes)};
}

uint32_t granary_actor_effect_count(const granary_actor* actor) {
  return runtime::has_version_2(actor->bytes) ? layout::root<layout::ActorVersion2>(actor->bytes).effects.count : 0;
}

granary_attached_effect granary_actor_effect(const granary_actor* actor, uint32_t index) {
  assert(index < granary_actor_effect_count(actor));
  const uint8_t* bytes = actor->bytes;
  const layout::AttachedEffect& record = layout::root<layout::ActorVersion2>(bytes).effects.at(bytes, index);
  return {record.effect.in(bytes), record.bone.in(bytes), {record.position[0], record.position[1], record.position[2]}};
}

uint32_t granary_actor_sphere_count(const granary_actor* actor) {
  return runtime::has_version_2(actor->bytes) ? layout::root<layout::ActorVersion2>(actor->bytes).spheres.count : 0;
}

granary_body_sphere granary_actor_sphere(const granary_actor* actor, uint32_t index) {
  assert(index < granary_actor_sphere_count(actor));
  const uint8_t* bytes = actor->bytes;
  const layout::BodySphere& record = layout::root<layout::ActorVersion2>(bytes).spheres.at(bytes, index);
  return {record.type, record.bone.in(bytes), record.sphere};
}

granary_event_details granary_motion_event_details(const granary_motion* motion, uint32_t index) {
  assert(index < motion->event_count);
  if (const auto* more = runtime::version_2_of(*motion)) return more->details.at(motion->bytes, index);
  granary_event_details plain{};
  plain.follows = 1;
  return plain;
}

granary_hit granary_motion_event_hit(const granary_motion* motion, uint32_t index) {
  assert(index < motion->event_count);
  const auto* more = runtime::version_2_of(*motion);
  if (more == nullptr) {
    granary_hit plain{};
    plain.blow.hit_process = 1;
    return plain;
  }
  const layout::Hit& record = more->hits.at(motion->bytes, index);
  return {record.blow, record.spheres.in(motion->bytes), record.spheres.count};
}

granary_timing granary_motion_timing(const granary_motion* motion) {
  const auto* more = runtime::version_2_of(*motion);
  return more != nullptr ? more->timing : granary_timing{};
}

granary_matrix granary_attached_matrix(const granary_matrix* actor, const float position[3],
                                       const granary_matrix* bone) {
  granary_matrix moved = bone != nullptr ? *bone : runtime::kUnitMatrix;
  for (int axis = 0; axis < 3; ++axis) moved.m[12 + axis] += position[axis];
  return granary_multiply(actor, &moved);
}

granary_variant granary_file_variant(const granary_file* file) {
  assert(file->kind == GRANARY_KIND_VARIANT);
  const auto& record = layout::root<layout::Variant>(file->bytes);
  return {record.model.in(file->bytes), record.lods.count, record.remaps.count, file->bytes};
}

const char* granary_variant_lod(const granary_variant* variant, uint32_t index) {
  return layout::root<layout::Variant>(variant->bytes).lods.at(variant->bytes, index).in(variant->bytes);
}

granary_remap granary_variant_remap(const granary_variant* variant, uint32_t index) {
  const layout::Remap& remap = layout::root<layout::Variant>(variant->bytes).remaps.at(variant->bytes, index);
  return {remap.from.in(variant->bytes), remap.to.in(variant->bytes)};
}
