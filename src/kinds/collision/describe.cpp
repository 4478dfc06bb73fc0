#include "kinds/collision/describe.hpp"

#include <fmt/format.h>

namespace granary::kinds {
namespace {

std::string describe_solid(Description& out, const Solid& solid) {
  const std::string position = out.vector("position", solid.position);
  out.json.field("shape", to_string(solid.kind));
  if (solid.axes != mat3(1)) {
    const quat turn = glm::quat_cast(solid.axes);
    out.json.key("rotation").values(std::array{turn.x, turn.y, turn.z, turn.w});
  }
  if (solid.kind == SolidKind::Plane || solid.kind == SolidKind::Box) {
    return fmt::format("{} at {}: {} cm", to_string(solid.kind), position, out.vector("size", solid.size));
  }
  out.json.field("radius", solid.size.x);
  if (solid.kind == SolidKind::Sphere) return fmt::format("sphere at {}: radius {:.0f} cm", position, solid.size.x);
  out.json.field("height", solid.size.y);
  return fmt::format("cylinder on {}: radius {:.0f} cm, height {:.0f} cm", position, solid.size.x, solid.size.y);
}

}  // namespace

void describe_solids(Description& out, std::span<const Solid> solids) {
  out.list("collision", "Collision shapes", solids, [&](const Solid& solid) { return describe_solid(out, solid); });
}

}  // namespace granary::kinds
