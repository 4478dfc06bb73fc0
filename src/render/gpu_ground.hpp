#pragma once

// A map's ground on the device.

#include <bitset>
#include <set>

#include "asset/terrain.hpp"
#include "render/renderer.hpp"

namespace granary::render {

class GpuGround {
 public:
  // `world` must outlive it.
  GpuGround(Renderer& renderer, const World& world);

  // Patches out of sight are left out, as are the layers that a patch does not show. One that is too far away to show
  // its layers' detail is drawn from a baked picture, in one pass. Each part of a sector is made and uploaded when a
  // picture first needs it.
  void draw(DrawContext& context);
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
    std::vector<Bounds> patches;
    // The rest are empty until they are drawn.
    gpu::Buffer positions;
    gpu::Buffer normals;
    std::vector<LayerPass> passes;
    std::array<gpu::Bindings, 2> baked;
    gpu::Bindings attributes;
  };

  // What a picture shows of a sector.
  struct Sight {
    GpuSector* sector = nullptr;
    Patches detailed;
    Patches baked;

    bool lacks_passes() const { return detailed.any() && sector->passes.empty(); }
    bool lacks_baked() const { return baked.any() && !sector->baked[0].handle; }
  };

  struct Prepared;
  void upload_missing(std::span<const Sight> sights);
  void upload(GpuSector& sector, const Prepared& prepared);
  const gpu::Texture& keep(const std::shared_ptr<const Texture>& texture);
  std::array<gpu::Bindings, 2> bind(const Sector& sector, ByteView layers, const gpu::Texture& weights,
                                    const gpu::Texture& shadow);
  static Patches visible_patches(const DrawContext& context, const GpuSector& sector);
  static Patches far_patches(const DrawContext& context, const GpuSector& sector);
  void draw_patches(DrawContext& context, const gpu::ProgramDesc& program, GpuSector& sector,
                    const gpu::Bindings& bindings, Patches patches);

  Renderer& renderer_;
  const Map& map_;
  gpu::Sampler clamping_;
  gpu::Buffer triangles_;
  gpu::Buffer edges_;
  std::set<std::shared_ptr<const GpuTexture>> textures_;
  std::vector<GpuSector> sectors_;
};

}  // namespace granary::render
