#pragma once

#include <functional>
#include <memory>

#include "kinds/opened.hpp"

namespace granary::kinds {

// Shares decoded textures between models, and drops the least recently used beyond its budget. Entries are known by
// name and version, so an edited file is read again. Any thread may call it; a texture is decoded once however many
// ask at the same time.
class TextureCache {
 public:
  using Decode = std::function<Result<SharedTexture>(Diagnostics& warnings)>;

  explicit TextureCache(size_t budget_in_bytes = size_t{256} << 20);
  ~TextureCache();

  // What `decode` gives, or gave for that version, with its warnings.
  Result<SharedTexture> find_or_decode(std::string_view package, const FileVersion& version, const Decode& decode,
                                       Diagnostics& warnings);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace granary::kinds
