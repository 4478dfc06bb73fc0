/* granary_runtime: loads and animates the files that `granary cook` writes.
 *
 *   1. Read or map a .cooked file, and check it once with granary_open.
 *   2. Take a view of it with granary_file_model, granary_file_texture, and so on. Views point into your bytes,
 *      which must outlive them. Vertices, indices and pixels go to the GPU as they are.
 *   3. To animate, bind a clip to a model in a sampler. Then, for each frame: granary_sample, granary_blend if
 *      two clips play, granary_local_to_model, and granary_skin_matrices for each mesh.
 *
 * The library allocates nothing, throws nothing and has no global state. Any number of threads may share views; a
 * sampler belongs to one thread at a time.
 *
 * granary_open is safe on untrusted bytes, and so is every call on a file that it accepted. An index out of range,
 * or a view of the wrong kind of file, is the caller's mistake and trips an assertion.
 *
 * Text is UTF-8 and never null. A "package" names another cooked file: <platform folder>/<package>.cooked.
 * Vectors are columns, matrices are stored column by column, and quaternions are x, y, z, w.
 */
#ifndef GRANARY_RUNTIME_H
#define GRANARY_RUNTIME_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Files ---- */

typedef enum granary_status {
  GRANARY_OK = 0,
  GRANARY_NOT_COOKED = 1,    /* Not a cooked file at all. */
  GRANARY_NEWER_VERSION = 2, /* Written by a later Granary. */
  GRANARY_TRUNCATED = 3,
  GRANARY_DAMAGED = 4,   /* The checksum does not match. */
  GRANARY_MALFORMED = 5, /* The checksum matches, but the contents break the format's rules. */
  GRANARY_MISALIGNED = 6 /* The bytes must start at a multiple of 4; at one of 16, so do vertices and pixels. */
} granary_status;

typedef enum granary_kind {
  GRANARY_KIND_NONE = 0, /* Of a granary_file that is not open. */
  GRANARY_KIND_TEXTURE = 1,
  GRANARY_KIND_SCENE = 2, /* What a .gr2 becomes: any number of models and of clips. Most hold just one. */
  GRANARY_KIND_ACTOR = 3,
  GRANARY_KIND_VARIANT = 4, /* One shape or hair of an actor. */
  GRANARY_KIND_MAP = 5,
  GRANARY_KIND_SECTOR = 6,
  GRANARY_KIND_TREE = 7,
  GRANARY_KIND_EFFECT = 8,
  GRANARY_KIND_PROJECTILE = 9,
  GRANARY_KIND_COLLISION = 10,
  GRANARY_KIND_TABLES = 11,
  GRANARY_KIND_SUB_IMAGE = 12
} granary_kind;

typedef struct granary_file {
  granary_kind kind;
  uint32_t version;
  uint32_t model_count; /* 0 unless it is a scene. */
  uint32_t clip_count;
  const uint8_t* bytes;
} granary_file;

/* Checks every offset, count and index. Bytes after the file's end are ignored. On failure `file` is zeroed. */
granary_status granary_open(const void* bytes, size_t size, granary_file* file);

const char* granary_status_text(granary_status status);

/* ---- Textures ---- */

/* Colours are sRGB-encoded, and alpha is not premultiplied. All but RGBA8 are made of 4x4 blocks. */
typedef enum granary_pixel_format {
  GRANARY_PIXELS_RGBA8 = 0,
  GRANARY_PIXELS_BC1 = 1,
  GRANARY_PIXELS_BC2 = 2,
  GRANARY_PIXELS_BC3 = 3,
  GRANARY_PIXELS_BC4 = 4,
  GRANARY_PIXELS_BC5 = 5,
  GRANARY_PIXELS_BC6H = 6,
  GRANARY_PIXELS_BC7 = 7,
  GRANARY_PIXELS_ETC2_RGB = 8,
  GRANARY_PIXELS_ETC2_RGBA = 9
} granary_pixel_format;

typedef struct granary_texture {
  granary_pixel_format format;
  uint32_t width; /* In pixels; need not be a multiple of 4. */
  uint32_t height;
  uint32_t level_count;
  uint32_t face_count; /* 1, or 6 in the order +X, -X, +Y, -Y, +Z, -Z. */
  const uint8_t* bytes;
} granary_texture;

/* Top row first, with no padding between rows. */
typedef struct granary_image {
  uint32_t width;
  uint32_t height;
  const void* data;
  size_t size;
} granary_image;

granary_texture granary_file_texture(const granary_file* file);
granary_image granary_texture_image(const granary_texture* texture, uint32_t face, uint32_t level);

/* ---- Models ---- */

typedef struct granary_matrix {
  float m[16];
} granary_matrix;

/* Scale and shear first, then the rotation, then the move. Real bones have shear, so the scale is three whole
 * columns. The fourth float of `position` and of each column is 0. */
typedef struct granary_transform {
  float position[4];
  float rotation[4];
  float scale_shear[3][4];
} granary_transform;

#define GRANARY_NONE (-1)

typedef struct granary_model {
  const char* name;
  const char* skeleton_name;
  uint32_t is_metin2;
  const granary_matrix* basis;        /* From file units to metres, Y up. If it mirrors, reverse the winding. */
  const granary_transform* placement; /* The parent of bone 0 at rest. */
  uint32_t bone_count;
  const int32_t* parents; /* Each is below its own index, or GRANARY_NONE. */
  const granary_transform* rest;
  const granary_matrix* inverse_bind;
  uint32_t mesh_count;
  uint32_t material_count;
  uint32_t texture_count;
  const uint8_t* bytes;
  const void* record;
} granary_model;

typedef enum granary_attribute {
  GRANARY_POSITION = 0,
  GRANARY_NORMAL = 1,
  GRANARY_UV0 = 2, /* (0, 0) is the image's top left. Sample with repeat. */
  GRANARY_UV1 = 3,
  GRANARY_COLOUR = 4,
  GRANARY_JOINTS0 = 5, /* Indices into the mesh's skin matrices. A mesh with none follows matrix 0. */
  GRANARY_WEIGHTS0 = 6,
  GRANARY_JOINTS1 = 7, /* The fifth to eighth influences. */
  GRANARY_WEIGHTS1 = 8,
  GRANARY_ATTRIBUTE_COUNT = 9
} granary_attribute;

typedef enum granary_vertex_format {
  GRANARY_ABSENT = 0,
  GRANARY_FLOAT32X2 = 1,
  GRANARY_FLOAT32X3 = 2,
  GRANARY_UNORM16X2 = 3,
  GRANARY_UNORM16X4 = 4,
  GRANARY_SNORM8X4 = 5,
  GRANARY_UNORM8X4 = 6,
  GRANARY_UINT8X4 = 7,
  GRANARY_UINT16X4 = 8
} granary_vertex_format;

/* The attribute is what the GPU reads, times `scale`, plus `bias`. Those are 1 and 0 except in quantised positions
 * and UVs. */
typedef struct granary_vertex_attribute {
  uint32_t format; /* A granary_vertex_format. */
  uint32_t offset; /* In bytes, within a vertex. */
  float scale[3];
  float bias[3];
} granary_vertex_attribute;

/* One draw call: a triangle list whose front faces are counter-clockwise. */
typedef struct granary_group {
  uint32_t material;
  uint32_t first_index;
  uint32_t index_count;
} granary_group;

typedef struct granary_mesh {
  const char* name;
  const void* vertices; /* Interleaved. */
  uint32_t vertex_count;
  uint32_t vertex_stride;
  const granary_vertex_attribute* attributes; /* One for each granary_attribute. */
  const void* indices;
  uint32_t index_count;
  uint32_t index_size; /* 2 or 4 bytes. */
  const granary_group* groups;
  uint32_t group_count;
  const int32_t* joint_bones; /* The bone of each skin matrix, or GRANARY_NONE. */
  uint32_t joint_count;       /* At least 1. */
  uint32_t morph_count;
  const uint8_t* bytes;
  const void* record;
} granary_mesh;

/* Offsets from the mesh's own values: three floats for each vertex. */
typedef struct granary_morph {
  const char* name;
  const float* positions;
  const float* normals; /* May be null. */
} granary_morph;

/* Direct3D's texture operations. */
typedef enum granary_stage_op {
  GRANARY_OP_SELECT_ARG1 = 0,
  GRANARY_OP_SELECT_ARG2 = 1,
  GRANARY_OP_MODULATE = 2,
  GRANARY_OP_MODULATE_2X = 3,
  GRANARY_OP_MODULATE_4X = 4,
  GRANARY_OP_ADD = 5,
  GRANARY_OP_ADD_SIGNED = 6,
  GRANARY_OP_ADD_SIGNED_2X = 7,
  GRANARY_OP_SUBTRACT = 8,
  GRANARY_OP_BLEND_TEXTURE_ALPHA = 9,
  GRANARY_OP_MODULATE_ALPHA_ADD_COLOUR = 10
} granary_stage_op;

typedef enum granary_stage_arg {
  GRANARY_ARG_TEXTURE = 0,
  GRANARY_ARG_CURRENT = 1, /* The result of the stage before; the lit colour in the first. */
  GRANARY_ARG_DIFFUSE = 2, /* The lit colour. */
  GRANARY_ARG_FACTOR = 3
} granary_stage_arg;

typedef enum granary_uv_source {
  GRANARY_FROM_UV0 = 0,
  GRANARY_FROM_UV1 = 1,
  GRANARY_FROM_REFLECTION = 2
} granary_uv_source;

typedef struct granary_stage {
  int32_t texture;    /* One of the model's texture slots, or GRANARY_NONE for white. */
  uint16_t uv_source; /* A granary_uv_source. */
  uint8_t colour[3];  /* A granary_stage_op and its two granary_stage_args. */
  uint8_t alpha[3];
} granary_stage;

typedef enum granary_alpha_mode {
  GRANARY_ALPHA_OPAQUE = 0, /* Alpha is not coverage: Metin2's armour keeps gloss there. */
  GRANARY_ALPHA_MASK = 1,
  GRANARY_ALPHA_BLEND = 2
} granary_alpha_mode;

typedef struct granary_material {
  const char* name;
  const granary_stage* stages;
  uint32_t stage_count; /* 1 or 2. */
  const float* factor;  /* RGBA. */
  granary_alpha_mode alpha_mode;
  float alpha_cutoff;
  uint32_t two_sided;
  uint32_t has_opacity_map;
} granary_material;

typedef struct granary_texture_slot {
  const char* package;      /* Empty if the texture is embedded, or was missing when the model was cooked. */
  const char* source_path;  /* As the artist's file spells it. */
  granary_texture embedded; /* Its level_count is 0 if there is none. */
} granary_texture_slot;

granary_model granary_file_model(const granary_file* file, uint32_t index);
const char* granary_model_bone_name(const granary_model* model, uint32_t bone);
/* The first bone of that name, or GRANARY_NONE. */
int32_t granary_model_find_bone(const granary_model* model, const char* name);
granary_mesh granary_model_mesh(const granary_model* model, uint32_t index);
granary_material granary_model_material(const granary_model* model, uint32_t index);
granary_texture_slot granary_model_texture(const granary_model* model, uint32_t index);
granary_morph granary_mesh_morph(const granary_mesh* mesh, uint32_t index);

/* ---- Clips ---- */

typedef struct granary_clip {
  const char* name;
  float duration; /* In seconds; may be 0. */
  /* How far the clip may stray from its source, in metres. It was measured through the whole skeleton, at every
   * joint and at points 10 cm from it. Negative if no model was found to measure it on. */
  float error;
  uint32_t mark_count;
  const uint8_t* bytes;
  const void* record;
} granary_clip;

/* A line of text that the artist put on the timeline. */
typedef struct granary_mark {
  float time;
  const char* text;
} granary_mark;

granary_clip granary_file_clip(const granary_file* file, uint32_t index);
granary_mark granary_clip_mark(const granary_clip* clip, uint32_t index);
/* A track moves the bone of its name. These count over all the models that the clip moves. A name is found by
 * stepping over the tracks before it. */
uint32_t granary_clip_track_count(const granary_clip* clip);
const char* granary_clip_track_name(const granary_clip* clip, uint32_t index);

/* A clip bound to a skeleton by bone name. It remembers the curve pieces that it used last, so playing forward is
 * fastest; the result depends only on the time. */
typedef struct granary_sampler granary_sampler;

size_t granary_sampler_size(const granary_clip* clip, const granary_model* model);
/* Builds a sampler inside `memory`, which may have any alignment and must stay where it is. There is nothing to
 * destroy. Returns null if `size` is below granary_sampler_size. Afterwards it needs the clip's bytes but not the
 * model's. Of `model` it reads the name, placement and bones. */
granary_sampler* granary_sampler_init(void* memory, size_t size, const granary_clip* clip, const granary_model* model);

/* Writes each bone's transform relative to its parent, playing in place. Bones with no track rest. A time past the
 * duration loops, and the duration itself is the last pose. */
void granary_sample(granary_sampler* sampler, float time, granary_transform* pose);

/* Where the clip has taken the figure by `time`, which does not loop here. Add it to the position of bone 0 to play
 * the clip as it was authored. */
void granary_root_motion(const granary_sampler* sampler, float time, float offset[3]);

/* ---- Poses. Each array has an entry for each bone. ---- */

/* The bind pose, with the model's placement in bone 0. */
void granary_rest_pose(const granary_model* model, granary_transform* pose);

/* `weight` runs from 0 (all `from`) to 1 (all `to`). If `mask` is not null, it scales the weight for each bone.
 * `result` may be either input. */
void granary_blend(const granary_transform* from, const granary_transform* to, float weight, const float* mask,
                   uint32_t bone_count, granary_transform* result);

void granary_local_to_model(const granary_model* model, const granary_transform* pose, granary_matrix* bones);

/* Writes mesh->joint_count matrices, which take the mesh's vertices to their posed places. */
void granary_skin_matrices(const granary_model* model, const granary_mesh* mesh, const granary_matrix* bones,
                           granary_matrix* skin);

/* "avx2", "sse2", "neon" or "portable": the compiler's flags choose, and GRANARY_PORTABLE forces the last. */
const char* granary_instruction_set(void);

/* ---- Actors: references only, so costumes share models, textures and clips. ---- */

typedef struct granary_actor {
  const char* model;      /* The package of the default body; may be empty. */
  const char* right_hand; /* The bones that hold weapons; may be empty. */
  const char* left_hand;
  uint32_t shape_count;
  uint32_t hair_count;
  uint32_t motion_count;
  const uint8_t* bytes;
} granary_actor;

typedef struct granary_choice {
  int32_t id;          /* What the game asks for; sparse. */
  const char* package; /* Of a variant. */
} granary_choice;

typedef struct granary_motion {
  const char* name;    /* "walk", "onehand_sword/combo_01" */
  const char* clip;    /* The package of a scene, whose first clip this is. */
  float weight;        /* How often it is chosen among its variants. */
  const float* travel; /* x, y, z over one play, as the script gives it. */
  uint32_t event_count;
  const uint8_t* bytes;
  const void* record;
} granary_motion;

/* A window in which an attack strikes. Types from 0 up are the numbers of Metin2's motion events. See also
 * granary_runtime_combat.h. */
#define GRANARY_EVENT_HIT (-1)

typedef struct granary_event {
  int32_t type;
  float start; /* In seconds. */
  float end;
  const char* bone; /* Empty if it is on none. */
  const char* file; /* An effect, a projectile or a sound; may be empty. See granary_runtime_attach.h. */
} granary_event;

typedef struct granary_variant {
  const char* model; /* A package; empty if it was missing when the actor was cooked. */
  uint32_t lod_count;
  uint32_t remap_count;
  const uint8_t* bytes;
} granary_variant;

/* Draw the texture package `to` in each slot whose source_path is `from`. An empty `to` is missing: draw white. */
typedef struct granary_remap {
  const char* from;
  const char* to;
} granary_remap;

granary_actor granary_file_actor(const granary_file* file);
granary_choice granary_actor_shape(const granary_actor* actor, uint32_t index);
granary_choice granary_actor_hair(const granary_actor* actor, uint32_t index);
granary_motion granary_actor_motion(const granary_actor* actor, uint32_t index);
granary_event granary_motion_event(const granary_motion* motion, uint32_t index);

granary_variant granary_file_variant(const granary_file* file);
/* The package of a coarser model; 0 is the first after the full one. */
const char* granary_variant_lod(const granary_variant* variant, uint32_t index);
granary_remap granary_variant_remap(const granary_variant* variant, uint32_t index);

#ifdef __cplusplus
}
#endif

#endif
