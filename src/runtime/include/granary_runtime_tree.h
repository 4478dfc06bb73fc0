/* The part of granary_runtime that opens trees. granary_runtime.h gives the rules that hold here too.
 *
 * A tree is one model with no bones, in centimetres with Z up, that stands on its origin. Draw it as any other model,
 * but for its leaves. Those are cards that face the camera: all four corners of one have its pivot as their position,
 * and GRANARY_UV1 says how far each lies to the right of that and above it, in centimetres. So, in the vertex shader:
 *
 *   view_position = view * model * position;
 *   view_position.xy += uv1 * scale;    where `scale` is the model matrix's, such as 0.01 for a world in metres
 *
 * Fronds and leaves have embedded textures, whose every level covers as much at the material's alpha_cutoff as the
 * first. Sample those with clamping, and the bark with repeat.
 */
#ifndef GRANARY_RUNTIME_TREE_H
#define GRANARY_RUNTIME_TREE_H

#include "granary_runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum granary_shape_kind {
  GRANARY_SHAPE_PLANE = 0,   /* A rectangle, size[0] along X by size[1] along Y. Trees have none. */
  GRANARY_SHAPE_BOX = 1,     /* `size` is its three extents. */
  GRANARY_SHAPE_SPHERE = 2,  /* `position` is its centre, and size[0] its radius. */
  GRANARY_SHAPE_CYLINDER = 3 /* It stands upright on `position`; size[0] is its radius, and size[1] its height. */
} granary_shape_kind;

typedef struct granary_shape {
  uint32_t kind; /* A granary_shape_kind. */
  float position[3];
  float size[3];
} granary_shape;

typedef struct granary_tree {
  granary_model model;
  int32_t leaves;                 /* The mesh that faces the camera, or GRANARY_NONE. */
  const granary_shape* collision; /* What the tree blocks. */
  uint32_t collision_count;
} granary_tree;

granary_tree granary_file_tree(const granary_file* file);

#ifdef __cplusplus
}
#endif

#endif
