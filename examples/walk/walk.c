/* A very small game. A player in armour walks from place to place on a map, and attacks a monster at the last one. It
 * says what happens, and draws a picture. Places are in metres, east and south of the map's north-west corner.
 *
 *   granary sample client
 *   granary cook client -o cooked
 *   walk cooked/desktop locale/en/tables farm warrior_m.msm 11200 10 101 walk.bmp 380,266 298,267 298,280 303,269
 */
#include "walk.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const float kFrame = 1.0f / 60;
static const float kHighestStep = 100;
static const float kWeaponReach = 60; /* How near to the monster's hurt sphere he comes. */

enum { kPlayerColour = 0x3a62d0, kMonsterColour = 0xc8b8a8, kTrailColour = 0xe02020, kSwingColour = 0xffe040 };

typedef struct Game {
  Files files;
  const granary_world* world;
  Figure player;
  Figure monster;
  uint32_t standing_on; /* GRANARY_TERRAIN or GRANARY_FLOORS. */
  int was_over_water;
  int hit_count;
  View whole;
  View close;
} Game;

/* Starts a line. */
static void say_where(const Game* game) {
  const float* at = game->player.position;
  printf("%.2f east, %.2f south, %.2f up: ", at[0] / 100, -at[1] / 100, at[2] / 100);
}

static float distance(const float* a, const float* b) { return hypotf(a[0] - b[0], a[1] - b[1]); }

static void face(Figure* figure, const float* point) {
  figure->facing[0] = point[0] - figure->position[0];
  figure->facing[1] = point[1] - figure->position[1];
}

static void stand_at(const Game* game, Figure* figure, const float* place) {
  granary_ground ground;
  if (!granary_world_ground(game->world, place[0], place[1], GRANARY_SKY_HIGH, &ground)) {
    quit("walk", "the first and the last place must lie on a sector that was cooked");
  }
  figure->position[0] = place[0];
  figure->position[1] = place[1];
  figure->position[2] = ground.height;
  pose_figure(figure, 0);
}

static void tell_of_the_ground(Game* game, const granary_ground* ground) {
  if (ground->part != game->standing_on) {
    say_where(game);
    puts(ground->part == GRANARY_FLOORS ? "steps onto a floor" : "steps onto the ground");
  }
  game->standing_on = ground->part;

  const float* at = game->player.position;
  float water = 0;
  granary_ground bed;
  const int is_over_water = granary_world_water(game->world, at[0], at[1], &water) &&
                            granary_world_ground(game->world, at[0], at[1], water, &bed) && bed.height < water;
  if (is_over_water != game->was_over_water) {
    say_where(game);
    printf("%s water, whose surface is %.2f up\n", is_over_water ? "comes to" : "leaves the", water / 100);
  }
  game->was_over_water = is_over_water;
}

/* Moves the player as far as his clip travels in a frame. Gives what is in the way instead, or else null. */
static const char* step_forward(Game* game) {
  Figure* player = &game->player;
  if (player->duration <= 0) return "a clip with no length";
  granary_sphere body = sphere_of(player, GRANARY_SPHERE_BLOCKING);
  const float* travel = player->motion.travel;
  const float share = kFrame / player->duration;
  float next[3] = {travel[0] * share, travel[1] * share, 0};
  granary_transform_point(&player->place, next, next);

  granary_ground ground;
  if (!granary_world_ground(game->world, next[0], next[1], next[2] + kHighestStep, &ground)) return "the map's edge";
  next[2] = ground.height;
  for (int axis = 0; axis < 3; ++axis) body.centre[axis] += next[axis] - player->position[axis];
  const granary_sphere monster = sphere_of(&game->monster, GRANARY_SPHERE_BLOCKING);
  if (granary_world_hit(game->world, body.centre, body.radius, GRANARY_SOLIDS, NULL)) return "a wall";
  if (granary_world_attributes(game->world, next[0], next[1]) & GRANARY_BLOCKED) return "blocked ground";
  if (granary_spheres_touch(&body, &monster)) return "the monster";

  draw_line(&game->whole, player->position, next, kTrailColour);
  for (int axis = 0; axis < 3; ++axis) player->position[axis] = next[axis];
  tell_of_the_ground(game, &ground);
  return NULL;
}

/* Straight on, until he is within `gap` of the goal or something stops him. */
static void walk_to(Game* game, const float* goal, float gap) {
  Figure* player = &game->player;
  start_clip(player, &game->files, "walk");
  face(player, goal);
  for (int frame = 0; distance(player->position, goal) > gap; ++frame) {
    const float before = distance(player->position, goal);
    pose_figure(player, (float)frame * kFrame);
    const char* obstacle = step_forward(game);
    if (obstacle != NULL) {
      say_where(game);
      printf("is stopped by %s\n", obstacle);
      return;
    }
    if (distance(player->position, goal) >= before) quit(player->motion.name, "the clip does not travel forward");
  }
  say_where(game);
  puts("arrives");
}

/* The weapon of a hit, at that time of the clip. */
static granary_segment blade_at(Figure* player, uint32_t event, float time) {
  pose_figure(player, fminf(time, player->duration));
  const granary_matrix* bone = bone_named(player, granary_motion_event(&player->motion, event).bone);
  if (bone == NULL) quit(player->motion.name, "the body lacks the bone that strikes");
  return granary_blade(&player->place, bone, granary_motion_event_details(&player->motion, event).weapon_length);
}

/* Whether an event strikes the monster between two times that lie within it. */
static int strikes(Game* game, uint32_t event, float from, float to) {
  Figure* player = &game->player;
  const granary_sphere monster = sphere_of(&game->monster, GRANARY_SPHERE_HURT);
  if (granary_motion_event(&player->motion, event).type == GRANARY_EVENT_HIT) {
    const granary_segment before = blade_at(player, event, from);
    const granary_segment after = blade_at(player, event, to);
    draw_line(&game->close, before.to, after.to, kSwingColour);
    return granary_swing_hits(&before, &after, &monster);
  }
  const granary_hit hit = granary_motion_event_hit(&player->motion, event);
  for (uint32_t i = 0; i < hit.sphere_count; ++i) {
    const granary_sphere sphere = granary_place_sphere(&hit.spheres[i], &player->place, NULL);
    if (granary_spheres_touch(&sphere, &monster)) return 1;
  }
  return 0;
}

/* Plays an attack to its end, or until the next may start if `chains`. Each of its windows hits once at most. */
static void attack(Game* game, const char* name, int chains) {
  Figure* player = &game->player;
  start_clip(player, &game->files, name);
  const granary_motion* motion = &player->motion;
  const granary_timing timing = granary_motion_timing(motion);
  const float end = chains && timing.has_combo ? fminf(timing.combo.direct_input, player->duration) : player->duration;
  uint8_t* has_hit = take(motion->event_count, 1);

  for (int frame = 0; (float)frame * kFrame < end; ++frame) {
    const float from = (float)frame * kFrame;
    const float to = (float)(frame + 1) * kFrame;
    step_forward(game);
    pose_figure(player, from);
    for (uint32_t i = 0; i < motion->event_count; ++i) {
      const granary_event event = granary_motion_event(motion, i);
      if (has_hit[i] || !granary_event_is_due(&event, from, to)) continue;
      if (event.type == GRANARY_EVENT_SOUND) printf("%s at %.3f s: plays %s\n", name, event.start, event.file);
      const float until = fminf(to, event.end);
      if (!strikes(game, i, fmaxf(from, event.start), until)) continue;
      has_hit[i] = 1;
      printf("%s at %.3f s: hits with %s, force %g\n", name, until,
             event.type == GRANARY_EVENT_HIT ? "the weapon" : "a sphere",
             granary_motion_event_hit(motion, i).blow.force);
      if (game->hit_count++ == 0) draw_figure(&game->close, player, kPlayerColour);
    }
  }
  printf("%s at %.3f s: ends\n", name, end);
  free(has_hit);
}

static granary_item item_numbered(const granary_file* tables, const char* number) {
  const int32_t index = granary_tables_find_item(tables, (uint32_t)strtoul(number, NULL, 10));
  if (index == GRANARY_NONE) quit(number, "there is no such item");
  return granary_tables_item(tables, (uint32_t)index);
}

/* `words` are TABLES MAP PLAYER ARMOUR WEAPON MONSTER. */
static void load(Game* game, char** words) {
  const granary_file* tables = need_file(&game->files, words[0], GRANARY_KIND_TABLES);
  const granary_item armour = item_numbered(tables, words[3]);
  const granary_item weapon = item_numbered(tables, words[4]);
  const int32_t index = granary_tables_find_mob(tables, (uint32_t)strtoul(words[5], NULL, 10));
  if (index == GRANARY_NONE) quit(words[5], "there is no such monster");
  const granary_mob mob = granary_tables_mob(tables, (uint32_t)index);

  game->world = load_world(&game->files, words[1]);
  game->player = load_figure(&game->files, words[2], armour.shape);
  give_weapon(&game->player, &game->files, &weapon);
  game->monster = load_figure(&game->files, mob.actor, 0);
  start_clip(&game->monster, &game->files, "wait");
  printf("With %s and %s, against %s\n", armour.name, weapon.name, mob.actor);
}

/* One that holds all the places. */
static View view_of(const granary_world* world, float (*places)[2], int count) {
  float low[2] = {INFINITY, INFINITY};
  float high[2] = {-INFINITY, -INFINITY};
  for (int i = 0; i < count; ++i) {
    for (int axis = 0; axis < 2; ++axis) {
      low[axis] = fminf(low[axis], places[i][axis]);
      high[axis] = fmaxf(high[axis], places[i][axis]);
    }
  }
  const float width = fmaxf(high[0] - low[0], high[1] - low[1]) + 1500;
  return new_view(world, (low[0] + high[0]) / 2, (low[1] + high[1]) / 2, width);
}

static void read_place(const char* word, float place[2]) {
  char* end = NULL;
  place[0] = 100 * strtof(word, &end);
  place[1] = *end == ',' ? -100 * strtof(end + 1, &end) : NAN;
  if (*end != '\0' || !isfinite(place[0] + place[1])) quit(word, "give a place as EAST,SOUTH");
}

int main(int argc, char** argv) {
  enum { kFirstPlace = 9 };
  const int count = argc - kFirstPlace;
  if (count < 2) quit("usage", "walk FOLDER TABLES MAP PLAYER ARMOUR WEAPON MONSTER PICTURE.bmp PLACE PLACE...");
  float (*places)[2] = take((size_t)count, sizeof *places);
  for (int i = 0; i < count; ++i) read_place(argv[kFirstPlace + i], places[i]);

  Game game = {.files = {.folder = argv[1]}, .standing_on = GRANARY_TERRAIN};
  load(&game, argv + 2);
  stand_at(&game, &game.player, places[0]);
  stand_at(&game, &game.monster, places[count - 1]);
  const granary_sphere target = sphere_of(&game.monster, GRANARY_SPHERE_HURT);
  game.whole = view_of(game.world, places, count);
  game.close = new_view(game.world, target.centre[0], target.centre[1], 640);

  for (int i = 1; i < count - 1; ++i) walk_to(&game, places[i], 10);
  walk_to(&game, target.centre, target.radius + kWeaponReach);
  attack(&game, "combo_01", 1);
  attack(&game, "combo_02", 0);

  draw_figure(&game.whole, &game.player, kPlayerColour);
  draw_figure(&game.whole, &game.monster, kMonsterColour);
  draw_figure(&game.close, &game.monster, kMonsterColour);
  draw_ring(&game.close, &target, kTrailColour);
  write_bmp(argv[kFirstPlace - 1], &game.whole, &game.close);
  free(places);
  return EXIT_SUCCESS;
}
