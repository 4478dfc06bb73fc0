#pragma once

// What a Device makes, and the descriptions that it makes them from. Each resource is a counted reference: copy it
// freely, and drop it at any time, even while a submitted pass uses it.

#include <array>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "base/bytes.hpp"

struct WGPUBindGroupImpl;
struct WGPUBufferImpl;
struct WGPURenderPipelineImpl;
struct WGPUSamplerImpl;
struct WGPUTextureImpl;
struct WGPUTextureViewImpl;

namespace granary::gpu {

struct Size {
  uint32_t width = 0;
  uint32_t height = 0;

  float aspect() const { return static_cast<float>(width) / static_cast<float>(height); }
  bool operator==(const Size&) const = default;
};

enum class BufferKind : uint8_t { Vertex, Index, Uniform, Storage };  // Indices have 32 bits.

struct Buffer {
  std::shared_ptr<WGPUBufferImpl> handle;
  BufferKind kind = BufferKind::Vertex;
  uint64_t size = 0;  // In bytes.
};

enum class Format : uint8_t { Rgba8, Bgra8, Bc1, Bc2, Bc3, Bc7, Etc2Rgb, Etc2Rgba, Depth };

// Every colour texture can be seen in two ways: as the numbers stored, or as sRGB, which shaders read and write as
// linear light.
enum class Encoding : uint8_t { Raw, Srgb };

struct TextureView {
  std::shared_ptr<WGPUTextureViewImpl> handle;
};

struct TextureDesc {
  Format format = Format::Rgba8;
  Size size;                     // For a block format, multiples of 4.
  std::vector<ByteView> levels;  // Largest first, rows unpadded. With none, the texture is one that passes draw to.
  uint32_t samples = 1;
  Encoding encoding = Encoding::Raw;  // How passes will draw to it.
};

struct Texture {
  std::shared_ptr<WGPUTextureImpl> handle;
  TextureView raw;
  TextureView srgb;
  Size size;

  const TextureView& view(Encoding encoding) const { return encoding == Encoding::Srgb ? srgb : raw; }
};

// Filtering is linear, within and between levels.
struct SamplerDesc {
  bool repeat = true;       // Otherwise clamped to the edge.
  uint16_t anisotropy = 1;  // Up to 16.
};

struct Sampler {
  std::shared_ptr<WGPUSamplerImpl> handle;
};

// One @group of a shader. Its resources have the @bindings 0, 1, 2 and so on, in both stages.
enum class Slot : uint8_t { Uniform, Storage, Texture, Sampler };
using Resource = std::variant<Buffer, TextureView, Sampler>;

struct Bindings {
  std::shared_ptr<WGPUBindGroupImpl> handle;
};

enum class Attribute : uint8_t { Float, Float2, Float3, Float4, Unorm8x4, Uint16x4 };

// Attributes are packed with no gaps. Their @locations count from 0, and go on from one stream to the next.
struct VertexStream {
  std::vector<Attribute> attributes;
  bool per_instance = false;

  bool operator==(const VertexStream&) const = default;
};

enum class Topology : uint8_t { Triangles, Lines };
enum class Cull : uint8_t { None, Back, Front };  // Front faces are counter-clockwise.

enum class Blend : uint8_t {
  None,
  Alpha,     // By the fragment's alpha. The target ends up premultiplied, with its alpha as coverage.
  Multiply,  // The target's colour times the fragment's; its alpha stays.
  Add,       // The same with their sum.
};

enum class Factor : uint8_t {
  Zero,
  One,
  Source,
  OneMinusSource,
  SourceAlpha,
  OneMinusSourceAlpha,
  Target,
  OneMinusTarget,
};

// A pixel becomes the fragment times one factor, plus the target times the other.
struct Factors {
  Factor source = Factor::One;
  Factor target = Factor::Zero;
  bool covers = false;  // Whether the fragment's alpha adds to the target's coverage. Otherwise that stays.

  bool operator==(const Factors&) const = default;
};

// Depth is reversed, which spreads a float's precision evenly: 1 is nearest, and a pass clears it to 0.
enum class Depth : uint8_t {
  NoBuffer,  // The pass has none.
  Ignore,
  Test,  // Passes when nearer or equal.
  TestAndWrite,
};

// The value of a WGSL `override`.
struct Constant {
  std::string_view name;
  double value = 0;

  bool operator==(const Constant&) const = default;
};

struct ProgramDesc {
  std::vector<std::string_view> sources;  // Pieces of WGSL, which are joined.
  std::string_view vertex_entry = "vertex";
  std::string_view fragment_entry = "fragment";
  std::vector<Constant> constants;
  std::vector<VertexStream> streams;
  std::vector<std::vector<Slot>> groups;

  Topology topology = Topology::Triangles;
  Cull cull = Cull::None;
  Blend blend = Blend::None;
  std::optional<Factors> factors;  // In place of `blend`.
  Depth depth = Depth::NoBuffer;

  Format format = Format::Rgba8;  // These three describe the target.
  Encoding encoding = Encoding::Raw;
  uint32_t samples = 1;

  bool operator==(const ProgramDesc&) const = default;
};

struct Program {
  std::shared_ptr<WGPURenderPipelineImpl> handle;
};

struct PassDesc {
  TextureView colour;
  TextureView resolve;           // Where a multisampled `colour` ends up.
  TextureView depth;             // Optional.
  std::array<float, 4> clear{};  // Linear, if `colour` is an sRGB view.
  bool is_continued = false;     // Another pass will draw over this one, and so needs its depth.
  bool continues = false;        // Nothing is cleared.
};

}  // namespace granary::gpu
