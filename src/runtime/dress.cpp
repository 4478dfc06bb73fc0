// These need no more than the views, so they read no record.

#include <cmath>
#include <string_view>

#include "checker.hpp"
#include "include/granary_runtime_combat.h"
#include "include/granary_runtime_dress.h"
#include "transform.hpp"

namespace granary::runtime {
namespace {

template <class Matches>
int32_t first_index(uint32_t count, Matches matches) {
  for (uint32_t i = 0; i < count; ++i) {
    if (matches(i)) return static_cast<int32_t>(i);
  }
  return GRANARY_NONE;
}

char plain_letter(char letter) {
  if (letter == '\\') return '/';
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

// Whether `name` is `folder` and then `rest`, in any case and with either slash.
bool is_spelled_like(std::string_view name, std::string_view folder, std::string_view rest) {
  const auto same = [](char a, char b) { return plain_letter(a) == plain_letter(b); };
  return name.size() == folder.size() + rest.size() && std::equal(folder.begin(), folder.end(), name.begin(), same) &&
         std::equal(rest.begin(), rest.end(), name.begin() + folder.size(), same);
}

// One lane of an attribute, as a GPU reads it. Signed formats are only for normals.
float lane_of(const uint8_t* vertex, const granary_vertex_attribute& attribute, size_t lane) {
  const uint8_t* first = vertex + attribute.offset;
  switch (attribute.format) {
    case GRANARY_UINT8X4: return first[lane];
    case GRANARY_UNORM8X4: return static_cast<float>(first[lane]) / UINT8_MAX;
    case GRANARY_UINT16X4: return read_unaligned<uint16_t>(first + 2 * lane);
    case GRANARY_UNORM16X4: return static_cast<float>(read_unaligned<uint16_t>(first + 2 * lane)) / UINT16_MAX;
    default: return read_unaligned<float>(first + 4 * lane);
  }
}

// Adds where four of a vertex's joints take `rest`, each by its weight.
void add_influences(const uint8_t* vertex, const granary_vertex_attribute& joints,
                    const granary_vertex_attribute& weights, const granary_matrix* skin, const float* rest,
                    float* sum) {
  if (joints.format == GRANARY_ABSENT) return;
  for (size_t lane = 0; lane < 4; ++lane) {
    const float weight = lane_of(vertex, weights, lane);
    if (weight == 0) continue;
    float moved[3];
    granary_transform_point(&skin[static_cast<size_t>(lane_of(vertex, joints, lane))], rest, moved);
    for (size_t axis = 0; axis < 3; ++axis) sum[axis] += weight * moved[axis];
  }
}

}  // namespace
}  // namespace granary::runtime

using namespace granary::runtime;

int32_t granary_actor_find_motion(const granary_actor* actor, const char* name) {
  const auto name_at = [&](uint32_t i) { return std::string_view(granary_actor_motion(actor, i).name); };
  const auto find_below = [&](std::string_view folder) {
    return first_index(actor->motion_count, [&](uint32_t i) { return is_spelled_like(name_at(i), folder, name); });
  };
  int32_t found = first_index(actor->motion_count, [&](uint32_t i) { return name_at(i) == name; });
  if (found == GRANARY_NONE) found = find_below("");
  if (found == GRANARY_NONE) found = find_below("general/");
  return found;
}

int32_t granary_actor_find_shape(const granary_actor* actor, int32_t id) {
  return first_index(actor->shape_count, [&](uint32_t i) { return granary_actor_shape(actor, i).id == id; });
}

int32_t granary_actor_find_hair(const granary_actor* actor, int32_t id) {
  return first_index(actor->hair_count, [&](uint32_t i) { return granary_actor_hair(actor, i).id == id; });
}

int32_t granary_actor_find_sphere(const granary_actor* actor, int32_t type) {
  return first_index(granary_actor_sphere_count(actor),
                     [&](uint32_t i) { return granary_actor_sphere(actor, i).type == type; });
}

int32_t granary_file_find_clip(const granary_file* file, const char* name) {
  return first_index(file->clip_count,
                     [&](uint32_t i) { return std::strcmp(granary_file_clip(file, i).name, name) == 0; });
}

int32_t granary_file_find_body(const granary_file* file) {
  uint32_t most = 0;
  for (uint32_t i = 0; i < file->model_count; ++i) most = std::max(most, granary_file_model(file, i).bone_count);
  return first_index(file->model_count, [&](uint32_t i) { return granary_file_model(file, i).bone_count == most; });
}

const char* granary_variant_texture(const granary_variant* variant, const granary_texture_slot* slot) {
  for (uint32_t i = 0; i < variant->remap_count; ++i) {
    const granary_remap remap = granary_variant_remap(variant, i);
    if (std::strcmp(remap.from, slot->source_path) == 0) return remap.to;
  }
  return slot->package;
}

void granary_match_bones(const granary_model* hair, const granary_model* body, int32_t* matches) {
  for (uint32_t bone = 0; bone < hair->bone_count; ++bone) {
    matches[bone] = granary_model_find_bone(body, granary_model_bone_name(hair, bone));
  }
}

void granary_hair_bones(const granary_model* hair, const int32_t* matches, const granary_matrix* body_bones,
                        granary_matrix* bones) {
  for (uint32_t bone = 0; bone < hair->bone_count; ++bone) {
    if (matches[bone] != GRANARY_NONE) {
      bones[bone] = body_bones[matches[bone]];
    } else if (bone == 0) {
      bones[bone] = below(kUnitMatrix, compose(*hair->placement, hair->rest[0]));
    } else {
      const int32_t parent = hair->parents[bone];
      bones[bone] = below(parent == GRANARY_NONE ? kUnitMatrix : bones[parent], hair->rest[bone]);
    }
  }
}

void granary_weapon_bones(const granary_model* weapon, const granary_matrix* hand, granary_matrix* bones) {
  for (uint32_t bone = 0; bone < weapon->bone_count; ++bone) {
    const int32_t parent = weapon->parents[bone];
    bones[bone] = below(parent == GRANARY_NONE ? *hand : bones[parent], weapon->rest[bone]);
  }
}

granary_matrix granary_standing_matrix(const float position[3], const float facing[2]) {
  granary_matrix matrix = kUnitMatrix;
  std::copy_n(position, 3, matrix.m + 12);
  const float size = std::sqrt(facing[0] * facing[0] + facing[1] * facing[1]);
  if (size > 0) {
    matrix.m[0] = -facing[1] / size;
    matrix.m[1] = facing[0] / size;
    matrix.m[4] = -facing[0] / size;
    matrix.m[5] = -facing[1] / size;
  }
  return matrix;
}

granary_matrix granary_multiply(const granary_matrix* outer, const granary_matrix* inner) {
  granary_matrix product{};
  for (int column = 0; column < 4; ++column) {
    for (int row = 0; row < 4; ++row) {
      for (int k = 0; k < 4; ++k) product.m[4 * column + row] += outer->m[4 * k + row] * inner->m[4 * column + k];
    }
  }
  return product;
}

void granary_transform_point(const granary_matrix* matrix, const float point[3], float result[3]) {
  const float* m = matrix->m;
  const float x = point[0];
  const float y = point[1];
  const float z = point[2];
  for (int row = 0; row < 3; ++row) result[row] = m[row] * x + m[4 + row] * y + m[8 + row] * z + m[12 + row];
}

void granary_skin_positions(const granary_mesh* mesh, const granary_matrix* skin, float* positions) {
  const granary_vertex_attribute* attributes = mesh->attributes;
  const granary_vertex_attribute& position = attributes[GRANARY_POSITION];
  for (size_t i = 0; i < mesh->vertex_count; ++i) {
    const uint8_t* vertex = static_cast<const uint8_t*>(mesh->vertices) + i * mesh->vertex_stride;
    float rest[3];
    for (size_t axis = 0; axis < 3; ++axis) {
      rest[axis] = lane_of(vertex, position, axis) * position.scale[axis] + position.bias[axis];
    }
    float* posed = positions + 3 * i;
    if (attributes[GRANARY_JOINTS0].format == GRANARY_ABSENT) {
      granary_transform_point(skin, rest, posed);
      continue;
    }
    std::fill_n(posed, 3, 0.0f);
    add_influences(vertex, attributes[GRANARY_JOINTS0], attributes[GRANARY_WEIGHTS0], skin, rest, posed);
    add_influences(vertex, attributes[GRANARY_JOINTS1], attributes[GRANARY_WEIGHTS1], skin, rest, posed);
  }
}

uint32_t granary_mesh_index(const granary_mesh* mesh, uint32_t place) {
  assert(place < mesh->index_count);
  const uint8_t* index = static_cast<const uint8_t*>(mesh->indices) + size_t{place} * mesh->index_size;
  return mesh->index_size == 2 ? read_unaligned<uint16_t>(index) : read_unaligned<uint32_t>(index);
}
