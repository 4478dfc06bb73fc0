#pragma once

// A map's ground on the device.

#include <bitset>

#include "asset/terrain.hpp"
#include "render/renderer.hpp"

namespace granary::render {

class GpuGround {
 public:
  // `world` must outlive it.
  GpuGround(Renderer& renderer, const World& world);

  // Patches out of sight are left out, as are the layers that a patch does not show. One that is too far away to show
  // its layers' detail is drawn from a baked picture, in one pass.
  void draw(DrawContext& context) const;
  // Tints blocked tiles red, and safe zones green.
  void draw_attributes(DrawContext& context);

 private:
  using Patches = std::bitset<kSectorPatches * kSectorPatches>;

  // Four of a sector's layers.
  struct LayerPass {
    std::array<gpu::Bindings, 2> bindings;  // For each gpu::Encoding.
    Patches opens;                          // Those that it is the first to draw,
    Patches adds;                           // and those that it adds to.
  };

  struct GpuSector {
    const Sector* source = nullptr;
    gpu::Buffer positions;
    gpu::Buffer normals;
    std::vector<Bounds> patches;
    std::vector<LayerPass> passes;
    std::array<gpu::Bindings, 2> baked;
    gpu::Bindings attributes;  // Made when first drawn.
  };

  struct Prepared;
  GpuSector upload(const Sector& sector, const Prepared& prepared);
  std::array<gpu::Bindings, 2> bind(const Sector& sector, ByteView layers, const gpu::Texture& weights,
                                    const std::shared_ptr<const Texture>& shadow);
  static Patches far_patches(const DrawContext& context, const GpuSector& sector);
  void draw_patches(DrawContext& context, const gpu::ProgramDesc& program, const GpuSector& sector,
                    const gpu::Bindings& bindings, Patches patches) const;

  Renderer& renderer_;
  const Map& map_;
  gpu::Sampler clamping_;
  gpu::Buffer triangles_;
  gpu::Buffer edges_;
  std::vector<std::shared_ptr<const GpuTexture>> textures_;
  std::vector<GpuSector> sectors_;
};

}  // namespace granary::render
