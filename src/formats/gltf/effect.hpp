#pragma once

#include "formats/gltf/builder.hpp"

namespace granary::gltf {

// glTF has no particles. An effect is an empty node of its name, with its package in `extras`.
uint32_t add_effect(Builder& builder, std::string_view package);

}  // namespace granary::gltf
