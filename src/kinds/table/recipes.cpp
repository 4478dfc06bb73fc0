#include "kinds/table/recipes.hpp"

#include <algorithm>

#include "base/virtual_path.hpp"
#include "kinds/table/cooked.hpp"
#include "kinds/table/sources.hpp"

namespace granary::kinds {
namespace {

constexpr std::string_view kJoinedName = "tables";
constexpr std::string_view kKeysSetting = "the keys of the tables";

// The files that give numbers. The first of them that a language has generates its package.
constexpr std::array<std::string_view, 9> kNumberedFiles = {"item_proto",    "item_proto.txt", "item_proto.xml",
                                                            "item_list.txt", "item_names.txt", "mob_proto",
                                                            "mob_proto.txt", "mob_proto.xml",  "npclist.txt"};

bool is_numbered_file(std::string_view package) {
  if (!package.starts_with(kLocaleFolder) && package.contains('/')) return false;
  const std::string_view folder = folder_of(package);
  const bool is_in_place = folder.empty() || folder == kLocaleFolder || folder_of(folder) == kLocaleFolder;
  return is_in_place && std::ranges::contains(kNumberedFiles, file_name_of(package));
}

// Empty if none of the folders has one.
std::string first_numbered_file(const FileSource& files, std::span<const std::string> folders) {
  for (const std::string& folder : folders) {
    for (const std::string_view name : kNumberedFiles) {
      if (std::string package = join_name(folder, name); files.contains(package)) return package;
    }
  }
  return {};
}

Result<> generate_tables(cook::Context& context) {
  // This file writes nothing itself. With no published part either, the cook would report it as skipped.
  context.publish(kJoinedName, {});
  bool has_languages = false;
  for (const std::string& locale : list_locales(context)) {
    const std::string folder = join_name(kLocaleFolder, locale);
    const std::string first = first_numbered_file(context, {&folder, 1});
    has_languages = has_languages || !first.empty();
    if (first == context.name()) context.generate(join_name(folder, kJoinedName), kJoinedName);
  }
  if (!has_languages && first_numbered_file(context, shared_table_folders()) == context.name()) {
    context.generate(kJoinedName, kJoinedName);
  }
  return {};
}

std::string spell_key(const std::optional<metin2::XteaKey>& key) {
  return key ? std::string(as_text(memory_of(*key))) : std::string(sizeof(metin2::XteaKey), '\0');
}

std::optional<metin2::XteaKey> key_at(std::string_view spelled, size_t index) {
  if (spelled.empty()) return std::nullopt;
  const auto key = load<metin2::XteaKey>(as_bytes(spelled).data() + index * sizeof(metin2::XteaKey));
  return key == metin2::XteaKey{} ? std::nullopt : std::optional(key);
}

// A table that cannot be read leaves the lists, as it does for every command, and so is only a warning.
Result<> cook_tables(cook::Context& context, const Target& target) {
  const std::string keys = context.text_setting(kKeysSetting).value_or("");
  const TableOptions options{.keys = {.item = key_at(keys, 0), .mob = key_at(keys, 1)},
                             .locale = std::string(file_name_of(folder_of(context.name())))};
  Diagnostics problems;
  GRANARY_TRY(const Tables tables, load_tables(context, options, problems));
  for (Diagnostic& problem : problems) context.diagnostics().push_back(std::move(problem).as(Severity::Warning));

  Bytes bytes = write_cooked_tables(tables, context);
  if (target.format == OutputFormat::Runtime) {
    context.write(cooked::kSuffix, std::move(bytes));
    return {};
  }
  GRANARY_TRY(const cooked::File file, cooked::open_file(std::move(bytes)));
  context.write(".json", to_bytes(tables_as_json(file)));
  return {};
}

}  // namespace

std::vector<cook::Recipe> table_recipes(const Target& target) {
  return {{.name = "table", .version = 1, .claims = is_numbered_file, .generates = true, .cook = generate_tables},
          {.name = std::string(kJoinedName), .version = 1, .cook = [target](cook::Context& context) {
             return cook_tables(context, target);
           }}};
}

cook::SettingRule setting_for(const metin2::TableKeys& keys) {
  return {.key = std::string(kKeysSetting), .value = spell_key(keys.item) + spell_key(keys.mob)};
}

}  // namespace granary::kinds
