#pragma once

// A map's sky and clouds on the device.

#include "asset/world.hpp"
#include "render/renderer.hpp"

namespace granary::render {

class GpuSky {
 public:
  // `environment` must outlive it, and have a gradient.
  GpuSky(Renderer& renderer, const Environment& environment);

  // Where nothing has been drawn yet. The camera has perspective. A face is uploaded when it first comes into sight.
  void draw(DrawContext& context);

 private:
  gpu::Bindings bind(SkyFace face);
  gpu::Texture picture_of(SkyFace face);

  Renderer& renderer_;
  const Environment& environment_;
  gpu::Sampler clamping_;
  gpu::Buffer clouds_;
  std::shared_ptr<const GpuTexture> cloud_picture_;
  std::array<gpu::Bindings, kSkyFaceCount> faces_;
};

}  // namespace granary::render
