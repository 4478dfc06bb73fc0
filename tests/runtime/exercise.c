/* Plays the first clip of a cooked scene on its first model with every vectorised call of the runtime, and prints the
 * instruction set and a digest of the tracks' names and all the floats. Every build must print the same digest. */
#include <granary_runtime.h>
#include <stdio.h>
#include <string.h>

enum { kMostBones = 16 };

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

int main(int argc, char** argv) {
  static uint32_t bytes[8192];
  static char memory[16384];
  FILE* stream = argc == 2 ? fopen(argv[1], "rb") : NULL;
  granary_file file;
  if (stream == NULL || granary_open(bytes, fread(bytes, 1, sizeof bytes, stream), &file) != GRANARY_OK) return 1;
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
  printf("%s %08x\n", granary_instruction_set(), digest);
  return 0;
}
