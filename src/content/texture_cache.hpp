#pragma once

#include <memory>

#include "asset/texture.hpp"
#include "base/file_source.hpp"

namespace granary::content {

using SharedTexture = std::shared_ptr<const Texture>;

// Reads and decodes one image file. Blocks stay compressed.
Result<SharedTexture> load_texture(const FileSource& files, std::string_view package, Diagnostics& warnings);

// Shares decoded textures between models, and drops the least recently used beyond its budget. Entries are known by
// name and version, so an edited file is read again. Any thread may call it; a texture is decoded once however many
// ask at the same time. Not for recipes: a hit reads nothing, and so records nothing.
class TextureCache {
 public:
  explicit TextureCache(size_t budget_in_bytes = size_t{256} << 20);
  ~TextureCache();

  Result<SharedTexture> load(const FileSource& files, std::string_view package, Diagnostics& warnings);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace granary::content
