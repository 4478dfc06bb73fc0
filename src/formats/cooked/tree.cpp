#include "formats/cooked/tree.hpp"

#include <algorithm>

#include "formats/cooked/mesh.hpp"
#include "runtime/tree_layout.hpp"

namespace granary::cooked {

using metin2::CollisionShape;
using metin2::ShapeKind;

static_assert(static_cast<int>(ShapeKind::Box) == GRANARY_SHAPE_BOX);
static_assert(static_cast<int>(ShapeKind::Sphere) == GRANARY_SHAPE_SPHERE);
static_assert(static_cast<int>(ShapeKind::Cylinder) == GRANARY_SHAPE_CYLINDER);

Bytes write_tree(const Model& model, std::span<const CollisionShape> collision, VertexPrecision precision) {
  const auto shape_record = [](const CollisionShape& shape) {
    return granary_shape{.kind = static_cast<uint32_t>(shape.kind),
                         .position = {shape.position.x, shape.position.y, shape.position.z},
                         .size = {shape.size.x, shape.size.y, shape.size.z}};
  };
  const auto leaves = std::ranges::find_if(model.meshes, &Mesh::faces_camera);
  Builder builder(sizeof(layout::Tree));
  const layout::Tree tree{
      .model = write_model(builder, model, precision),
      .leaves = leaves == model.meshes.end() ? GRANARY_NONE : static_cast<int32_t>(leaves - model.meshes.begin()),
      .collision = builder.records(collision, shape_record)};
  return builder.finish(GRANARY_KIND_TREE, tree);
}

Model read_tree_model(const File& tree) {
  const granary_tree view = granary_file_tree(&tree.view);
  Model model = read_model(view.model);
  model.is_tree = true;
  if (view.leaves != GRANARY_NONE) model.meshes.at(view.leaves).faces_camera = true;
  return model;
}

std::vector<CollisionShape> read_tree_collision(const File& tree) {
  const granary_tree view = granary_file_tree(&tree.view);
  std::vector<CollisionShape> shapes;
  for (const granary_shape& shape : std::span(view.collision, view.collision_count)) {
    shapes.push_back({.kind = static_cast<ShapeKind>(shape.kind),
                      .position = std::bit_cast<vec3>(shape.position),
                      .size = std::bit_cast<vec3>(shape.size)});
  }
  return shapes;
}

}  // namespace granary::cooked
