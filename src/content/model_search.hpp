#pragma once

#include <string>
#include <vector>

#include "asset/clip.hpp"
#include "base/file_source.hpp"

namespace granary::content {

// The .msm or Granny model that a clip was made for; empty if none is found. No file records that, so this looks in
// the clip's folder and the two above it, scripts first, and takes the first whose bones fit the tracks.
std::string find_model_for(const FileSource& files, std::string_view clip_package, const Clip& clip);

// The models that a clip in that folder is likely for, best first, without reading a Granny file and with few other
// reads. The first step that finds any ends the search: models named after the clip's folder or the one above, the
// base models of the scripts named so, then those of any script there.
std::vector<std::string> models_near(const FileSource& files, std::string_view clip_package);

}  // namespace granary::content
