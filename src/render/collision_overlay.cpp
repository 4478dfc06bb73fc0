#include "render/collision_overlay.hpp"

#include "render/shaders/collision.hpp"

namespace granary::render {

void CollisionOverlay::add(const Collision& collision, const mat4& transform) {
  constexpr size_t kMostEdges = 500'000;
  constexpr float kWidth = 1.5f;
  constexpr float kFloorLift = 4;  // In centimetres: a floor would flicker with the surface that it follows.
  const auto add_edge = [&](vec3 from, vec3 to, const mat4& place, vec3 colour) {
    edges_.push_back({.from = transform_point(place, from),
                      .to = transform_point(place, to),
                      .colour = vec4(colour, 1),
                      .width = kWidth});
  };
  for (const Solid& solid : collision.solids) {
    if (edges_.size() >= kMostEdges) return;
    for (const auto& [from, to] : outline_of(solid)) add_edge(from, to, transform, kSolidColour);
    add_faces(solids_mesh({&solid, 1}), transform, vec4(kSolidColour, 0.08f));
  }
  const mat4 lifted = transform * to_matrix({.position = {0, 0, kFloorLift}});
  for (const FloorTriangle& floor : collision.floors) {
    if (edges_.size() >= kMostEdges) return;
    for (size_t i = 0; i < 3; ++i) add_edge(floor[i], floor[(i + 1) % 3], lifted, kFloorColour);
    add_faces(floors_mesh({&floor, 1}), lifted, vec4(kFloorColour, 0.16f));
  }
}

void CollisionOverlay::add_faces(const Mesh& mesh, const mat4& transform, vec4 colour) {
  const uint32_t packed = glm::packUnorm4x8(colour);
  for (const uint32_t index : mesh.indices) {
    corners_.push_back({.place = transform_point(transform, mesh.positions[index]), .colour = packed});
  }
}

void CollisionOverlay::add_to(Scene& scene) {
  constexpr float kSeenThrough = 60;  // In metres from the camera.
  constexpr float kFaint = 0.22f;
  if (edges_.empty()) return;
  scene.lines.append_range(edges_);
  for (Line edge : edges_) {
    if (glm::distance((edge.from + edge.to) / 2.0f, scene.camera.eye) > kSeenThrough) continue;
    edge.colour.a = kFaint;
    scene.overlay.push_back(edge);
  }
  scene.custom.push_back({.phase = Phase::AfterBlended, .draw = [this](DrawContext& context) { draw_faces(context); }});
}

void CollisionOverlay::draw_faces(DrawContext& context) {
  if (corners_.empty()) return;
  if (!uploaded_.handle) uploaded_ = context.device.buffer(gpu::BufferKind::Vertex, memory_of(corners_));
  context.use({.sources = {kCollisionShader},
               .streams = {{.attributes = {gpu::Attribute::Float3, gpu::Attribute::Unorm8x4}}},
               .blend = gpu::Blend::Alpha,
               .depth = gpu::Depth::Test});
  context.pass.set_vertices(0, uploaded_);
  context.pass.draw(static_cast<uint32_t>(corners_.size()));
}

}  // namespace granary::render
