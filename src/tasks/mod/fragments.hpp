#pragma once

// Rows and blocks that a mod wants added to the client's lists and scripts, or to the server's tables.

#include <map>

#include "kinds/name_index.hpp"
#include "kinds/table/tables.hpp"
#include "tasks/mod/download.hpp"

namespace granary::tasks {

// A list or a script, with the mod's lines in it.
class MergedText {
 public:
  struct Origin {
    std::string path;  // In the download; empty for a line of the client's.
    uint32_t line = 0;
  };

  void add(std::string_view line, Origin origin);
  const std::string& text() const { return text_; }
  // Null unless that line of the text is the mod's.
  const Origin* origin_of(uint32_t line) const;

 private:
  std::string text_;
  std::vector<Origin> origins_;
};

struct Fragment {
  std::string path;    // In the download.
  std::string target;  // A package, or the name of a server's table.
  size_t entries = 0;  // Rows or blocks; for a file of another kind, lines.
};

struct Merges {
  std::vector<Fragment> fragments;
  std::map<std::string, MergedText> files;  // By package.
  std::map<std::string, MergedText> dumps;  // By name, such as "item_proto.txt".
  Diagnostics findings;                     // About what copying would lose.

  bool has_fragment(std::string_view path) const;
};

// Finds the fragments among `files`, by their names or by what they hold. A fragment keeps its package only if it has
// the name of the client's file, and so would be copied over it.
Merges merge_fragments(std::span<ModFile> files, const kinds::NameIndex& client, const kinds::TableFiles& tables);

}  // namespace granary::tasks
