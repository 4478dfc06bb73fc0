#include "checker.hpp"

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

granary_choice view_choice(const uint8_t* bytes, layout::Array<layout::Choice> choices, uint32_t index) {
  const layout::Choice& choice = choices.at(bytes, index);
  return {choice.id, choice.package.in(bytes)};
}

}  // namespace

bool check_actor(Checker& check) {
  const auto* actor = check.root<layout::Actor>();
  const auto is_choice = [&](const layout::Choice& choice) { return check.package(choice.package); };
  return actor != nullptr && check.package(actor->model) && check.text(actor->right_hand) &&
         check.text(actor->left_hand) && check.each(actor->shapes, is_choice) && check.each(actor->hair, is_choice) &&
         check.each(actor->motions, [&](const layout::Motion& motion) { return check_motion(check, motion); });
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
