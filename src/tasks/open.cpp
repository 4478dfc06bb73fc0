#include "tasks/open.hpp"

#include <algorithm>

#include "base/codes.hpp"
#include "base/virtual_path.hpp"
#include "formats/cooked/file.hpp"
#include "kinds/actor/dress.hpp"
#include "kinds/actor/riding.hpp"
#include "kinds/actor/wear.hpp"
#include "kinds/clip/fit.hpp"
#include "kinds/clip/lists.hpp"
#include "kinds/clip/stance.hpp"
#include "kinds/collision/load.hpp"
#include "kinds/map/codes.hpp"
#include "kinds/model/load.hpp"
#include "kinds/table/weapons.hpp"
#include "tasks/numbers.hpp"
#include "tasks/table_cache.hpp"

namespace granary::tasks {
namespace {

using kinds::LibraryFile;
using kinds::Opened;

// With no folder and no extension, as "00010" and "walk" are. Such a name means the client's file, and only failing
// that one in the working folder.
bool is_bare(std::string_view name) { return name.find_first_of("/\\.") == std::string_view::npos; }

bool names_file_on_disk(std::string_view name) { return client::is_file_on_disk(to_path(name)); }

bool says_not_found(const Diagnostic& problem) {
  return problem.code.starts_with("missing-") || problem.is(kFileNotFound) || problem.is(kinds::kUnknownProperty) ||
         problem.is(kinds::kUnknownMotion) || problem.is(kinds::kNothingToShow) || problem.is(kinds::kUnknownNumber);
}

Identified identify_folder(const LibraryFile& folder) {
  for (const kinds::Library& library : {kinds::cooked_library(folder.library), folder.library}) {
    for (const kinds::Kind& kind : library.kinds->rows) {
      if (kind.find == nullptr) continue;
      std::string package = kind.find(library, folder.package);
      if (!package.empty()) return {.file = {library, std::move(package)}, .kind = &kind};
    }
  }
  return {.file = folder};
}

}  // namespace

Opener::Opener(client::ClientOptions client, const kinds::KindTable& kinds)
    : locator_(client), kinds_(kinds), tables_(std::make_shared<TableCache>(std::move(client))) {}

Result<client::Input> Opener::locate(const Path& path, Diagnostics& problems) {
  return names_number(path) ? locate_number(*this, path, {}, problems) : locator_.locate(path, problems);
}

LibraryFile Opener::file_of(const client::Input& input) {
  const kinds::Library library{.files = input.files, .kinds = &kinds_, .textures = &textures_};
  if (input.is_folder || !kinds::is_cooked_name(input.package)) return {library, input.package};
  return {kinds::cooked_library(library), std::string(kinds::source_name(input.package))};
}

Result<Identified> Opener::identify(const client::Input& input) {
  Identified identified{.file = file_of(input)};
  if (input.is_folder) return identify_folder(identified.file);
  if (!identified.file.library.is_cooked) identified.kind = kinds_.claiming(input.package);
  if (identified.kind != nullptr) return identified;

  GRANARY_TRY(Bytes bytes, input.files->read(input.package));
  if (identified.file.library.is_cooked) {
    GRANARY_TRY(const cooked::File file, in_file(input.package, cooked::open_file(std::move(bytes))));
    identified.kind = kinds_.cooked_as(file.view.kind);
  } else {
    identified.kind = kinds_.sniffing(bytes);
  }
  return identified;
}

bool Opener::is_collection(const client::Input& input) {
  return input.is_folder && identify_folder(file_of(input)).kind == nullptr;
}

Result<Opened> Opener::open(const client::Input& input, const kinds::Outfit& outfit, const kinds::OpenOptions& options,
                            Diagnostics& problems) {
  return explained(open_unexplained(input, outfit, options, problems), problems);
}

void Opener::explain(const Diagnostic* failure, Diagnostics& problems) {
  if ((failure != nullptr && says_not_found(*failure)) || std::ranges::any_of(problems, says_not_found)) {
    locator_.mention_packs(problems);
  }
}

Result<Opened> Opener::open_unexplained(const client::Input& input, const kinds::Outfit& outfit,
                                        const kinds::OpenOptions& options, Diagnostics& problems) {
  const auto sources = std::make_shared<const NotingSource>(input.files);
  client::Input noted = input;
  noted.files = sources;
  GRANARY_TRY(const kinds::Cast cast, cast_input(*this, noted, outfit, options, problems));
  if (number_of(input)) noted.package = cast.package;
  GRANARY_TRY(const Identified identified, identify(noted));
  const kinds::Kind* kind = identified.kind;
  if (kind == nullptr && input.is_folder) {
    return Failure(error(kinds::kUnknownInput, "it is a folder, but not a map's folder").in(input.package));
  }
  if (kind == nullptr || kind->open == nullptr) return Failure(kinds::unknown_input().error().in(input.package));

  Opened opened{.library = identified.file.library, .package = identified.file.package, .sources = sources};
  opened.numbered = cast.numbered;
  GRANARY_CHECK(in_file(noted.package, kind->open(opened, cast.outfit, options, problems)));
  Actor* actor = std::get_if<Actor>(&opened.content);
  if (actor == nullptr && kinds::has_numbers(outfit) && !number_of(input)) {
    problems.push_back(kinds::no_figure().in(input.package));
  }
  if (actor != nullptr && options.collision && !actor->parts.empty()) {
    actor->collision = kinds::find_collision(opened.library, actor->parts.front().package, problems);
  }
  if (actor != nullptr) kinds::wear_items(*actor, opened.library, cast, outfit, options, problems);
  if (actor != nullptr && !outfit.weapon.empty()) {
    GRANARY_TRY(LibraryFile weapon, find_weapon(opened, outfit.weapon, problems));
    if (weapon.library.files != opened.library.files) {
      opened.weapon_sources = std::make_shared<const NotingSource>(weapon.library.files);
      weapon.library.files = opened.weapon_sources;
    }
    GRANARY_CHECK(hold_named_weapon(*this, input, opened, weapon, outfit, options, problems));
  }
  if (actor != nullptr && !cast.mount.empty())
    GRANARY_CHECK(kinds::ride(opened, cast.mount, outfit, options, problems));
  if (actor != nullptr) GRANARY_CHECK(attach_effects(opened, outfit, options, problems));
  if (actor == nullptr && !outfit.effects.empty()) {
    problems.push_back(
        warning(kinds::kEffectIgnored, "it is not a model, so --effect is not put on it").in(opened.package));
  }
  return opened;
}

Result<Opened> Opener::open(const Path& path, const kinds::Outfit& outfit, const kinds::OpenOptions& options,
                            Diagnostics& problems) {
  GRANARY_TRY(const client::Input input, locate(path, problems));
  return open(input, outfit, options, problems);
}

Result<kinds::LoadedClip> Opener::clip(const Opened& opened, std::string_view name_or_file, Diagnostics& warnings) {
  const std::string name = kinds::in_stance(opened, name_or_file);
  GRANARY_TRY(kinds::LoadedClip loaded, explained(find_clip(opened, name, warnings), warnings));
  kinds::warn_of_misfit(loaded, std::get<Actor>(opened.content), warnings);
  if (opened.riding) return kinds::with_mount(opened, std::move(loaded), warnings);
  return loaded;
}

Result<std::optional<kinds::LoadedClip>> Opener::clip_to_play(const Opened& opened, std::string_view name_or_file,
                                                              Diagnostics& warnings) {
  if (name_or_file.empty()) name_or_file = opened.default_clip;
  if (name_or_file.empty()) return std::nullopt;
  Result<kinds::LoadedClip> loaded = clip(opened, name_or_file, warnings);
  if (loaded) return std::move(*loaded);
  if (!loaded.error().is(kinds::kMissingClip)) return Failure(std::move(loaded.error()));
  warnings.push_back(std::move(loaded.error()).as(Severity::Warning));
  return kinds::LoadedClip();
}

Result<std::shared_ptr<const Motion>> Opener::motion(const Opened& opened, std::string_view name_or_file,
                                                     Diagnostics& warnings) {
  GRANARY_TRY(std::optional<kinds::LoadedClip> loaded, clip_to_play(opened, name_or_file, warnings));
  if (!loaded) return nullptr;
  return kinds::motion_of(std::move(*loaded));
}

// A file that a flag names: on the disk, by its virtual path in the input's client, or beside the input.
Result<LibraryFile> Opener::find_beside(const Opened& opened, std::string_view name, Diagnostics& warnings) {
  if (is_bare(name) || !names_file_on_disk(name)) {
    const std::string_view source = opened.library.is_cooked ? kinds::source_name(name) : name;
    kinds::Resolved found = kinds::resolve_file(*opened.library.files, source, opened.package);
    if (found.how == kinds::Found::AsNamed) return LibraryFile{opened.library, std::move(found.package)};
  }
  GRANARY_TRY(const client::Input input, locator_.locate(to_path(name), warnings));
  if (input.is_folder) return Failure(error(kFileNotFound, "it is a folder, not a file").in(name));
  LibraryFile file = file_of(input);
  if (opened.library.is_cooked && !file.library.is_cooked) {
    return Failure(error(kinds::kUnknownInput, "only a cooked file can go with a cooked figure").in(input.package));
  }
  return file;
}

Result<LibraryFile> Opener::find_weapon(const Opened& opened, std::string_view name, Diagnostics& warnings) {
  const std::string item = kinds::find_weapon(opened.library, kinds::source_name(name));
  if (!item.empty() && is_bare(name)) return LibraryFile{opened.library, item};
  Result<LibraryFile> file = find_beside(opened, name, warnings);
  if (!file && !item.empty()) return LibraryFile{opened.library, item};
  return file;
}

Result<kinds::LoadedClip> Opener::find_clip(const Opened& opened, std::string_view name, Diagnostics& warnings) {
  const auto load_file = [&](const LibraryFile& file) {
    return kinds::load_clip(file.library, file.package, warnings);
  };
  const std::string package = package_name(kinds::source_name(name));
  const bool ends_like_clip = kinds::is_motion_script_name(package) || kinds::is_granny_name(package);
  const bool is_listed = std::ranges::contains(opened.clips, name, &ClipEntry::name);
  if (!is_listed && !is_bare(name) && (ends_like_clip || names_file_on_disk(name))) {
    const Result<LibraryFile> file = find_beside(opened, name, warnings);
    if (file || !file.error().is(kFileNotFound)) return file.and_then(load_file);
  }

  Result<kinds::LoadedClip> named = kinds::load_named_clip(opened, name, warnings);
  const bool is_unknown = !named && named.error().is(kinds::kUnknownMotion);
  if (!is_unknown || !is_bare(name)) return named;
  // An animation that no script names.
  const std::string beside = join_name(folder_of(opened.package), package + ".gr2");
  if (beside != opened.package && opened.library.files->contains(beside)) return load_file({opened.library, beside});
  if (names_file_on_disk(name)) return find_beside(opened, name, warnings).and_then(load_file);
  return named;
}

std::vector<Path> source_paths(const Opened& opened) {
  std::vector<Path> paths;
  std::vector all{opened.sources, opened.weapon_sources};
  all.append_range(opened.effect_sources);
  for (const auto& sources : all) {
    if (!sources) continue;
    for (const std::string& name : sources->names_read()) paths.push_back(to_path(sources->origin(name)));
  }
  return paths;
}

}  // namespace granary::tasks
