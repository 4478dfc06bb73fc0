// Finding an adapter, and submitting work to it.

#include "gpu/device.hpp"

#include <fmt/format.h>

#include "gpu/codes.hpp"
#include "gpu/drivers.hpp"
#include "gpu/state.hpp"

namespace granary::gpu {
namespace {

std::string_view from_wgpu(WGPUStringView text) {
  if (!text.data) return {};
  return text.length == WGPU_STRLEN ? std::string_view(text.data) : std::string_view(text.data, text.length);
}

void keep_first_error(void* error, WGPUStringView message) {
  auto& kept = *static_cast<std::optional<Diagnostic>*>(error);
  if (!kept) kept = device_failure(from_wgpu(message));
}

std::string_view backend_name(WGPUBackendType backend) {
  switch (backend) {
    case WGPUBackendType_Metal: return "Metal";
    case WGPUBackendType_D3D12: return "Direct3D 12";
    default: return "Vulkan";
  }
}

void describe_adapter(Device::State& state) {
  WGPUAdapterInfo info{};
  wgpuAdapterGetInfo(state.adapter.get(), &info);
  state.is_software = info.adapterType == WGPUAdapterType_CPU;
  state.adapter_name = fmt::format("{} on {}{}", from_wgpu(info.device), backend_name(info.backendType),
                                   state.is_software ? ", in software" : "");
  wgpuAdapterInfoFreeMembers(info);
}

// Null if the drivers in sight offer none. wgpu-native calls back before it returns, here and for the device.
std::unique_ptr<Device::State> find_adapter(const DeviceOptions& options) {
  if (options.window && !drivers_can_show(options.window->kind)) return nullptr;
  auto state = std::make_unique<Device::State>();
  state->last_words = options.last_words;
  const WGPUInstanceExtras extras{.chain = {.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras)},
                                  .backends = WGPUInstanceBackend_Primary,
                                  .flags = WGPUInstanceFlag_DiscardHalLabels};
  const WGPUInstanceDescriptor instance{.nextInChain = &extras.chain};
  state->instance = own(wgpuCreateInstance(&instance), wgpuInstanceRelease);
  // With no driver, wgpu would abort on making a surface.
  if (!state->instance || wgpuInstanceEnumerateAdapters(state->instance.get(), nullptr, nullptr) == 0) return nullptr;
  if (options.window) state->surface = create_surface(state->instance.get(), *options.window);

  const WGPURequestAdapterOptions wanted{.powerPreference = WGPUPowerPreference_HighPerformance,
                                         .forceFallbackAdapter = options.software,
                                         .compatibleSurface = state->surface.get()};
  const auto keep = [](WGPURequestAdapterStatus, WGPUAdapter adapter, WGPUStringView, void* kept, void*) {
    static_cast<Device::State*>(kept)->adapter = own(adapter, wgpuAdapterRelease);
  };
  wgpuInstanceRequestAdapter(state->instance.get(), &wanted, {.callback = keep, .userdata1 = state.get()});
  if (!state->adapter) return nullptr;
  describe_adapter(*state);
  return state;
}

Result<> open_device(Device::State& state) {
  std::vector<WGPUFeatureName> features;
  for (const WGPUFeatureName feature : {WGPUFeatureName_TextureCompressionBC, WGPUFeatureName_TextureCompressionETC2}) {
    if (wgpuAdapterHasFeature(state.adapter.get(), feature)) features.push_back(feature);
  }
  wgpuAdapterGetLimits(state.adapter.get(), &state.limits);

  const auto on_loss = [](const WGPUDevice*, WGPUDeviceLostReason, WGPUStringView message, void* error, void*) {
    keep_first_error(error, message);
  };
  const auto on_error = [](const WGPUDevice*, WGPUErrorType, WGPUStringView message, void* error, void*) {
    keep_first_error(error, message);
  };
  const WGPUDeviceDescriptor wanted{.requiredFeatureCount = features.size(),
                                    .requiredFeatures = features.data(),
                                    .requiredLimits = &state.limits,
                                    .deviceLostCallbackInfo = {.callback = on_loss, .userdata1 = &state.error},
                                    .uncapturedErrorCallbackInfo = {.callback = on_error, .userdata1 = &state.error}};
  const auto keep = [](WGPURequestDeviceStatus, WGPUDevice device, WGPUStringView message, void* kept, void* error) {
    static_cast<Device::State*>(kept)->device = own(device, wgpuDeviceRelease);
    if (!device) keep_first_error(error, message);
  };
  wgpuAdapterRequestDevice(state.adapter.get(), &wanted,
                           {.callback = keep, .userdata1 = &state, .userdata2 = &state.error});
  GRANARY_CHECK(state.take_error());
  state.queue = own(wgpuDeviceGetQueue(state.device.get()), wgpuQueueRelease);
  if (state.surface) {
    GRANARY_TRY(state.window_format, choose_window_format(state.surface.get(), state.adapter.get()));
  }
  return {};
}

Result<std::unique_ptr<Device::State>> open_best_device(const DeviceOptions& options) {
  std::unique_ptr<Device::State> state;
  // Granary's own software driver is built for X11 alone.
  if (options.window && options.window->kind == NativeWindow::Kind::Wayland) {
    state = find_adapter(options);
    if (!state) return fail(kNoAdapter, "there is no driver that can draw on Wayland, and no XWayland");
  } else {
    if (!options.software && may_have_gpu()) state = find_adapter(options);
    // Granary's own software driver is preferred to the system's, since its pictures are the tested ones.
    if (!state || state->is_software) {
      state.reset();
      use_own_software_driver();
      state = find_adapter(options);
    }
  }
  if (!state) return fail(kNoAdapter, "there is no {} to draw with", options.software ? "software driver" : "driver");
  GRANARY_CHECK(open_device(*state));
  return state;
}

}  // namespace

Result<> Device::State::take_error() {
  if (!error) return {};
  return Failure(*std::exchange(error, std::nullopt));
}

std::shared_ptr<WGPUCommandEncoderImpl> Device::State::begin_commands() const {
  return own(wgpuDeviceCreateCommandEncoder(device.get(), nullptr), wgpuCommandEncoderRelease);
}

Result<> Device::State::submit(WGPUCommandEncoder encoder) {
  const auto commands = own(wgpuCommandEncoderFinish(encoder, nullptr), wgpuCommandBufferRelease);
  GRANARY_CHECK(take_error());
  WGPUCommandBuffer submitted = commands.get();
  watched([&] { wgpuQueueSubmit(queue.get(), 1, &submitted); });
  staged_bytes = 0;
  return take_error();
}

void Device::State::wait() const {
  watched([&] { wgpuDevicePoll(device.get(), true, nullptr); });
}

void Device::State::note_staged(size_t bytes) {
  constexpr uint64_t kMostStaged = uint64_t{16} << 20;
  staged_bytes += bytes;
  if (staged_bytes < kMostStaged || error) return;
  if (Result<> submitted = submit(begin_commands().get()); !submitted) {
    error = std::move(submitted.error());
    return;
  }
  wait();
}

Result<std::unique_ptr<Device>> Device::open(const DeviceOptions& options) {
  GRANARY_CHECK(load_functions());
  quieten_drivers();
  Result<std::unique_ptr<State>> state;
  watch_for_panic(options.last_words, [&] { state = open_best_device(options); });
  if (!state) return Failure(std::move(state.error()));
  return std::unique_ptr<Device>(new Device(std::move(*state)));
}

Device::Device(std::unique_ptr<State> state) : state_(std::move(state)) {}

Device::~Device() {
  state_->wait();
  const LastWords last_words = state_->last_words;
  watch_for_panic(last_words, [&] { state_.reset(); });
}

const std::string& Device::adapter_name() const { return state_->adapter_name; }

bool Device::is_software() const { return state_->is_software; }

uint32_t Device::max_texture_size() const { return state_->limits.maxTextureDimension2D; }

bool Device::supports(Format format) const {
  switch (format) {
    case Format::Bc1:
    case Format::Bc2:
    case Format::Bc3:
    case Format::Bc7: return wgpuDeviceHasFeature(state_->device.get(), WGPUFeatureName_TextureCompressionBC);
    case Format::Etc2Rgb:
    case Format::Etc2Rgba: return wgpuDeviceHasFeature(state_->device.get(), WGPUFeatureName_TextureCompressionETC2);
    default: return true;
  }
}

Result<Bytes> Device::read(const Texture& texture) {
  constexpr uint32_t kRowAlignment = 256;
  const auto [width, height] = texture.size;
  const size_t row_size = size_t{width} * 4;
  const auto stride = static_cast<uint32_t>(round_up(row_size, kRowAlignment));
  const WGPUBufferDescriptor desc{.usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                  .size = uint64_t{stride} * height};
  const auto buffer = own(wgpuDeviceCreateBuffer(state_->device.get(), &desc), wgpuBufferRelease);

  const WGPUTexelCopyTextureInfo from{.texture = texture.handle.get(), .aspect = WGPUTextureAspect_All};
  const WGPUTexelCopyBufferInfo to{.layout = {.bytesPerRow = stride, .rowsPerImage = height}, .buffer = buffer.get()};
  const WGPUExtent3D extent{width, height, 1};
  const auto commands = state_->begin_commands();
  wgpuCommandEncoderCopyTextureToBuffer(commands.get(), &from, &to, &extent);
  GRANARY_CHECK(state_->submit(commands.get()));

  const auto on_mapped = [](WGPUMapAsyncStatus status, WGPUStringView message, void* error, void*) {
    if (status != WGPUMapAsyncStatus_Success) keep_first_error(error, message);
  };
  wgpuBufferMapAsync(buffer.get(), WGPUMapMode_Read, 0, desc.size,
                     {.callback = on_mapped, .userdata1 = &state_->error});
  state_->wait();
  GRANARY_CHECK(state_->take_error());

  const uint8_t* rows = nullptr;
  state_->watched(
      [&] { rows = static_cast<const uint8_t*>(wgpuBufferGetConstMappedRange(buffer.get(), 0, desc.size)); });
  Bytes pixels(row_size * height);
  for (size_t y = 0; y < height; ++y) std::memcpy(&pixels[y * row_size], rows + y * stride, row_size);
  wgpuBufferUnmap(buffer.get());
  return pixels;
}

}  // namespace granary::gpu
