// The entries that are files or folders of the client.

#include <algorithm>
#include <set>

#include "base/parallel.hpp"
#include "base/virtual_path.hpp"
#include "catalogue/entries.hpp"
#include "catalogue/opening.hpp"
#include "kinds/kind.hpp"
#include "kinds/map/source.hpp"

namespace granary::catalogue {
namespace {

// From the name of a row of the kinds' table to the site's word for it.
constexpr auto kFileKinds = std::to_array<std::pair<std::string_view, std::string_view>>({{"actor", "actor"},
                                                                                          {"model", "model"},
                                                                                          {"gltf", "model"},
                                                                                          {"motion script", "clip"},
                                                                                          {"tree", "tree"},
                                                                                          {"texture", "texture"},
                                                                                          {"sub-image", "texture"},
                                                                                          {"effect", "effect"}});

void view_script(const Planning& planning, FileView& view) {
  SiteFigure figure(planning.library, view.id, false, planning.warnings);
  figure.offer_all();
  figure.finish(planning.orders);
  view.figure = figure.name();
  view.picture = planning.add_picture(figure.portrait());
}

// Only its contents tell whether a Granny file is a model or a clip. One that is broken gets the placeholders.
void view_model_or_clip(const Planning& planning, FileView& view) {
  const Look look{.file = view.id};
  Diagnostics told_when_made;
  const Result<kinds::Opened> opened = open_look(planning.library, look, Pixels::Linked, told_when_made);
  if (!opened && opened.error().is(kinds::kNothingToShow)) return;
  if (opened && !opened->clips.empty()) {
    SiteFigure figure(planning.library, view.id, *opened, planning.warnings);
    figure.finish(planning.orders);
    view.figure = figure.name();
    view.clip = opened->default_clip;
  }
  if (!view.clip.empty()) view.kind = "clip";
  if (view.kind == "clip") return;
  if (view.figure.empty()) view.model = planning.add(ModelFile{look});
  view.picture = planning.add_picture(Portrait{.body = look});
}

void view_map(const Planning& planning, FileView& view) {
  const std::string folder(folder_of(view.id));
  if (!kinds::is_map(*planning.library.files, folder)) return;
  view.name = folder.empty() ? "map" : file_name_of(folder);
  view.model = planning.add(MapFile{folder});
  view.picture = planning.add_picture(MapPicture{folder});
  Diagnostics told_when_made;
  const Result<kinds::MapSource> source = kinds::load_map(*planning.library.files, folder, told_when_made);
  if (!source) return;
  view.sectors = {.column = source->map.columns, .row = source->map.rows};
  for (const SectorPlace place : source->map.sectors) planning.add(GroundTexture{.folder = folder, .place = place});
}

// What a command takes of a folder: scripts, models and trees, or the textures if there are none.
std::vector<std::string> files_to_list(const Planning& planning, std::span<const FileEntry> files) {
  std::set<std::string> parts;
  std::vector<std::string> models;
  std::vector<std::string> textures;
  for (const FileEntry& file : files) {
    const kinds::Kind* kind = planning.library.kinds->claiming(file.name);
    if (kind == nullptr) continue;
    if (kind->parts != nullptr) parts.insert_range(kind->parts(planning.library, file.name));
    if (kind->in_batch == nullptr || !planning.selects(file.name)) continue;
    const kinds::InBatch taken = kind->in_batch(file.name);
    if (taken == kinds::InBatch::Always) models.push_back(file.name);
    if (taken == kinds::InBatch::IfNoOthers) textures.push_back(file.name);
  }
  std::erase_if(models, [&](const std::string& name) { return parts.contains(name); });
  return models.empty() ? textures : models;
}

// Leaves out clips, and the files that have nothing to show.
std::vector<FileView> view_all(const Planning& planning, std::span<const std::string> packages) {
  struct Viewed {
    FileView view;
    Orders orders;
    Diagnostics warnings;
  };
  std::vector<Viewed> all(packages.size());
  parallel_for(all.size(), [&](size_t i) {
    const Planning own{
        .library = planning.library, .options = planning.options, .orders = all[i].orders, .warnings = all[i].warnings};
    all[i].view = view_file(own, packages[i]);
  });

  std::vector<FileView> views;
  for (auto& [view, orders, warnings] : all) {
    if (view.kind == "clip" || (view.kind != "effect" && orders.empty())) continue;
    planning.orders.merge(orders);
    append(planning.warnings, std::move(warnings), view.id);
    views.push_back(std::move(view));
  }
  return views;
}

}  // namespace

std::string_view kind_of_file(std::string_view package) {
  if (kinds::is_setting_name(package)) return "map";
  const kinds::Kind* kind = kinds::built_in_kinds().claiming(package);
  for (const auto& [row, word] : kFileKinds) {
    if (kind != nullptr && kind->name == row) return word;
  }
  return {};
}

FileView view_file(const Planning& planning, const std::string& package) {
  FileView view{.id = package, .name = std::string(stem_of(package)), .kind = kind_of_file(package)};
  if (view.kind == "actor") {
    view_script(planning, view);
  } else if (view.kind == "map") {
    view_map(planning, view);
  } else if (view.kind == "texture") {
    view.picture = planning.add(Icon{package});
  } else if (view.kind == "effect") {
    view.picture = planning.add_picture(EffectPicture{package});
    view.movie = planning.add_picture(EffectMovie{package});
  } else if (!view.kind.empty()) {
    view_model_or_clip(planning, view);
  }
  return view;
}

void plan_files(const Planning& planning, std::span<const FileEntry> files, bool lists_files, Entries& entries) {
  std::vector<std::string> maps;
  std::vector<std::string> effects;
  for (const FileEntry& file : files) {
    const std::string_view kind = kind_of_file(file.name);
    if (kind == "map" && (planning.selects(file.name) || planning.selects(folder_of(file.name)))) {
      maps.push_back(file.name);
    } else if (kind == "effect" && planning.selects(file.name)) {
      effects.push_back(file.name);
    } else if (kind == "texture") {
      // Which of them the models name is not known until those are made.
      for (const gltf::Channels channels : {gltf::Channels::All, gltf::Channels::Colour, gltf::Channels::Gloss}) {
        planning.add(TextureFile{.file = file.name, .channels = channels});
      }
    }
  }
  entries.maps = view_all(planning, maps);
  for (FileView& map : entries.maps) map.id = map.id.contains('/') ? std::string(folder_of(map.id)) : map.name;
  entries.effects = view_all(planning, effects);
  if (lists_files) entries.files = view_all(planning, files_to_list(planning, files));
}

}  // namespace granary::catalogue
