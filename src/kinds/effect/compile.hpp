#pragma once

#include "base/file_source.hpp"

namespace granary::kinds {

// The cooked form of an .mse, with the meshes that it names. A lone .mde becomes an effect that plays it for ever, and
// an .ifl one that shows its pictures in turn. Textures are looked for, but not read.
Result<Bytes> compile_effect(const FileSource& files, std::string_view package, Diagnostics& warnings);

}  // namespace granary::kinds
