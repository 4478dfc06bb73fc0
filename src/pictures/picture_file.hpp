#pragma once

// A picture as a file, in the format that its name asks for.

#include "asset/texture.hpp"
#include "tasks/outputs.hpp"

namespace granary::pictures {

// Whether -o names a picture's file by its ending: .png, .tga, .dds, .jpg or .jpeg, in any case.
bool names_picture_file(const Path& output);

// Whether it ends in .apng.
bool names_moving_picture(const Path& output);

// kUsage if -o asks for a format that is not written, or for one that cannot be transparent.
Result<> check_picture_format(const Path& output, bool is_transparent);

// A name with no picture's ending gets a PNG, and a warning if it has some other ending. Unless the name ends in
// .png, nothing is replaced but an earlier picture: the game's own textures have such names.
Result<> write_picture(const tasks::Outputs& outputs, const Path& path, const Image& picture, Diagnostics& warnings);

// Likewise replaces nothing but a picture.
Result<> write_moving_picture(const tasks::Outputs& outputs, const Path& path, ByteView file);

}  // namespace granary::pictures
