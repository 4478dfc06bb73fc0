#include "tasks/numbers.hpp"

#include <algorithm>

#include "kinds/actor/dress.hpp"
#include "kinds/table/weapons.hpp"
#include "tasks/table_cache.hpp"

namespace granary::tasks {

std::optional<kinds::Number> number_of(const client::Input& input) {
  if (!kinds::looks_like_number(input.package) || !names_number(input.path)) return std::nullopt;
  const Result<kinds::Number> number = kinds::parse_number(input.package);
  return number ? std::optional(*number) : std::nullopt;
}

bool names_number(const Path& path) {
  return kinds::looks_like_number(to_text(path)) && !client::is_file_on_disk(path);
}

Result<client::Input> locate_number(Opener& opener, const Path& path, const Path& root, Diagnostics& problems) {
  const std::string text = to_text(path);
  GRANARY_TRY(const kinds::Number number, in_file(text, kinds::parse_number(text)));
  const client::ClientOptions& options = opener.tables().options();
  const bool takes_root = options.roots.empty() && !root.empty();
  GRANARY_TRY(client::Input input, takes_root ? opener.locator().locate(root, problems)
                                              : locate_client(opener.locator(), options, problems));
  input.is_folder = false;
  input.path = path;
  input.package = to_string(number);
  input.name = input.package;
  std::ranges::replace(input.name, ':', '_');
  return input;
}

std::string label_of_number(Opener& opener, const client::Input& input) {
  Diagnostics ignored;
  const std::optional<kinds::Number> number = number_of(input);
  const auto tables = opener.tables().around(input, ignored);
  if (!number || !tables) return input.package;
  const auto label = [&](const auto* row) {
    return row == nullptr || row->name.empty() ? input.package : row->name + ' ' + input.package;
  };
  if (number->of == kinds::Number::Of::Item) return label((*tables)->item(number->vnum));
  return label((*tables)->mob(number->vnum));
}

Result<kinds::Cast> cast_input(Opener& opener, const client::Input& input, const kinds::Outfit& outfit,
                               const kinds::OpenOptions& options, Diagnostics& warnings) {
  const std::optional<kinds::Number> number = number_of(input);
  const kinds::LibraryFile file = opener.file_of(input);
  if (file.library.is_cooked && kinds::has_numbers(outfit)) {
    return Failure(error(kinds::kCookedByNumber, "a cooked figure cannot take --wear or --mount").in(input.package));
  }
  std::shared_ptr<const kinds::Tables> tables;
  if (number || kinds::has_numbers(outfit)) {
    GRANARY_TRY(tables, opener.tables().around(input, warnings));
  }
  Diagnostics found;
  Result<kinds::Cast> cast = number ? kinds::cast_number(file.library, tables, *number, outfit, options, found)
                                    : kinds::cast_file(file, tables, outfit, found);
  append(warnings, std::move(found), input.package);
  return in_file(input.package, std::move(cast));
}

Result<> hold_named_weapon(Opener& opener, const client::Input& input, kinds::Opened& opened,
                           const kinds::LibraryFile& weapon, const kinds::Outfit& outfit,
                           const kinds::OpenOptions& options, Diagnostics& warnings) {
  const bool by_number = kinds::is_by_number(opened, outfit);
  kinds::WeaponKind kind = kinds::WeaponKind::Unknown;
  if (!opened.library.is_cooked && (by_number || outfit.hands == kinds::Hands::ByWeapon)) {
    // A file's name can do without the tables, so their absence is not worth a warning.
    Diagnostics ignored;
    if (const auto tables = kinds::or_warn(opener.tables().around(input, ignored), warnings)) {
      kind = kinds::kind_of_weapon(**tables, weapon.package);
    }
  }
  if (by_number) opened.numbered.weapon_folder = kinds::clip_folder_for(kind);
  return kinds::hold(std::get<Actor>(opened.content), weapon, outfit, options, warnings, kinds::hands_for(kind));
}

}  // namespace granary::tasks
