#pragma once

// What the game needs before it loads a map or a sector, and Granary does not. Only `check` asks.

#include "kinds/map/source.hpp"
#include "kinds/name_index.hpp"

namespace granary::kinds {

// Of a map's setting.txt and mapproperty.txt.
Diagnostics map_blockers(const NameIndex& files, std::string_view folder);

// Of a sector's areaproperty.txt.
Diagnostics sector_blockers(const NameIndex& files, const SectorSource& source, SectorPlace place);

// Of every folder that has sectors or a mapproperty.txt, but no setting.txt.
Diagnostics check_maps_without_setting(const NameIndex& files);

}  // namespace granary::kinds
