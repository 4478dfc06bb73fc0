#pragma once

// Which files a client's tables are, and their rows as they stand in them.

#include "formats/metin2/tables.hpp"
#include "kinds/table/tables.hpp"

namespace granary::kinds {

inline constexpr std::string_view kLocaleFolder = "locale";

// The folders in that one which have tables, sorted.
std::vector<std::string> list_locales(const FileSource& files);
// Where forks move the lists to, out of the language's folder; in the order of the search.
std::vector<std::string> shared_table_folders();

struct TableRows {
  std::string locale;
  TableFiles files;
  metin2::ItemTable items;
  std::vector<metin2::MobRecord> mobs;
  std::vector<metin2::NameRow> item_names;
  std::vector<metin2::NameRow> mob_names;
  std::vector<metin2::NameRow> descriptions;
  std::vector<metin2::ItemListRow> item_list;
  std::vector<metin2::RaceRow> race_list;
  std::vector<metin2::ScaleRow> scales;
  std::vector<metin2::GlowRow> glows;
  Diagnostics skipped;  // About single rows.
};

// Its problems and failures are those of load_tables.
Result<TableRows> read_table_rows(const FileSource& files, const TableOptions& options, Diagnostics& problems);

// The packages of the binary item_proto and mob_proto; empty where there is none.
struct BinaryTables {
  std::string items;
  std::string mobs;
};
Result<BinaryTables> find_binary_tables(const FileSource& files, std::string_view locale);

}  // namespace granary::kinds
