#pragma once

#include "formats/granny/reader.hpp"

namespace granary::granny {

// As the file spells them. None if it cannot be read.
inline std::vector<std::string> texture_paths(ByteView file) {
  Diagnostics ignored;
  std::vector<std::string> paths;
  if (const Result<Document> document = read_document(file, ignored)) {
    paths.reserve(document->textures.size());
    for (const SourceTexture& texture : document->textures) paths.push_back(texture.path);
  }
  return paths;
}

}  // namespace granary::granny
