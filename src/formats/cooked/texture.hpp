#pragma once

#include "asset/texture.hpp"
#include "formats/cooked/file.hpp"

namespace granary::cooked {

// Stores the images as they are.
Bytes write_texture(const Texture& texture);

Texture read_texture(const granary_texture& view);
Result<Texture> read_texture(Bytes file);

}  // namespace granary::cooked
