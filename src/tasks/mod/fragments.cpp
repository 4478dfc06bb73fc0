#include "tasks/mod/fragments.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/metin2/references.hpp"
#include "formats/metin2/rows.hpp"
#include "kinds/actor/script.hpp"
#include "tasks/mod/codes.hpp"
#include "tasks/mod/script_blocks.hpp"

namespace granary::tasks {
namespace {

using Lines = std::vector<TextLine>;
using Keys = std::set<std::string>;

bool starts_with_digit(std::string_view text) { return !text.empty() && text[0] >= '0' && text[0] <= '9'; }

std::vector<std::string> words_of(std::string line) {
  std::ranges::replace(line, '\t', ' ');
  std::vector<std::string> words;
  for (const std::string_view word : split(line, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

// Forums turn its tabs into spaces. Such a row is taken too, so that the list's reader says what is wrong with it.
bool is_item_list_row(std::string_view line) {
  if (!starts_with_digit(line)) return false;
  const std::vector<std::string> words = words_of(std::string(line));
  return words.size() >= 3 && metin2::vnum_from(words[0]) && std::ranges::any_of(words, metin2::ends_like_a_file) &&
         words[1].find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == std::string::npos;
}

// A number and a tab, or a number and one word: a step of the instructions is neither.
bool may_be_row(std::string_view line) {
  const std::vector<std::string> words = words_of(std::string(line));
  return words.size() >= 2 && metin2::vnum_from(words[0]) && (line[words[0].size()] == '\t' || words.size() == 2);
}

bool is_item_dump_row(std::string_view line) {
  const std::vector<std::string_view> cells = split(line, '\t');
  return starts_with_digit(line) && cells.size() >= 3 && cells[2].starts_with("ITEM_");
}

bool is_xml_row(std::string_view line) { return line.starts_with('<') && to_lower(line).contains(" vnum="); }

// A file with a row for each number.
struct ListKind {
  std::string_view stem;
  std::string kinds::TableFiles::* in_client;
  bool is_dump = false;                             // It is the server's, and the client has it only in another form.
  bool (*is_row)(std::string_view line) = nullptr;  // If a row is known by its look, in a file of any name.
};

constexpr std::array<ListKind, 9> kLists{{
    {.stem = "item_list", .in_client = &kinds::TableFiles::item_list, .is_row = is_item_list_row},
    {.stem = "npclist", .in_client = &kinds::TableFiles::race_list},
    {.stem = "itemdesc", .in_client = &kinds::TableFiles::descriptions},
    {.stem = "item_scale", .in_client = &kinds::TableFiles::scales},
    {.stem = "shiningtable", .in_client = &kinds::TableFiles::glows},
    {.stem = "item_proto", .in_client = &kinds::TableFiles::items, .is_dump = true, .is_row = is_item_dump_row},
    {.stem = "mob_proto", .in_client = &kinds::TableFiles::mobs, .is_dump = true},
    {.stem = "item_names", .in_client = &kinds::TableFiles::item_names, .is_dump = true},
    {.stem = "mob_names", .in_client = &kinds::TableFiles::mob_names, .is_dump = true},
}};

// Its number. The rows of npclist.txt that move a name all have the number 0.
std::string key_of(std::string_view row) {
  const std::string_view number = row.substr(0, row.find_first_not_of("0123456789"));
  if (number != "0") return std::string(number);
  const std::string_view rest = trim(row.substr(1));
  return to_lower(rest.substr(0, rest.find_first_of(" \t")));
}

Lines rows_among(Lines lines) {
  std::erase_if(lines, [](const TextLine& line) { return !starts_with_digit(line.text); });
  return lines;
}

Keys keys_of(const Lines& rows) {
  Keys keys;
  for (const TextLine& row : rows) keys.insert(key_of(row.text));
  return keys;
}

Keys keys_of(const std::vector<ScriptEntry>& entries) {
  Keys keys;
  for (const ScriptEntry& entry : entries) keys.insert(entry.kind + entry.index);
  return keys;
}

// Those that are known by their look; for any other list, those after a line that names it.
Lines rows_in_notes(const ListKind& list, const Lines& lines) {
  Lines rows;
  bool is_its_turn = false;
  for (const TextLine& line : lines) {
    if (list.is_row != nullptr ? list.is_row(line.text) : is_its_turn && may_be_row(line.text)) {
      rows.push_back(line);
      continue;
    }
    const std::string text = to_lower(line.text);
    if (text.contains(list.stem)) {
      is_its_turn = true;
    } else if (std::ranges::any_of(kLists, [&](const ListKind& other) { return text.contains(other.stem); }) ||
               text.contains(".txt") || text.contains(".msm")) {
      is_its_turn = false;
    }
  }
  return rows;
}

bool may_hold_fragments(std::string_view path) {
  const std::string_view extension = extension_of(path);
  return extension == ".txt" || extension == ".msm" || extension == ".md" || extension == ".xml" || extension == ".py";
}

class Merger {
 public:
  Merger(const kinds::NameIndex& client, const kinds::TableFiles& tables) : client_(client), tables_(tables) {}

  void add(ModFile& file) {
    if (!may_hold_fragments(file.path)) return;
    const Lines lines = lines_of(file.read());
    const auto is_named = [&](const ListKind& list) { return stem_of(file.path).contains(list.stem); };
    if (const auto list = std::ranges::find_if(kLists, is_named); list != kLists.end() && !file.path.ends_with(".py")) {
      add_list(file, *list, lines);
    } else if (kinds::is_script_name(file.path)) {
      add_script(file, lines);
    } else if (client_.contains(file.package)) {
      compare_lengths(file, lines);
    } else if (!file.path.ends_with(".py")) {
      add_notes(file, lines);
    }
  }

  Merges finish() && {
    for (const auto& [target, keys] : added_keys_) {
      for (const TextLine& row : rows_among(lines_of(client_.read(target)))) {
        if (!keys.contains(key_of(row.text))) merges_.files[target].add(row.text, {});
      }
    }
    for (const auto& [target, entries] : added_entries_) {
      merges_.files[target] = with_entries(lines_of(client_.read(target)), entries);
    }
    return std::move(merges_);
  }

 private:
  // Warns of what copying it would lose. Gives whether it has less than half of what the client's file has.
  bool is_fragment(const ModFile& file, const Keys& ours, const Keys& theirs, std::string_view noun) {
    const size_t lost = std::ranges::count_if(theirs, [&](const std::string& key) { return !ours.contains(key); });
    const bool is_small = 2 * lost >= theirs.size() && lost != 0;
    if (lost != 0) {
      merges_.findings.push_back(
          warning(is_small ? kModFragment : kModDrops,
                  "{}copied over {}, it would overwrite the whole file, and {} of {} {} would be lost",
                  is_small ? "it is only a fragment: " : "", file.package, lost, theirs.size(), noun)
              .in(file.path));
    }
    return is_small;
  }

  void add_list(ModFile& file, const ListKind& list, const Lines& lines) {
    const std::string& chosen = tables_.*list.in_client;
    if (!client_.contains(file.package) && client_.contains(chosen)) {
      file.package = file_name_of(file.path) == file_name_of(chosen) ? chosen : "";
    }
    const Lines rows = rows_among(lines);
    const bool would_overwrite = client_.contains(file.package);
    const bool is_small =
        would_overwrite &&
        is_fragment(file, keys_of(rows), keys_of(rows_among(lines_of(client_.read(file.package)))), "rows");
    if (list.is_dump) {
      if (!would_overwrite) file.package.clear();
      add_dump(file, list, lines);
    } else if (chosen.empty()) {
      // The client has no such list, so this one is all that there is.
      if (file.package.empty()) file.package = std::string(list.stem) + ".txt";
    } else if (is_small || !would_overwrite) {
      add_rows(file, would_overwrite ? file.package : chosen, rows);
    }
  }

  void add_rows(const ModFile& file, const std::string& target, const Lines& rows) {
    merges_.fragments.push_back({.path = file.path, .target = target, .entries = rows.size()});
    // The same rows may come again, for another language or in the instructions.
    Keys& added = added_keys_[target];
    for (const TextLine& row : rows) {
      if (!added.contains(key_of(row.text))) merges_.files[target].add(row.text, {file.path, row.number});
    }
    added.merge(keys_of(rows));
  }

  void add_dump(const ModFile& file, const ListKind& list, Lines lines) {
    const bool is_xml = std::ranges::any_of(lines, is_xml_row, &TextLine::text);
    if (!is_xml) lines = rows_among(std::move(lines));
    const std::string target = std::string(list.stem) + (is_xml ? ".xml" : ".txt");
    const size_t rows = is_xml ? std::ranges::count_if(lines, is_xml_row, &TextLine::text) : lines.size();
    merges_.fragments.push_back({.path = file.path, .target = target, .entries = rows});
    for (const TextLine& line : lines) merges_.dumps[target].add(line.text, {file.path, line.number});
  }

  // The client's script that a text speaks of: a player's by its race, and any other by its whole name.
  std::string script_named_in(std::string_view text) const {
    const std::string name = package_name(text);
    for (const std::string_view race : kinds::kRaces) {
      if (name.contains(race)) return kinds::script_of_race(client_, race);
    }
    const size_t end = name.find(".msm");
    const std::string_view before =
        end == std::string::npos ? without_extension(name) : std::string_view(name).substr(0, end);
    const std::vector<std::string_view> scripts =
        client_.namesakes(std::string(before.substr(before.find_last_of("/ \t\"'") + 1)) + ".msm");
    return scripts.size() == 1 ? std::string(scripts.front()) : "";
  }

  void add_script(ModFile& file, const Lines& lines) {
    const std::vector<ScriptEntry> entries = entries_of(lines, file.path);
    const bool is_whole = names_a_base_model(lines);
    if (!client_.contains(file.package)) {
      if (is_whole || entries.empty()) return;
      const std::string target = script_named_in(file.path);
      file.package = file_name_of(target) == file_name_of(file.path) ? target : "";
      if (file.package.empty()) {
        add_entries(file, target, entries);
        return;
      }
    }
    const Lines theirs = lines_of(client_.read(file.package));
    Keys offered = keys_of(entries_of(theirs, {}));
    // A monster's only shape is its look, which a whole script may give in another way.
    if (is_whole && offered.size() == 1) offered.clear();
    if (is_fragment(file, keys_of(entries), offered, "shapes and hair")) {
      add_entries(file, file.package, entries);
    } else if (!is_whole && !entries.empty() && names_a_base_model(theirs)) {
      report_fragment(file, "which names the base model");
      add_entries(file, file.package, entries);
    }
  }

  void add_entries(const ModFile& file, const std::string& target, std::span<const ScriptEntry> entries) {
    merges_.fragments.push_back({.path = file.path, .target = target, .entries = entries.size()});
    if (target.empty()) {
      merges_.findings.push_back(warning(kModUnplaced,
                                         "it has {} for a script that is not named, or is not in the client",
                                         count_of(entries.size(), "block"))
                                     .in(file.path));
    } else {
      added_entries_[target].append_range(entries);
    }
  }

  // Instructions often hold the rows and blocks themselves, each after the name of its file.
  void add_notes(ModFile& file, const Lines& lines) {
    const size_t earlier = merges_.fragments.size();
    for (const ListKind& list : kLists) {
      Lines rows = rows_in_notes(list, lines);
      if (rows.empty() && list.stem == "item_proto") {
        std::ranges::copy_if(lines, std::back_inserter(rows), is_xml_row, &TextLine::text);
      }
      if (rows.empty()) continue;
      const std::string& chosen = tables_.*list.in_client;
      if (list.is_dump) {
        add_dump(file, list, rows);
      } else {
        add_rows(file, chosen.empty() ? std::string(list.stem) + ".txt" : chosen, rows);
      }
    }
    std::map<std::string, std::vector<ScriptEntry>> by_script;
    for (ScriptEntry& entry : entries_of(lines, file.path)) {
      by_script[script_named_in(entry.heading.empty() ? file.path : entry.heading)].push_back(std::move(entry));
    }
    for (const auto& [script, entries] : by_script) add_entries(file, script, entries);
    if (merges_.fragments.size() != earlier) file.package.clear();
  }

  // Mods give the lines to change in Python, or in a list that is not read, under that file's own name.
  void compare_lengths(const ModFile& file, const Lines& lines) {
    if (stem_of(file.package).starts_with("area")) return;  // A sector may well lose most of its objects.
    const size_t theirs = lines_of(client_.read(file.package)).size();
    if (2 * lines.size() >= theirs) return;
    report_fragment(file, "which has " + count_of(theirs, "line"));
    merges_.fragments.push_back({.path = file.path, .target = file.package, .entries = lines.size()});
  }

  void report_fragment(const ModFile& file, std::string_view loss) {
    merges_.findings.push_back(warning(kModFragment,
                                       "it is only a fragment: copied over {}, it would overwrite the whole file, {}",
                                       file.package, loss)
                                   .in(file.path));
  }

  const kinds::NameIndex& client_;
  const kinds::TableFiles& tables_;
  Merges merges_;
  std::map<std::string, Keys> added_keys_;  // By list.
  std::map<std::string, std::vector<ScriptEntry>> added_entries_;
};

}  // namespace

void MergedText::add(std::string_view line, Origin origin) {
  text_.append(line).push_back('\n');
  origins_.push_back(std::move(origin));
}

const MergedText::Origin* MergedText::origin_of(uint32_t line) const {
  if (line == 0 || line > origins_.size() || origins_[line - 1].path.empty()) return nullptr;
  return &origins_[line - 1];
}

bool Merges::has_fragment(std::string_view path) const {
  return std::ranges::contains(fragments, path, &Fragment::path);
}

Merges merge_fragments(std::span<ModFile> files, const kinds::NameIndex& client, const kinds::TableFiles& tables) {
  Merger merger(client, tables);
  for (ModFile& file : files) merger.add(file);
  return std::move(merger).finish();
}

}  // namespace granary::tasks
