// The stream is a header, a table of runs, the vertices that follow one bone, and then those that follow two.

#include "formats/granny/packed_vertices.hpp"

#include "base/byte_reader.hpp"
#include "formats/granny/codes.hpp"

namespace granary::granny {
namespace {

constexpr uint32_t kMagic = 0xFDABCD01;
constexpr size_t kBlockLength = 4;

struct StreamHeader {
  uint32_t magic, size, checksum, vertex_count;
  uint32_t run_count, runs_size;  // Sizes are in bytes, with any padding.
  uint32_t block_count, blocks_size;
  uint32_t blended_count, blended_size;
  std::array<uint32_t, 6> unused;
};
static_assert(sizeof(StreamHeader) == 64);

// The next blocks, whose vertices all follow one bone.
struct Run {
  uint16_t block_count, first_vertex;
  uint32_t bone;
};

using Direction = std::array<uint8_t, 4>;  // From 0 for -1 to 127 for 1. The fourth byte is no part of it.

struct Block {
  std::array<float, kBlockLength> x, y, z;
  std::array<Direction, kBlockLength> normals, tangents;
  std::array<vec2, kBlockLength> uvs;
};
static_assert(sizeof(Block) == 112);

struct Blended {
  vec3 position;
  std::array<uint8_t, 2> weights, bones;
  Direction normal, tangent;
  vec2 uv;
};
static_assert(sizeof(Blended) == 32);

vec3 to_vector(const Direction& stored) { return vec3(stored[0], stored[1], stored[2]) / 63.5f - 1.0f; }

// Fewer than `count` if they do not fit.
template <class T>
std::vector<T> read_table(ByteReader& reader, uint32_t count, uint32_t size) {
  return ByteReader(reader.bytes(size)).read_array<T>(count);
}

void add_block(std::vector<PackedVertex>& vertices, const Block& block, uint32_t bone) {
  for (size_t i = 0; i < kBlockLength; ++i) {
    vertices.push_back({.position = {block.x[i], block.y[i], block.z[i]},
                        .normal = to_vector(block.normals[i]),
                        .uv = block.uvs[i],
                        .bones = {bone, 0}});
  }
}

}  // namespace

bool is_packed_vertices(ByteView stream) { return ByteReader(stream).read<uint32_t>() == kMagic; }

Result<std::vector<PackedVertex>> unpack_vertices(ByteView stream) {
  ByteReader reader(stream);
  const auto header = reader.read<StreamHeader>();
  const auto runs = read_table<Run>(reader, header.run_count, header.runs_size);
  const auto blocks = read_table<Block>(reader, header.block_count, header.blocks_size);
  const auto blended = read_table<Blended>(reader, header.blended_count, header.blended_size);

  std::vector<PackedVertex> vertices;
  size_t next = 0;
  for (const Run& run : runs) {
    const size_t end = std::min(next + run.block_count, blocks.size());
    for (; next < end; ++next) add_block(vertices, blocks[next], run.bone);
  }
  for (const Blended& vertex : blended) {
    vertices.push_back({.position = vertex.position,
                        .normal = to_vector(vertex.normal),
                        .uv = vertex.uv,
                        .bones = {vertex.bones[0], vertex.bones[1]},
                        .weights = {vertex.weights[0] / 255.0f, vertex.weights[1] / 255.0f}});
  }
  if (!reader.ok() || vertices.size() != header.vertex_count) {
    return fail(kCorrupt, "its {} bytes of packed vertices do not hold what their header says", stream.size());
  }
  return vertices;
}

}  // namespace granary::granny
