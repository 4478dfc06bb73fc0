#pragma once

// What the files of the reader share.

#include "formats/gltf/read/storage.hpp"

namespace granary::gltf::read {

// Names are cut to this many bytes, since each is copied for every use.
inline constexpr size_t kMaxNameLength = 200;
std::string name_of(std::string_view text);

// The coordinates that a material's colour picture reads.
struct UvChoice {
  uint64_t set = 0;
  glm::mat3x2 transform{1};
};

// Fills in the document's materials and pictures. Gives a choice for each material.
std::vector<UvChoice> read_materials(const Json& root, Storage& storage, Document& document);

Shape read_shape(const Json& mesh, std::span<const UvChoice> materials, Storage& storage);

// `places` has, for each of the file's nodes, its index in the document if it is in the scene.
Animation read_animation(const Json& source, std::span<const Index> places, Storage& storage);

}  // namespace granary::gltf::read
