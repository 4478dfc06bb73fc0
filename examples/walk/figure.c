/* Dresses an actor and poses it. */
#include <stdio.h>

#include "walk.h"

static Part* add_part(Figure* figure, Files* files, const char* package) {
  const granary_file* scene = need_file(files, package, GRANARY_KIND_SCENE);
  const int32_t index = granary_file_find_body(scene);
  if (index == GRANARY_NONE) quit(package, "it holds no model");
  Part* part = &figure->parts[figure->part_count++];
  part->model = granary_file_model(scene, (uint32_t)index);
  part->bones = take(part->model.bone_count, sizeof *part->bones);
  part->hand = GRANARY_NONE;
  return part;
}

/* A renderer would keep the variant too, for granary_variant_texture. */
static const char* model_of(Files* files, granary_choice choice) {
  return granary_file_variant(need_file(files, choice.package, GRANARY_KIND_VARIANT)).model;
}

Figure load_figure(Files* files, const char* actor, int32_t shape) {
  Figure figure = {.actor = granary_file_actor(need_file(files, actor, GRANARY_KIND_ACTOR)), .stance = "general"};
  const int32_t worn = granary_actor_find_shape(&figure.actor, shape);
  if (worn == GRANARY_NONE && shape != 0) quit(actor, "it has no such shape");
  const char* model = figure.actor.model;
  if (worn != GRANARY_NONE) model = model_of(files, granary_actor_shape(&figure.actor, (uint32_t)worn));
  const Part* body = add_part(&figure, files, model);
  figure.pose = take(body->model.bone_count, sizeof *figure.pose);
  granary_rest_pose(&body->model, figure.pose);

  const int32_t style = granary_actor_find_hair(&figure.actor, 0);
  if (style != GRANARY_NONE) {
    Part* hair = add_part(&figure, files, model_of(files, granary_actor_hair(&figure.actor, (uint32_t)style)));
    hair->matches = take(hair->model.bone_count, sizeof *hair->matches);
    granary_match_bones(&hair->model, &body->model, hair->matches);
  }
  return figure;
}

static void hold(Figure* figure, Files* files, const char* model, const char* bone) {
  const int32_t hand = granary_model_find_bone(&figure->parts[0].model, bone);
  if (hand != GRANARY_NONE) add_part(figure, files, model)->hand = hand;
}

void give_weapon(Figure* figure, Files* files, const granary_item* weapon) {
  if (weapon->in_right_hand) hold(figure, files, weapon->model, figure->actor.right_hand);
  if (weapon->in_left_hand) hold(figure, files, weapon->model, figure->actor.left_hand);
  figure->stance = weapon->motions;
}

void start_clip(Figure* figure, Files* files, const char* name) {
  char in_stance[256];
  snprintf(in_stance, sizeof in_stance, "%s/%s", figure->stance, name);
  int32_t index = granary_actor_find_motion(&figure->actor, in_stance);
  if (index == GRANARY_NONE) index = granary_actor_find_motion(&figure->actor, name);
  if (index == GRANARY_NONE) quit(in_stance, "the actor has no such clip");
  figure->motion = granary_actor_motion(&figure->actor, (uint32_t)index);

  const granary_file* scene = need_file(files, figure->motion.clip, GRANARY_KIND_SCENE);
  if (scene->clip_count == 0) quit(figure->motion.clip, "it holds no clip");
  const granary_clip clip = granary_file_clip(scene, 0);
  const granary_model* body = &figure->parts[0].model;
  const size_t size = granary_sampler_size(&clip, body);
  figure->sampler = granary_sampler_init(take(size, 1), size, &clip, body);
  figure->duration = clip.duration;
}

void pose_figure(Figure* figure, float time) {
  Part* body = &figure->parts[0];
  if (figure->sampler != NULL) granary_sample(figure->sampler, time, figure->pose);
  granary_local_to_model(&body->model, figure->pose, body->bones);
  for (uint32_t i = 1; i < figure->part_count; ++i) {
    Part* part = &figure->parts[i];
    if (part->matches != NULL) {
      granary_hair_bones(&part->model, part->matches, body->bones, part->bones);
    } else {
      granary_weapon_bones(&part->model, &body->bones[part->hand], part->bones);
    }
  }
  figure->place = granary_standing_matrix(figure->position, figure->facing);
}

const granary_matrix* bone_named(const Figure* figure, const char* name) {
  const int32_t bone = *name != '\0' ? granary_model_find_bone(&figure->parts[0].model, name) : GRANARY_NONE;
  return bone != GRANARY_NONE ? &figure->parts[0].bones[bone] : NULL;
}

granary_sphere sphere_of(const Figure* figure, int32_t type) {
  const int32_t index = granary_actor_find_sphere(&figure->actor, type);
  if (index == GRANARY_NONE) quit(figure->actor.model, "its script lacks a blocking sphere or a hurt sphere");
  const granary_body_sphere body = granary_actor_sphere(&figure->actor, (uint32_t)index);
  return granary_place_sphere(&body.sphere, &figure->place, bone_named(figure, body.bone));
}
