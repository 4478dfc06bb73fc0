#include "kinds/map/load.hpp"

#include <algorithm>
#include <set>

#include "asset/terrain.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/cooked/codes.hpp"
#include "formats/cooked/map.hpp"
#include "kinds/collision/load.hpp"
#include "kinds/cooked_file.hpp"
#include "kinds/effect/load.hpp"
#include "kinds/kind.hpp"
#include "kinds/map/environment.hpp"
#include "kinds/map/parents.hpp"
#include "kinds/map/source.hpp"
#include "kinds/model/load.hpp"
#include "kinds/texture/load.hpp"
#include "kinds/tree/codes.hpp"

namespace granary::kinds {
namespace {

// Runs `load(key, problems)` for all keys at once. Each problem is reported once, in the order of the keys, and a
// failure with that severity.
template <class T, class Key, class Load>
std::map<Key, T> load_each(const std::set<Key>& wanted, Severity failure, Diagnostics& problems, const Load& load) {
  const std::vector<Key> keys(wanted.begin(), wanted.end());
  std::vector<Result<T>> results(keys.size());
  std::vector<Diagnostics> found(keys.size());
  parallel_for(keys.size(), [&](size_t i) { results[i] = load(keys[i], found[i]); });

  std::map<Key, T> loaded;
  std::set<std::string> reported;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (results[i]) {
      loaded.emplace(keys[i], std::move(*results[i]));
    } else {
      found[i].push_back(std::move(results[i].error()).as(failure));
    }
    for (Diagnostic& problem : found[i]) {
      if (reported.insert(to_string(problem)).second) problems.push_back(std::move(problem));
    }
  }
  return loaded;
}

// A map without its sectors, and the way to each.
struct MapReader {
  Map map;
  std::function<Result<Sector>(SectorPlace, Diagnostics&)> sector_at;
};

Result<MapReader> source_reader(const FileSource& files, std::string_view folder, Diagnostics& warnings) {
  GRANARY_TRY(MapSource source, load_map(files, folder, warnings));
  GRANARY_TRY(PropertyIndex properties, index_properties(files));
  auto sector_at = [&files, sectors = source.sectors, properties = std::move(properties)](SectorPlace place,
                                                                                          Diagnostics& found) {
    return load_sector(files, sectors, place, finder_for(properties), found);
  };
  return MapReader{.map = std::move(source.map), .sector_at = std::move(sector_at)};
}

Result<Sector> read_cooked_sector(const Library& library, std::string_view folder, SectorPlace place) {
  const std::string package = join_name(folder, sector_name(place));
  GRANARY_TRY(const cooked::File file, open_cooked(library, package, GRANARY_KIND_SECTOR));
  Sector sector = cooked::read_sector(granary_file_sector(&file.view));
  if (sector.place == place) return sector;
  return Failure(
      error(cooked::kCookedDamaged, "it holds the sector {}", sector_name(sector.place)).in(library.file_of(package)));
}

Result<MapReader> cooked_reader(const Library& library, std::string_view folder, Diagnostics& warnings) {
  const std::string setting = join_name(folder, kMapSettingFile);
  GRANARY_TRY(const cooked::File file, open_cooked(library, setting, GRANARY_KIND_MAP));
  MapReader reader{.map = cooked::read_map(granary_file_map(&file.view))};
  const auto warn_if_missing = [&](const TextureSlot& slot, const Need& need) {
    if (slot.package.empty()) warnings.push_back(missing_when_cooked(need, slot.path).in(library.file_of(setting)));
  };
  for (const GroundLayer& layer : reader.map.layers) warn_if_missing(layer.texture, kNeedTexture);
  for (const TextureSlot* slot : sky_slots(reader.map.environment)) warn_if_missing(*slot, kNeedEnvironmentTexture);
  reader.sector_at = [&library, folder](SectorPlace place, Diagnostics&) {
    return read_cooked_sector(library, folder, place);
  };
  return reader;
}

Result<> add_sectors(World& world, const MapReader& reader, Diagnostics& problems) {
  const std::optional<SectorPlace>& only = world.only;
  std::set<SectorPlace> places(world.map.sectors.begin(), world.map.sectors.end());
  if (only) std::erase_if(places, [&](SectorPlace place) { return place != *only; });
  for (auto& [place, sector] : load_each<Sector>(places, Severity::Error, problems, reader.sector_at)) {
    world.sectors.push_back(std::move(sector));
  }
  if (!world.sectors.empty()) return {};
  const std::string file = join_name(world.name, only ? sector_name(*only) : std::string(kMapSettingFile));
  const std::string_view which = places.empty() ? "within its MapSize" : "that can be read";
  return Failure(error(kNothingToShow, "it has no sector {}", which).in(file));
}

// The cook stores this answer. It is asked of cooked maps too, since those of version 1 of the map recipe lack it.
bool hides_ground(const Library& library, const World& world, const MapReader& reader) {
  Diagnostics reported_already;
  const auto sector_at = [&](SectorPlace place) -> Result<Sector> {
    const auto loaded = std::ranges::find(world.sectors, place, &Sector::place);
    if (loaded != world.sectors.end()) return *loaded;
    return reader.sector_at(place, reported_already);
  };
  const auto is_black_texture = [&](const std::string& package) {
    const Result<SharedTexture> texture = load_texture(library, package, reported_already);
    return texture && is_black(**texture);
  };
  return is_ground_under_dungeon(world.map, sector_at, is_black_texture);
}

std::map<std::string, std::vector<Model>> load_props(const Library& library, const World& world, bool with_trees,
                                                     Diagnostics& warnings) {
  std::set<std::string> files;
  std::set<std::string> absent_trees;
  for (const Sector& sector : world.sectors) {
    for (const Prop& prop : sector.props) {
      const Kind* kind = library.kinds->claiming(prop.file);
      // The runtime checks a tree's or an effect's name only as text.
      if (kind == nullptr || kind->models == nullptr || !is_safe_name(prop.file)) continue;
      if (prop.kind == PropKind::Tree && !with_trees) continue;
      if (prop.kind == PropKind::Tree && !library.files->contains(prop.file)) {
        absent_trees.insert(prop.file);
      } else {
        files.insert(prop.file);
      }
    }
  }
  // A missing source file was reported with its sector.
  if (library.is_cooked && !absent_trees.empty()) {
    warnings.push_back(warning(kTreeNotCooked, "stand-ins are drawn for {} with no cooked file, such as {}",
                               count_of(absent_trees.size(), "tree"), *absent_trees.begin())
                           .in(world.name));
  }
  // Many models share a texture, so the pixels are loaded afterwards, each once.
  const ModelOptions options{.role = ModelRole::Building, .decode_textures = false};
  const auto load = [&](const std::string& package, Diagnostics& found) {
    return library.kinds->claiming(package)->models(library, package, options, found);
  };
  return load_each<std::vector<Model>>(files, Severity::Warning, warnings, load);
}

// A building blocks even if its model cannot be read, as it does for the runtime.
void load_collisions(const Library& library, World& world, Diagnostics& warnings) {
  std::set<std::string> files;
  for (const Sector& sector : world.sectors) {
    for (const Placement& placement : sector.placements) {
      const std::string& file = sector.props[placement.prop].file;
      if (is_safe_name(file)) files.insert(file);
    }
  }
  const auto load = [&](const std::string& package, Diagnostics& found) {
    return find_collision(library, package, found);
  };
  for (auto& [file, collision] :
       load_each<std::shared_ptr<const Collision>>(files, Severity::Warning, warnings, load)) {
    if (collision) world.collisions.emplace(file, std::move(collision));
  }
}

void leave_out_trees(World& world) {
  for (Sector& sector : world.sectors) {
    std::erase_if(sector.placements, [&](const Placement& it) { return sector.props[it.prop].kind == PropKind::Tree; });
  }
}

// One that is missing was told of with its sector.
void load_effects(const Library& library, World& world, EffectUse use, Diagnostics& warnings) {
  std::set<std::string> files;
  for (const Sector& sector : world.sectors) {
    for (const Prop& prop : sector.props) {
      if (prop.kind != PropKind::Effect) continue;
      if (use == EffectUse::Hide) world.effects[prop.file] = nullptr;
      if (use == EffectUse::Play && is_safe_name(prop.file) && library.files->contains(prop.file)) {
        files.insert(prop.file);
      }
    }
  }
  const auto load = [&](const std::string& package, Diagnostics& found) {
    return load_effect(library, package, found);
  };
  world.effects.insert_range(load_each<SharedEffect>(files, Severity::Warning, warnings, load));
}

std::vector<TextureSlot*> ground_slots(World& world) {
  std::set<uint8_t> painted;
  std::vector<TextureSlot*> slots;
  for (Sector& sector : world.sectors) {
    painted.insert(sector.layers.begin(), sector.layers.end());
    slots.push_back(&sector.shadow);
  }
  for (GroundLayer& layer : world.map.layers) {
    if (painted.contains(layer.number)) slots.push_back(&layer.texture);
  }
  return slots;
}

void load_images(const Library& library, std::vector<TextureSlot*> slots, Diagnostics& warnings) {
  std::erase_if(slots, [](const TextureSlot* slot) { return slot->package.empty(); });
  std::set<std::string> packages;
  for (const TextureSlot* slot : slots) packages.insert(slot->package);
  const auto load = [&](const std::string& package, Diagnostics& found) {
    return load_texture(library, package, found);
  };
  auto images = load_each<SharedTexture>(packages, Severity::Warning, warnings, load);
  for (TextureSlot* slot : slots) slot->image = images[slot->package];
}

// A map with no water loses its frames, and any map those that cannot be read.
void load_sky_and_water(const Library& library, World& world, Diagnostics& warnings) {
  std::vector<TextureSlot>& frames = world.map.environment.water_frames;
  std::vector<TextureSlot*> slots = sky_slots(world.map.environment);
  if (std::ranges::any_of(world.sectors, [](const Sector& sector) { return !sector.water.empty(); })) {
    for (TextureSlot& frame : frames) slots.push_back(&frame);
  }
  load_images(library, std::move(slots), warnings);
  std::erase_if(frames, [](const TextureSlot& frame) { return !frame.image; });
}

bool holds_map(const Library& library, std::string_view folder) {
  if (library.is_cooked) return library.files->contains(join_name(folder, kMapSettingFile));
  return is_map(*library.files, folder);
}

}  // namespace

std::string find_map(const Library& library, std::string_view folder) {
  if (holds_map(library, folder)) return join_name(folder, kMapSettingFile);
  return library.is_cooked ? "" : find_map_without_setting(*library.files, folder);
}

std::string find_sector(const Library& library, std::string_view folder) {
  const bool is_sector = parse_sector_name(file_name_of(folder)) && holds_map(library, folder_of(folder));
  return is_sector ? std::string(folder) : "";
}

Result<World> load_world(const Library& library, std::string_view package, const OpenOptions& options,
                         Diagnostics& problems) {
  const std::string_view folder = folder_of(package);
  const std::optional<SectorPlace> only = parse_sector_name(file_name_of(package));
  if (is_setting_name(package) && !library.files->contains(package)) {
    GRANARY_CHECK(inherited_setting(*library.files, folder));
  }
  if (!(only || is_setting_name(package)) || !holds_map(library, folder)) {
    return fail(kUnknownInput, "it is not in the folder of a map, under the name that it has there");
  }
  GRANARY_TRY(const MapReader reader, library.is_cooked ? cooked_reader(library, folder, problems)
                                                        : source_reader(*library.files, folder, problems));
  World world{.name = std::string(folder), .map = reader.map, .only = only};
  GRANARY_CHECK(add_sectors(world, reader, problems));
  load_scenery(library, world, options, problems);
  if (options.decode_textures) load_sky_and_water(library, world, problems);
  load_effects(library, world, options.effects, problems);
  if (options.collision) load_collisions(library, world, problems);
  if (world.map.shows_ground && hides_ground(library, world, reader)) world.map.shows_ground = false;
  return world;
}

void load_scenery(const Library& library, World& world, const OpenOptions& options, Diagnostics& warnings) {
  if (!options.trees) leave_out_trees(world);
  std::map<std::string, std::vector<Model>> props = load_props(library, world, options.trees, warnings);
  std::vector<TextureSlot*> slots = ground_slots(world);
  if (options.decode_textures) {
    for (auto& [file, models] : props) {
      for (Model& model : models) {
        for (TextureSlot& slot : model.textures) slots.push_back(&slot);
      }
    }
  }
  load_images(library, std::move(slots), warnings);

  for (auto& [file, models] : props) {
    for (Model& model : models) {
      model.placement = {};
      if (options.alpha != AlphaRule::Default && !model.is_tree) {
        apply_material_rules(model, ModelRole::Building, options.alpha);
      }
      world.models[file].push_back(std::make_shared<const Model>(std::move(model)));
    }
  }
}

bool is_ground_under_dungeon(const Map& map, const std::function<Result<Sector>(SectorPlace)>& sector_at,
                             const std::function<bool(const std::string& texture)>& is_black_texture) {
  bool has_blocks = false;
  std::set<uint8_t> black;
  for (const SectorPlace place : map.sectors) {
    const Result<Sector> sector = sector_at(place);
    if (!sector) continue;
    if (std::ranges::contains(sector->props, PropKind::DungeonBlock, &Prop::kind)) has_blocks = true;
    for (const uint8_t number : sector->layers) {
      if (black.contains(number)) continue;
      const GroundLayer* layer = find_layer(map, number);
      if (layer == nullptr || layer->texture.package.empty() || !is_black_texture(layer->texture.package)) return false;
      black.insert(number);
    }
  }
  return has_blocks;
}

}  // namespace granary::kinds
