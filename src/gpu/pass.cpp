// Recording and running a render pass.

#include <algorithm>

#include "gpu/state.hpp"

namespace granary::gpu {
namespace {

// A software driver sorts all the triangles of a pass into tiles before it fills any, at some 200 bytes each, and a
// large map has millions. So there a pass runs in parts of this many indices, each drawing over the last.
constexpr uint64_t kPartIndices = uint64_t{3} * 150'000;

}  // namespace

struct Pass::Recording {
  Device::State& state;
  const PassDesc& desc;
  bool in_parts = state.is_software;

  std::shared_ptr<WGPUCommandEncoderImpl> commands;
  std::shared_ptr<WGPURenderPassEncoderImpl> encoder;
  uint64_t part_indices = 0;
  Result<> outcome;

  // What has been set, which each part sets again.
  Program program;
  std::map<uint32_t, Bindings> groups;
  std::map<uint32_t, Buffer> streams;
  Buffer indices;
  std::optional<std::array<uint32_t, 4>> scissor;

  // Samples are resolved and dropped at the end of the last part.
  void begin(WGPULoadOp load, bool is_last) {
    const bool resolves = is_last && desc.resolve.handle;
    const WGPURenderPassColorAttachment colour{
        .view = desc.colour.handle.get(),
        .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
        .resolveTarget = resolves ? desc.resolve.handle.get() : nullptr,
        .loadOp = load,
        .storeOp = resolves ? WGPUStoreOp_Discard : WGPUStoreOp_Store,
        .clearValue = {desc.clear[0], desc.clear[1], desc.clear[2], desc.clear[3]}};
    const bool drops_depth = is_last && !desc.is_continued;
    const WGPURenderPassDepthStencilAttachment depth{
        .view = desc.depth.handle.get(),
        .depthLoadOp = load,
        .depthStoreOp = drops_depth ? WGPUStoreOp_Discard : WGPUStoreOp_Store};
    const WGPURenderPassDescriptor attachments{.colorAttachmentCount = 1,
                                               .colorAttachments = &colour,
                                               .depthStencilAttachment = depth.view ? &depth : nullptr};
    commands = state.begin_commands();
    encoder = own(wgpuCommandEncoderBeginRenderPass(commands.get(), &attachments), wgpuRenderPassEncoderRelease);
    part_indices = 0;
  }

  void submit() {
    wgpuRenderPassEncoderEnd(encoder.get());
    encoder.reset();
    if (outcome) outcome = state.submit(commands.get());
  }

  // How many of those instances the part has room for: at least one.
  uint32_t room_for(uint32_t index_count, uint32_t instance_count) const {
    if (!in_parts || index_count == 0) return instance_count;
    const uint64_t room = kPartIndices - std::min(part_indices, kPartIndices);
    return static_cast<uint32_t>(std::clamp<uint64_t>(room / index_count, 1, instance_count));
  }
};

void Pass::start_next_part() {
  Recording& now = recording_;
  now.submit();
  if (now.outcome) now.state.wait();
  now.begin(WGPULoadOp_Load, false);
  set_program(now.program);
  for (const auto& [group, bindings] : now.groups) set_bindings(group, bindings);
  for (const auto& [stream, buffer] : now.streams) set_vertices(stream, buffer);
  set_indices(now.indices);
  if (now.scissor) {
    const auto [x, y, width, height] = *now.scissor;
    set_scissor(x, y, {width, height});
  }
}

void Pass::set_program(const Program& program) {
  recording_.program = program;
  wgpuRenderPassEncoderSetPipeline(recording_.encoder.get(), program.handle.get());
}

void Pass::set_bindings(uint32_t group, const Bindings& bindings) {
  recording_.groups[group] = bindings;
  wgpuRenderPassEncoderSetBindGroup(recording_.encoder.get(), group, bindings.handle.get(), 0, nullptr);
}

void Pass::set_vertices(uint32_t stream, const Buffer& buffer) {
  recording_.streams[stream] = buffer;
  wgpuRenderPassEncoderSetVertexBuffer(recording_.encoder.get(), stream, buffer.handle.get(), 0, buffer.size);
}

void Pass::set_indices(const Buffer& buffer) {
  recording_.indices = buffer;
  wgpuRenderPassEncoderSetIndexBuffer(recording_.encoder.get(), buffer.handle.get(), WGPUIndexFormat_Uint32, 0,
                                      buffer.size);
}

void Pass::set_scissor(uint32_t x, uint32_t y, Size size) {
  recording_.scissor = {x, y, size.width, size.height};
  wgpuRenderPassEncoderSetScissorRect(recording_.encoder.get(), x, y, size.width, size.height);
}

void Pass::draw(uint32_t vertex_count, uint32_t instance_count, uint32_t first_instance) {
  wgpuRenderPassEncoderDraw(recording_.encoder.get(), vertex_count, instance_count, 0, first_instance);
  ++draw_count_;
}

void Pass::draw_indexed(uint32_t first_index, uint32_t index_count, uint32_t instance_count, uint32_t first_instance) {
  for (uint32_t done = 0; done < instance_count;) {
    if (recording_.in_parts && recording_.part_indices >= kPartIndices) start_next_part();
    const uint32_t count = recording_.room_for(index_count, instance_count - done);
    wgpuRenderPassEncoderDrawIndexed(recording_.encoder.get(), index_count, count, first_index, 0,
                                     first_instance + done);
    recording_.part_indices += uint64_t{index_count} * count;
    done += count;
  }
  ++draw_count_;
  triangle_count_ += uint64_t{index_count} / 3 * instance_count;
}

Result<> Device::render(const PassDesc& desc, const std::function<void(Pass&)>& record) {
  Pass::Recording recording{.state = *state_, .desc = desc};
  recording.begin(desc.continues ? WGPULoadOp_Load : WGPULoadOp_Clear, !recording.in_parts);
  Pass pass(recording);
  record(pass);
  recording.submit();
  // No part knows that it is the last until it has been recorded, so an empty one resolves.
  if (recording.in_parts && desc.resolve.handle) {
    recording.begin(WGPULoadOp_Load, true);
    recording.submit();
  }
  return recording.outcome;
}

}  // namespace granary::gpu
