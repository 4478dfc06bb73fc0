// Making buffers, textures, bindings and programs.

#include <algorithm>
#include <cassert>

#include "gpu/state.hpp"

namespace granary::gpu {
namespace {

template <class T, size_t Count>
constexpr const T& look_up(const std::array<T, Count>& table, auto key) {
  return table.at(static_cast<size_t>(key));
}

struct FormatFacts {
  WGPUTextureFormat raw;
  WGPUTextureFormat srgb;
  uint32_t block_side;  // In pixels.
  uint32_t block_bytes;
};

constexpr std::array<FormatFacts, 9> kFormats{{
    {WGPUTextureFormat_RGBA8Unorm, WGPUTextureFormat_RGBA8UnormSrgb, 1, 4},
    {WGPUTextureFormat_BGRA8Unorm, WGPUTextureFormat_BGRA8UnormSrgb, 1, 4},
    {WGPUTextureFormat_BC1RGBAUnorm, WGPUTextureFormat_BC1RGBAUnormSrgb, 4, 8},
    {WGPUTextureFormat_BC2RGBAUnorm, WGPUTextureFormat_BC2RGBAUnormSrgb, 4, 16},
    {WGPUTextureFormat_BC3RGBAUnorm, WGPUTextureFormat_BC3RGBAUnormSrgb, 4, 16},
    {WGPUTextureFormat_BC7RGBAUnorm, WGPUTextureFormat_BC7RGBAUnormSrgb, 4, 16},
    {WGPUTextureFormat_ETC2RGB8Unorm, WGPUTextureFormat_ETC2RGB8UnormSrgb, 4, 8},
    {WGPUTextureFormat_ETC2RGBA8Unorm, WGPUTextureFormat_ETC2RGBA8UnormSrgb, 4, 16},
    {WGPUTextureFormat_Depth32Float, WGPUTextureFormat_Depth32Float, 1, 4},
}};

struct AttributeFacts {
  WGPUVertexFormat format;
  uint32_t size;
};

constexpr std::array<AttributeFacts, 6> kAttributes{{
    {WGPUVertexFormat_Float32, 4},
    {WGPUVertexFormat_Float32x2, 8},
    {WGPUVertexFormat_Float32x3, 12},
    {WGPUVertexFormat_Float32x4, 16},
    {WGPUVertexFormat_Unorm8x4, 4},
    {WGPUVertexFormat_Uint16x4, 8},
}};

constexpr std::array kCullModes{WGPUCullMode_None, WGPUCullMode_Back, WGPUCullMode_Front};

constexpr WGPUBlendState kAlphaBlend{
    .color = {WGPUBlendOperation_Add, WGPUBlendFactor_SrcAlpha, WGPUBlendFactor_OneMinusSrcAlpha},
    .alpha = {WGPUBlendOperation_Add, WGPUBlendFactor_One, WGPUBlendFactor_OneMinusSrcAlpha}};
constexpr WGPUBlendState kMultiplyBlend{.color = {WGPUBlendOperation_Add, WGPUBlendFactor_Dst, WGPUBlendFactor_Zero},
                                        .alpha = {WGPUBlendOperation_Add, WGPUBlendFactor_Zero, WGPUBlendFactor_One}};
constexpr WGPUBlendState kAddBlend{.color = {WGPUBlendOperation_Add, WGPUBlendFactor_One, WGPUBlendFactor_One},
                                   .alpha = kMultiplyBlend.alpha};
constexpr std::array<const WGPUBlendState*, 4> kBlends{nullptr, &kAlphaBlend, &kMultiplyBlend, &kAddBlend};

WGPUBlendState blend_state(const Factors& factors) {
  constexpr std::array kFactors{WGPUBlendFactor_Zero,     WGPUBlendFactor_One,
                                WGPUBlendFactor_Src,      WGPUBlendFactor_OneMinusSrc,
                                WGPUBlendFactor_SrcAlpha, WGPUBlendFactor_OneMinusSrcAlpha,
                                WGPUBlendFactor_Dst,      WGPUBlendFactor_OneMinusDst};
  return {.color = {WGPUBlendOperation_Add, look_up(kFactors, factors.source), look_up(kFactors, factors.target)},
          .alpha = factors.covers ? kAlphaBlend.alpha : kMultiplyBlend.alpha};
}

Buffer empty_buffer(WGPUDevice device, BufferKind kind, uint64_t size) {
  // A binding must hold at least one element of a shader's array, even if the shader reads none.
  constexpr uint64_t kLeastSize = 256;
  const std::array usages{WGPUBufferUsage_Vertex, WGPUBufferUsage_Index, WGPUBufferUsage_Uniform,
                          WGPUBufferUsage_Storage};
  const WGPUBufferDescriptor desc{.usage = look_up(usages, kind) | WGPUBufferUsage_CopyDst,
                                  .size = std::max(size, kLeastSize)};
  return {own(wgpuDeviceCreateBuffer(device, &desc), wgpuBufferRelease), kind, desc.size};
}

TextureView make_view(WGPUTexture texture, WGPUTextureFormat format) {
  const WGPUTextureViewDescriptor desc{.format = format,
                                       .dimension = WGPUTextureViewDimension_2D,
                                       .mipLevelCount = WGPU_MIP_LEVEL_COUNT_UNDEFINED,
                                       .arrayLayerCount = 1,
                                       .aspect = WGPUTextureAspect_All};
  return {own(wgpuTextureCreateView(texture, &desc), wgpuTextureViewRelease)};
}

void write_level(WGPUQueue queue, WGPUTexture texture, const TextureDesc& desc, uint32_t level) {
  const FormatFacts& facts = look_up(kFormats, desc.format);
  const auto padded = [&](uint32_t side) {
    return static_cast<uint32_t>(round_up(std::max(side >> level, 1u), facts.block_side));
  };
  const WGPUExtent3D extent{padded(desc.size.width), padded(desc.size.height), 1};
  const WGPUTexelCopyTextureInfo to{.texture = texture, .mipLevel = level, .aspect = WGPUTextureAspect_All};
  const WGPUTexelCopyBufferLayout layout{.bytesPerRow = extent.width / facts.block_side * facts.block_bytes,
                                         .rowsPerImage = extent.height / facts.block_side};
  wgpuQueueWriteTexture(queue, &to, desc.levels[level].data(), desc.levels[level].size(), &layout, &extent);
}

WGPUBindGroupLayout layout_of(Device::State& state, const std::vector<Slot>& slots) {
  auto& layout = state.layouts[slots];
  if (layout) return layout.get();

  std::vector<WGPUBindGroupLayoutEntry> entries(slots.size());
  for (uint32_t i = 0; i < entries.size(); ++i) {
    WGPUBindGroupLayoutEntry& entry = entries[i];
    entry = {.binding = i, .visibility = WGPUShaderStage_Vertex | WGPUShaderStage_Fragment};
    switch (slots[i]) {
      case Slot::Uniform: entry.buffer.type = WGPUBufferBindingType_Uniform; break;
      case Slot::Storage: entry.buffer.type = WGPUBufferBindingType_ReadOnlyStorage; break;
      case Slot::Sampler: entry.sampler.type = WGPUSamplerBindingType_Filtering; break;
      case Slot::Texture:
        entry.texture = {.sampleType = WGPUTextureSampleType_Float, .viewDimension = WGPUTextureViewDimension_2D};
        break;
    }
  }
  const WGPUBindGroupLayoutDescriptor desc{.entryCount = entries.size(), .entries = entries.data()};
  layout = own(wgpuDeviceCreateBindGroupLayout(state.device.get(), &desc), wgpuBindGroupLayoutRelease);
  return layout.get();
}

std::shared_ptr<WGPUPipelineLayoutImpl> program_layout(Device::State& state, const ProgramDesc& program) {
  std::vector<WGPUBindGroupLayout> groups(program.groups.size());
  std::ranges::transform(program.groups, groups.begin(), [&](const auto& slots) { return layout_of(state, slots); });
  const WGPUPipelineLayoutDescriptor desc{.bindGroupLayoutCount = groups.size(), .bindGroupLayouts = groups.data()};
  return own(wgpuDeviceCreatePipelineLayout(state.device.get(), &desc), wgpuPipelineLayoutRelease);
}

WGPUShaderModule module_of(Device::State& state, const std::vector<std::string_view>& sources) {
  auto& shader = state.modules[sources];
  if (shader) return shader.get();

  std::string text;
  for (const std::string_view source : sources) text += source;
  const WGPUShaderSourceWGSL wgsl{.chain = {.sType = WGPUSType_ShaderSourceWGSL}, .code = to_wgpu(text)};
  const WGPUShaderModuleDescriptor desc{.nextInChain = &wgsl.chain};
  shader = own(wgpuDeviceCreateShaderModule(state.device.get(), &desc), wgpuShaderModuleRelease);
  return shader.get();
}

// The layouts point into `attributes`.
std::vector<WGPUVertexBufferLayout> vertex_layouts(const std::vector<VertexStream>& streams,
                                                   std::span<WGPUVertexAttribute> attributes) {
  std::vector<WGPUVertexBufferLayout> layouts;
  uint32_t location = 0;
  for (const VertexStream& stream : streams) {
    WGPUVertexBufferLayout layout{
        .stepMode = stream.per_instance ? WGPUVertexStepMode_Instance : WGPUVertexStepMode_Vertex,
        .attributeCount = stream.attributes.size(),
        .attributes = attributes.data() + location};
    for (const Attribute attribute : stream.attributes) {
      assert(location < attributes.size());
      attributes[location] = {look_up(kAttributes, attribute).format, layout.arrayStride, location};
      layout.arrayStride += look_up(kAttributes, attribute).size;
      ++location;
    }
    layouts.push_back(layout);
  }
  return layouts;
}

WGPUDepthStencilState depth_state(Depth depth) {
  constexpr WGPUStencilFaceState kNoStencil{WGPUCompareFunction_Always, WGPUStencilOperation_Keep,
                                            WGPUStencilOperation_Keep, WGPUStencilOperation_Keep};
  return {.format = to_wgpu(Format::Depth, Encoding::Raw),
          .depthWriteEnabled = depth == Depth::TestAndWrite ? WGPUOptionalBool_True : WGPUOptionalBool_False,
          .depthCompare = depth == Depth::Ignore ? WGPUCompareFunction_Always : WGPUCompareFunction_GreaterEqual,
          .stencilFront = kNoStencil,
          .stencilBack = kNoStencil};
}

Program compile(Device::State& state, const ProgramDesc& desc) {
  std::vector<WGPUConstantEntry> constants(desc.constants.size());
  std::ranges::transform(desc.constants, constants.begin(), [](const Constant& constant) {
    return WGPUConstantEntry{.key = to_wgpu(constant.name), .value = constant.value};
  });
  std::array<WGPUVertexAttribute, 16> attributes{};
  const std::vector<WGPUVertexBufferLayout> streams = vertex_layouts(desc.streams, attributes);
  const auto layout = program_layout(state, desc);
  WGPUShaderModule shader = module_of(state, desc.sources);

  const WGPUDepthStencilState depth = depth_state(desc.depth);
  const WGPUBlendState by_factors = blend_state(desc.factors.value_or(Factors{}));
  const WGPUColorTargetState target{.format = to_wgpu(desc.format, desc.encoding),
                                    .blend = desc.factors ? &by_factors : look_up(kBlends, desc.blend),
                                    .writeMask = WGPUColorWriteMask_All};
  const WGPUFragmentState fragment{.module = shader,
                                   .entryPoint = to_wgpu(desc.fragment_entry),
                                   .constantCount = constants.size(),
                                   .constants = constants.data(),
                                   .targetCount = 1,
                                   .targets = &target};
  const bool lines = desc.topology == Topology::Lines;
  const WGPURenderPipelineDescriptor pipeline{
      .layout = layout.get(),
      .vertex = {.module = shader,
                 .entryPoint = to_wgpu(desc.vertex_entry),
                 .constantCount = constants.size(),
                 .constants = constants.data(),
                 .bufferCount = streams.size(),
                 .buffers = streams.data()},
      .primitive = {.topology = lines ? WGPUPrimitiveTopology_LineList : WGPUPrimitiveTopology_TriangleList,
                    .frontFace = WGPUFrontFace_CCW,
                    .cullMode = look_up(kCullModes, desc.cull)},
      .depthStencil = desc.depth == Depth::NoBuffer ? nullptr : &depth,
      .multisample = {.count = desc.samples, .mask = ~0u},
      .fragment = &fragment};
  return {own(wgpuDeviceCreateRenderPipeline(state.device.get(), &pipeline), wgpuRenderPipelineRelease)};
}

}  // namespace

WGPUTextureFormat to_wgpu(Format format, Encoding encoding) {
  return encoding == Encoding::Srgb ? look_up(kFormats, format).srgb : look_up(kFormats, format).raw;
}

Buffer Device::buffer(BufferKind kind, ByteView contents) {
  Buffer made{.kind = kind};
  write(made, contents);
  return made;
}

bool Device::write(Buffer& buffer, ByteView contents) {
  assert(contents.size() % 4 == 0);
  const bool remade = !buffer.handle || buffer.size < contents.size();
  if (remade) {
    buffer = empty_buffer(state_->device.get(), buffer.kind, std::max<uint64_t>(contents.size(), buffer.size * 2));
  }
  if (!contents.empty()) {
    wgpuQueueWriteBuffer(state_->queue.get(), buffer.handle.get(), 0, contents.data(), contents.size());
    state_->note_staged(contents.size());
  }
  return remade;
}

Texture Device::texture(const TextureDesc& desc) {
  const FormatFacts& facts = look_up(kFormats, desc.format);
  const std::array views{facts.raw, facts.srgb};
  const auto level_count = static_cast<uint32_t>(desc.levels.size());
  WGPUTextureUsage usage = level_count == 0 ? WGPUTextureUsage_RenderAttachment : WGPUTextureUsage_CopyDst;
  if (desc.samples == 1) usage |= WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopySrc;
  const WGPUTextureDescriptor wanted{.usage = usage,
                                     .dimension = WGPUTextureDimension_2D,
                                     .size = {desc.size.width, desc.size.height, 1},
                                     .format = to_wgpu(desc.format, desc.encoding),
                                     .mipLevelCount = std::max(level_count, 1u),
                                     .sampleCount = desc.samples,
                                     .viewFormatCount = views.size(),
                                     .viewFormats = views.data()};
  auto handle = own(wgpuDeviceCreateTexture(state_->device.get(), &wanted), wgpuTextureRelease);
  for (uint32_t level = 0; level < level_count; ++level) {
    write_level(state_->queue.get(), handle.get(), desc, level);
    state_->note_staged(desc.levels[level].size());
  }
  return {handle, make_view(handle.get(), facts.raw), make_view(handle.get(), facts.srgb), desc.size};
}

Sampler Device::sampler(const SamplerDesc& desc) {
  const WGPUAddressMode address = desc.repeat ? WGPUAddressMode_Repeat : WGPUAddressMode_ClampToEdge;
  const WGPUSamplerDescriptor wanted{.addressModeU = address,
                                     .addressModeV = address,
                                     .addressModeW = address,
                                     .magFilter = WGPUFilterMode_Linear,
                                     .minFilter = WGPUFilterMode_Linear,
                                     .mipmapFilter = WGPUMipmapFilterMode_Linear,
                                     .lodMaxClamp = 32,
                                     .maxAnisotropy = desc.anisotropy};
  return {own(wgpuDeviceCreateSampler(state_->device.get(), &wanted), wgpuSamplerRelease)};
}

Bindings Device::bindings(const std::vector<Resource>& resources) {
  std::vector<Slot> slots;
  std::vector<WGPUBindGroupEntry> entries;
  for (const Resource& resource : resources) {
    WGPUBindGroupEntry entry{.binding = static_cast<uint32_t>(entries.size())};
    if (const auto* buffer = std::get_if<Buffer>(&resource)) {
      slots.push_back(buffer->kind == BufferKind::Uniform ? Slot::Uniform : Slot::Storage);
      entry.buffer = buffer->handle.get();
      entry.size = buffer->size;
    } else if (const auto* view = std::get_if<TextureView>(&resource)) {
      slots.push_back(Slot::Texture);
      entry.textureView = view->handle.get();
    } else {
      slots.push_back(Slot::Sampler);
      entry.sampler = std::get<Sampler>(resource).handle.get();
    }
    entries.push_back(entry);
  }
  const WGPUBindGroupDescriptor desc{
      .layout = layout_of(*state_, slots), .entryCount = entries.size(), .entries = entries.data()};
  return {own(wgpuDeviceCreateBindGroup(state_->device.get(), &desc), wgpuBindGroupRelease)};
}

Program Device::program(const ProgramDesc& desc) {
  for (const auto& [known, program] : state_->programs) {
    if (known == desc) return program;
  }
  return state_->programs.emplace_back(desc, compile(*state_, desc)).second;
}

}  // namespace granary::gpu
