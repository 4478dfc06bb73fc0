#pragma once

// Draws Dear ImGui's frames on a device.

#include <imgui.h>

#include "gpu/device.hpp"

namespace granary::viewer {

class UiRenderer {
 public:
  // ImGui's context must be there, and outlive this.
  explicit UiRenderer(gpu::Device& device);

  // A name by which ImGui can show the texture, without its alpha, in this frame.
  ImTextureID image(const gpu::Texture& texture);

  // Ends ImGui's frame, and shows it in a window of that size in pixels. False if the window could not take it.
  Result<bool> present(gpu::Size size);

 private:
  gpu::Bindings bind(const gpu::Texture& texture);
  void update_fonts(const ImDrawData& frame);
  void upload_geometry(const ImDrawData& frame);
  void record(gpu::Pass& pass, const ImDrawData& frame, gpu::Size size);

  gpu::Device& device_;
  gpu::Sampler sampler_;
  gpu::Buffer display_;
  gpu::Buffer vertices_{.kind = gpu::BufferKind::Vertex};
  gpu::Buffer indices_{.kind = gpu::BufferKind::Index};
  std::vector<std::pair<int, gpu::Bindings>> fonts_;  // By ImTextureData::UniqueID.
  std::vector<gpu::Bindings> images_;                 // By ImTextureID, less 1.
};

}  // namespace granary::viewer
