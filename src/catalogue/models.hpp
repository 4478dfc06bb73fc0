#pragma once

// The site's glTF files.

#include <functional>

#include "catalogue/orders.hpp"
#include "kinds/library.hpp"

namespace granary::catalogue {

// Hears the name of each file of kTextureFolder that a model names.
using NeedsTexture = std::function<void(const std::string& name)>;

Result<Bytes> make_glb(const kinds::Library& library, const ModelFile& model, const NeedsTexture& needs,
                       Diagnostics& warnings);
Result<Bytes> make_glb(const kinds::Library& library, const SashFile& sash, const NeedsTexture& needs,
                       Diagnostics& warnings);
Result<Bytes> make_glb(const kinds::Library& library, const ClipFile& clip, Diagnostics& warnings);
// Far smaller than an export: the ground has a quarter of the triangles, and one picture for each sector.
Result<Bytes> make_glb(const kinds::Library& library, const MapFile& map, const NeedsTexture& needs,
                       Diagnostics& warnings);

// It has no nodes.
Bytes empty_glb();

}  // namespace granary::catalogue
