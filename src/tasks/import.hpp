#pragma once

// `granary import`: glTF or any Granny file, to a .gr2 in the game's own format.

#include <string>
#include <utility>
#include <vector>

#include "asset/math.hpp"
#include "base/files.hpp"

namespace granary::tasks {

struct ImportRequest {
  Path input;
  Path output;  // Ends in .gr2, or is a folder.
  Path like;    // May be empty.
  std::string clip;
  std::string texture_folder;
  std::vector<std::pair<std::string, std::string>> textures;  // OLD, NEW
};

// What was written, as it reads back.
struct Imported {
  struct Model {
    std::string name;
    size_t bones = 0;
    size_t meshes = 0;
    size_t vertices = 0;
    size_t triangles = 0;
  };
  struct Clip {
    std::string name;
    float duration = 0;
    vec3 travel{0};  // In one play, in centimetres: the `Accumulation` of its .msa.
  };

  std::vector<Path> files;  // The .gr2 is first.
  std::vector<Model> models;
  std::vector<Clip> clips;
  std::vector<std::string> textures;     // Where the game will look.
  std::vector<std::string> other_clips;  // Those of a glTF file whose model was imported.
};

// Nothing is written unless all could be converted.
Result<Imported> import_file(const ImportRequest& request, Diagnostics& warnings);

}  // namespace granary::tasks
