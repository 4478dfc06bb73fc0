#pragma once

// A thin layer over WebGPU. Making a resource never fails by itself: the device keeps the first error, and the next
// render() or read() returns it instead of submitting anything, since wgpu aborts on an invalid submission.
// One thread at a time may use a device.

#include <functional>
#include <optional>
#include <string>

#include "base/result.hpp"
#include "gpu/panics.hpp"
#include "gpu/resources.hpp"

namespace granary::gpu {

// The system's own handles for a window.
struct NativeWindow {
  enum class Kind : uint8_t { X11, Wayland, Metal };

  Kind kind = Kind::X11;
  void* display = nullptr;  // Display or wl_display.
  void* window = nullptr;   // wl_surface or CAMetalLayer.
  uint64_t x11_window = 0;
};

struct DeviceOptions {
  bool software = false;  // Draw on the processor even where there is a GPU.
  std::optional<NativeWindow> window;
  LastWords last_words;  // For a failure that wgpu cannot go on from.
};

// Records the draws of one render pass.
class Pass {
 public:
  struct Recording;
  explicit Pass(Recording& recording) : recording_(recording) {}

  void set_program(const Program& program);
  void set_bindings(uint32_t group, const Bindings& bindings);
  void set_vertices(uint32_t stream, const Buffer& buffer);
  void set_indices(const Buffer& buffer);
  void set_scissor(uint32_t x, uint32_t y, Size size);

  void draw(uint32_t vertex_count, uint32_t instance_count = 1, uint32_t first_instance = 0);
  void draw_indexed(uint32_t first_index, uint32_t index_count, uint32_t instance_count = 1,
                    uint32_t first_instance = 0);

  uint32_t draw_count() const { return draw_count_; }
  // Of indexed draws, as if each drew triangles.
  uint64_t triangle_count() const { return triangle_count_; }

 private:
  void start_next_part();

  Recording& recording_;
  uint32_t draw_count_ = 0;
  uint64_t triangle_count_ = 0;
};

class Device {
 public:
  // Takes the fastest GPU, or the software driver where there is none. It may set environment variables, so call
  // it while no other thread reads them.
  static Result<std::unique_ptr<Device>> open(const DeviceOptions& options = {});
  ~Device();

  // "llvmpipe on Vulkan, in software"
  const std::string& adapter_name() const;
  bool is_software() const;
  bool supports(Format format) const;
  uint32_t max_texture_size() const;

  Buffer buffer(BufferKind kind, ByteView contents);
  // Makes the buffer anew if it is too small or not yet made, and then says so: its bindings need making again.
  // Every write takes effect before the next pass starts, so a pass sees only the last.
  bool write(Buffer& buffer, ByteView contents);

  Texture texture(const TextureDesc& desc);
  Sampler sampler(const SamplerDesc& desc);
  Bindings bindings(const std::vector<Resource>& resources);
  // Compiled once for each description, whose text must outlive the device.
  Program program(const ProgramDesc& desc);

  // Runs one pass, without waiting for its end. `record` may make resources, but must not write to those in use.
  Result<> render(const PassDesc& desc, const std::function<void(Pass&)>& record);
  // Waits for the passes so far, and gives the pixels of an Rgba8 target, top row first.
  Result<Bytes> read(const Texture& texture);

  // For a device opened with a window: the format of its frames, which hold sRGB values and are drawn to as Raw.
  Format window_format() const;
  // The next frame of a window of that size in pixels; nothing if the window cannot take one just now.
  Result<std::optional<TextureView>> acquire_frame(Size size);
  void present_frame();

  struct State;

 private:
  explicit Device(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace granary::gpu
