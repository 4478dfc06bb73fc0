#pragma once

// The files that effects, projectiles, sounds and environments name.

#include "formats/metin2/script.hpp"

namespace granary::metin2 {

// Whether text ends in the extension of an image, model, clip, effect, sound, tree or collision file.
bool ends_like_a_file(std::string_view value);

// Every value, at any depth, that ends like a file of the game. This serves .mse, .msf, .mss and .msenv alike,
// whatever keys a fork has added. In line order.
std::vector<Reference> named_files(const ScriptBlock& script);

// The frames of an .ifl: one image a line.
Result<std::vector<Reference>> read_image_list(ByteView bytes, Diagnostics& warnings);

}  // namespace granary::metin2
