/* From package names to open files. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "walk.h"

typedef struct OpenFile {
  char* path;
  granary_file file;
  struct OpenFile* older;
} OpenFile;

void quit(const char* subject, const char* problem) {
  fprintf(stderr, "%s: %s\n", subject, problem);
  exit(EXIT_FAILURE);
}

void* take(size_t count, size_t size) {
  void* memory = calloc(count + 1, size);
  if (memory == NULL) quit("walk", "out of memory");
  return memory;
}

/* Its kind is GRANARY_KIND_NONE if there is no such file. */
static granary_file read_cooked(const char* path) {
  granary_file file = {0};
  FILE* stream = fopen(path, "rb");
  if (stream == NULL) return file;
  const long size = fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
  if (size < 0 || fseek(stream, 0, SEEK_SET) != 0) quit(path, "cannot read it");
  void* bytes = take((size_t)size, 1);
  const granary_status status = granary_open(bytes, fread(bytes, 1, (size_t)size, stream), &file);
  fclose(stream);
  if (status != GRANARY_OK) quit(path, granary_status_text(status));
  return file;
}

/* A granary_find_file. */
static const granary_file* find_file(void* user, const char* package) {
  Files* files = user;
  const size_t size = strlen(files->folder) + strlen(package) + sizeof "/.cooked";
  char* path = take(size, 1);
  snprintf(path, size, "%s/%s.cooked", files->folder, package);

  OpenFile* open = files->newest;
  while (open != NULL && strcmp(open->path, path) != 0) open = open->older;
  if (open != NULL) {
    free(path);
  } else {
    open = take(1, sizeof *open);
    *open = (OpenFile){.path = path, .file = read_cooked(path), .older = files->newest};
    files->newest = open;
  }
  return open->file.kind != GRANARY_KIND_NONE ? &open->file : NULL;
}

const granary_file* need_file(Files* files, const char* package, granary_kind kind) {
  if (*package == '\0') quit(files->folder, "a file that is needed was missing when this was cooked");
  const granary_file* file = find_file(files, package);
  if (file == NULL) quit(package, "it was not cooked");
  if (file->kind != kind) quit(package, "it is another kind of file");
  return file;
}

const granary_world* load_world(Files* files, const char* map_folder) {
  char package[512];
  snprintf(package, sizeof package, "%s/setting.txt", map_folder);
  const granary_map map = granary_file_map(need_file(files, package, GRANARY_KIND_MAP));
  granary_sector* sectors = take(map.sector_count, sizeof *sectors);
  uint32_t count = 0;
  for (uint32_t i = 0; i < map.sector_count; ++i) {
    const granary_file* file = find_file(files, granary_map_sector(&map, i).package);
    if (file != NULL && file->kind == GRANARY_KIND_SECTOR) sectors[count++] = granary_file_sector(file);
  }
  const size_t size = granary_world_size(sectors, count, find_file, files);
  const granary_world* world = granary_world_init(take(size, 1), size, sectors, count, find_file, files);
  if (world == NULL) quit(map_folder, "it is too large for one world");
  free(sectors);
  return world;
}
