#include "kinds/map/check.hpp"

#include <algorithm>
#include <set>

#include "asset/terrain.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/metin2/map_grids.hpp"
#include "formats/metin2/map_scripts.hpp"
#include "formats/metin2/references.hpp"
#include "kinds/game_folders.hpp"
#include "kinds/map/blockers.hpp"
#include "kinds/map/check_properties.hpp"
#include "kinds/map/codes.hpp"
#include "kinds/map/environment.hpp"
#include "kinds/map/parents.hpp"
#include "kinds/map/source.hpp"

namespace granary::kinds {
namespace {

using Node = UseGraph::Node;

// What is learnt of a map, or of one of its sectors.
struct MapFacts {
  Diagnostics findings;
  std::vector<std::string> used;           // Packages. May repeat, or be empty.
  std::map<std::string, uint32_t> placed;  // How often each property file is.
  std::set<uint8_t> painted;               // The numbers of its ground's textures.
  bool is_whole = true;                    // All of it could be read.
};

// The maps that paint with each number of a texture set.
using Painters = std::map<uint8_t, std::vector<Node>>;

void merge(MapFacts& map, MapFacts sector) {
  append(map.findings, std::move(sector.findings), {});
  std::ranges::move(sector.used, std::back_inserter(map.used));
  for (const auto& [property, times] : sector.placed) map.placed[property] += times;
  map.painted.merge(sector.painted);
  map.is_whole = map.is_whole && sector.is_whole;
}

template <class T>
std::optional<T> read_checked(Result<T> (&parse)(ByteView, Diagnostics&), const FileSource& files,
                              std::string_view package, Diagnostics& findings) {
  Result<T> result = read_with(parse, files, package, findings);
  if (result) return std::move(*result);
  findings.push_back(std::move(result.error()));
  return std::nullopt;
}

// The heights along a sector's four sides: all that is kept of it while its neighbours are read.
struct Rim {
  std::array<uint16_t, kSectorCells + 1> north, south, west, east;
};

Rim rim_of(const Sector& sector) {
  const auto height = [&](uint32_t column, uint32_t row) {
    return sector.heights[(row + 1) * kHeightSide + column + 1];
  };
  Rim rim{};
  for (uint32_t i = 0; i <= kSectorCells; ++i) {
    rim.north[i] = height(i, 0);
    rim.south[i] = height(i, kSectorCells);
    rim.west[i] = height(0, i);
    rim.east[i] = height(kSectorCells, i);
  }
  return rim;
}

class MapCheck {
 public:
  MapCheck(const NameIndex& files, const PropertyIndex& properties, std::string_view folder)
      : files_(files), properties_(properties), folder_(folder), setting_(join_name(folder, kMapSettingFile)) {}

  const std::string& texture_set() const { return source_.texture_set.package; }

  MapFacts run() {
    result_.is_whole = load();
    result_.used.insert(result_.used.end(), {setting_, join_name(folder_, kMapPropertyFile)});
    if (!result_.is_whole) return std::move(result_);
    append(result_.findings, map_blockers(files_, folder_), {});
    check_extent();

    const std::vector<SectorPlace>& places = source_.map.sectors;
    std::vector<Checked> checked(places.size());
    parallel_for(places.size(), [&](size_t i) { checked[i] = check_sector(places[i]); });
    std::map<SectorPlace, Rim> rims;
    for (size_t i = 0; i < places.size(); ++i) {
      merge(result_, std::move(checked[i].found));
      if (checked[i].rim) rims.emplace(places[i], *checked[i].rim);
    }
    for (const auto& [place, rim] : rims) {
      if (const auto east = rims.find({place.column + 1, place.row}); east != rims.end()) {
        check_seam(place, rim.east, "east", east->first, east->second.west);
      }
      if (const auto south = rims.find({place.column, place.row + 1}); south != rims.end()) {
        check_seam(place, rim.south, "south", south->first, south->second.north);
      }
    }
    return std::move(result_);
  }

 private:
  struct Checked {
    MapFacts found;
    std::optional<Rim> rim;
  };

  // The faults of the texture set and of the environment are reported once, with those files.
  bool load() {
    Diagnostics found;
    Result<MapSource> source = load_map(files_, folder_, found, Purpose::Check);
    if (source) {
      source_ = std::move(*source);
    } else {
      found.push_back(std::move(source.error()));
    }
    result_.used = {source_.texture_set.package, source_.environment.package};
    for (Diagnostic& finding : found) {
      if (!finding.file.empty() && std::ranges::contains(result_.used, finding.file)) continue;
      if (finding.is(kMissingEnvironment)) finding.message += did_you_mean(files_.near_match(source_.environment));
      if (finding.is(kMissingTextureSet)) finding.message += did_you_mean(files_.near_match(source_.texture_set));
      report(std::move(finding));
    }
    return source.has_value();
  }

  void check_extent() {
    const Map& map = source_.map;
    const auto some_of = [](const std::vector<SectorPlace>& places) {
      constexpr size_t kShown = 8;
      std::vector<std::string> names(std::min(places.size(), kShown));
      std::ranges::transform(places.begin(), places.begin() + std::ssize(names), names.begin(), sector_name);
      return count_of(places.size(), "sector") + ": " + join(names, ", ") + (places.size() > kShown ? "..." : "");
    };
    std::vector<SectorPlace> missing;
    for (uint32_t i = 0; i < map.columns * map.rows; ++i) {
      const SectorPlace place{i / map.rows, i % map.rows};
      if (!std::ranges::binary_search(map.sectors, place)) missing.push_back(place);
    }
    if (!missing.empty()) {
      report(warning(kMissingSector, "MapSize is {} x {}, but it lacks {}", map.columns, map.rows, some_of(missing))
                 .in(setting_));
    }
    if (!source_.outside.empty()) {
      report(warning(kSectorOutside, "MapSize is {} x {}, which leaves out {}", map.columns, map.rows,
                     some_of(source_.outside))
                 .in(setting_));
    }
  }

  Checked check_sector(SectorPlace place) const {
    Checked checked;
    Diagnostics& findings = checked.found.findings;
    const std::string folder = join_name(source_.sectors.folder, sector_name(place));
    for (const FileEntry& file : files_.below(folder)) checked.found.used.push_back(file.name);
    findings = sector_blockers(files_, source_.sectors, place);
    Result<Sector> sector =
        load_sector(files_, source_.sectors, place, finder_for(properties_), findings, Purpose::Check);
    if (!sector) {
      findings.push_back(std::move(sector.error()));
      checked.found.is_whole = false;
      return checked;
    }
    const std::string raw_shadow = source_.sectors.file(place, "shadowmap.raw");
    if (!sector->shadow.image && files_.contains(raw_shadow)) {
      read_checked(metin2::read_shadows, files_, raw_shadow, findings);
    }
    check_tiles(*sector, findings);
    for (const Placement& placement : sector->placements) {
      ++checked.found.placed[sector->props[placement.prop].property];
    }
    checked.found.painted.insert(sector->layers.begin(), sector->layers.end());
    checked.rim = rim_of(*sector);
    return checked;
  }

  void check_tiles(const Sector& sector, Diagnostics& findings) const {
    if (source_.map.layers.empty()) return;
    for (const uint8_t number : sector.layers) {
      if (find_layer(source_.map, number) != nullptr) continue;
      findings.push_back(warning(kUnknownTile, "{} has no Texture{:03}, which {}", source_.texture_set.package, number,
                                 count_of(std::ranges::count(sector.tiles, number), "tile names", "tiles name"))
                             .in(source_.sectors.file(sector.place, "tile.raw")));
    }
  }

  void check_seam(SectorPlace place, std::span<const uint16_t> ours, std::string_view side, SectorPlace neighbour,
                  std::span<const uint16_t> theirs) {
    size_t count = 0;
    int widest = 0;
    for (size_t i = 0; i < ours.size(); ++i) {
      count += ours[i] != theirs[i];
      widest = std::max(widest, std::abs(ours[i] - theirs[i]));
    }
    if (count == 0) return;
    report(warning(kTerrainSeam, "its {} edge does not match that of {} at {}, by up to {} cm", side,
                   sector_name(neighbour), count_of(count, "vertex", "vertices"),
                   static_cast<float>(widest) * source_.sectors.height_scale)
               .in(source_.sectors.file(place, kHeightsFile)));
  }

  void report(Diagnostic finding) { result_.findings.push_back(std::move(finding)); }

  const NameIndex& files_;
  const PropertyIndex& properties_;
  std::string_view folder_;
  std::string setting_;
  MapSource source_;
  MapFacts result_;
};

// A missing texture is an error only if some map is painted with it.
void check_texture_set(CrossChecking& checking, const std::string& package, const Painters& painters,
                       bool knows_all_maps) {
  const size_t set = *checking.files.index_of(package);
  if (knows_all_maps) checking.require_link(set);
  const auto textures = read_checked(metin2::read_texture_set, checking.files, package, checking.findings);
  if (!textures) return;
  for (const metin2::SetTexture& texture : *textures) {
    const Node line = checking.graph.set_apart(set, texture.file.line);
    if (!knows_all_maps) checking.graph.may_be_met(line);
    const auto maps = painters.find(texture.number);
    if (maps != painters.end()) {
      for (const Node map : maps->second) checking.graph.link(map, line);
    }
    const Resolved found = resolve_texture(checking.files, texture.file.path, package);
    checking.link(line, found.package);
    if (found.how == Found::AsNamed) continue;
    Diagnostic finding = checking.files.fault(kNeedTexture, texture.file, found, package);
    if (maps == painters.end()) finding.severity = Severity::Warning;
    checking.report({.diagnostic = std::move(finding), .missing = missing_package(found)});
  }
}

Node add_map(CrossChecking& checking, std::string_view folder) {
  return checking.graph.add_user({.kind = User::Kind::Map, .name = std::string(folder.empty() ? "." : folder)});
}

// Gives whether there were none.
bool report_maps_without_setting(CrossChecking& checking) {
  const Diagnostics findings = check_maps_without_setting(checking.files);
  for (const Diagnostic& finding : findings) {
    Finding lost{.diagnostic = finding};
    if (finding.severity == Severity::Error) lost.subjects = {add_map(checking, folder_of(finding.file))};
    checking.report(std::move(lost));
  }
  return findings.empty();
}

}  // namespace

Result<> check_environment(Checking& checking, ByteView bytes) {
  Diagnostics repeated_below;
  if (const auto script = metin2::parse_script(bytes, repeated_below)) {
    checking.follow_all(metin2::named_files(*script), kNeedEnvironmentTexture);
  }
  GRANARY_CHECK(metin2::read_environment(bytes, checking.findings));
  return {};
}

void cross_check_maps(CrossChecking& checking) {
  const NameIndex& files = checking.files;
  const PropertyIndex properties = kept_properties(checking);
  bool has_maps = false;
  bool all_are_whole = report_maps_without_setting(checking);
  std::map<std::string, Painters> sets;
  for (const FileEntry& entry : files.entries()) {
    const std::string& name = entry.name;
    if (name.starts_with(kTextureSetFolder) && name.ends_with(".txt")) sets.try_emplace(name);
    if (!is_setting_name(name) || !is_map(files, folder_of(name))) continue;
    MapCheck check(files, properties, folder_of(name));
    MapFacts facts = check.run();
    has_maps = true;
    all_are_whole = all_are_whole && facts.is_whole;

    const Node map = add_map(checking, folder_of(name));
    for (Diagnostic& finding : facts.findings) checking.report({.diagnostic = std::move(finding), .subjects = {map}});
    for (const std::string& used : facts.used) checking.link(map, used);
    for (const auto& [property, times] : facts.placed) checking.link(map, property, times);
    Painters& painters = sets[check.texture_set()];
    for (const uint8_t number : facts.painted) painters[number].push_back(map);
  }
  const bool knows_all_maps = has_maps && all_are_whole && !checking.has_unread_parts;
  if (knows_all_maps) require_placements(checking);
  sets.erase("");
  for (const auto& [set, painters] : sets) check_texture_set(checking, set, painters, knows_all_maps);
  cross_check_water_frames(checking);
}

}  // namespace granary::kinds
