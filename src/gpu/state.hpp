#pragma once

// What the files of gpu/ share. Nothing outside this folder sees WebGPU.

#include <map>

#include "gpu/device.hpp"
#include "gpu/functions.hpp"

namespace granary::gpu {

template <class T>
std::shared_ptr<T> own(T* handle, void (*release)(T*)) {
  return handle ? std::shared_ptr<T>(handle, release) : nullptr;
}

inline WGPUStringView to_wgpu(std::string_view text) { return {text.data(), text.size()}; }
WGPUTextureFormat to_wgpu(Format format, Encoding encoding);

struct Device::State {
  // The first since the last take_error. Declared first, since callbacks write to it.
  std::optional<Diagnostic> error;
  LastWords last_words;

  std::shared_ptr<WGPUInstanceImpl> instance;
  std::shared_ptr<WGPUSurfaceImpl> surface;
  std::shared_ptr<WGPUAdapterImpl> adapter;
  std::shared_ptr<WGPUDeviceImpl> device;
  std::shared_ptr<WGPUQueueImpl> queue;
  std::string adapter_name;
  bool is_software = false;
  WGPULimits limits{};
  uint64_t staged_bytes = 0;  // Written since the last submission.

  std::map<std::vector<Slot>, std::shared_ptr<WGPUBindGroupLayoutImpl>> layouts;
  std::map<std::vector<std::string_view>, std::shared_ptr<WGPUShaderModuleImpl>> modules;
  std::vector<std::pair<ProgramDesc, Program>> programs;

  Format window_format = Format::Bgra8;
  Size window_size;  // As configured; 0 when it must be configured again.
  bool was_window_lost = false;
  std::shared_ptr<WGPUTextureImpl> frame;

  Result<> take_error();
  // For every call of wgpu that may panic through no fault of its caller.
  void watched(const std::function<void()>& calls) const { watch_for_panic(last_words, calls); }

  std::shared_ptr<WGPUCommandEncoderImpl> begin_commands() const;
  // Submits nothing if there has been an error.
  Result<> submit(WGPUCommandEncoder encoder);
  // For all that has been submitted.
  void wait() const;
  // wgpu keeps a copy of all that is written until the next submission has run. This bounds those copies.
  void note_staged(size_t bytes);
};

std::shared_ptr<WGPUSurfaceImpl> create_surface(WGPUInstance instance, const NativeWindow& window);
Result<Format> choose_window_format(WGPUSurface surface, WGPUAdapter adapter);

}  // namespace granary::gpu
