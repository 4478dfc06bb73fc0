#pragma once

// Whole maps, with their models and textures, from source files or from cooked ones.

#include "content/maps.hpp"
#include "content/models.hpp"
#include "content/workspace.hpp"

namespace granary::content {

struct MapInput {
  std::shared_ptr<const FileSource> files;
  std::string folder;
  bool is_cooked = false;
  std::optional<SectorPlace> only;  // Set if the input is one sector.
};

// Nothing unless the input is a map's folder, its setting.txt or one sector's folder, or the same in cooked output.
std::optional<MapInput> find_map(const Input& input);

struct WorldOptions {
  AlphaRule alpha = AlphaRule::Default;
  TextureCache* cache = nullptr;
  std::vector<std::string>* files_read = nullptr;  // Receives their names, sorted.
  bool decode_model_textures = true;  // If not, only the ground's are read, and models' just have their packages.
};

// Sectors, models and textures are each read once, in parallel. A sector that cannot be read is left out, and is an
// error in `problems`; a model or a texture that cannot be is a warning. Fails if no sector is left.
Result<World> load_world(const MapInput& input, const WorldOptions& options, Diagnostics& problems);

// The second half of that, for a world whose map and sectors came from source files.
void load_scenery(const FileSource& files, World& world, const WorldOptions& options, Diagnostics& warnings);

}  // namespace granary::content
