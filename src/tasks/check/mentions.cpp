#include "tasks/check/mentions.hpp"

#include <algorithm>
#include <array>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/image/image.hpp"
#include "formats/metin2/lines.hpp"

namespace granary::tasks {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr size_t kMaxTextSize = size_t{128} << 20;  // In bytes.
constexpr size_t kMaxPath = 260;
constexpr size_t kMaxExtension = 6;
// Code is full of texts such as "x%d", which are no names.
constexpr size_t kShortestStart = 3;

// These are not even read. Any other file is text if it has no zero byte.
bool is_binary_name(std::string_view package) {
  constexpr auto kEndings =
      std::to_array<std::string_view>({".atr", ".dll", ".eix", ".epk", ".exe", ".gr2", ".mdatr", ".mde", ".mp3", ".msk",
                                       ".ogg", ".raw", ".spt", ".wav", ".wtr"});
  return image::has_image_extension(package) || std::ranges::contains(kEndings, extension_of(package));
}

bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }
bool is_word_character(char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '_'; }

// The index, as mentions are sought in it.
struct Targets {
  explicit Targets(const kinds::NameIndex& index) : files(index) {
    for (size_t i = 0; i < index.entries().size(); ++i) {
      extensions.insert(extension_of(index.entries()[i].name));
      by_stem.emplace_back(stem_of(index.entries()[i].name), i);
    }
    std::ranges::sort(by_stem);
  }

  const kinds::NameIndex& files;
  std::set<std::string_view> extensions;
  std::vector<std::pair<std::string_view, size_t>> by_stem;
};

// The mentions of one file.
class Scanner {
 public:
  Scanner(const Targets& targets, size_t file, const kinds::CheckedFile& checked)
      : targets_(targets), files_(targets.files), package_(files_.entries()[file].name), followed_{file} {
    for (const kinds::NamedFile& named : checked.uses) followed_.insert(named.file);
  }

  // Only those that its kind has not followed.
  std::set<size_t> scan(std::string_view text) && {
    for (size_t dot = text.find('.'); dot != kNowhere; dot = text.find('.', dot + 1)) {
      if (dot + 1 == text.size() || !is_letter(text[dot + 1])) continue;
      const std::string_view after = text.substr(dot + 1, kMaxExtension);
      const size_t end = dot + 1 + (std::ranges::find_if_not(after, is_word_character) - after.begin());
      if (!targets_.extensions.contains(to_lower(text.substr(dot, end - dot)))) continue;
      const std::string_view before = text.substr(end - std::min(end, kMaxPath), std::min(end, kMaxPath));
      add_path(trim(before.substr(before.find_last_of("\"\t\r\n") + 1)));
    }
    if (is_code_name(package_)) {
      for (const char quote : {'"', '\''}) add_strings(text, quote);
    }
    std::erase_if(found_, [&](size_t file) { return followed_.contains(file); });
    return std::move(found_);
  }

 private:
  // `text` ends with a file's name, and may start with anything.
  void add_path(std::string_view text) {
    const kinds::Resolved found = kinds::resolve_file(files_, text, package_);
    if (found.how == kinds::Found::AsNamed) {
      found_.insert(*files_.index_of(found.package));
      return;
    }
    const std::string path = package_name(text);
    const std::string_view tail = file_name_of(path);
    for (size_t start = 0; start < without_extension(tail).size(); ++start) {
      if (start == 0 || !is_word_character(tail[start - 1])) add_namesakes(tail.substr(start));
    }
  }

  // If the file's kind has followed one of them, that is the one that it means.
  void add_namesakes(std::string_view file_name) {
    std::vector<size_t> namesakes;
    for (const std::string_view name : files_.namesakes(file_name)) namesakes.push_back(*files_.index_of(name));
    if (std::ranges::any_of(namesakes, [&](size_t file) { return followed_.contains(file); })) return;
    found_.insert(namesakes.begin(), namesakes.end());
  }

  // Code puts names together: "fire" + ".mse", "digits/%d.dds", "effect/level_" + str(n). All that lies between two
  // quotes is tried, so a stray one cannot put the search out of step.
  void add_strings(std::string_view text, char quote) {
    for (const std::string_view piece : split(text, quote)) {
      if (piece.empty() || piece.size() > kMaxPath || piece.contains('\n')) continue;
      const std::string_view start = piece.substr(0, piece.find_first_of("%{"));
      const std::string name = package_name(start);
      const bool is_pattern = start.size() < piece.size();
      const bool is_folder = start.ends_with('/') || start.ends_with('\\');
      if (!name.contains('/')) {
        add_stems(name, is_pattern || name.ends_with('_'));
      } else if (is_folder) {
        add_folder(name, is_pattern);
      } else if (!files_.contains(name)) {
        add_starting_with(name);
      }
    }
  }

  void add_stems(std::string_view stem, bool or_longer) {
    if (stem.size() < (or_longer ? kShortestStart : 1)) return;
    const auto& stems = targets_.by_stem;
    for (auto entry = std::ranges::lower_bound(stems, std::pair(stem, size_t{0})); entry != stems.end(); ++entry) {
      if (or_longer ? !entry->first.starts_with(stem) : entry->first != stem) break;
      found_.insert(entry->second);
    }
  }

  void add_folder(std::string_view folder, bool at_any_depth) {
    for (const FileEntry& entry : files_.below(folder)) {
      if (at_any_depth || folder_of(entry.name) == folder) found_.insert(&entry - files_.entries().data());
    }
  }

  void add_starting_with(std::string_view start) {
    for (const FileEntry& entry : files_.starting_with(start)) found_.insert(&entry - files_.entries().data());
  }

  const Targets& targets_;
  const kinds::NameIndex& files_;
  std::string_view package_;
  std::set<size_t> followed_;
  std::set<size_t> found_;
};

std::set<size_t> mentions_in(const Targets& targets, size_t file, const kinds::CheckedFile& checked) {
  const FileEntry& entry = targets.files.entries()[file];
  if (is_binary_name(entry.name) || entry.version.size > kMaxTextSize) return {};
  const Bytes bytes = targets.files.read(entry.name).value_or(Bytes());
  Diagnostics none;
  metin2::Lines text(none);
  if (!text.open(bytes, kMaxTextSize)) return {};
  // A report that was saved in the client names every unused file.
  if (text.rest().contains(kUnnamed)) return {};
  return Scanner(targets, file, checked).scan(text.rest());
}

}  // namespace

bool is_code_name(std::string_view package) {
  return package.ends_with(".py") || package.ends_with(".lua") || package.ends_with(".quest");
}

void link_mentions(kinds::CrossChecking& checking, std::span<const kinds::CheckedFile> checked) {
  const Targets targets(checking.files);
  std::vector<std::set<size_t>> mentions(checked.size());
  parallel_for(checked.size(), [&](size_t file) { mentions[file] = mentions_in(targets, file, checked[file]); });
  for (size_t file = 0; file < checked.size(); ++file) {
    for (const size_t mentioned : mentions[file]) checking.may_link(file, checking.name(mentioned));
  }
}

}  // namespace granary::tasks
