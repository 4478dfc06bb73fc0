// Showing frames in a window.

#include <algorithm>
#include <cassert>

#include "gpu/codes.hpp"
#include "gpu/state.hpp"

namespace granary::gpu {

std::shared_ptr<WGPUSurfaceImpl> create_surface(WGPUInstance instance, const NativeWindow& window) {
  const auto create = [&](const auto& source) {
    const WGPUSurfaceDescriptor desc{.nextInChain = &source.chain};
    return own(wgpuInstanceCreateSurface(instance, &desc), wgpuSurfaceRelease);
  };
  switch (window.kind) {
    case NativeWindow::Kind::X11:
      return create(
          WGPUSurfaceSourceXlibWindow{{.sType = WGPUSType_SurfaceSourceXlibWindow}, window.display, window.x11_window});
    case NativeWindow::Kind::Wayland:
      return create(WGPUSurfaceSourceWaylandSurface{
          {.sType = WGPUSType_SurfaceSourceWaylandSurface}, window.display, window.window});
    case NativeWindow::Kind::Metal:
      return create(WGPUSurfaceSourceMetalLayer{{.sType = WGPUSType_SurfaceSourceMetalLayer}, window.window});
  }
  return nullptr;
}

Result<Format> choose_window_format(WGPUSurface surface, WGPUAdapter adapter) {
  WGPUSurfaceCapabilities capabilities{};
  wgpuSurfaceGetCapabilities(surface, adapter, &capabilities);
  const std::vector offered(capabilities.formats, capabilities.formats + capabilities.formatCount);
  wgpuSurfaceCapabilitiesFreeMembers(capabilities);
  for (const Format format : {Format::Bgra8, Format::Rgba8}) {
    if (std::ranges::contains(offered, to_wgpu(format, Encoding::Raw))) return format;
  }
  return fail(kGpuFailed, "the graphics driver cannot show 8-bit colour in this window");
}

Format Device::window_format() const { return state_->window_format; }

Result<std::optional<TextureView>> Device::acquire_frame(Size size) {
  assert(state_->surface);
  if (size.width == 0 || size.height == 0 || std::max(size.width, size.height) > max_texture_size()) {
    return std::nullopt;
  }
  if (size != state_->window_size) {
    const WGPUSurfaceConfiguration configuration{.device = state_->device.get(),
                                                 .format = to_wgpu(state_->window_format, Encoding::Raw),
                                                 .usage = WGPUTextureUsage_RenderAttachment,
                                                 .width = size.width,
                                                 .height = size.height,
                                                 .alphaMode = WGPUCompositeAlphaMode_Auto,
                                                 .presentMode = WGPUPresentMode_Fifo};
    state_->watched([&] { wgpuSurfaceConfigure(state_->surface.get(), &configuration); });
    state_->window_size = size;
  }

  WGPUSurfaceTexture next{};
  state_->watched([&] { wgpuSurfaceGetCurrentTexture(state_->surface.get(), &next); });
  if (next.status != WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal) state_->window_size = {};
  // Configuring it again may bring a lost window back, so that is tried once.
  const bool is_lost = next.status >= WGPUSurfaceGetCurrentTextureStatus_Lost;
  if (std::exchange(state_->was_window_lost, is_lost) && is_lost) {
    return fail(kGpuFailed, "the graphics driver has lost the window");
  }
  if (next.status > WGPUSurfaceGetCurrentTextureStatus_SuccessSuboptimal) return std::nullopt;
  state_->frame = own(next.texture, wgpuTextureRelease);
  return TextureView{own(wgpuTextureCreateView(next.texture, nullptr), wgpuTextureViewRelease)};
}

void Device::present_frame() {
  state_->watched([&] {
    wgpuSurfacePresent(state_->surface.get());
    state_->frame.reset();
  });
}

}  // namespace granary::gpu
