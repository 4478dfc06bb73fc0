#pragma once

// Reads glTF 2.0, as .glb or .gltf. Safe on untrusted input. All is left in glTF's space: metres, Y up.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "asset/mesh.hpp"
#include "base/bytes.hpp"
#include "base/result.hpp"
#include "formats/gltf/trs.hpp"

namespace granary::gltf::read {

inline constexpr size_t kMaxBytes = 512 << 20;   // Of the file, and again of all its buffers and pictures.
inline constexpr size_t kMaxNumbers = 64 << 20;  // In all the accessors that are read, each time that one is used.
inline constexpr size_t kMaxNodes = 16384;
inline constexpr size_t kMaxCorners = 6'000'000;  // Three for each triangle.

using Index = std::optional<uint32_t>;

struct Node {
  std::string name;
  Index parent;  // Always below the node's own index.
  Trs pose;
  std::optional<mat4> matrix;  // Stands in place of `pose`.
  Index mesh;
  Index skin;  // Only with a mesh that has weights. It has every joint that the mesh names.
};

struct Shape {
  // A group for each primitive, with the coordinates that its colour picture reads in `uv0`. Influences are the eight
  // heaviest, and index a skin's joints. A vertex with no weights has only zeros. There are no bindings.
  Mesh mesh;
  bool lacks_uv = false;
  // What the file has, and `mesh` does not.
  bool has_colours = false;
  bool has_morphs = false;  // They are applied at their default weights.
  bool has_lines = false;   // Or points.
};

struct Skin {
  std::vector<uint32_t> joints;     // Nodes. Never empty.
  std::vector<mat4> inverse_binds;  // One for each joint.
};

struct Picture {
  std::string name;    // Its own, or else its file's. May be empty.
  Result<Bytes> file;  // Not yet decoded. An error if it is a file of its own that cannot be read.
};

struct Material {
  std::string name;
  vec4 factor{1};            // Linear.
  Index colour;              // Into Document::pictures.
  Index gloss;               // The same: that of the clear coat, whose red channel counts.
  std::string texture_path;  // In the game, if Granary's export left it here.
  bool is_opaque = true;
  std::optional<float> cutoff;  // If alpha cuts the surface out.
  bool two_sided = false;
  bool has_other_pictures = false;  // For normals, light and so on.
};

enum class Property : uint8_t { Translation, Rotation, Scale };
enum class Interpolation : uint8_t { Linear, Step, Cubic };

struct Channel {
  uint32_t node = 0;
  Property property = Property::Translation;
  Interpolation interpolation = Interpolation::Linear;
  std::vector<float> times;  // Never empty, never falling.
  std::vector<vec4> values;  // One for each time. If cubic, three: the tangent in, the value, the tangent out.
};

struct Animation {
  std::string name;
  std::vector<Channel> channels;
  bool moves_morphs = false;
  std::optional<vec3> travel;  // In one play, if Granary's export says so and has left it out of the keys.
};

// The default scene, or the first. Text is UTF-8, floats are finite and indices are in range.
struct Document {
  std::vector<Node> nodes;
  std::vector<Shape> shapes;  // Those that no node shows are empty.
  std::vector<Skin> skins;
  std::vector<Material> materials;  // The last is glTF's default one.
  std::vector<Picture> pictures;    // Only those for colour and gloss.
  std::vector<Animation> animations;
};

// Reads a file that the document names. `name` is relative to the document's folder, and passes is_safe_name.
using SideFiles = std::function<Result<Bytes>(std::string_view name)>;

// Whether the bytes start like a .glb, or like JSON.
bool is_gltf(ByteView file);

Result<Document> read_document(ByteView file, const SideFiles& side_files);

}  // namespace granary::gltf::read
