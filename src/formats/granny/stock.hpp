#pragma once

// Makes any models and clips fit the game, and writes them. What it cannot hold is dropped or split, with a warning.

#include <string>
#include <utility>
#include <vector>

#include "formats/granny/writer.hpp"

namespace granary::granny {

// As write_granny, after dropping colours, morph targets, embedded pictures and all but the four greatest weights,
// splitting meshes that are too large, and turning cubic curves into straight keys. Data that breaks the rules of
// asset/ is still an error.
Result<Bytes> write_stock(std::vector<Model> models, std::vector<Clip> clips, std::string_view scene_path,
                          Diagnostics& warnings);

// Each is a texture's old path, or only its file name, and its new path.
using TextureChanges = std::vector<std::pair<std::string, std::string>>;

// A change that applies to no texture is an error, which lists the paths.
Result<> change_textures(std::span<Model> models, const TextureChanges& changes);

struct ConvertOptions {
  TextureChanges textures;
  std::string clip;  // If set, the result is this animation alone.
};

// A Granny file of any version, in the stock format. Its numbers stay as they are, whatever units and axes it claims,
// since the game reads them so. Safe on any bytes.
Result<Bytes> convert_to_stock(ByteView file, const ConvertOptions& options, Diagnostics& warnings);

}  // namespace granary::granny
