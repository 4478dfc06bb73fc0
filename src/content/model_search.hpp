#pragma once

#include <string>

#include "asset/clip.hpp"
#include "base/file_source.hpp"

namespace granary::content {

// The .msm or Granny model that a clip was made for; empty if none is found. No file records that, so this looks in
// the clip's folder and the two above it, scripts first, and takes the first whose bones fit the tracks.
std::string find_model_for(const FileSource& files, std::string_view clip_package, const Clip& clip);

}  // namespace granary::content
