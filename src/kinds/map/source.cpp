#include "kinds/map/source.hpp"

#include <algorithm>
#include <set>

#include "asset/terrain.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/metin2/map_grids.hpp"
#include "formats/metin2/map_scripts.hpp"
#include "formats/metin2/property.hpp"
#include "kinds/game_folders.hpp"
#include "kinds/library.hpp"
#include "kinds/map/codes.hpp"
#include "kinds/map/environment.hpp"
#include "kinds/map/parents.hpp"

namespace granary::kinds {
namespace {

static_assert(static_cast<int>(metin2::PropertyKind::Effect) == static_cast<int>(PropKind::Effect));

constexpr Need kNeedTextureSet{kMissingTextureSet, "texture set", Severity::Error};
constexpr Need kNeedEnvironment{kMissingEnvironment, "environment", Severity::Warning};

Severity severity_for(Purpose purpose) { return purpose == Purpose::Check ? Severity::Error : Severity::Warning; }

// Sorted.
Result<std::vector<SectorPlace>> list_sectors(const FileSource& files, std::string_view folder) {
  Diagnostics ignored;
  GRANARY_TRY(const std::vector<FileEntry> entries, files.list(folder, ignored));
  std::set<SectorPlace> places;
  for (const FileEntry& entry : entries) {
    const std::string_view home = folder_of(entry.name);
    const std::optional<SectorPlace> place = parse_sector_name(file_name_of(home));
    if (place && folder_of(home) == folder) places.insert(*place);
  }
  return std::vector(places.begin(), places.end());
}

// For a file that the map can do without.
template <class T>
T read_or_warn(Result<T> (&parse)(ByteView, Diagnostics&), const FileSource& files, std::string_view package,
               Diagnostics& warnings) {
  return or_warn(read_with(parse, files, package, warnings), warnings).value_or(T());
}

// A file that setting.txt names: as written, else below the folder where the game keeps its kind.
Resolved find_setting_file(const FileSource& files, const metin2::Reference& named, std::string_view setting,
                           std::string_view usual_folder) {
  Resolved found = resolve_file(files, named.path, setting);
  if (found.how == Found::AsNamed) return found;
  std::string usual = package_name(std::string(usual_folder) + named.path);
  if (!is_safe_name(usual) || package_name(named.path).starts_with(usual_folder)) return found;
  if (files.contains(usual)) return {std::move(usual), Found::AsNamed};
  found.searched.push_back(std::move(usual));
  return found;
}

void load_layers(const FileSource& files, std::string_view setting, const Reference& named, Purpose purpose,
                 MapSource& source, Diagnostics& problems) {
  if (named.path.empty()) {
    problems.push_back(error(kMissingTextureSet, "it has no TextureSet").in(setting).as(severity_for(purpose)));
    return;
  }
  source.texture_set = find_setting_file(files, named, setting, kTextureSetFolder);
  if (!source.texture_set) {
    problems.push_back(missing(kNeedTextureSet, named, source.texture_set, setting).as(severity_for(purpose)));
    return;
  }
  const std::string& set = source.texture_set.package;
  for (const metin2::SetTexture& texture : read_or_warn(metin2::read_texture_set, files, set, problems)) {
    GroundLayer& layer = source.map.layers.emplace_back(metin2::to_layer(texture));
    layer.texture.package = follow_or_warn(files, texture.file, kNeedTexture, set, problems);
  }
}

void load_environment(const FileSource& files, std::string_view setting, const Reference& named, MapSource& source,
                      Diagnostics& warnings) {
  if (named.path.empty()) return;
  source.environment = find_setting_file(files, named, setting, kEnvironmentFolder);
  if (!source.environment) {
    warnings.push_back(missing(kNeedEnvironment, named, source.environment, setting));
    return;
  }
  const std::string& package = source.environment.package;
  source.map.environment = read_or_warn(metin2::read_environment, files, package, warnings);
  for (TextureSlot* slot : sky_slots(source.map.environment)) {
    slot->package = follow_or_warn(files, {.path = slot->path}, kNeedEnvironmentTexture, package, warnings);
  }
}

// The folder that holds a map's sectors.
std::string home_of_sectors(const FileSource& files, std::string_view folder, Purpose purpose, Diagnostics& problems) {
  if (has_ground(files, folder)) return std::string(folder);
  const auto has_it = [&](const std::string& parent) { return has_ground(files, parent); };
  Result<std::string> parent = find_parent(files, folder, has_it, problems);
  if (parent && !parent->empty()) return std::move(*parent);
  if (!parent) problems.push_back(std::move(parent.error()).as(severity_for(purpose)));
  return std::string(folder);
}

class SectorLoader {
 public:
  SectorLoader(const FileSource& files, const SectorSource& source, SectorPlace place, Purpose purpose,
               Diagnostics& problems)
      : files_(files),
        source_(source),
        purpose_(purpose),
        problems_(problems),
        sector_{.place = place, .height_scale = source.height_scale} {}

  Result<Sector> load(const FindProperty& find_property) {
    sector_.heights = read(metin2::read_heights, kHeightsFile, {}).value_or(std::vector<uint16_t>());
    sector_.tiles = read(metin2::read_tiles, "tile.raw", "its ground takes the first texture", severity_for(purpose_))
                        .value_or(Bytes(size_t{kTileSide} * kTileSide, 1));
    sector_.layers = layers_in(sector_.tiles);
    sector_.attributes = read(metin2::read_attributes, "attr.atr", "none of its ground is blocked")
                             .value_or(Bytes(size_t{kSectorTiles} * kSectorTiles));
    if (auto water = read(metin2::read_water, "water.wtr", "it is dry")) {
      sector_.water = std::move(water->cells);
      for (const int32_t level : water->levels) {
        sector_.water_levels.push_back(static_cast<float>(level) * sector_.height_scale);
      }
    }
    find_pictures();
    if (const auto objects = read(metin2::read_area_objects, kObjectsFile, "nothing stands on it")) {
      place(*objects, find_property);
    }
    if (failure_) return Failure(std::move(*failure_));
    return std::move(sector_);
  }

 private:
  std::string package(std::string_view name) const { return source_.file(sector_.place, name); }

  void give_up(Diagnostic cause) {
    if (failure_) {
      problems_.push_back(std::move(cause));
    } else {
      failure_ = std::move(cause);
    }
  }

  // `otherwise` says what becomes of a sector without the file; with none, it fails.
  template <class T>
  std::optional<T> read(Result<T> (&parse)(ByteView, Diagnostics&), std::string_view name, std::string_view otherwise,
                        Severity severity = Severity::Warning) {
    const std::string file = package(name);
    if (!files_.contains(file)) {
      if (otherwise.empty()) {
        give_up(error(kMissingSectorFile, "it is missing, so the sector has no ground").in(file));
      } else {
        problems_.push_back(
            error(kMissingSectorFile, "the sector lacks this file, so {}", otherwise).in(file).as(severity));
      }
      return std::nullopt;
    }
    Result<T> result = read_with(parse, files_, file, problems_);
    if (result) return std::move(*result);
    give_up(std::move(result.error()));
    return std::nullopt;
  }

  void find_pictures() {
    if (const std::string minimap = package("minimap.dds"); files_.contains(minimap)) sector_.minimap = minimap;
    if (const std::string shadow = package("shadowmap.dds"); files_.contains(shadow)) {
      sector_.shadow.package = shadow;
    } else if (files_.contains(package("shadowmap.raw"))) {
      if (auto image = read(metin2::read_shadows, "shadowmap.raw", {})) {
        sector_.shadow.image = std::make_shared<Texture>(Texture{.levels = {std::move(*image)}});
      }
    }
  }

  std::optional<Prop> load_prop(const std::string& file) {
    if (file.empty()) return std::nullopt;
    Diagnostics ignored;  // The faults of a property file are its own, not those of every sector that places it.
    const Result<metin2::Property> property = read_with(metin2::read_property, files_, file, ignored);
    if (!property) return std::nullopt;
    const PropKind kind = std::min(static_cast<PropKind>(property->kind), PropKind::Other);
    Prop prop{.id = property->id, .kind = kind, .name = property->name, .property = file};
    if (purpose_ == Purpose::Check) return prop;
    const bool is_built = kind == PropKind::Building || kind == PropKind::DungeonBlock;
    const auto follow_it = is_built ? follow_or_warn : follow_or_keep;
    prop.file = follow_it(files_, property->file, need_of(*property), file, problems_);
    return prop;
  }

  void place(std::span<const metin2::AreaObject> objects, const FindProperty& find_property) {
    std::map<uint32_t, std::vector<const metin2::AreaObject*>> by_property;
    for (const metin2::AreaObject& object : objects) by_property[object.property].push_back(&object);
    size_t unknown_ids = 0;
    for (const auto& [id, placed] : by_property) {
      std::optional<Prop> prop = load_prop(find_property(id));
      if (!prop) {
        if (++unknown_ids > kMaxUnknownIds) continue;
        report_objects(warning(kUnknownProperty, "no property has the id {}, which {} here", id,
                               count_of(placed.size(), "object has", "objects have"))
                           .at_line(placed.front()->line));
        continue;
      }
      for (const metin2::AreaObject* object : placed) {
        metin2::AreaObject standing = *object;
        if (prop->kind == PropKind::Tree) standing.angles = vec3(0);  // The game never turns one.
        sector_.placements.push_back(
            {static_cast<uint32_t>(sector_.props.size()), metin2::transform_of(standing), object->portals});
      }
      sector_.props.push_back(std::move(*prop));
    }
    if (unknown_ids > kMaxUnknownIds) {
      report_objects(warning(kUnknownProperty,
                             "objects here have {} ids that no property has; the lowest {} are listed", unknown_ids,
                             kMaxUnknownIds));
    }
  }

  void report_objects(Diagnostic problem) {
    problems_.push_back(std::move(problem).in(package(kObjectsFile)).as(severity_for(purpose_)));
  }

  const FileSource& files_;
  const SectorSource& source_;
  Purpose purpose_;
  Diagnostics& problems_;
  Sector sector_;
  std::optional<Diagnostic> failure_;
};

}  // namespace

std::string SectorSource::file(SectorPlace place, std::string_view name) const {
  return join_name(join_name(folder, sector_name(place)), name);
}

bool is_setting_name(std::string_view package) { return file_name_of(package) == kMapSettingFile; }

Need need_of(const metin2::Property& property) {
  if (property.kind == metin2::PropertyKind::Tree) return {kMissingModel, "tree", Severity::Error};
  return need_by_extension(property.file, kNeedModel);
}

bool is_map(const FileSource& files, std::string_view folder) {
  const std::string setting = join_name(folder, kMapSettingFile);
  if (!files.contains(setting)) return false;
  if (const Result<Bytes> bytes = files.read(setting); bytes && metin2::is_map_setting(*bytes)) return true;
  const Result<std::vector<SectorPlace>> sectors = list_sectors(files, folder);
  return sectors && !sectors->empty();
}

bool has_ground(const FileSource& files, std::string_view folder) {
  const SectorSource source{.folder = std::string(folder)};
  return std::ranges::any_of(list_sectors(files, folder).value_or(std::vector<SectorPlace>()),
                             [&](SectorPlace place) { return files.contains(source.file(place, kHeightsFile)); });
}

Result<MapSource> load_map(const FileSource& files, std::string_view folder, Diagnostics& problems, Purpose purpose) {
  const std::string file = join_name(folder, kMapSettingFile);
  GRANARY_TRY(const metin2::MapSetting setting, read_with(metin2::read_map_setting, files, file, problems));
  MapSource source{.map = {.columns = setting.columns,
                           .rows = setting.rows,
                           .base_position = setting.base_position,
                           .shows_ground = setting.shows_ground},
                   .sectors = {.height_scale = setting.height_scale}};
  load_layers(files, file, setting.texture_set, purpose, source, problems);
  load_environment(files, file, setting.environment, source, problems);
  source.map.environment.water_frames = find_water_frames(files);

  source.sectors.folder = home_of_sectors(files, folder, purpose, problems);
  GRANARY_TRY(const std::vector<SectorPlace> places, list_sectors(files, source.sectors.folder));
  for (const SectorPlace place : places) {
    if (place.column < setting.columns && place.row < setting.rows) {
      source.map.sectors.push_back(place);
    } else {
      source.outside.push_back(place);
    }
  }
  return source;
}

Result<PropertyIndex> index_properties(const FileSource& files) {
  Diagnostics passed_over;
  GRANARY_TRY(std::vector<FileEntry> entries, files.list(without_slash(kPropertyFolder), passed_over));
  std::erase_if(entries, [](const FileEntry& entry) { return !metin2::is_property_name(entry.name); });
  std::vector<std::optional<uint32_t>> ids(entries.size());
  parallel_for(entries.size(), [&](size_t i) {
    Diagnostics ignored;
    if (const auto property = read_with(metin2::read_property, files, entries[i].name, ignored)) ids[i] = property->id;
  });
  PropertyIndex index;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (ids[i]) index.try_emplace(*ids[i], std::move(entries[i].name));
  }
  return index;
}

FindProperty finder_for(const PropertyIndex& index) {
  return [&index](uint32_t id) {
    const auto found = index.find(id);
    return found == index.end() ? std::string() : found->second;
  };
}

Result<Sector> load_sector(const FileSource& files, const SectorSource& source, SectorPlace place,
                           const FindProperty& find_property, Diagnostics& problems, Purpose purpose) {
  return SectorLoader(files, source, place, purpose, problems).load(find_property);
}

}  // namespace granary::kinds
