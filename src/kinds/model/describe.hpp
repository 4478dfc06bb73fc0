#pragma once

#include "formats/cooked/file.hpp"
#include "kinds/description.hpp"

namespace granary::kinds {

Result<> describe_granny(Description& out, const Describing& input);
void describe_cooked_scene(Description& out, const cooked::File& file);

// The member "meshes".
void describe_meshes(Description& out, const std::vector<const Model*>& models);
// That, and "skeletons".
void describe_models(Description& out, const std::vector<const Model*>& models);
// Writes the members of one item of "animations", and gives its line.
std::string describe_animation(Description& out, std::string_view name, float duration, size_t tracks);

}  // namespace granary::kinds
