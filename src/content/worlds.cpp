#include "content/worlds.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include "asset/block_codec.hpp"
#include "asset/terrain.hpp"
#include "base/parallel.hpp"
#include "base/virtual_path.hpp"
#include "content/codes.hpp"
#include "content/cooked_files.hpp"
#include "formats/cooked/codes.hpp"
#include "formats/cooked/map.hpp"
#include "formats/cooked/scene.hpp"
#include "formats/cooked/texture.hpp"

namespace granary::content {
namespace {

// Notes what is read through it.
class NotingSource final : public FileSource {
 public:
  explicit NotingSource(const FileSource& files) : files_(files) {}

  Result<std::vector<FileEntry>> list(std::string_view folder, Diagnostics& problems) const override {
    return files_.list(folder, problems);
  }
  bool contains(std::string_view name) const override { return files_.contains(name); }
  // A cache asks for no more than this of a file that it holds.
  std::optional<FileVersion> version(std::string_view name) const override { return files_.version(note(name)); }
  Result<Bytes> read(std::string_view name) const override { return files_.read(note(name)); }

  std::vector<std::string> names() const { return {names_.begin(), names_.end()}; }

 private:
  std::string_view note(std::string_view name) const {
    const std::scoped_lock lock(mutex_);
    names_.emplace(name);
    return name;
  }

  const FileSource& files_;
  mutable std::mutex mutex_;
  mutable std::set<std::string> names_;
};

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
    if (results[i]) loaded.emplace(keys[i], std::move(*results[i]));
    if (!results[i]) found[i].push_back(std::move(results[i].error()).as(failure));
    for (Diagnostic& problem : found[i]) {
      if (reported.insert(to_string(problem)).second) problems.push_back(std::move(problem));
    }
  }
  return loaded;
}

using LoadSector = std::function<Result<Sector>(SectorPlace, Diagnostics&)>;
using LoadModels = std::function<Result<std::vector<Model>>(const std::string& package, Diagnostics&)>;
using LoadTexture = std::function<Result<SharedTexture>(const std::string& package, Diagnostics&)>;

Result<> add_sectors(World& world, const LoadSector& load, Diagnostics& problems) {
  const std::optional<SectorPlace>& only = world.only;
  std::set<SectorPlace> places(world.map.sectors.begin(), world.map.sectors.end());
  if (only) std::erase_if(places, [&](SectorPlace place) { return place != *only; });
  for (auto& [place, sector] : load_each<Sector>(places, Severity::Error, problems, load)) {
    world.sectors.push_back(std::move(sector));
  }
  if (!world.sectors.empty()) return {};
  return Failure(
      error(kNothingToShow, "it has no sector {}", places.empty() ? "within its MapSize" : "that can be read")
          .in(join_name(world.name, only ? sector_name(*only) : std::string(kMapSettingFile))));
}

// Dungeons have a black ground, which follows their floors to give figures a height and so would hide those.
bool is_ground_under_dungeon(const World& world) {
  const auto is_black = [](const Texture& texture) {
    constexpr uint8_t kBlack = 8;
    const Bytes pixels = decode_image(texture.levels.front()).data;
    for (size_t i = 0; i < pixels.size(); i += 4) {
      if (std::max({pixels[i], pixels[i + 1], pixels[i + 2]}) > kBlack) return false;
    }
    return true;
  };
  bool has_blocks = false;
  std::set<uint8_t> painted;
  for (const Sector& sector : world.sectors) {
    has_blocks = has_blocks || std::ranges::contains(sector.props, PropKind::DungeonBlock, &Prop::kind);
    painted.insert(sector.layers.begin(), sector.layers.end());
  }
  return has_blocks && std::ranges::all_of(painted, [&](uint8_t number) {
           const GroundLayer* layer = find_layer(world.map, number);
           return layer != nullptr && layer->texture.image && is_black(*layer->texture.image);
         });
}

void add_scenery(World& world, const LoadModels& load_file, const LoadTexture& load_image, const WorldOptions& options,
                 Diagnostics& warnings) {
  std::set<std::string> files;
  std::set<uint8_t> painted;
  std::vector<TextureSlot*> slots;
  for (Sector& sector : world.sectors) {
    painted.insert(sector.layers.begin(), sector.layers.end());
    slots.push_back(&sector.shadow);
    for (const Prop& prop : sector.props) {
      if (has_model(prop.kind) && !prop.file.empty()) files.insert(prop.file);
    }
  }
  for (GroundLayer& layer : world.map.layers) {
    if (painted.contains(layer.number)) slots.push_back(&layer.texture);
  }
  auto models = load_each<std::vector<Model>>(files, Severity::Warning, warnings, load_file);
  for (auto& [file, in_file] : models) {
    if (!options.decode_model_textures) break;
    for (Model& model : in_file) {
      for (TextureSlot& slot : model.textures) slots.push_back(&slot);
    }
  }

  std::erase_if(slots, [](const TextureSlot* slot) { return slot->package.empty(); });
  std::set<std::string> packages;
  for (const TextureSlot* slot : slots) packages.insert(slot->package);
  auto images = load_each<SharedTexture>(packages, Severity::Warning, warnings, load_image);
  for (TextureSlot* slot : slots) slot->image = images[slot->package];
  if (is_ground_under_dungeon(world)) world.map.shows_ground = false;

  for (auto& [file, in_file] : models) {
    for (Model& model : in_file) {
      model.placement = {};
      if (options.alpha != AlphaRule::Default) apply_material_rules(model, ModelRole::Building, options.alpha);
      world.models[file].push_back(std::make_shared<const Model>(std::move(model)));
    }
  }
}

Result<World> load_source_world(const FileSource& files, const MapInput& input, const WorldOptions& options,
                                Diagnostics& problems) {
  GRANARY_TRY(MapSource source, load_map(files, input.folder, problems));
  GRANARY_TRY(const PropertyIndex properties, index_properties(files));
  World world{input.folder, std::move(source.map), input.only};
  const auto load = [&](SectorPlace place, Diagnostics& found) {
    return load_sector(files, source.sectors, place, finder_for(properties), found);
  };
  GRANARY_CHECK(add_sectors(world, load, problems));
  load_scenery(files, world, options, problems);
  return world;
}

void warn_if_missing(const TextureSlot& slot, std::string_view package, Diagnostics& warnings) {
  if (slot.image || !slot.package.empty()) return;
  warnings.push_back(
      warning(kMissingTexture, "the texture {} was missing when this was cooked", slot.path).in(cooked_name(package)));
}

Result<World> load_cooked_world(const FileSource& files, const MapInput& input, const WorldOptions& options,
                                Diagnostics& problems) {
  const std::string setting = join_name(input.folder, kMapSettingFile);
  GRANARY_TRY(const cooked::File map, open_cooked_file(files, setting, GRANARY_KIND_MAP));
  World world{input.folder, cooked::read_map(granary_file_map(&map.view)), input.only};
  for (const GroundLayer& layer : world.map.layers) warn_if_missing(layer.texture, setting, problems);
  const auto load = [&](SectorPlace place, Diagnostics&) -> Result<Sector> {
    const std::string package = join_name(input.folder, sector_name(place));
    GRANARY_TRY(const cooked::File file, open_cooked_file(files, package, GRANARY_KIND_SECTOR));
    Sector sector = cooked::read_sector(granary_file_sector(&file.view));
    if (sector.place == place) return sector;
    return Failure(
        error(cooked::kCookedDamaged, "it holds the sector {}", sector_name(sector.place)).in(cooked_name(package)));
  };
  const auto load_file = [&](const std::string& package, Diagnostics& found) -> Result<std::vector<Model>> {
    GRANARY_TRY(const cooked::File file, open_cooked_file(files, package, GRANARY_KIND_SCENE));
    std::vector<Model> models = cooked::read_models(file);
    for (const Model& model : models) {
      for (const TextureSlot& slot : model.textures) warn_if_missing(slot, package, found);
    }
    return models;
  };
  const auto load_image = [&](const std::string& package, Diagnostics&) -> Result<SharedTexture> {
    GRANARY_TRY(const cooked::File file, open_cooked_file(files, package, GRANARY_KIND_TEXTURE));
    return std::make_shared<const Texture>(cooked::read_texture(granary_file_texture(&file.view)));
  };
  GRANARY_CHECK(add_sectors(world, load, problems));
  add_scenery(world, load_file, load_image, options, problems);
  return world;
}

}  // namespace

std::optional<MapInput> find_map(const Input& input) {
  const auto map_in = [&](std::string_view folder, std::optional<SectorPlace> only) -> std::optional<MapInput> {
    const bool is_cooked = input.files->contains(cooked_name(join_name(folder, kMapSettingFile)));
    if (!is_cooked && !is_map(*input.files, folder)) return std::nullopt;
    return MapInput{input.files, std::string(folder), is_cooked, only};
  };
  std::string_view name = file_name_of(input.package);
  const bool is_cooked_file = !input.is_folder && name.ends_with(cooked::kSuffix);
  if (is_cooked_file) name.remove_suffix(cooked::kSuffix.size());
  if (!input.is_folder && name == kMapSettingFile) return map_in(folder_of(input.package), std::nullopt);
  if (auto map = input.is_folder ? map_in(input.package, std::nullopt) : std::nullopt) return map;
  const std::optional<SectorPlace> sector = parse_sector_name(name);
  return sector && (input.is_folder || is_cooked_file) ? map_in(folder_of(input.package), sector) : std::nullopt;
}

Result<World> load_world(const MapInput& input, const WorldOptions& options, Diagnostics& problems) {
  const NotingSource noting(*input.files);
  const FileSource& files = options.files_read != nullptr ? noting : *input.files;
  Result<World> world = (input.is_cooked ? load_cooked_world : load_source_world)(files, input, options, problems);
  if (options.files_read != nullptr) *options.files_read = noting.names();
  return world;
}

void load_scenery(const FileSource& files, World& world, const WorldOptions& options, Diagnostics& warnings) {
  const auto load_file = [&](const std::string& package, Diagnostics& found) {
    return load_models(files, package, {.role = ModelRole::Building, .decode_textures = false}, found);
  };
  const auto load_image = [&](const std::string& package, Diagnostics& found) {
    return options.cache != nullptr ? options.cache->load(files, package, found) : load_texture(files, package, found);
  };
  add_scenery(world, load_file, load_image, options, warnings);
}

}  // namespace granary::content
