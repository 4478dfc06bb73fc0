/* Plays the first clip of a cooked scene on its first model with every vectorised call of the runtime, and then a
 * cooked effect. Prints the instruction set and a digest of the tracks' names and all the floats. Every build must
 * print the same digest. */
#include <granary_runtime_effect.h>
#include <stdio.h>
#include <string.h>

enum { kMostBones = 16, kMostQuads = 32, kMostDraws = 8 };

static uint32_t digest = 2166136261u;

static void add_word(uint32_t word) {
  digest = (digest ^ word) * 16777619u;
  digest ^= digest >> 15;
}

static void add(const granary_matrix* matrices, uint32_t count) {
  for (uint32_t i = 0; i < 16 * count; ++i) {
    uint32_t bits = 0;
    memcpy(&bits, &matrices[i / 16].m[i % 16], sizeof bits);
    add_word(bits);
  }
}

/* It replaces the file that was opened before. */
static int open_file(const char* path, granary_file* file) {
  static uint32_t bytes[8192];
  FILE* stream = fopen(path, "rb");
  if (stream == NULL) return 0;
  const size_t size = fread(bytes, 1, sizeof bytes, stream);
  fclose(stream);
  return granary_open(bytes, size, file) == GRANARY_OK;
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

int main(int argc, char** argv) {
  granary_file file;
  if (argc != 3 || !open_file(argv[1], &file)) return 1;
  const granary_model model = granary_file_model(&file, 0);
  const granary_mesh mesh = granary_model_mesh(&model, 0);
  const granary_clip clip = granary_file_clip(&file, 0);
  granary_sampler* sampler = granary_sampler_init(memory, sizeof memory, &clip, &model);
  if (sampler == NULL || model.bone_count > kMostBones || mesh.joint_count > kMostBones) return 1;

  const uint32_t track_count = granary_clip_track_count(&clip);
  if (track_count == 0) return 1;
  for (uint32_t track = 0; track < track_count; ++track) {
    for (const char* c = granary_clip_track_name(&clip, track); *c != 0; ++c) add_word((unsigned char)*c);
  }

  granary_transform rest[kMostBones], pose[kMostBones];
  granary_matrix bones[kMostBones], skin[kMostBones];
  granary_rest_pose(&model, rest);
  for (int frame = 0; frame < 500; ++frame) {
    granary_sample(sampler, (float)(frame * frame % 997) / 256, pose);
    granary_blend(pose, rest, (float)(frame % 4) / 4, NULL, model.bone_count, pose);
    granary_local_to_model(&model, pose, bones);
    granary_skin_matrices(&model, &mesh, bones, skin);
    add(bones, model.bone_count);
    add(skin, mesh.joint_count);
  }
  if (!play_effect(argv[2])) return 1;
  printf("%s %08x\n", granary_instruction_set(), digest);
  return 0;
}
