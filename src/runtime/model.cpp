#include "checker.hpp"

namespace granary::runtime {
namespace {

constexpr uint32_t kMaxStride = 256;

constexpr uint32_t either(granary_vertex_format a, granary_vertex_format b) { return 1u << a | 1u << b; }

constexpr uint32_t kUvFormats = either(GRANARY_FLOAT32X2, GRANARY_UNORM16X2) | 1u << GRANARY_ABSENT;
constexpr uint32_t kJointFormats = either(GRANARY_UINT8X4, GRANARY_UINT16X4) | 1u << GRANARY_ABSENT;
constexpr uint32_t kByteFormats = either(GRANARY_UNORM8X4, GRANARY_ABSENT);
constexpr uint32_t kWeightFormats = kByteFormats | 1u << GRANARY_UNORM16X4;
// For each granary_attribute, a bit for each format that it may have.
constexpr uint32_t kAllowedFormats[GRANARY_ATTRIBUTE_COUNT] = {either(GRANARY_FLOAT32X3, GRANARY_UNORM16X4),
                                                               either(GRANARY_FLOAT32X3, GRANARY_SNORM8X4),
                                                               kUvFormats,
                                                               kUvFormats,
                                                               kByteFormats,
                                                               kJointFormats,
                                                               kWeightFormats,
                                                               kJointFormats,
                                                               kWeightFormats};

// The greatest of `count` rows of `Width` numbers, `stride` bytes apart. It has no branch, so that it vectorises.
template <class T, size_t Width>
T greatest(const uint8_t* rows, size_t count, size_t stride) {
  T most[Width] = {};
  for (size_t row = 0; row < count; ++row) {
    for (size_t i = 0; i < Width; ++i) {
      most[i] = std::max<T>(most[i], read_unaligned<T>(rows + row * stride + i * sizeof(T)));
    }
  }
  return *std::max_element(most, most + Width);
}

// The same for floats: whether all are finite. Adding one to an exponent of all ones carries into the sign's bit.
template <size_t Width>
bool are_finite(const uint8_t* rows, size_t count, size_t stride) {
  constexpr uint64_t kExponents = 0x7F800000'7F800000;
  constexpr uint64_t kOnes = 0x00800000'00800000;
  uint64_t carries = 0;
  for (size_t row = 0; row < count; ++row, rows += stride) {
    carries |= (read_unaligned<uint64_t>(rows) & kExponents) + kOnes;
    if (Width == 3) carries |= (read_unaligned<uint32_t>(rows + 8) & kExponents) + kOnes;
  }
  return (carries & 0x80000000'80000000) == 0;
}

template <class Index>
uint32_t greatest_index(const uint8_t* indices, size_t count) {
  constexpr size_t kWidth = 16;
  const size_t whole = count / kWidth * kWidth;
  return std::max(greatest<Index, kWidth>(indices, count / kWidth, kWidth * sizeof(Index)),
                  greatest<Index, 1>(indices + whole * sizeof(Index), count - whole, sizeof(Index)));
}

bool check_attribute(const uint8_t* file, const layout::Mesh& mesh, uint32_t index) {
  const granary_vertex_attribute& attribute = mesh.attributes[index];
  if (attribute.format > GRANARY_UINT16X4 || (kAllowedFormats[index] >> attribute.format & 1) == 0) return false;
  if (attribute.offset % 4 != 0 || attribute.offset > mesh.vertex_stride) return false;
  if (layout::vertex_format_size(attribute.format) > mesh.vertex_stride - attribute.offset) return false;
  if (!Checker::finite(attribute.scale) || !Checker::finite(attribute.bias)) return false;
  if (mesh.vertex_count == 0) return true;

  const uint8_t* first = mesh.vertices.in(file) + attribute.offset;
  const uint32_t count = mesh.vertex_count;
  switch (attribute.format) {
    case GRANARY_FLOAT32X2: return are_finite<2>(first, count, mesh.vertex_stride);
    case GRANARY_FLOAT32X3: return are_finite<3>(first, count, mesh.vertex_stride);
    case GRANARY_UINT8X4: return greatest<uint8_t, 4>(first, count, mesh.vertex_stride) < mesh.joint_bones.count;
    case GRANARY_UINT16X4: return greatest<uint16_t, 4>(first, count, mesh.vertex_stride) < mesh.joint_bones.count;
    default: return true;
  }
}

bool check_vertices(Checker& check, const layout::Mesh& mesh) {
  if (mesh.vertex_stride % 4 != 0 || mesh.vertex_stride > kMaxStride || !check.holds(mesh.vertices, 16)) return false;
  if (mesh.vertices.count != uint64_t{mesh.vertex_count} * mesh.vertex_stride) return false;
  for (uint32_t attribute = 0; attribute < GRANARY_ATTRIBUTE_COUNT; ++attribute) {
    if (!check_attribute(check.file(), mesh, attribute)) return false;
  }
  const auto has = [&](granary_attribute attribute) { return mesh.attributes[attribute].format != GRANARY_ABSENT; };
  return has(GRANARY_JOINTS0) == has(GRANARY_WEIGHTS0) && has(GRANARY_JOINTS1) == has(GRANARY_WEIGHTS1) &&
         (has(GRANARY_JOINTS0) || !has(GRANARY_JOINTS1));
}

bool check_triangles(Checker& check, const layout::Mesh& mesh, uint32_t material_count) {
  if ((mesh.index_size != 2 && mesh.index_size != 4) || !check.holds(mesh.indices, 16)) return false;
  if (mesh.indices.count % (3 * mesh.index_size) != 0) return false;
  const uint8_t* indices = mesh.indices.in(check.file());
  const uint32_t count = mesh.indices.count / mesh.index_size;
  const uint32_t most =
      mesh.index_size == 2 ? greatest_index<uint16_t>(indices, count) : greatest_index<uint32_t>(indices, count);
  return (count == 0 || most < mesh.vertex_count) && check.each(mesh.groups, [&](const granary_group& group) {
    return group.material < material_count && group.first_index % 3 == 0 && group.index_count % 3 == 0 &&
           uint64_t{group.first_index} + group.index_count <= count;
  });
}

// Whether `index` is GRANARY_NONE or below `count`.
bool none_or_below(int32_t index, uint32_t count) { return index >= GRANARY_NONE && int64_t{index} < count; }

bool check_mesh(Checker& check, const layout::Mesh& mesh, const layout::Model& model) {
  const auto is_bone = [&](int32_t bone) { return none_or_below(bone, model.parents.count); };
  const auto is_morph = [&](const layout::Morph& morph) {
    return check.text(morph.name) && check.floats(morph.positions) && check.floats(morph.normals) &&
           morph.positions.count == uint64_t{mesh.vertex_count} * 3 &&
           (morph.normals.count == 0 || morph.normals.count == morph.positions.count);
  };
  return check.text(mesh.name) && mesh.joint_bones.count > 0 && check.each(mesh.joint_bones, is_bone) &&
         check_vertices(check, mesh) && check_triangles(check, mesh, model.materials.count) &&
         check.each(mesh.morphs, is_morph);
}

bool check_material(Checker& check, const layout::Material& material, uint32_t texture_count) {
  const auto is_function = [](const uint8_t (&function)[3]) {
    return function[0] <= GRANARY_OP_MODULATE_ALPHA_ADD_COLOUR && function[1] <= GRANARY_ARG_FACTOR &&
           function[2] <= GRANARY_ARG_FACTOR;
  };
  const auto is_stage = [&](const granary_stage& stage) {
    return none_or_below(stage.texture, texture_count) && stage.uv_source <= GRANARY_FROM_REFLECTION &&
           is_function(stage.colour) && is_function(stage.alpha);
  };
  return check.text(material.name) && (material.stages.count == 1 || material.stages.count == 2) &&
         check.each(material.stages, is_stage) && Checker::finite(material.factor) &&
         Checker::finite(material.alpha_cutoff) && material.alpha_mode <= GRANARY_ALPHA_BLEND;
}

bool check_slot(Checker& check, const layout::TextureSlot& slot) {
  return check.package(slot.package) && check.text(slot.source_path) && check.holds(slot.embedded, 16) &&
         (slot.embedded.count == 0 || open_embedded_texture(slot.embedded.in(check.file()), slot.embedded.count));
}

bool check_skeleton(Checker& check, const layout::Model& model) {
  const uint32_t count = model.parents.count;
  uint32_t bone = 0;
  return count <= layout::kMaxBones && model.bone_names.count == count && model.rest.count == count &&
         model.inverse_bind.count == count && check.text(model.skeleton_name) &&
         check.each(model.bone_names, [&](layout::Text name) { return check.text(name); }) &&
         check.each(model.parents, [&](int32_t parent) { return none_or_below(parent, bone++); }) &&
         check.floats(model.rest) && check.floats(model.inverse_bind);
}

const layout::Model& record_of(const granary_model* model) { return *static_cast<const layout::Model*>(model->record); }

}  // namespace

bool check_model(Checker& check, const layout::Model& model) {
  const auto is_material = [&](const layout::Material& each) {
    return check_material(check, each, model.textures.count);
  };
  return check.text(model.name) && Checker::finite(model.basis) && Checker::finite(model.placement) &&
         check_skeleton(check, model) && check.each(model.materials, is_material) &&
         check.each(model.textures, [&](const layout::TextureSlot& slot) { return check_slot(check, slot); }) &&
         check.each(model.meshes, [&](const layout::Mesh& mesh) { return check_mesh(check, mesh, model); });
}

granary_model view_model(const uint8_t* bytes, const layout::Model& record) {
  granary_model model{};
  model.name = record.name.in(bytes);
  model.skeleton_name = record.skeleton_name.in(bytes);
  model.is_metin2 = record.is_metin2;
  model.basis = &record.basis;
  model.placement = &record.placement;
  model.bone_count = record.parents.count;
  model.parents = record.parents.in(bytes);
  model.rest = record.rest.in(bytes);
  model.inverse_bind = record.inverse_bind.in(bytes);
  model.mesh_count = record.meshes.count;
  model.material_count = record.materials.count;
  model.texture_count = record.textures.count;
  model.bytes = bytes;
  model.record = &record;
  return model;
}

}  // namespace granary::runtime

using namespace granary;
using runtime::record_of;

granary_model granary_file_model(const granary_file* file, uint32_t index) {
  assert(file->kind == GRANARY_KIND_SCENE);
  return runtime::view_model(file->bytes, layout::root<layout::Scene>(file->bytes).models.at(file->bytes, index));
}

const char* granary_model_bone_name(const granary_model* model, uint32_t bone) {
  return record_of(model).bone_names.at(model->bytes, bone).in(model->bytes);
}

int32_t granary_model_find_bone(const granary_model* model, const char* name) {
  for (uint32_t bone = 0; bone < model->bone_count; ++bone) {
    if (std::strcmp(granary_model_bone_name(model, bone), name) == 0) return static_cast<int32_t>(bone);
  }
  return GRANARY_NONE;
}

granary_mesh granary_model_mesh(const granary_model* model, uint32_t index) {
  const uint8_t* bytes = model->bytes;
  const layout::Mesh& record = record_of(model).meshes.at(bytes, index);
  granary_mesh mesh{};
  mesh.name = record.name.in(bytes);
  mesh.vertices = record.vertices.in(bytes);
  mesh.vertex_count = record.vertex_count;
  mesh.vertex_stride = record.vertex_stride;
  mesh.attributes = record.attributes;
  mesh.indices = record.indices.in(bytes);
  mesh.index_count = record.indices.count / record.index_size;
  mesh.index_size = record.index_size;
  mesh.groups = record.groups.in(bytes);
  mesh.group_count = record.groups.count;
  mesh.joint_bones = record.joint_bones.in(bytes);
  mesh.joint_count = record.joint_bones.count;
  mesh.morph_count = record.morphs.count;
  mesh.bytes = bytes;
  mesh.record = &record;
  return mesh;
}

granary_material granary_model_material(const granary_model* model, uint32_t index) {
  const layout::Material& record = record_of(model).materials.at(model->bytes, index);
  granary_material material{};
  material.name = record.name.in(model->bytes);
  material.stages = record.stages.in(model->bytes);
  material.stage_count = record.stages.count;
  material.factor = record.factor;
  material.alpha_mode = static_cast<granary_alpha_mode>(record.alpha_mode);
  material.alpha_cutoff = record.alpha_cutoff;
  material.two_sided = record.two_sided;
  material.has_opacity_map = record.has_opacity_map;
  return material;
}

granary_texture_slot granary_model_texture(const granary_model* model, uint32_t index) {
  const uint8_t* bytes = model->bytes;
  const layout::TextureSlot& record = record_of(model).textures.at(bytes, index);
  return {record.package.in(bytes), record.source_path.in(bytes),
          record.embedded.count == 0 ? granary_texture{} : runtime::view_texture(record.embedded.in(bytes))};
}

granary_morph granary_mesh_morph(const granary_mesh* mesh, uint32_t index) {
  const uint8_t* bytes = mesh->bytes;
  const layout::Morph& record = static_cast<const layout::Mesh*>(mesh->record)->morphs.at(bytes, index);
  return {record.name.in(bytes), record.positions.in(bytes),
          record.normals.count == 0 ? nullptr : record.normals.in(bytes)};
}
