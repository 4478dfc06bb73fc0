#pragma once

// A map's water on the device.

#include "asset/world.hpp"
#include "render/renderer.hpp"

namespace granary::render {

class GpuWater {
 public:
  // `world` must outlive it.
  GpuWater(Renderer& renderer, const World& world);

  // At the scene's time. Water with no frames, or in a mode with no textures, is a still model like any other.
  void add_to(Scene& scene);

 private:
  struct Surface {
    std::unique_ptr<GpuModel> model;
    vec3 corner{0};  // Of its sector, in the map's space.
  };

  void draw(DrawContext& context);

  GpuTextures& textures_;
  const std::vector<TextureSlot>& frames_;
  std::vector<std::shared_ptr<const GpuTexture>> uploaded_;  // For each frame, once it has been shown.
  std::vector<Surface> surfaces_;
};

}  // namespace granary::render
