/* An engine that knows only the released headers. `released_engine BODY FILE...` prints all that it can read of each
 * file, and plays each clip on BODY. What it printed is frozen, so its output must stay as it is. */

#include <stdio.h>
#include <stdlib.h>

#include "fixtures/0.1.0/include/granary_runtime_map.h"

enum { kMaxBones = 256, kMaxFileSize = 1 << 20 };

/* FNV-1a, which stands for an array in the output. */
static unsigned digest(const void* data, size_t size) {
  uint32_t hash = 2166136261U;
  for (size_t i = 0; i < size; ++i) hash = (hash ^ ((const uint8_t*)data)[i]) * 16777619U;
  return hash;
}

static void print_texture(granary_texture texture) {
  printf("texture %d %ux%u", texture.format, texture.width, texture.height);
  for (uint32_t face = 0; face < texture.face_count; ++face) {
    for (uint32_t level = 0; level < texture.level_count; ++level) {
      const granary_image image = granary_texture_image(&texture, face, level);
      printf(" %ux%u:%x", image.width, image.height, digest(image.data, image.size));
    }
  }
  printf("\n");
}

static void print_mesh(granary_mesh mesh) {
  printf("mesh '%s' %x %x %x %x %x\n", mesh.name, digest(mesh.vertices, (size_t)mesh.vertex_count * mesh.vertex_stride),
         digest(mesh.attributes, GRANARY_ATTRIBUTE_COUNT * sizeof *mesh.attributes),
         digest(mesh.indices, (size_t)mesh.index_count * mesh.index_size),
         digest(mesh.groups, mesh.group_count * sizeof *mesh.groups),
         digest(mesh.joint_bones, mesh.joint_count * sizeof *mesh.joint_bones));
  for (uint32_t i = 0; i < mesh.morph_count; ++i) {
    const granary_morph morph = granary_mesh_morph(&mesh, i);
    const size_t size = sizeof(float[3]) * mesh.vertex_count;
    printf("morph '%s' %x %x\n", morph.name, digest(morph.positions, size),
           digest(morph.normals, morph.normals ? size : 0));
  }
}

static void print_model(granary_model model) {
  printf("model '%s' '%s' %u %x %x %x %x %x\n", model.name, model.skeleton_name, model.is_metin2,
         digest(model.basis, sizeof *model.basis), digest(model.placement, sizeof *model.placement),
         digest(model.parents, model.bone_count * sizeof *model.parents),
         digest(model.rest, model.bone_count * sizeof *model.rest),
         digest(model.inverse_bind, model.bone_count * sizeof *model.inverse_bind));
  if (model.bone_count > 0) {
    const char* last = granary_model_bone_name(&model, model.bone_count - 1);
    printf("bone '%s' %d\n", last, granary_model_find_bone(&model, last));
  }
  for (uint32_t i = 0; i < model.mesh_count; ++i) print_mesh(granary_model_mesh(&model, i));
  for (uint32_t i = 0; i < model.material_count; ++i) {
    const granary_material material = granary_model_material(&model, i);
    printf("material '%s' %x %x %d %g %u %u\n", material.name,
           digest(material.stages, material.stage_count * sizeof *material.stages),
           digest(material.factor, sizeof(float[4])), material.alpha_mode, material.alpha_cutoff, material.two_sided,
           material.has_opacity_map);
  }
  for (uint32_t i = 0; i < model.texture_count; ++i) {
    const granary_texture_slot slot = granary_model_texture(&model, i);
    printf("slot '%s' '%s'\n", slot.package, slot.source_path);
    if (slot.embedded.level_count > 0) print_texture(slot.embedded);
  }
}

static void print_point(const char* name, const float* point) {
  printf("%s ~%.3f ~%.3f ~%.3f\n", name, point[0], point[1], point[2]);
}

static void play(granary_clip clip, const granary_model* body) {
  printf("clip '%s' %g %g\n", clip.name, clip.duration, clip.error);
  for (uint32_t i = 0; i < clip.mark_count; ++i) {
    const granary_mark mark = granary_clip_mark(&clip, i);
    printf("mark %g '%s'\n", mark.time, mark.text);
  }

  static granary_transform rest[kMaxBones];
  static granary_transform pose[kMaxBones];
  static granary_matrix bones[kMaxBones];
  static granary_matrix skin[kMaxBones];
  const size_t size = granary_sampler_size(&clip, body);
  void* memory = malloc(size);
  granary_sampler* sampler = granary_sampler_init(memory, size, &clip, body);
  const granary_mesh mesh = granary_model_mesh(body, 0);
  float travel[3];
  granary_sample(sampler, 0.3F, pose);
  granary_root_motion(sampler, 0.3F, travel);
  granary_rest_pose(body, rest);
  granary_blend(rest, pose, 0.75F, NULL, body->bone_count, pose);
  granary_local_to_model(body, pose, bones);
  granary_skin_matrices(body, &mesh, bones, skin);
  print_point("travel", travel);
  print_point("last bone", &bones[body->bone_count - 1].m[12]);
  print_point("last joint", &skin[mesh.joint_count - 1].m[12]);
  free(memory);
}

static void print_choice(const char* kind, granary_choice choice) {
  printf("%s %d '%s'\n", kind, choice.id, choice.package);
}

static void print_actor(granary_actor actor) {
  printf("actor '%s' '%s' '%s'\n", actor.model, actor.right_hand, actor.left_hand);
  for (uint32_t i = 0; i < actor.shape_count; ++i) print_choice("shape", granary_actor_shape(&actor, i));
  for (uint32_t i = 0; i < actor.hair_count; ++i) print_choice("hair", granary_actor_hair(&actor, i));
  for (uint32_t i = 0; i < actor.motion_count; ++i) {
    const granary_motion motion = granary_actor_motion(&actor, i);
    printf("motion '%s' '%s' %g\n", motion.name, motion.clip, motion.weight);
    print_point("travel", motion.travel);
    for (uint32_t j = 0; j < motion.event_count; ++j) {
      const granary_event event = granary_motion_event(&motion, j);
      printf("event %d %g %g '%s' '%s'\n", event.type, event.start, event.end, event.bone, event.file);
    }
  }
}

static void print_variant(granary_variant variant) {
  printf("variant '%s'\n", variant.model);
  for (uint32_t i = 0; i < variant.lod_count; ++i) printf("lod '%s'\n", granary_variant_lod(&variant, i));
  for (uint32_t i = 0; i < variant.remap_count; ++i) {
    const granary_remap remap = granary_variant_remap(&variant, i);
    printf("remap '%s' '%s'\n", remap.from, remap.to);
  }
}

static void print_map(granary_map map) {
  printf("map %ux%u %d %d %u %x %x\n", map.columns, map.rows, map.base_position[0], map.base_position[1],
         map.shows_ground, digest(map.environment, sizeof *map.environment),
         digest(map.sky, map.sky_count * sizeof *map.sky));
  for (uint32_t i = 0; i < map.layer_count; ++i) {
    const granary_layer layer = granary_map_layer(&map, i);
    printf("layer %u '%s' '%s' %x %x\n", layer.number, layer.texture, layer.source_path,
           digest(layer.scale, sizeof(float[2])), digest(layer.offset, sizeof(float[2])));
  }
  for (uint32_t i = 0; i < map.sector_count; ++i) {
    const granary_sector_entry entry = granary_map_sector(&map, i);
    printf("entry %u %u '%s'\n", entry.column, entry.row, entry.package);
  }
}

static void print_sector(granary_sector sector) {
  printf("sector %u %u %g '%s' '%s' %x %x %x %x %x\n", sector.column, sector.row, sector.height_scale, sector.shadow,
         sector.minimap, digest(sector.heights, sizeof(uint16_t[GRANARY_HEIGHT_SIDE][GRANARY_HEIGHT_SIDE])),
         digest(sector.tiles, sizeof(uint8_t[GRANARY_TILE_SIDE][GRANARY_TILE_SIDE])),
         digest(sector.attributes, sizeof(uint8_t[GRANARY_SECTOR_TILES][GRANARY_SECTOR_TILES])),
         digest(sector.water, sector.water ? sizeof(uint8_t[GRANARY_SECTOR_CELLS][GRANARY_SECTOR_CELLS]) : 0),
         digest(sector.water_levels, sector.water_level_count * sizeof(float)));
  if (sector.embedded_shadow.level_count > 0) print_texture(sector.embedded_shadow);
  for (uint32_t i = 0; i < sector.prop_count; ++i) {
    const granary_prop prop = granary_sector_prop(&sector, i);
    printf("prop %u %d '%s' '%s' '%s' %x\n", prop.id, prop.kind, prop.name, prop.property, prop.file,
           digest(prop.placements, prop.placement_count * sizeof *prop.placements));
  }
  const size_t size = sizeof(uint8_t[GRANARY_SECTOR_TILES][GRANARY_SECTOR_TILES][4]) * ((sector.layer_count + 3) / 4);
  uint8_t* weights = malloc(size);
  granary_blend_layers(sector.tiles, sector.layers, sector.layer_count, weights);
  printf("weights %x\n", digest(weights, size));
  free(weights);
}

/* Ends the program unless the file opens. */
static granary_file open_file(const char* path, uint32_t* memory) {
  FILE* stream = fopen(path, "rb");
  const size_t size = stream ? fread(memory, 1, kMaxFileSize, stream) : 0;
  if (stream) fclose(stream);
  granary_file file;
  const granary_status status = granary_open(memory, size, &file);
  if (status != GRANARY_OK) {
    fprintf(stderr, "%s: %s (%s)\n", path, granary_status_text(status), granary_instruction_set());
    exit(1);
  }
  return file;
}

int main(int argc, char** argv) {
  static uint32_t body_memory[kMaxFileSize / 4];
  static uint32_t memory[kMaxFileSize / 4];
  if (argc < 2) return 2;
  const granary_file body_file = open_file(argv[1], body_memory);
  const granary_model body = granary_file_model(&body_file, 0);
  for (int argument = 2; argument < argc; ++argument) {
    const granary_file file = open_file(argv[argument], memory);
    printf("== %s: kind %d, version %u\n", argv[argument], file.kind, file.version);
    for (uint32_t i = 0; i < file.model_count; ++i) print_model(granary_file_model(&file, i));
    for (uint32_t i = 0; i < file.clip_count; ++i) play(granary_file_clip(&file, i), &body);
    if (file.kind == GRANARY_KIND_TEXTURE) print_texture(granary_file_texture(&file));
    if (file.kind == GRANARY_KIND_ACTOR) print_actor(granary_file_actor(&file));
    if (file.kind == GRANARY_KIND_VARIANT) print_variant(granary_file_variant(&file));
    if (file.kind == GRANARY_KIND_MAP) print_map(granary_file_map(&file));
    if (file.kind == GRANARY_KIND_SECTOR) print_sector(granary_file_sector(&file));
  }
  return 0;
}
