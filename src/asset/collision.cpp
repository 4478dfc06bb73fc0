#include "asset/collision.hpp"

#include <numbers>
#include <utility>

#include "asset/portable_math.hpp"

namespace granary {
namespace {

constexpr int kRoundSides = 24;

// On the unit circle, which has kRoundSides steps.
vec2 round_step(int step) {
  const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(step % kRoundSides) / kRoundSides;
  return {portable::cos(angle), portable::sin(angle)};
}

// A point of a line that is turned about Z: its radius and its height, and the same two of its normal.
struct ProfilePoint {
  vec2 place;
  vec2 normal;
};

// Adds the surfaces of one solid to a mesh. They are given in the solid's own space.
class SolidMesher {
 public:
  SolidMesher(Mesh& mesh, const Solid& solid) : mesh_(mesh), solid_(solid) {}

  void add() {
    switch (solid_.kind) {
      case SolidKind::Plane: add_face(vec3(0), 0, 1, 1); break;
      case SolidKind::Box: add_box(); break;
      case SolidKind::Sphere: add_sphere(solid_.size.x); break;
      case SolidKind::Cylinder: add_cylinder(solid_.size.x, solid_.size.y); break;
    }
  }

 private:
  void add_vertex(vec3 position, vec3 normal) {
    mesh_.positions.push_back(solid_.position + solid_.axes * position);
    mesh_.normals.push_back(glm::normalize(solid_.axes * normal));
  }

  // A rectangle that spans two of the axes. `side` is 1 if it faces along their cross product, and -1 if against.
  void add_face(vec3 centre, int first_axis, int second_axis, float side) {
    const vec3 right = mat3(side)[first_axis];
    const vec3 up = mat3(1)[second_axis];
    const auto first = static_cast<uint32_t>(mesh_.positions.size());
    for (const vec2 corner : {vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, 1)}) {
      add_vertex(centre + (right * corner.x + up * corner.y) * solid_.size / 2.0f, glm::cross(right, up));
    }
    mesh_.indices.insert(mesh_.indices.end(), {first, first + 1, first + 2, first, first + 2, first + 3});
  }

  void add_box() {
    for (int axis = 0; axis < 3; ++axis) {
      for (const float side : {-1.0f, 1.0f}) {
        add_face(mat3(side)[axis] * solid_.size / 2.0f, (axis + 1) % 3, (axis + 2) % 3, side);
      }
    }
  }

  void add_band(const ProfilePoint& lower, const ProfilePoint& upper) {
    const auto first = static_cast<uint32_t>(mesh_.positions.size());
    for (int step = 0; step < kRoundSides; ++step) {
      const vec2 out = round_step(step);
      for (const ProfilePoint& point : {lower, upper}) {
        add_vertex({out * point.place.x, point.place.y}, {out * point.normal.x, point.normal.y});
      }
      const uint32_t here = first + 2 * step;
      const uint32_t next = first + 2 * ((step + 1) % kRoundSides);
      if (lower.place.x > 0) mesh_.indices.insert(mesh_.indices.end(), {here, next, next + 1});
      if (upper.place.x > 0) mesh_.indices.insert(mesh_.indices.end(), {here, next + 1, here + 1});
    }
  }

  void add_sphere(float radius) {
    constexpr int kBands = 6;
    const auto point = [&](int ring) {
      const vec2 turned = round_step(ring * kRoundSides / 2 / kBands);
      const vec2 normal(ring % kBands == 0 ? 0 : turned.y, -turned.x);
      return ProfilePoint{.place = normal * radius, .normal = normal};
    };
    for (int band = 0; band < kBands; ++band) add_band(point(band), point(band + 1));
  }

  void add_cylinder(float radius, float height) {
    add_band({.place = {0, 0}, .normal = {0, -1}}, {.place = {radius, 0}, .normal = {0, -1}});
    add_band({.place = {radius, 0}, .normal = {1, 0}}, {.place = {radius, height}, .normal = {1, 0}});
    add_band({.place = {radius, height}, .normal = {0, 1}}, {.place = {0, height}, .normal = {0, 1}});
  }

  Mesh& mesh_;
  const Solid& solid_;
};

using Edges = std::vector<std::array<vec3, 2>>;

void add_circle(Edges& edges, vec3 centre, vec3 right, vec3 up) {
  const auto point = [&](int step) { return centre + right * round_step(step).x + up * round_step(step).y; };
  for (int step = 0; step < kRoundSides; ++step) edges.push_back({point(step), point(step + 1)});
}

// `axis_count` is 2 for a rectangle.
void add_box_edges(Edges& edges, vec3 size, int axis_count) {
  const auto corner = [&](int bits) { return size * (vec3(bits & 1, bits >> 1 & 1, bits >> 2) - 0.5f); };
  for (int from = 0; from < 1 << axis_count; ++from) {
    for (int axis = 0; axis < axis_count; ++axis) {
      if ((from >> axis & 1) == 0) edges.push_back({corner(from), corner(from | 1 << axis)});
    }
  }
}

}  // namespace

std::string_view to_string(SolidKind kind) {
  constexpr std::array<std::string_view, 4> kNames{"plane", "box", "sphere", "cylinder"};
  return kNames.at(std::to_underlying(kind));
}

Mesh solids_mesh(std::span<const Solid> solids) {
  Mesh mesh{.name = "solids"};
  for (const Solid& solid : solids) SolidMesher(mesh, solid).add();
  return mesh;
}

Mesh floors_mesh(std::span<const FloorTriangle> floors) {
  Mesh mesh{.name = "floors"};
  for (FloorTriangle corners : floors) {
    vec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    if (normal.z < 0) {
      std::swap(corners[1], corners[2]);
      normal = -normal;
    }
    normal = glm::length(normal) > 1e-6f ? glm::normalize(normal) : vec3(0, 0, 1);
    for (const vec3 corner : corners) {
      mesh.indices.push_back(static_cast<uint32_t>(mesh.positions.size()));
      mesh.positions.push_back(corner);
      mesh.normals.push_back(normal);
    }
  }
  return mesh;
}

Edges outline_of(const Solid& solid) {
  const mat3 radii(solid.size.x);
  const vec3 top(0, 0, solid.size.y);
  Edges edges;
  switch (solid.kind) {
    case SolidKind::Plane: add_box_edges(edges, {solid.size.x, solid.size.y, 0}, 2); break;
    case SolidKind::Box: add_box_edges(edges, solid.size, 3); break;
    case SolidKind::Sphere:
      for (int axis = 0; axis < 3; ++axis) add_circle(edges, vec3(0), radii[axis], radii[(axis + 1) % 3]);
      break;
    case SolidKind::Cylinder:
      for (const vec3 centre : {vec3(0), top}) add_circle(edges, centre, radii[0], radii[1]);
      for (const vec3 foot : {radii[0], radii[1], -radii[0], -radii[1]}) edges.push_back({foot, foot + top});
      break;
  }
  for (std::array<vec3, 2>& edge : edges) {
    for (vec3& end : edge) end = solid.position + solid.axes * end;
  }
  return edges;
}

Model collision_model(const Collision& collision) {
  constexpr float kOpacity = 0.6f;
  Model model{.name = "collision"};
  const auto add = [&](Mesh mesh, vec3 colour) {
    if (mesh.indices.empty()) return;
    mesh.colours.assign(mesh.positions.size(), vec4(colour, kOpacity));
    mesh.groups = {{.material = static_cast<uint32_t>(model.materials.size()),
                    .triangle_count = static_cast<uint32_t>(mesh.indices.size() / 3)}};
    model.materials.push_back({.name = mesh.name, .alpha = AlphaMode::Blend, .two_sided = true});
    model.meshes.push_back(std::move(mesh));
  };
  add(floors_mesh(collision.floors), kFloorColour);
  add(solids_mesh(collision.solids), kSolidColour);
  return model;
}

}  // namespace granary
