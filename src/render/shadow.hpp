#pragma once

// The shadow of a scene's instances. They are drawn as the light sees them, and that silhouette is laid over the
// triangles that take it. So no other program need know of shadows.

#include "render/renderer.hpp"

namespace granary::render {

// Triangles that take a shadow, and that share one baked shadow.
struct Receiver {
  struct Corner {
    vec3 place{0};
    vec2 baked_uv{0};
  };

  std::vector<Corner> corners;              // Three for each, counter-clockwise from above.
  std::shared_ptr<const GpuTexture> baked;  // Already on the surface, which gets no darker where that is. May be null.
};

struct Shadow {
  Camera light;    // Orthographic; its box holds the casters.
  Bounds casters;  // In their poses.
  std::vector<Receiver> receivers;
};

// With no receivers yet. `towards` points at the light, above the horizon. Null if the scene has nothing to cast one,
// or a mode that shows none.
std::shared_ptr<Shadow> shadow_of(const Scene& scene, vec3 towards);

// Where the shadow of a point falls, at that height.
inline vec3 cast_down(vec3 point, vec3 towards, float height) {
  return point - towards * (point.y - height) / towards.y;
}

// Holds the casters, and all of their shadow down to the height `lowest`, as `transform` moves them.
Bounds reach_of(const Shadow& shadow, float lowest, const mat4& transform = mat4(1));

// On an unseen floor under the instances, from the studio's key light. May be null.
std::shared_ptr<const Shadow> floor_shadow(const Scene& scene);
// Where that falls for a figure with these points, so that a camera can leave room for it.
std::vector<vec3> floor_shadow_of(std::span<const vec3> points, const Camera& camera);

// The renderer's two steps, for a scene that has a shadow. The alpha of a picture of the first is the silhouette.
Scene seen_by_light(const Scene& scene);
gpu::Size silhouette_size(gpu::Size picture);
void draw_shadow(DrawContext& context, const gpu::Texture& silhouette, GpuTextures& textures);

}  // namespace granary::render
