#include "formats/gltf/collision.hpp"

#include "formats/gltf/mesh.hpp"
#include "formats/gltf/world.hpp"

namespace granary::gltf {
namespace {

// The solid's own Z becomes Y, as the map's does.
void write_solid(JsonWriter& json, const Solid& solid) {
  mat4 place(solid.axes);
  place[3] = vec4(solid.position, 1);
  const Trs pose = to_display(place);
  const vec3 size = solid.size / 100.0f;
  json.field("shape", to_string(solid.kind));
  write_vector(json, "translation", pose.translation);
  write_vector(json, "rotation", to_xyzw(pose.rotation));
  switch (solid.kind) {
    case SolidKind::Plane: write_vector(json, "size", vec3(size.x, 0, size.y)); break;
    case SolidKind::Box: write_vector(json, "size", vec3(size.x, size.z, size.y)); break;
    case SolidKind::Sphere: json.field("radius", size.x); break;
    case SolidKind::Cylinder:
      json.field("radius", size.x);
      json.field("height", size.y);
      break;
  }
}

}  // namespace

Fields describe_solids(std::vector<Solid> solids) {
  // Each placement on a map has a copy of the function.
  return [shared = std::make_shared<const std::vector<Solid>>(std::move(solids))](JsonWriter& json) {
    json.key("solids").array([&] {
      for (const Solid& solid : *shared) json.object([&] { write_solid(json, solid); });
    });
  };
}

Node collision_node(Builder& builder, const Collision& collision) {
  const Model model = collision_model(collision);
  return {.name = model.name,
          .mesh = add_still_model(builder, model, {}, kMetin2Basis),
          .extras = describe_solids(collision.solids)};
}

void add_collision(Builder& builder, const Actor& actor) {
  if (!actor.collision) return;
  Node node = collision_node(builder, *actor.collision);
  node.pose = to_display(collision_placement(actor));
  builder.add_node(std::move(node));
}

}  // namespace granary::gltf
