#pragma once

#include "asset/collision.hpp"
#include "render/renderer.hpp"

namespace granary::render {

// Collision shapes and floors, drawn over a scene as half clear faces with bright edges. Edges that are near show
// faintly through what hides them, since most shapes lie within their buildings.
class CollisionOverlay {
 public:
  // `transform` leads to display space. Beyond 500,000 edges nothing more is added.
  void add(const Collision& collision, const mat4& transform);

  // The scene's camera is set. The scene points into this.
  void add_to(Scene& scene);

 private:
  struct Corner {
    vec3 place;
    uint32_t colour;
  };

  void add_faces(const Mesh& mesh, const mat4& transform, vec4 colour);
  void draw_faces(DrawContext& context);

  std::vector<Line> edges_;
  std::vector<Corner> corners_;
  gpu::Buffer uploaded_;
};

}  // namespace granary::render
