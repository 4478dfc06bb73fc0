#pragma once

// A map's source files, read a piece at a time. Each step reads no more than it needs, since a cook repeats it
// whenever any of that changes. None decodes a model or a texture.

#include <functional>
#include <map>

#include "asset/world.hpp"
#include "formats/metin2/property.hpp"
#include "kinds/resolver.hpp"

namespace granary::kinds {

inline constexpr std::string_view kMapSettingFile = "setting.txt";
inline constexpr std::string_view kHeightsFile = "height.raw";
inline constexpr std::string_view kObjectsFile = "areadata.txt";

bool is_setting_name(std::string_view package);

// Whether the folder's setting.txt is a map's: by its keys, or by the sectors beside it.
bool is_map(const FileSource& files, std::string_view folder);

// Whether some sector in the folder has heights.
bool has_ground(const FileSource& files, std::string_view folder);

// Why a map is read. That decides how bad it is if something that players would miss is not there.
enum class Purpose : uint8_t {
  Use,    // A warning: the map goes on without it.
  Check,  // An error. Property files are not followed, since each is checked by itself.
};

// All that a sector needs to know of its map.
struct SectorSource {
  std::string folder;  // Holds the sectors' folders: the map's own, or its parent's if it has no ground.
  float height_scale = 0.5f;

  std::string file(SectorPlace place, std::string_view name) const;
};

struct MapSource {
  Map map;
  SectorSource sectors;
  Resolved texture_set;
  Resolved environment;
  std::vector<SectorPlace> outside;  // Folders beyond MapSize, which the game never loads.
};

// Fails only if setting.txt does. A texture set or an environment that cannot be read is a warning.
Result<MapSource> load_map(const FileSource& files, std::string_view folder, Diagnostics& problems,
                           Purpose purpose = Purpose::Use);

// Of the file that a property places.
Need need_of(const metin2::Property& property);

// The package of each id under property/. Of files with one id, the first by name counts.
using PropertyIndex = std::map<uint32_t, std::string>;
Result<PropertyIndex> index_properties(const FileSource& files);

// A sector lists this many of its unknown ids, and sums up the rest.
inline constexpr size_t kMaxUnknownIds = 100;

// Gives the package of an id, or "".
using FindProperty = std::function<std::string(uint32_t id)>;
FindProperty finder_for(const PropertyIndex& index);

// Fails if it has no heights, or if one of its files is damaged; further damaged files are errors in `problems`.
Result<Sector> load_sector(const FileSource& files, const SectorSource& source, SectorPlace place,
                           const FindProperty& find_property, Diagnostics& problems, Purpose purpose = Purpose::Use);

}  // namespace granary::kinds
