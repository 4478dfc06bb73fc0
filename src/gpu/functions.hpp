#pragma once

// wgpu is loaded when a device is first opened, so that every other command runs without it.

#include <wgpu.h>

#include "base/result.hpp"

// To call another of its functions, add a line here. One that is missing does not link.
// clang-format off
#define GRANARY_WGPU_FUNCTIONS(FUNCTION) \
  FUNCTION(wgpuAdapterGetInfo) \
  FUNCTION(wgpuAdapterGetLimits) \
  FUNCTION(wgpuAdapterHasFeature) \
  FUNCTION(wgpuAdapterInfoFreeMembers) \
  FUNCTION(wgpuAdapterRelease) \
  FUNCTION(wgpuAdapterRequestDevice) \
  FUNCTION(wgpuBindGroupLayoutRelease) \
  FUNCTION(wgpuBindGroupRelease) \
  FUNCTION(wgpuBufferGetConstMappedRange) \
  FUNCTION(wgpuBufferMapAsync) \
  FUNCTION(wgpuBufferRelease) \
  FUNCTION(wgpuBufferUnmap) \
  FUNCTION(wgpuCommandBufferRelease) \
  FUNCTION(wgpuCommandEncoderBeginRenderPass) \
  FUNCTION(wgpuCommandEncoderCopyTextureToBuffer) \
  FUNCTION(wgpuCommandEncoderFinish) \
  FUNCTION(wgpuCommandEncoderRelease) \
  FUNCTION(wgpuCreateInstance) \
  FUNCTION(wgpuDeviceCreateBindGroup) \
  FUNCTION(wgpuDeviceCreateBindGroupLayout) \
  FUNCTION(wgpuDeviceCreateBuffer) \
  FUNCTION(wgpuDeviceCreateCommandEncoder) \
  FUNCTION(wgpuDeviceCreatePipelineLayout) \
  FUNCTION(wgpuDeviceCreateRenderPipeline) \
  FUNCTION(wgpuDeviceCreateSampler) \
  FUNCTION(wgpuDeviceCreateShaderModule) \
  FUNCTION(wgpuDeviceCreateTexture) \
  FUNCTION(wgpuDeviceGetQueue) \
  FUNCTION(wgpuDeviceHasFeature) \
  FUNCTION(wgpuDevicePoll) \
  FUNCTION(wgpuDeviceRelease) \
  FUNCTION(wgpuInstanceCreateSurface) \
  FUNCTION(wgpuInstanceEnumerateAdapters) \
  FUNCTION(wgpuInstanceRelease) \
  FUNCTION(wgpuInstanceRequestAdapter) \
  FUNCTION(wgpuPipelineLayoutRelease) \
  FUNCTION(wgpuQueueRelease) \
  FUNCTION(wgpuQueueSubmit) \
  FUNCTION(wgpuQueueWriteBuffer) \
  FUNCTION(wgpuQueueWriteTexture) \
  FUNCTION(wgpuRenderPassEncoderDraw) \
  FUNCTION(wgpuRenderPassEncoderDrawIndexed) \
  FUNCTION(wgpuRenderPassEncoderEnd) \
  FUNCTION(wgpuRenderPassEncoderRelease) \
  FUNCTION(wgpuRenderPassEncoderSetBindGroup) \
  FUNCTION(wgpuRenderPassEncoderSetIndexBuffer) \
  FUNCTION(wgpuRenderPassEncoderSetPipeline) \
  FUNCTION(wgpuRenderPassEncoderSetScissorRect) \
  FUNCTION(wgpuRenderPassEncoderSetVertexBuffer) \
  FUNCTION(wgpuRenderPipelineRelease) \
  FUNCTION(wgpuSamplerRelease) \
  FUNCTION(wgpuShaderModuleRelease) \
  FUNCTION(wgpuSurfaceCapabilitiesFreeMembers) \
  FUNCTION(wgpuSurfaceConfigure) \
  FUNCTION(wgpuSurfaceGetCapabilities) \
  FUNCTION(wgpuSurfaceGetCurrentTexture) \
  FUNCTION(wgpuSurfacePresent) \
  FUNCTION(wgpuSurfaceRelease) \
  FUNCTION(wgpuTextureCreateView) \
  FUNCTION(wgpuTextureRelease) \
  FUNCTION(wgpuTextureViewRelease)
// clang-format on

namespace granary::gpu {

// These pointers hide the functions of the same names. They are null until load_functions succeeds.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define GRANARY_DECLARE(name) inline decltype(&::name) name = nullptr;
GRANARY_WGPU_FUNCTIONS(GRANARY_DECLARE)
#undef GRANARY_DECLARE

// Only the first call does anything; the rest give its result.
Result<> load_functions();

}  // namespace granary::gpu
