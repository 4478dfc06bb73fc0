#pragma once

#include "formats/gltf/actor.hpp"
#include "tasks/batch.hpp"

namespace granary::tasks {

struct ExportRequest {
  Path input;          // A file, a map, or a folder of inputs.
  Path output;         // A file or a folder.
  std::string format;  // "glb" or "gltf", for names in a folder; empty for glb.
  kinds::Outfit outfit;
  kinds::AlphaRule alpha = kinds::AlphaRule::Default;
  // Each a name or a file. With none, the clip that the input is, or else all of its clips.
  std::vector<std::string> motions;
  bool no_motions = false;
  gltf::AnimationOptions animation;
  bool bakes_light = true;
  bool trees = true;  // On a map.
  bool collision = false;
};

struct Exported {
  BatchSummary summary;
  bool was_folder = false;
  bool is_misuse = false;  // The one input failed with kUsage, which the listener has been told of.
};

// Writes actors, models and maps as glTF, and textures as PNG, or for the game as DDS or TGA. A file in a folder fails
// alone; the error is for what stops the whole command.
Result<Exported> export_input(Opener& opener, const ExportRequest& request, const BatchListener& listener);

}  // namespace granary::tasks
