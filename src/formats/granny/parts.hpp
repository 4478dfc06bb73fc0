#pragma once

// The readers of a scene's parts, which read_document puts together. Damage is reported to the tree.

#include <algorithm>
#include <cmath>

#include "formats/granny/reader.hpp"
#include "formats/granny/tree.hpp"

namespace granary::granny {

// All but the material bindings.
Mesh read_mesh(Tree& tree, const Object& source, Diagnostics& warnings);

SourceTexture read_texture(Tree& tree, const Object& source);

// The colour texture that a material's ExtendedData gives its shader; empty if there is none.
std::string read_shader_texture(const Object& extended_data);

// Adds the number of transform tracks in the file to `stored_tracks`.
Clip read_clip(Tree& tree, const Object& source, size_t& stored_tracks, Diagnostics& warnings);

// Exporters write NaN where they have divided by zero. Values this large are as useless, and overflow when squared.
inline bool is_sound(float value) { return std::abs(value) < 1e18f; }

inline bool is_sound(std::span<const float> values) {
  size_t faults = 0;
  for (const float value : values) faults += is_sound(value) ? 0 : 1;
  return faults == 0;
}

// The identity, with a warning that names `owner`, in place of a transform that is not finite.
Transform read_transform(const Object& source, std::string_view member, std::string_view owner, Diagnostics& warnings);

// `absent` unless the member is three sound numbers.
vec3 read_vector(const Object& source, std::string_view member, vec3 absent);

}  // namespace granary::granny
