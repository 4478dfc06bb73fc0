#pragma once

// Reads Granny files (.gr2, .fgx) of every version, pointer size and byte order. Safe on untrusted input.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "asset/clip.hpp"
#include "asset/model.hpp"
#include "base/result.hpp"

namespace granary::granny {

// Stands for a null reference wherever a Document holds an index.
inline constexpr int32_t kNone = -1;

// The program that the artist used, and the space that it works in.
struct ArtTool {
  std::string name;
  float units_per_metre = 0;  // Unreliable, and 0 if the file does not say.
  vec3 origin{0};
  vec3 right{1, 0, 0};
  vec3 up{0, 0, 1};
  vec3 back{0, -1, 0};
};

struct SourceTexture {
  std::string path;                      // On the artist's machine.
  std::shared_ptr<const Texture> image;  // Null unless it is embedded and readable.
  std::optional<Diagnostic> problem;     // Why an embedded image is not; make_models reports it if it is used.
};

struct MaterialMap {
  std::string usage;  // "Diffuse Color", "Opacity"
  int32_t material = kNone;
};

// Materials nest through their maps, and can do so in a cycle.
struct SourceMaterial {
  std::string name;
  int32_t texture = kNone;
  std::vector<MaterialMap> maps;
  bool two_sided = false;
  int32_t shader_texture = kNone;  // The colour texture among its shader's parameters, where Civilization V keeps it.
};

struct SourceMesh {
  Mesh mesh;                       // Its groups' materials index `materials`, or lie past its end for "none".
  std::vector<int32_t> materials;  // Into Document::materials.
};

struct SourceModel {
  std::string name;
  int32_t skeleton = kNone;
  Transform placement;
  std::vector<uint32_t> meshes;
};

// What a file holds, in the file's order. Text is UTF-8, floats are finite and indices are in range.
struct Document {
  ArtTool art_tool;
  std::string exporter;
  std::string source_path;              // The artist's scene file.
  std::vector<SourceTexture> textures;  // Those that only a shader names come last.
  std::vector<SourceMaterial> materials;
  std::vector<Skeleton> skeletons;
  std::vector<SourceMesh> meshes;
  std::vector<SourceModel> models;
  std::vector<Clip> clips;
  std::vector<size_t> stored_tracks;  // For each clip: its transform tracks, with those dropped as damaged.
};

// Whether the bytes start with one of Granny's magic numbers.
bool is_granny(ByteView file);

Result<Document> read_document(ByteView file, Diagnostics& warnings);

// The first texture found depth-first from a material, whatever its use; kNone if there is none.
int32_t first_texture(const Document& document, int32_t material);

// Metin2's files are in centimetres with Z up whatever they claim; other games' are taken at their word.
enum class Rules : uint8_t { Guess, Metin2, ArtTool };

// Whether a lone file seems to be Metin2's, by the paths in it and by the tools that wrote it.
bool looks_like_metin2(const Document& document);

// Each of the file's models, less its empty meshes; meshes in a file with no model make one together. A model has
// only the materials and textures that its triangles use. External textures are left for the caller to find, and
// every material is opaque until the caller applies its alpha rules.
std::vector<Model> make_models(const Document& document, Rules rules, Diagnostics& warnings);

}  // namespace granary::granny
