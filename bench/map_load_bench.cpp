// Loading the corpus's town with all its models and textures: from source, and from cooked files in two ways. An engine
// reads and opens them, and uses the runtime's views. Granary's viewer also looks each name up in any letter case, and
// copies the views into its own structs. The files are in the system's cache, and nothing touches a GPU.

#include <set>

#include <granary_runtime_map.h>
#include <granary_runtime_tree.h>

#include "base/folder_source.hpp"
#include "base/parallel.hpp"
#include "cook/cook.hpp"
#include "formats/cooked/file.hpp"
#include "kinds/map/load.hpp"
#include "platforms/platforms.hpp"
#include "support/bench.hpp"

namespace granary::bench {
namespace {

constexpr const char* kTown = "metin2_map_a1";

void cook_town(const Path& client, const Path& output) {
  const FolderSource source(to_text(client));
  cook::Project project{&source, {platforms::all().front()}, {}, to_text(output)};
  project.config.roots.emplace_back(std::string(kTown) + "/setting.txt");
  if (must(cook::cook(project, {})).failed()) abandon("the town does not cook");
}

size_t load(const Path& root, bool is_cooked) {
  Diagnostics problems;
  kinds::Library library{.files = std::make_shared<FolderSource>(to_text(root))};
  if (is_cooked) library = kinds::cooked_library(library);
  const World world = must(kinds::load_world(library, kinds::find_map(library, kTown), {}, problems));
  return world.sectors.size() * 1000 + world.models.size();
}

void add_textures(const granary_model& model, std::set<std::string>& names) {
  for (uint32_t slot = 0; slot < model.texture_count; ++slot) names.insert(granary_model_texture(&model, slot).package);
}

void add_references(const granary_file& file, std::set<std::string>& names) {
  if (file.kind == GRANARY_KIND_MAP) {
    const granary_map map = granary_file_map(&file);
    for (uint32_t i = 0; i < map.layer_count; ++i) names.insert(granary_map_layer(&map, i).texture);
    for (uint32_t i = 0; i < map.sector_count; ++i) names.insert(granary_map_sector(&map, i).package);
  } else if (file.kind == GRANARY_KIND_SECTOR) {
    const granary_sector sector = granary_file_sector(&file);
    names.insert(sector.shadow);
    for (uint32_t i = 0; i < sector.prop_count; ++i) {
      const granary_prop prop = granary_sector_prop(&sector, i);
      if (prop.kind <= GRANARY_PROP_TREE) names.insert(prop.file);
    }
  } else if (file.kind == GRANARY_KIND_TREE) {
    add_textures(granary_file_tree(&file).model, names);
  }
  for (uint32_t i = 0; i < file.model_count; ++i) add_textures(granary_file_model(&file, i), names);
}

// Gives the number of files.
size_t load_as_an_engine(const Path& root) {
  std::vector<cooked::File> files;
  std::set<std::string> seen{""};
  for (std::set<std::string> wanted{std::string(kTown) + "/setting.txt"}; !wanted.empty();) {
    const std::vector<std::string> names(wanted.begin(), wanted.end());
    seen.merge(std::exchange(wanted, {}));
    const size_t first = files.size();
    files.resize(first + names.size());
    parallel_for(names.size(), [&](size_t i) {
      files[first + i] = must(cooked::open_file(must(read_file(root / to_path(names[i] + ".cooked")))));
    });
    for (const cooked::File& file : std::span(files).subspan(first)) add_references(file.view, wanted);
    std::erase_if(wanted, [&](const std::string& name) { return seen.contains(name); });
  }
  return files.size();
}

void run(const Path& client, const Path& output) {
  cook_town(client, output);
  const auto cooked = [&] { return load(output / "desktop", true); };
  const auto source = [&] { return load(client, false); };
  if (cooked() != source()) abandon("the two towns differ");
  const auto engine = [&] { return load_as_an_engine(output / "desktop"); };
  note(std::to_string(engine()) + " cooked files");
  const std::vector<double> seconds = race({source, engine, cooked}, 15, Clock::Wall);
  report({"From source", seconds[0] * 1e3, "cooked, as an engine", seconds[1] * 1e3, "ms", at_least(10)});
  report({"From source", seconds[0] * 1e3, "cooked, as the viewer", seconds[2] * 1e3, "ms", at_least(10)});
}

}  // namespace
}  // namespace granary::bench

int main(int /*argc*/, char** argv) {
  const granary::Path output = granary::Path(argv[0]).parent_path() / "cooked-town";
  if (const auto corpus = granary::bench::corpus()) granary::bench::run(*corpus / "metin2", output);
}
