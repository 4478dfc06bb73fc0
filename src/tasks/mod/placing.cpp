#include "tasks/mod/placing.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "asset/world.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "client/game_names.hpp"
#include "formats/granny/texture_paths.hpp"
#include "formats/image/image.hpp"
#include "formats/metin2/references.hpp"
#include "kinds/game_folders.hpp"
#include "kinds/map/parents.hpp"
#include "kinds/map/source.hpp"
#include "tasks/mod/script_blocks.hpp"

namespace granary::tasks {
namespace {

using Names = std::vector<std::string>;

// "a/b/c", "b/c" and "c".
std::vector<std::string_view> tails_of(std::string_view path) {
  std::vector<std::string_view> tails{path};
  for (size_t slash = path.find('/'); slash != std::string_view::npos; slash = path.find('/', slash + 1)) {
    tails.push_back(path.substr(slash + 1));
  }
  return tails;
}

std::string_view first_part(std::string_view path) { return path.substr(0, path.find('/')); }

// From the last `ymir work` on; empty if the path has none.
std::string below_assets(std::string_view path) {
  std::string package;
  for (const std::string_view tail : tails_of(path)) {
    const std::string_view part = first_part(tail);
    const bool is_it = part.ends_with(client::kAssetRoot) || part == "ymir_work" || part == "ymirwork";
    if (is_it && part != tail) package = join_name(client::kAssetRoot, tail.substr(part.size() + 1));
  }
  return package;
}

// What a path would be if one of its folders is the game's own, the outermost first.
Names anchored(std::string_view path) {
  Names packages;
  for (const std::string_view tail : tails_of(path)) {
    const std::string_view part = first_part(tail);
    if (part == tail) break;
    const std::string_view rest = tail.substr(part.size() + 1);
    if (first_part(rest) == part) continue;  // A pack's folder, as in icon/icon/.
    if (client::is_client_folder_name(part)) packages.emplace_back(tail);
    if (client::is_asset_folder_name(part)) packages.push_back(join_name(client::kAssetRoot, tail));
    if (part == "root") packages.emplace_back(rest);
  }
  return packages;
}

// The whole paths in any text, and the names that follow a line with a folder, as in a race script.
Names paths_in_text(const std::vector<TextLine>& lines) {
  Names paths;
  std::string folder;
  for (const TextLine& line : lines) {
    std::string text = line.text;
    std::ranges::replace(text, '"', '\t');
    for (const std::string_view cell : split(text, '\t')) {
      const std::string_view piece = trim(cell);
      const bool is_folder = piece.ends_with('/') || piece.ends_with('\\');
      if (!is_folder && !metin2::ends_like_a_file(piece)) continue;
      const std::string name = package_name(piece);
      if (is_folder) {
        folder = folder_of(below_assets(join_name(name, "file")));
      } else if (std::string asset = below_assets(name); !asset.empty()) {
        paths.push_back(std::move(asset));
      } else if (client::is_client_folder_name(first_part(name))) {
        paths.push_back(name);
      } else if (!folder.empty()) {
        paths.push_back(package_name(join_name(folder, name)));
      }
    }
  }
  return paths;
}

Names paths_in(const ModFile& file) {
  if (image::has_image_extension(file.path)) return {};
  const Result<Bytes> bytes = file.read();
  if (!bytes || !granny::is_granny(*bytes)) return paths_in_text(lines_of(bytes));
  Names paths = granny::texture_paths(*bytes);
  for (std::string& path : paths) path = below_assets(package_name(path));
  return paths;
}

// Of the packages with the file name of `path`, the one that shares the most folders with it; empty if several do.
template <class Packages>
std::string closest(const Packages& packages, std::string_view path) {
  for (const std::string_view tail : tails_of(path)) {
    std::set<std::string_view> matches;
    for (const std::string_view package : packages) {
      if (std::ranges::contains(tails_of(package), tail)) matches.insert(package);
    }
    if (!matches.empty()) return matches.size() == 1 ? std::string(*matches.begin()) : "";
  }
  return {};
}

// Instructions, and the files that artists work from.
bool is_extra(std::string_view path) {
  constexpr auto kEndings =
      std::to_array<std::string_view>({".blend", ".doc", ".docx", ".fbx", ".gif", ".htm", ".html", ".lnk", ".max",
                                       ".md", ".mp4", ".nfo", ".pdf", ".psd", ".rtf", ".sql", ".url"});
  return std::ranges::contains(kEndings, extension_of(path)) || stem_of(path).contains("readme");
}

bool is_icon_name(std::string_view path) {
  return path.ends_with(".tga") && stem_of(path).size() >= 5 &&
         stem_of(path).find_first_not_of("0123456789") == std::string_view::npos;
}

class Placer {
 public:
  Placer(std::span<ModFile> files, std::string_view top, const kinds::NameIndex& client,
         std::span<const std::string> wanted)
      : files_(files), top_(top), client_(client) {
    for (const std::string& package : wanted) wanted_[std::string(file_name_of(package))].push_back(package);
    for (const ModFile& file : files) note_map(join_name(top, file.path));
  }

  void run() {
    for (ModFile& file : files_) {
      if (file.package.empty() && !is_extra(file.path)) file.package = below_assets(join_name(top_, file.path));
    }
    if (std::ranges::any_of(files_, is_waiting)) read_names();
    for (ModFile& file : files_) {
      if (is_waiting(file)) file.package = place(join_name(top_, file.path));
    }
    follow_neighbours();
    for (ModFile& file : files_) {
      if (!is_safe_name(file.package) || is_note(file)) file.package.clear();
    }
  }

 private:
  using ByFileName = std::map<std::string, Names, std::less<>>;

  static bool is_waiting(const ModFile& file) { return file.package.empty() && !is_extra(file.path); }

  bool is_note(const ModFile& file) const {
    return file.package.starts_with(kinds::kAssetFolder) && file.package.ends_with(".txt") &&
           !client::is_game_file_name(file.package) && !client_.contains(file.package);
  }

  void note_map(std::string_view path) {
    const std::string_view name = file_name_of(path);
    const std::string_view folder = folder_of(path);
    if (name == kinds::kMapSettingFile || name == kinds::kMapPropertyFile) maps_.emplace(folder);
    if (parse_sector_name(file_name_of(folder))) maps_.emplace(folder_of(folder));
  }

  void read_names() {
    std::vector<Names> paths(files_.size());
    parallel_for(files_.size(), [&](size_t i) { paths[i] = paths_in(files_[i]); });
    for (const ModFile& file : files_) note_script(file);
    for (const Names& of_a_file : paths) {
      for (const std::string& path : of_a_file) {
        Names& namesakes = named_[std::string(file_name_of(path))];
        if (!std::ranges::contains(namesakes, path)) namesakes.push_back(path);
      }
    }
  }

  static std::span<const std::string> namesakes_in(const ByFileName& names, std::string_view path) {
    const auto found = names.find(file_name_of(path));
    return found == names.end() ? std::span<const std::string>() : found->second;
  }

  // A map stands at the client's top, unless the client has it elsewhere or it lies in a season's folder.
  std::string in_a_map(std::string_view path) const {
    for (const std::string_view map : {folder_of(path), folder_of(folder_of(path))}) {
      if (map.empty() || !maps_.contains(map)) continue;
      const std::string_view inner = path.substr(map.size() + 1);
      const std::string known =
          closest(client_.namesakes(kinds::kMapSettingFile), join_name(map, kinds::kMapSettingFile));
      if (file_name_of(folder_of(known)) == file_name_of(map)) return join_name(folder_of(known), inner);
      const std::string_view above = file_name_of(folder_of(map));
      return join_name(join_name(above.starts_with("season") ? above : "", file_name_of(map)), inner);
    }
    return {};
  }

  std::string place(std::string_view path) const {
    if (std::string package = in_a_map(path); !package.empty()) return package;
    const Names guesses = anchored(path);
    const std::span<const std::string> named = namesakes_in(named_, path);
    for (const std::string& guess : guesses) {
      if (client_.contains(guess) || std::ranges::contains(named, guess)) return guess;
    }
    // A file that lies directly in a folder called icon/ or effect/ may only have been sorted there.
    const auto is_deep = [](std::string_view guess) {
      return std::ranges::count(guess, '/') >= (guess.starts_with(kinds::kAssetFolder) ? 3 : 2);
    };
    for (const std::string& guess : guesses) {
      if (is_deep(guess) && !client_.below(folder_of(guess)).empty()) return guess;
    }
    if (const auto deep = std::ranges::find_if(guesses, is_deep); deep != guesses.end()) return *deep;
    for (const std::string& package : {closest(named, path), closest(namesakes_in(wanted_, path), path)}) {
      if (!package.empty() && !package.contains('*')) return package;
    }
    std::string twin = is_for_the_game(path) ? closest(client_.namesakes(file_name_of(path)), path) : "";
    const auto home = scripts_.find(folder_of(path));
    const bool has_home = home != scripts_.end() && is_for_the_game(path) && belongs_among_assets(path);
    if (!twin.empty() && (!has_home || path.ends_with(".msm"))) return twin;
    if (is_icon_name(path)) return join_name("icon/item", file_name_of(path));
    if (has_home) return join_name(home->second, file_name_of(path));
    return !guesses.empty() && may_hold_files(folder_of(guesses.back())) ? guesses.back() : "";
  }

  // icon/ and most folders of the assets hold only further folders.
  bool may_hold_files(std::string_view folder) const {
    if (folder != "icon" && !folder.starts_with(kinds::kAssetFolder)) return true;
    return std::ranges::any_of(client_.below(folder),
                               [&](const FileEntry& file) { return folder_of(file.name) == folder; });
  }

  // A monster's script, clips and textures lie beside its model.
  void note_script(const ModFile& file) {
    if (!file.path.ends_with(".msm") || std::ranges::contains(kinds::kRaces, stem_of(file.path))) return;
    std::vector<TextLine> lines = lines_of(file.read());
    std::erase_if(lines, [](const TextLine& line) { return !names_a_base_model({&line, 1}); });
    const Names models = paths_in_text(lines);
    if (!models.empty()) scripts_.emplace(folder_of(join_name(top_, file.path)), folder_of(models.front()));
  }

  // A file that nothing names goes where the other assets of its folder go, if that is one place.
  void follow_neighbours() {
    std::map<std::string_view, std::set<std::string>> homes;
    for (const ModFile& file : files_) {
      if (file.package.starts_with(kinds::kAssetFolder)) homes[folder_of(file.path)].emplace(folder_of(file.package));
    }
    for (ModFile& file : files_) {
      if (!is_waiting(file) || !is_for_the_game(file.path)) continue;
      if (const std::set<std::string>& home = homes[folder_of(file.path)];
          home.size() == 1 && belongs_among_assets(file.path)) {
        file.package = join_name(*home.begin(), file_name_of(file.path));
      } else if (metin2::is_property_name(file.path)) {
        file.package = std::string(kinds::kPropertyFolder) + std::string(file_name_of(file.path));
      }
    }
  }

  static bool belongs_among_assets(std::string_view path) {
    if (path.ends_with(".txt")) return file_name_of(path) == "motlist.txt";
    return !path.ends_with(".py") && !path.ends_with("_proto") && !metin2::is_property_name(path);
  }

  std::span<ModFile> files_;
  std::string_view top_;
  const kinds::NameIndex& client_;
  std::set<std::string, std::less<>> maps_;  // Their folders, from `top_` on.
  ByFileName named_;                         // What the download's own files name.
  ByFileName wanted_;
  std::map<std::string, std::string, std::less<>> scripts_;  // Of each folder with a race script, that of its model.
};

}  // namespace

void place_files(std::span<ModFile> files, std::string_view top, const kinds::NameIndex& client,
                 std::span<const std::string> wanted) {
  Placer(files, top, client, wanted).run();
}

bool is_for_the_game(std::string_view path) {
  const std::string_view extension = extension_of(path);
  const bool may_be_screenshot =
      extension == ".jpg" || extension == ".jpeg" || extension == ".png" || extension == ".bmp";
  return !may_be_screenshot && !is_extra(path) && client::is_game_file_name(file_name_of(path));
}

}  // namespace granary::tasks
