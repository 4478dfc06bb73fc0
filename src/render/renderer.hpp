#pragma once

// The one renderer, for the window and for pictures. One thread at a time may use it.

#include "gpu/device.hpp"
#include "render/gpu_model.hpp"
#include "render/scene.hpp"

namespace granary::render {

inline constexpr uint32_t kMaxPictureSize = 8192;

// The pass that a frame is drawn in.
struct DrawContext {
  gpu::Device& device;
  gpu::Pass& pass;
  const Scene& scene;
  const Frustum& frustum;
  gpu::Size size;
  gpu::Encoding encoding;  // The view to take of colour textures.
  const gpu::Bindings& frame;

  // Sets a program for this pass. `desc` gives its own source, entries, constants, streams, states and the groups
  // from 1 on; shaders/common.wgsl, group 0 and the target are added here.
  void use(gpu::ProgramDesc desc);
};

struct FrameStatistics {
  uint32_t draws = 0;
  uint64_t triangles = 0;
};

class Renderer {
 public:
  explicit Renderer(gpu::Device& device);

  gpu::Device& device() { return device_; }
  GpuTextures& textures() { return textures_; }

  std::unique_ptr<GpuModel> upload(std::shared_ptr<const Model> model);

  // The result is valid until the next call. Its raw view holds sRGB values, premultiplied by coverage.
  Result<gpu::Texture> draw(const Scene& scene, gpu::Size size);

  // Draws, waits and reads back. Alpha is coverage, and not premultiplied.
  Result<Image> picture(const Scene& scene, gpu::Size size);

  // Of the last frame.
  const FrameStatistics& statistics() const { return statistics_; }

 private:
  struct Targets {
    gpu::Encoding encoding = gpu::Encoding::Raw;
    gpu::Texture colour;
    gpu::Texture depth;
    gpu::Texture resolved;
  };

  struct SceneBuffers {
    gpu::Buffer frame{.kind = gpu::BufferKind::Uniform};
    gpu::Buffer matrices{.kind = gpu::BufferKind::Storage};
    gpu::Buffer lines{.kind = gpu::BufferKind::Vertex};
  };

  struct ReadyScene;

  void prepare_targets(Targets& targets, gpu::Size size, gpu::Encoding encoding);
  ReadyScene make_ready(const Scene& scene, gpu::Size size, SceneBuffers& buffers);
  // `silhouettes` is for the scene that has a shadow, if any has.
  Result<gpu::Texture> draw_into(Targets& targets, const Scene& host, gpu::Size size, const gpu::Texture* silhouettes);

  gpu::Device& device_;
  GpuTextures textures_;
  Targets targets_;
  Targets silhouette_targets_;
  std::vector<SceneBuffers> buffers_;  // For a scene, and each of its guests.
  gpu::Sampler plain_sampler_;
  gpu::Sampler anisotropic_sampler_;
  FrameStatistics statistics_;
};

}  // namespace granary::render
