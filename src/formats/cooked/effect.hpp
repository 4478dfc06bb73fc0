#pragma once

#include <map>

#include "formats/cooked/builder.hpp"
#include "formats/metin2/effect_mesh.hpp"
#include "formats/metin2/effect_script.hpp"

namespace granary::cooked {

// Lays out a cooked effect. The caller keeps within the limits of runtime/effect_layout.hpp.
class EffectWriter {
 public:
  // These two give the number that others refer to it by. `package` is empty for a texture that is missing.
  uint32_t add_texture(const std::string& package, const std::string& source_path);
  // The mesh has at least one frame.
  uint32_t add_shape(const metin2::EffectMesh& mesh, std::span<const uint32_t> textures);

  // Blocks draw in the order in which they are added.
  void add_emitter(const metin2::EffectBlock& block, const metin2::EffectEmitter& emitter, std::string_view name,
                   std::span<const uint32_t> frames);
  void add_meshes(const metin2::EffectBlock& block, std::string_view name, std::span<const uint32_t> shapes);

  Bytes finish();

 private:
  layout::EffectBlock& add_block(const metin2::EffectBlock& block, std::string_view name);

  Builder builder_{sizeof(layout::Effect)};
  std::vector<layout::EffectBlock> blocks_;
  std::vector<layout::EffectShape> shapes_;
  std::vector<layout::EffectTexture> textures_;
  std::map<std::pair<std::string, std::string>, uint32_t> texture_numbers_;
};

}  // namespace granary::cooked
