#include "formats/gltf/effect.hpp"

#include "base/virtual_path.hpp"

namespace granary::gltf {

uint32_t add_effect(Builder& builder, std::string_view package) {
  const auto extras = [effect = std::string(package)](JsonWriter& json) { json.field("effect", effect); };
  return builder.add_node({.name = std::string(stem_of(package)), .extras = extras});
}

}  // namespace granary::gltf
