#include "checker.hpp"
#include "tree_layout.hpp"

namespace granary::runtime {
namespace {

// It is rigid, and if it is the leaves it has their corners.
bool is_tree_mesh(const layout::Mesh& mesh, bool is_leaves) {
  return mesh.attributes[GRANARY_JOINTS0].format == GRANARY_ABSENT && mesh.morphs.count == 0 && mesh.vertex_count > 0 &&
         (!is_leaves || mesh.attributes[GRANARY_UV1].format != GRANARY_ABSENT);
}

bool is_shape(const granary_shape& shape) {
  return shape.kind >= GRANARY_SHAPE_BOX && shape.kind <= GRANARY_SHAPE_CYLINDER && Checker::finite(shape.position) &&
         Checker::finite(shape.size);
}

}  // namespace

bool check_tree(Checker& check) {
  const auto* tree = check.root<layout::Tree>();
  if (tree == nullptr || !check_model(check, tree->model) || tree->model.parents.count != 0) return false;
  const layout::Array<layout::Mesh> meshes = tree->model.meshes;
  if (tree->leaves < GRANARY_NONE || int64_t{tree->leaves} >= meshes.count) return false;
  for (uint32_t i = 0; i < meshes.count; ++i) {
    if (!is_tree_mesh(meshes.at(check.file(), i), int64_t{tree->leaves} == i)) return false;
  }
  return check.each(tree->collision, is_shape);
}

}  // namespace granary::runtime

using namespace granary;

granary_tree granary_file_tree(const granary_file* file) {
  assert(file->kind == GRANARY_KIND_TREE);
  const auto& record = layout::root<layout::Tree>(file->bytes);
  return {runtime::view_model(file->bytes, record.model), record.leaves, record.collision.in(file->bytes),
          record.collision.count};
}
