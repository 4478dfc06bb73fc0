#pragma once

// What a Granny file is cooked to: its models and its clips.

#include <span>
#include <string>
#include <vector>

#include "asset/clip.hpp"
#include "asset/motion.hpp"
#include "formats/cooked/file.hpp"

namespace granary::cooked {

enum class VertexPrecision : uint8_t {
  Full,       // Floats.
  Quantised,  // 16-bit positions and UVs and 8-bit normals, but floats where a mesh is too large for those.
};

struct PackedGroup {
  std::string name;
  Transform placement;
  vec3 loop_translation{0};
  uint32_t track_count = 0;
  Bytes tracks;  // See runtime/track_stream.hpp.
};

// A clip as compress_clip leaves it.
struct PackedClip {
  std::string name;
  float duration = 0;
  float error = -1;  // See granary_clip.
  std::vector<PackedGroup> groups;
  std::vector<TextMark> marks;
};

// Meshes are reordered for the GPU's caches. A slot's image is stored in the file only if it has no package.
Result<Bytes> write_scene(std::span<const Model> models, std::span<const PackedClip> clips,
                          VertexPrecision precision = VertexPrecision::Full);

// Texture slots have their packages, and images only where those are embedded.
std::vector<Model> read_models(const File& scene);

// Plays one of the scene's clips through the runtime.
std::shared_ptr<const Motion> read_motion(const File& scene, uint32_t clip);

// The model without its meshes and materials: all that clips need of it.
Model rig_of(const Model& model);

inline float metres_per_unit(const Model& model) { return glm::length(vec3(model.basis[0])); }

}  // namespace granary::cooked
