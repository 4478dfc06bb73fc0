/* Plays the first clip of a cooked scene on its first model with every vectorised call of the runtime, and then a
 * cooked effect; reads an actor, and searches an archive. Prints the instruction set and a digest of all the answers.
 * Every build must print the same digest. */
#include <granary_runtime_archive.h>
#include <granary_runtime_combat.h>
#include <granary_runtime_dress.h>
#include <granary_runtime_effect.h>
#include <stdio.h>
#include <string.h>

enum { kMostBones = 16, kMostQuads = 32, kMostDraws = 8, kMostVertices = 16, kMostEntries = 16 };

static uint32_t digest = 2166136261u;

static void add_word(uint32_t word) {
  digest = (digest ^ word) * 16777619u;
  digest ^= digest >> 15;
}

/* `size` is a multiple of 4. */
static void add_words(const void* words, size_t size) {
  for (size_t i = 0; i < size; i += 4) {
    uint32_t bits = 0;
    memcpy(&bits, (const char*)words + i, sizeof bits);
    add_word(bits);
  }
}

static void add(const granary_matrix* matrices, uint32_t count) { add_words(matrices, count * sizeof *matrices); }

static uint32_t bytes[8192];

/* It replaces the file that was read before, and gives its size. */
static size_t read_file(const char* path) {
  FILE* stream = fopen(path, "rb");
  if (stream == NULL) return 0;
  const size_t size = fread(bytes, 1, sizeof bytes, stream);
  fclose(stream);
  return size;
}

static int open_file(const char* path, granary_file* file) {
  return granary_open(bytes, read_file(path), file) == GRANARY_OK;
}

static char memory[16384];

static int play_effect(const char* path) {
  static granary_effect_quad quads[kMostQuads];
  granary_effect_draw draws[kMostDraws];
  const granary_effect_camera camera = {{0.6f, 0.8f, 0}, {0, 0, 1}, {-0.8f, 0.6f, 0}};
  granary_file file;
  if (!open_file(path, &file)) return 0;
  const granary_effect effect = granary_file_effect(&file);
  granary_effect_player* player = granary_effect_player_init(memory, sizeof memory, &effect, 7);
  if (player == NULL || effect.max_quads > kMostQuads || effect.max_draws > kMostDraws) return 0;

  for (uint32_t frame = 0; frame < 100; ++frame) {
    add_word(granary_effect_seek(player, frame * frame % 499, NULL, NULL));
    const uint32_t count = granary_effect_draws(player, &camera, quads, draws);
    for (uint32_t i = 0; i < count; ++i) add(&draws[i].matrix, 1);
    const unsigned char* end = (const unsigned char*)(quads + kMostQuads);
    for (const unsigned char* byte = (const unsigned char*)quads; byte != end; ++byte) add_word(*byte);
  }
  return 1;
}

static int read_actor(const char* path) {
  granary_file file;
  if (!open_file(path, &file)) return 0;
  const granary_actor actor = granary_file_actor(&file);
  const int32_t wave = granary_actor_find_motion(&actor, "WAVE");
  if (wave == GRANARY_NONE || granary_actor_sphere_count(&actor) == 0) return 0;
  const granary_body_sphere body = granary_actor_sphere(&actor, 0);
  add_words(&body.sphere, sizeof body.sphere);
  const granary_motion motion = granary_actor_motion(&actor, (uint32_t)wave);
  const granary_timing timing = granary_motion_timing(&motion);
  add_words(&timing, sizeof timing);
  for (uint32_t i = 0; i < motion.event_count; ++i) {
    const granary_hit hit = granary_motion_event_hit(&motion, i);
    add_words(&hit.blow, sizeof hit.blow);
    add_words(hit.spheres, hit.sphere_count * sizeof *hit.spheres);
  }
  return 1;
}

static int search_archive(const char* path) {
  granary_archive archive;
  granary_archive_entry entries[kMostEntries];
  const size_t size = read_file(path);
  if (granary_archive_open(bytes, size, size, &archive) != GRANARY_OK || archive.entry_count > kMostEntries) return 0;
  granary_archive_list(&archive, entries);
  for (uint32_t i = 0; i < archive.entry_count; ++i) {
    char name[256];
    snprintf(name, sizeof name, "%.*s", (int)entries[i].name_size, entries[i].name);
    if (granary_archive_find(entries, archive.entry_count, name) != &entries[i]) return 0;
    add_words(&entries[i].offset, sizeof entries[i].offset);
  }
  return 1;
}

/* The model holds itself as a weapon, and swings at a sphere. */
static void swing(const granary_model* model, const granary_matrix* hand, granary_segment* last_blade) {
  const float position[3] = {10, -20, 5};
  const granary_sphere target = {{40, 0, 150}, 60};
  const granary_matrix place = granary_standing_matrix(position, hand->m);
  const granary_segment blade = granary_blade(&place, hand, 130);
  add_words(&blade, sizeof blade);
  add_word((uint32_t)granary_swing_hits(last_blade, &blade, &target));
  *last_blade = blade;
  granary_matrix bones[kMostBones];
  granary_weapon_bones(model, hand, bones);
  add(bones, model->bone_count);
}

int main(int argc, char** argv) {
  granary_file file;
  if (argc != 5 || !open_file(argv[1], &file)) return 1;
  const granary_model model = granary_file_model(&file, 0);
  const granary_mesh mesh = granary_model_mesh(&model, 0);
  const granary_clip clip = granary_file_clip(&file, 0);
  granary_sampler* sampler = granary_sampler_init(memory, sizeof memory, &clip, &model);
  if (sampler == NULL || model.bone_count > kMostBones || mesh.joint_count > kMostBones) return 1;
  if (model.bone_count < 3 || mesh.vertex_count > kMostVertices) return 1;

  const uint32_t track_count = granary_clip_track_count(&clip);
  if (track_count == 0) return 1;
  for (uint32_t track = 0; track < track_count; ++track) {
    for (const char* c = granary_clip_track_name(&clip, track); *c != 0; ++c) add_word((unsigned char)*c);
  }

  granary_transform rest[kMostBones], pose[kMostBones];
  granary_matrix bones[kMostBones], skin[kMostBones];
  float positions[3 * kMostVertices];
  granary_segment blade = {{0, 0, 0}, {0, 0, 0}};
  granary_rest_pose(&model, rest);
  for (int frame = 0; frame < 500; ++frame) {
    granary_sample(sampler, (float)(frame * frame % 997) / 256, pose);
    granary_blend(pose, rest, (float)(frame % 4) / 4, NULL, model.bone_count, pose);
    granary_local_to_model(&model, pose, bones);
    granary_skin_matrices(&model, &mesh, bones, skin);
    add(bones, model.bone_count);
    add(skin, mesh.joint_count);
    granary_skin_positions(&mesh, skin, positions);
    add_words(positions, sizeof(float[3]) * mesh.vertex_count);
    swing(&model, &bones[2], &blade);
  }
  if (!play_effect(argv[2]) || !read_actor(argv[3]) || !search_archive(argv[4])) return 1;
  printf("%s %08x\n", granary_instruction_set(), digest);
  return 0;
}
