#pragma once

// Small pieces of a scene for the tests to put together.

#include "file_builder.hpp"
#include "formats/granny/reader.hpp"
#include "support/checks.hpp"

namespace granary::granny::build {

inline Document read(const Thing& root, Diagnostics& warnings, Form form = {}) {
  return test::must(read_document(file_of(root, form), warnings));
}

// Fails the test on a warning.
inline Document read(const Thing& root, Form form = {}) {
  Diagnostics warnings;
  Document document = read(root, warnings, form);
  if (!warnings.empty()) throw std::runtime_error(to_string(warnings[0]));
  return document;
}

inline Field placed_at(std::string name, double x, double y, double z) {
  return numbers(std::move(name), Kind::Transform, {1, x, y, z, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9});
}

inline Thing bone(std::string name, int parent) {
  return thing({text("Name", std::move(name)), integer("ParentIndex", parent), placed_at("Transform", 0, 0, 1),
                reals("InverseWorldTransform", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -1, 1})});
}

// The corners of one triangle in the plane z = 0, each with the same further members.
inline Thing triangle_vertices(const std::vector<Field>& members = {}, double z = 0) {
  std::vector<Thing> vertices;
  for (const std::vector<double>& corner : {std::vector<double>{0, 0, z}, {1, 0, z}, {0, 1, z}}) {
    vertices.push_back(thing(members));
    vertices.back()->push_back(reals("Position", corner));
  }
  return thing({holding("Vertices", Kind::VariantArray, vertices)});
}

inline Thing triangle_mesh(const std::vector<Field>& vertex_members = {}, std::vector<Field> mesh_members = {},
                           const std::vector<double>& indices = {0, 1, 2}) {
  const Thing group = thing({integer("MaterialIndex", 0), integer("TriFirst", 0), integer("TriCount", 1)});
  mesh_members.push_back(text("Name", "triangle"));
  mesh_members.push_back(reference("PrimaryVertexData", triangle_vertices(vertex_members)));
  mesh_members.push_back(
      reference("PrimaryTopology", thing({array("Groups", {group}), number_array("Indices16", Kind::Int16, indices)})));
  return thing(std::move(mesh_members));
}

inline Field bound_to(const std::vector<std::string>& bones) {
  Field bindings = array("BoneBindings", {});
  for (const std::string& name : bones) bindings.things.push_back(thing({text("BoneName", name)}));
  return bindings;
}

inline Thing scene_of_mesh(Thing mesh) { return thing({list("Meshes", {std::move(mesh)})}); }

}  // namespace granary::granny::build
