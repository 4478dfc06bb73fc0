/* Finds the parts of an actor, puts them together, and stands it in the world. The rules of granary_runtime.h hold
 * here too. `bones` always has a matrix for each bone of its model, as from granary_local_to_model.
 */
#ifndef GRANARY_RUNTIME_DRESS_H
#define GRANARY_RUNTIME_DRESS_H

#include "granary_runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Finding. Each gives an index, or GRANARY_NONE, and searches from the start: keep what you need often. ---- */

/* The exact name wins. Otherwise the case of ASCII letters and the kind of slash do not matter, and "wait" also finds
 * a player's "general/wait". */
int32_t granary_actor_find_motion(const granary_actor* actor, const char* name);
/* By the id of a granary_choice. With no shape 0, the actor's own model is the body. */
int32_t granary_actor_find_shape(const granary_actor* actor, int32_t id);
int32_t granary_actor_find_hair(const granary_actor* actor, int32_t id);

/* By a granary_clip's exact name. */
int32_t granary_file_find_clip(const granary_file* file, const char* name);
/* The model that hair and weapons follow, in a scene that holds props too: the first with the most bones. */
int32_t granary_file_find_body(const granary_file* file);

/* ---- Wearing ---- */

/* The package to draw in a slot of the variant's model: the skin that replaces it, or else the slot's own. */
const char* granary_variant_texture(const granary_variant* variant, const granary_texture_slot* slot);

/* Hair has its own copy of the skeleton. Call this once: for each of its bones, it writes the body's bone of that name
 * or GRANARY_NONE. */
void granary_match_bones(const granary_model* hair, const granary_model* body, int32_t* matches);
/* Then, each frame. A bone with no match hangs from its parent as it does at rest. */
void granary_hair_bones(const granary_model* hair, const int32_t* matches, const granary_matrix* body_bones,
                        granary_matrix* bones);

/* `hand` is the body's matrix for the actor's right_hand or left_hand. */
void granary_weapon_bones(const granary_model* weapon, const granary_matrix* hand, granary_matrix* bones);

/* ---- Placing ---- */

/* For one of Metin2's figures, which has Z up and faces -Y. `facing` is an x and a y of any length; both 0 mean -Y. */
granary_matrix granary_standing_matrix(const float position[3], const float facing[2]);
/* Applies `inner`, then `outer`. */
granary_matrix granary_multiply(const granary_matrix* outer, const granary_matrix* inner);
/* `result` may be `point`. */
void granary_transform_point(const granary_matrix* matrix, const float point[3], float result[3]);

/* ---- Meshes without a GPU: to pick, to measure or to draw by yourself. They read every platform's formats. ---- */

/* `skin` is from granary_skin_matrices. Writes x, y and z for each vertex. A mesh with no joints follows skin[0],
 * which every mesh has, a tree's too. */
void granary_skin_positions(const granary_mesh* mesh, const granary_matrix* skin, float* positions);
/* The vertex at a place below index_count. */
uint32_t granary_mesh_index(const granary_mesh* mesh, uint32_t place);

#ifdef __cplusplus
}
#endif

#endif
