#include "kinds/map/check.hpp"

#include <algorithm>
#include <set>

#include "asset/terrain.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/metin2/collision.hpp"
#include "formats/metin2/map_grids.hpp"
#include "formats/metin2/map_scripts.hpp"
#include "formats/metin2/references.hpp"
#include "kinds/game_folders.hpp"
#include "kinds/map/blockers.hpp"
#include "kinds/map/codes.hpp"
#include "kinds/map/environment.hpp"
#include "kinds/map/source.hpp"

namespace granary::kinds {
namespace {

// What `check` keeps of a property file.
struct PropertyFacts {
  uint32_t id = 0;
};

struct MapFindings {
  Diagnostics findings;
  std::vector<std::string> used;  // The packages that maps and texture sets name. May repeat, or be empty.
};

// For each texture set that a map uses, the numbers that are painted with it.
using Painted = std::map<std::string, std::set<uint8_t>>;

void merge(MapFindings& all, MapFindings found) {
  append(all.findings, std::move(found.findings), {});
  std::ranges::move(found.used, std::back_inserter(all.used));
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

  MapFindings run(Painted& painted) {
    if (!load()) return std::move(result_);
    std::set<uint8_t>& numbers = painted[source_.texture_set.package];
    append(result_.findings, map_blockers(files_, folder_), {});
    check_extent();

    const std::vector<SectorPlace>& places = source_.map.sectors;
    std::vector<Checked> checked(places.size());
    parallel_for(places.size(), [&](size_t i) { checked[i] = check_sector(places[i]); });
    std::map<SectorPlace, Rim> rims;
    for (size_t i = 0; i < places.size(); ++i) {
      merge(result_, std::move(checked[i].found));
      numbers.insert(checked[i].layers.begin(), checked[i].layers.end());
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
    MapFindings found;
    Bytes layers;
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
    findings = sector_blockers(files_, source_.sectors, place);
    Result<Sector> sector =
        load_sector(files_, source_.sectors, place, finder_for(properties_), findings, Purpose::Check);
    if (!sector) {
      findings.push_back(std::move(sector.error()));
      return checked;
    }
    const std::string raw_shadow = source_.sectors.file(place, "shadowmap.raw");
    if (!sector->shadow.image && files_.contains(raw_shadow)) {
      read_checked(metin2::read_shadows, files_, raw_shadow, findings);
    }
    check_tiles(*sector, findings);
    checked.found.used = {sector->shadow.package, sector->minimap};
    for (const Prop& prop : sector->props) checked.found.used.push_back(prop.property);
    checked.layers = sector->layers;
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
  MapFindings result_;
};

// A missing texture is an error only if some map is painted with it.
MapFindings check_texture_set(const NameIndex& files, const std::string& package, const std::set<uint8_t>& painted) {
  MapFindings result;
  const auto textures = read_checked(metin2::read_texture_set, files, package, result.findings);
  if (!textures) return result;
  for (const metin2::SetTexture& texture : *textures) {
    const Resolved found = resolve_texture(files, texture.file.path, package);
    result.used.push_back(found.package);
    if (found.how == Found::AsNamed) continue;
    Diagnostic finding = files.fault(kNeedTexture, texture.file, found, package);
    if (!painted.contains(texture.number)) finding.severity = Severity::Warning;
    result.findings.push_back(std::move(finding));
  }
  return result;
}

// As index_properties, from what the first pass has read already.
PropertyIndex kept_properties(const CrossChecking& checking) {
  PropertyIndex index;
  checking.for_each_kept<PropertyFacts>([&](size_t file, const PropertyFacts& facts) {
    if (checking.name(file).starts_with(kPropertyFolder)) index.try_emplace(facts.id, checking.name(file));
  });
  return index;
}

}  // namespace

Result<> check_property(Checking& checking, ByteView bytes) {
  GRANARY_TRY(const metin2::Property property, metin2::read_property(bytes, checking.findings));
  checking.keep(PropertyFacts{.id = property.id});
  checking.follow(property.file, need_of(property));
  for (const Reference& file : metin2::named_files(property.fields)) {
    const Need need = need_by_extension(file, kNeedFile);
    if (need.code.id == kMissingSound.id) checking.follow(file, need);
  }
  return {};
}

Result<> check_environment(Checking& checking, ByteView bytes) {
  Diagnostics repeated_below;
  if (const auto script = metin2::parse_script(bytes, repeated_below)) {
    checking.follow_all(metin2::named_files(*script), kNeedTexture);
  }
  GRANARY_CHECK(metin2::read_environment(bytes, checking.findings));
  return {};
}

Result<> check_collision(Checking& checking, ByteView bytes) {
  GRANARY_CHECK(metin2::read_collision(bytes, checking.findings));
  return {};
}

void cross_check_properties(CrossChecking& checking) {
  constexpr uint32_t kLineOfId = 2;
  std::map<uint32_t, size_t> firsts;
  checking.for_each_kept<PropertyFacts>([&](size_t other, const PropertyFacts& facts) {
    const size_t first = firsts.try_emplace(facts.id, other).first->second;
    if (first == other) return;
    for (const auto& [file, twin] : {std::pair(first, other), std::pair(other, first)}) {
      checking.findings.push_back(
          warning(kDuplicateProperty, "its id {} is also that of {}", facts.id, checking.name(twin))
              .in(checking.name(file))
              .at_line(kLineOfId));
    }
  });
}

void cross_check_maps(CrossChecking& checking) {
  const NameIndex& files = checking.files;
  const PropertyIndex properties = kept_properties(checking);
  MapFindings all{.findings = check_maps_without_setting(files)};
  Painted painted;
  for (const FileEntry& entry : files.entries()) {
    const std::string& name = entry.name;
    if (name.starts_with(kTextureSetFolder) && name.ends_with(".txt")) painted.try_emplace(name);
    if (!is_setting_name(name) || !is_map(files, folder_of(name))) continue;
    merge(all, MapCheck(files, properties, folder_of(name)).run(painted));
  }
  painted.erase("");
  for (const auto& [set, numbers] : painted) merge(all, check_texture_set(files, set, numbers));

  append(checking.findings, std::move(all.findings), {});
  for (const std::string& name : all.used) checking.use(name);
  cross_check_water_frames(checking);
}

}  // namespace granary::kinds
