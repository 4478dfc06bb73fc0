#pragma once

// Whole maps, with their models and textures, from source files or from cooked ones.

#include <functional>

#include "kinds/opened.hpp"

namespace granary::kinds {

// Kind::find: "<folder>/setting.txt" for a map's folder, and the folder itself for one of its sectors'.
std::string find_map(const Library& library, std::string_view folder);
std::string find_sector(const Library& library, std::string_view folder);

// `package` is as those give it. Sectors, models and textures are each read once, in parallel. A sector that cannot be
// read is left out, and is an error in `problems`; a model or a texture that cannot be is a warning. Fails if no
// sector is left.
Result<World> load_world(const Library& library, std::string_view package, const OpenOptions& options,
                         Diagnostics& problems);

// The second half of that, for a world that has its map and its sectors. The ground's textures are always decoded.
void load_scenery(const Library& library, World& world, const OpenOptions& options, Diagnostics& warnings);

// Dungeons have a black ground, which follows their floors to give figures a height and so would hide those. It asks
// for the sectors one by one, and stops at the first that shows otherwise.
bool is_ground_under_dungeon(const Map& map, const std::function<Result<Sector>(SectorPlace)>& sector_at,
                             const std::function<bool(const std::string& texture)>& is_black_texture);

}  // namespace granary::kinds
