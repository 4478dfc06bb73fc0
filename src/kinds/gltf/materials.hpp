#pragma once

#include "kinds/gltf/import.hpp"

namespace granary::kinds {

// Gives the model its materials and textures. Its triangle groups index the document's materials before, and its own
// after. `original` may be null.
Result<> import_materials(Model& model, const gltf::read::Document& document, const Model* original,
                          const ImportOptions& options, Diagnostics& warnings);

}  // namespace granary::kinds
