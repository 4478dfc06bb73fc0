// Showing frames in a window.

#include <algorithm>
#include <cassert>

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
    case NativeWindow::Kind::Win32:
      return create(
          WGPUSurfaceSourceWindowsHWND{{.sType = WGPUSType_SurfaceSourceWindowsHWND}, window.display, window.window});
  }
  return nullptr;
}

Format choose_window_format(WGPUSurface surface, WGPUAdapter adapter) {
  WGPUSurfaceCapabilities offered{};
  wgpuSurfaceGetCapabilities(surface, adapter, &offered);
  const bool has_bgra =
      std::ranges::contains(std::span(offered.formats, offered.formatCount), to_wgpu(Format::Bgra8, Encoding::Raw));
  wgpuSurfaceCapabilitiesFreeMembers(offered);
  return has_bgra ? Format::Bgra8 : Format::Rgba8;
}

Format Device::window_format() const { return state_->window_format; }

std::optional<TextureView> Device::acquire_frame(Size size) {
  assert(state_->surface);
  if (size.width == 0 || size.height == 0 || std::max(size.width, size.height) > max_texture_size()) return {};
  if (size != state_->window_size) {
    const WGPUSurfaceConfiguration configuration{.device = state_->device.get(),
                                                 .format = to_wgpu(state_->window_format, Encoding::Raw),
                                                 .usage = WGPUTextureUsage_RenderAttachment,
                                                 .width = size.width,
                                                 .height = size.height,
                                                 .alphaMode = WGPUCompositeAlphaMode_Auto,
                                                 .presentMode = WGPUPresentMode_Fifo};
    wgpuSurfaceConfigure(state_->surface.get(), &configuration);
    state_->window_size = size;
  }

  WGPUSurfaceTexture next{};
  wgpuSurfaceGetCurrentTexture(state_->surface.get(), &next);
  if (next.status != WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal) state_->window_size = {};
  if (next.status > WGPUSurfaceGetCurrentTextureStatus_SuccessSuboptimal) return {};
  state_->frame = own(next.texture, wgpuTextureRelease);
  return TextureView{own(wgpuTextureCreateView(next.texture, nullptr), wgpuTextureViewRelease)};
}

void Device::present_frame() {
  wgpuSurfacePresent(state_->surface.get());
  state_->frame.reset();
}

}  // namespace granary::gpu
