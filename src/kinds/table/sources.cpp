#include "kinds/table/sources.hpp"

#include <set>

#include "base/codes.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/metin2/codes.hpp"
#include "kinds/table/codes.hpp"

namespace granary::kinds {
namespace {

constexpr std::string_view kLocaleConfig = "locale.cfg";

struct Locale {
  std::string name;   // Empty if the client has none.
  int code_page = 0;  // 0 if it is not known.
};

// What the stock locales use, for a client with no locale.cfg.
int usual_code_page(std::string_view locale) {
  constexpr std::pair<int, std::string_view> kLocales[] = {
      {1250, "hu ro pl cz cs sk hr si"},
      {1251, "ru bg ua"},
      {1252, "de en uk us ca fr es mx it pt br nl dk se fi no we_korea singapore"},
      {1253, "gr el"},
      {1254, "tr"},
      {1256, "ae ar"},
      {1258, "vietnam vn"},
      {874, "thailand th"},
      {932, "japan jp"},
      {936, "newcibn cibn cn"},
      {949, "ymir korea kr"},
      {950, "hongkong taiwan hk tw"}};
  for (const auto& [code_page, names] : kLocales) {
    if (std::ranges::contains(split(names, ' '), locale)) return code_page;
  }
  return 0;
}

// The folders of locale/ that hold a file with one of those names, whatever its extension.
std::vector<std::string> locales_with(std::span<const FileEntry> files, std::initializer_list<std::string_view> stems) {
  std::set<std::string> names;
  for (const FileEntry& file : files) {
    const std::string_view folder = folder_of(file.name);
    if (std::ranges::contains(stems, stem_of(file.name)) && folder_of(folder) == kLocaleFolder)
      names.emplace(file_name_of(folder));
  }
  names.erase("common");
  return {names.begin(), names.end()};
}

std::vector<std::string> locales_among(std::span<const FileEntry> files) {
  return locales_with(files, {"item_proto", "mob_proto", "item_list", "item_names", "npclist"});
}

std::vector<FileEntry> locale_files(const FileSource& files) {
  Diagnostics ignored;
  return files.list(kLocaleFolder, ignored).value_or(std::vector<FileEntry>());
}

metin2::LocaleConfig locale_config_of(const FileSource& files) {
  Diagnostics ignored;
  const Result<Bytes> bytes = files.read(kLocaleConfig);
  return bytes ? metin2::read_locale_config(*bytes, ignored).value_or(metin2::LocaleConfig()) : metin2::LocaleConfig();
}

Result<Locale> choose_locale(const FileSource& files, const TableOptions& options, Diagnostics& warnings) {
  const std::vector<FileEntry> listing = locale_files(files);
  const std::vector<std::string> all = locales_among(listing);
  std::vector<std::string> fullest = locales_with(listing, {"item_proto", "mob_proto"});
  if (fullest.empty()) fullest = all;
  const metin2::LocaleConfig config = locale_config_of(files);

  std::string name = to_lower(options.locale);
  if (!name.empty() && !options.dumps && !all.empty() && !std::ranges::contains(all, name)) {
    return fail(kUsage, "the client has no tables for the locale '{}'; it has them for {}", name, join(all, ", "));
  }
  if (name.empty() && (all.empty() || std::ranges::contains(all, config.folder))) name = config.folder;
  if (name.empty() && !fullest.empty()) {
    name = std::ranges::contains(fullest, "en") ? "en" : fullest.front();
    if (fullest.size() > 1) {
      warnings.push_back(
          warning(kLocaleChosen, "the tables of {} are read; the client has {}", name, join(fullest, ", "))
              .in(kLocaleFolder));
    }
  }
  if (!is_safe_name(name)) name.clear();
  return Locale{.name = name, .code_page = name == config.folder ? config.code_page : usual_code_page(name)};
}

std::string find_in_client(const FileSource& files, const Locale& locale, std::string_view name) {
  std::vector<std::string> folders = shared_table_folders();
  folders.insert(folders.begin(),
                 locale.name.empty() ? std::string(kLocaleFolder) : join_name(kLocaleFolder, locale.name));
  for (const std::string& folder : folders) {
    if (std::string package = join_name(folder, name); files.contains(package)) return package;
  }
  return {};
}

// One file, in the client or among the dumps.
struct Source {
  const FileSource* files = nullptr;
  std::string package;  // Empty if there is none.
  std::string label;

  explicit operator bool() const { return !package.empty(); }
};

class Finder {
 public:
  Finder(const FileSource& files, const Locale& locale, const FileSource* dumps)
      : files_(files), locale_(locale), dumps_(dumps) {}

  Source in_client(std::string_view name) const {
    const std::string package = find_in_client(files_, locale_, name);
    return {.files = &files_, .package = package, .label = package};
  }

  // A server with several languages has "item_names_de.txt", or a folder for each.
  Source among_dumps(std::string_view stem) const {
    if (dumps_ == nullptr) return {};
    const std::string name(stem);
    for (const std::string& package :
         {join_name(locale_.name, name + ".txt"), name + '_' + locale_.name + ".txt", name + ".txt", name + ".xml"}) {
      if (dumps_->contains(package)) return {.files = dumps_, .package = package, .label = dumps_->origin(package)};
    }
    return {};
  }

  Source text_in_client(const std::string& stem) const {
    const Source text = in_client(stem + ".txt");
    return text ? text : in_client(stem + ".xml");
  }

 private:
  const FileSource& files_;
  const Locale& locale_;
  const FileSource* dumps_;
};

// What reading one table had to say.
struct Said {
  Diagnostics problems;
  Diagnostics skipped;
};

// Gives whether it could be read. Only then are `rows` and `label` set.
template <class T, class Parse>
bool read_into(T& rows, std::string& label, const Source& source, Said& said, Parse parse) {
  if (!source) return false;
  Diagnostics found;
  Result<T> parsed =
      source.files->read(source.package).and_then([&](const Bytes& bytes) { return parse(bytes, found); });
  if (!parsed) {
    Diagnostic& problem = parsed.error();
    problem.file = source.label;
    if (problem.unsupported) problem.severity = Severity::Warning;
    said.problems.push_back(std::move(problem));
    return false;
  }
  for (Diagnostic& problem : found) {
    Diagnostics& list = problem.is(metin2::kTableLayout) ? said.problems : said.skipped;
    list.push_back(std::move(problem).in(source.label));
  }
  rows = std::move(*parsed);
  label = source.label;
  return true;
}

// What is needed to read item_proto, or mob_proto.
template <class T>
struct Proto {
  std::string_view noun;  // "item"
  Result<T> (&read_binary)(ByteView, const metin2::TableKeys&, int, Diagnostics&);
  Result<T> (&read_dump)(ByteView, int, Diagnostics&);
  T& records;
  std::string& file;
  std::vector<metin2::NameRow>& names;
  std::string& names_file;
};

const auto& records_of(const metin2::ItemTable& table) { return table.records; }
const auto& records_of(const std::vector<metin2::MobRecord>& mobs) { return mobs; }

// The user's dumps come first, then the table that the game reads, then a dump that lies beside that.
template <class T>
void read_proto(const Proto<T>& proto, const Finder& find, const metin2::TableKeys& keys, int code_page, Said& said) {
  const std::string table = std::string(proto.noun) + "_proto";
  const std::string names = std::string(proto.noun) + "_names";
  const auto binary = [&](ByteView bytes, Diagnostics& found) {
    return proto.read_binary(bytes, keys, code_page, found);
  };
  const auto dump = [&](ByteView bytes, Diagnostics& found) { return proto.read_dump(bytes, code_page, found); };
  const auto name_list = [&](ByteView bytes, Diagnostics& found) {
    return metin2::read_names(bytes, code_page, found);
  };

  const bool has_names = read_into(proto.names, proto.names_file, find.among_dumps(names), said, name_list);
  if (!read_into(proto.records, proto.file, find.among_dumps(table), said, dump)) {
    if (read_into(proto.records, proto.file, find.in_client(table), said, binary)) return;
    if (read_into(proto.records, proto.file, find.text_in_client(table), said, dump)) {
      std::erase_if(said.problems, [](const Diagnostic& problem) { return problem.is(metin2::kTableNoKey); });
    }
  }
  if (has_names || read_into(proto.names, proto.names_file, find.in_client(names + ".txt"), said, name_list)) return;

  // Text has only the Korean names.
  T own;
  Said ignored;
  if (!proto.file.ends_with(".txt") || !read_into(own, proto.names_file, find.in_client(table), ignored, binary))
    return;
  for (const auto& record : records_of(own)) proto.names.push_back({.vnum = record.vnum, .name = record.name});
}

void read_lists(TableRows& rows, const Finder& find, int code_page, Said& said) {
  const auto names = [&](ByteView bytes, Diagnostics& found) { return metin2::read_names(bytes, code_page, found); };
  TableFiles& files = rows.files;
  read_into(rows.descriptions, files.descriptions, find.in_client("itemdesc.txt"), said, names);
  read_into(rows.item_list, files.item_list, find.in_client("item_list.txt"), said, metin2::read_item_list);
  read_into(rows.race_list, files.race_list, find.in_client("npclist.txt"), said, metin2::read_race_list);
  read_into(rows.scales, files.scales, find.in_client("item_scale.txt"), said, metin2::read_item_scales);
  read_into(rows.glows, files.glows, find.in_client("shiningtable.txt"), said, metin2::read_glow_list);
}

}  // namespace

std::vector<std::string> list_locales(const FileSource& files) { return locales_among(locale_files(files)); }

std::vector<std::string> shared_table_folders() {
  return {join_name(kLocaleFolder, "common"), std::string(kLocaleFolder), std::string()};
}

Result<TableRows> read_table_rows(const FileSource& files, const TableOptions& options, Diagnostics& problems) {
  GRANARY_TRY(const Locale locale, choose_locale(files, options, problems));
  const Finder find(files, locale, options.dumps.get());
  if (options.dumps && !find.among_dumps("item_proto") && !find.among_dumps("mob_proto") &&
      !find.among_dumps("item_names") && !find.among_dumps("mob_names")) {
    return fail(kUsage, "the folder given to --tables has no item_proto.txt or mob_proto.txt, and no .xml of them");
  }
  TableRows rows{.locale = locale.name};
  const Proto<metin2::ItemTable> items{.noun = "item",
                                       .read_binary = metin2::read_item_proto,
                                       .read_dump = metin2::read_item_dump,
                                       .records = rows.items,
                                       .file = rows.files.items,
                                       .names = rows.item_names,
                                       .names_file = rows.files.item_names};
  const Proto<std::vector<metin2::MobRecord>> mobs{.noun = "mob",
                                                   .read_binary = metin2::read_mob_proto,
                                                   .read_dump = metin2::read_mob_dump,
                                                   .records = rows.mobs,
                                                   .file = rows.files.mobs,
                                                   .names = rows.mob_names,
                                                   .names_file = rows.files.mob_names};
  std::array<Said, 3> said;
  const std::array<std::function<void()>, 3> jobs = {
      [&] { read_proto(items, find, options.keys, locale.code_page, said[0]); },
      [&] { read_proto(mobs, find, options.keys, locale.code_page, said[1]); },
      [&] { read_lists(rows, find, locale.code_page, said[2]); }};
  parallel_for(jobs.size(), [&](size_t i) { jobs[i](); });
  for (Said& part : said) {
    append(problems, std::move(part.problems), {});
    append(rows.skipped, std::move(part.skipped), {});
  }
  return rows;
}

Result<BinaryTables> find_binary_tables(const FileSource& files, std::string_view locale) {
  Diagnostics ignored;
  GRANARY_TRY(const Locale chosen, choose_locale(files, {.locale = std::string(locale)}, ignored));
  return BinaryTables{.items = find_in_client(files, chosen, "item_proto"),
                      .mobs = find_in_client(files, chosen, "mob_proto")};
}

}  // namespace granary::kinds
