#pragma once

// Meshes that name no texture. Some are shapes for collision, which were never meant to be seen; the rest draw white.

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "asset/model.hpp"
#include "base/diagnostic.hpp"

namespace granary::kinds {

// Drops the untextured meshes that are named as Metin2's artists name collision shapes and floors, and the models that
// were nothing else. Drops none if no other mesh would be left. `package` holds the models.
void drop_collision_shapes(std::vector<Model>& models, std::string_view package);

// One warning, with no file, for all the meshes with triangles that have neither a texture nor vertex colours.
std::optional<Diagnostic> find_untextured(std::span<const Model> models);

}  // namespace granary::kinds
