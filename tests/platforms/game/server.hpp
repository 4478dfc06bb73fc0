#pragma once

// A client on the disk, cooked for the game, and a reader of the result that shares no code with the writer.

#include <map>

#include <gmock/gmock.h>

#include "support/checks.hpp"
#include "support/pack_writer.hpp"
#include "tasks/project.hpp"

namespace granary::test {

// Contents by name.
using Files = std::map<std::string, std::string>;

Files files_in(const Path& folder);

struct StockEntry {
  std::string path;
  metin2::Storage storage = metin2::Storage::Plain;
  std::string stored;
  std::string file;  // "locked" if it needs another key than kDataKey.
};

// Decodes with liblzo, and fails the test wherever the pair departs from the stock layout. `stem` has no extension.
std::vector<StockEntry> read_stock_pack(const Path& stem);
Files contents_of(const Path& stem);

class Server {
 public:
  TempFolder folder;
  Path root = folder / "client";
  Path output = folder / "out";
  std::string keys;  // The path of the file, if any.
  cook::CookOptions options;
  Disk* disk = &real_disk();
  cook::PlatformReport report;  // Of the last cook.

  void put(std::string_view name, std::string_view text) const { write_text(root / to_path(name), text); }
  void use_keys();

  cook::Project project();
  Result<cook::CookReport> try_cook();
  // Gives the files that it wrote.
  std::vector<std::string> cook();
  // Fails the test unless a first cook gives the same files.
  void expect_clean();

  Path shipped(std::string_view name) const { return output / "game/pack" / to_path(name); }
  Files pack(std::string_view name) const { return contents_of(shipped(name)); }
  std::string order() const { return read_text(shipped("Index")); }
  // The last cook's diagnostics, as "code file".
  std::vector<std::string> problems() const;

 private:
  tasks::OpenProject opened_;
};

}  // namespace granary::test
