/* Opens a cooked model and a cooked clip, says what a renderer would upload, and plays the clip.
 *
 *   inspect keeper.gr2.cooked walk.gr2.cooked
 */
#include <granary_runtime.h>
#include <stdio.h>
#include <stdlib.h>

static void quit(const char* subject, const char* problem) {
  fprintf(stderr, "%s: %s\n", subject, problem);
  exit(EXIT_FAILURE);
}

/* The runtime never allocates. This example keeps what it takes until it exits. */
static void* take(size_t count, size_t size) {
  void* memory = calloc(count + 1, size);
  if (memory == NULL) quit("inspect", "out of memory");
  return memory;
}

static granary_file open_cooked(const char* path) {
  FILE* stream = fopen(path, "rb");
  const long size = stream != NULL && fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
  if (size < 0 || fseek(stream, 0, SEEK_SET) != 0) quit(path, "cannot read it");
  void* bytes = take((size_t)size, 1);
  const size_t got = fread(bytes, 1, (size_t)size, stream);
  fclose(stream);

  granary_file file;
  const granary_status status = granary_open(bytes, got, &file);
  if (status != GRANARY_OK) quit(path, granary_status_text(status));
  return file;
}

int main(int argc, char** argv) {
  if (argc != 3) quit("usage", "inspect MODEL.cooked CLIP.cooked");
  const granary_file model_file = open_cooked(argv[1]);
  const granary_file clip_file = open_cooked(argv[2]);
  if (model_file.model_count == 0) quit(argv[1], "it holds no model");
  if (clip_file.clip_count == 0) quit(argv[2], "it holds no clip");
  const granary_model model = granary_file_model(&model_file, 0);
  const granary_clip clip = granary_file_clip(&clip_file, 0);
  if (model.bone_count == 0) quit(argv[1], "its model has no bones");

  for (uint32_t i = 0; i < model.mesh_count; ++i) {
    /* mesh.vertices and mesh.indices go straight into GPU buffers; each group is one draw. */
    const granary_mesh mesh = granary_model_mesh(&model, i);
    printf("mesh %s: %u vertices, %u triangles, %u draws\n", mesh.name, mesh.vertex_count, mesh.index_count / 3,
           mesh.group_count);
  }

  const size_t size = granary_sampler_size(&clip, &model);
  granary_sampler* sampler = granary_sampler_init(take(size, 1), size, &clip, &model);
  granary_transform* pose = take(model.bone_count, sizeof *pose);
  granary_matrix* bones = take(model.bone_count, sizeof *bones);
  const uint32_t last = model.bone_count - 1;
  for (int frame = 0; frame <= 4; ++frame) {
    const float time = clip.duration * (float)frame / 4;
    granary_sample(sampler, time, pose);
    granary_local_to_model(&model, pose, bones);
    /* A renderer would now call granary_skin_matrices for each mesh, and draw. */
    printf("%.3f s: %s is at %.2f %.2f %.2f\n", time, granary_model_bone_name(&model, last), bones[last].m[12],
           bones[last].m[13], bones[last].m[14]);
  }
  return EXIT_SUCCESS;
}
