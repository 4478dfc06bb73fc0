#include "formats/gltf/body_spheres.hpp"

namespace granary::gltf {

void add_body_spheres(Builder& builder, const Figure& figure, std::vector<BodySphere> spheres) {
  if (spheres.empty()) return;
  const mat3 to_display(figure.bodies[0].space.to_display());
  const Fields others = builder.nodes()[figure.root].extras;
  builder.set_extras(figure.root, [others, to_display, spheres = std::move(spheres)](JsonWriter& json) {
    if (others) others(json);
    write_objects(json, "spheres", spheres, [&](const BodySphere& sphere) {
      json.field("type", sphere.type);
      if (!sphere.bone.empty()) json.field("bone", sphere.bone);
      write_vector(json, "position", to_display * sphere.position + 0.0f);
      json.field("radius", sphere.radius * glm::length(to_display[0]));
    });
  });
}

}  // namespace granary::gltf
