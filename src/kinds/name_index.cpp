#include "kinds/name_index.hpp"

#include <algorithm>
#include <bit>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/metin2/references.hpp"

namespace granary::kinds {
namespace {

// Each small letter has a bit of its own, and all other characters share the rest.
uint64_t letters_of(std::string_view text) {
  constexpr int kLetters = 26;
  uint64_t letters = 0;
  for (const char c : text) {
    const bool is_letter = c >= 'a' && c <= 'z';
    const int bit = is_letter ? c - 'a' : kLetters + static_cast<uint8_t>(c) % (64 - kLetters);
    letters |= uint64_t{1} << bit;
  }
  return letters;
}

// The characters that are alike at the start, and those at the end.
size_t shared_length(std::string_view a, std::string_view b) {
  const auto head = std::ranges::mismatch(a, b).in1 - a.begin();
  const auto tail = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
  return head + tail;
}

bool differ_only_in_digits(std::string_view a, std::string_view b) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  return std::ranges::equal(a, b, [&](char x, char y) { return x == y || (is_digit(x) && is_digit(y)); });
}

// Rules out names that are close but no slip of the hand: x.gr2 for x.dds, hair_1 for hair_6, or _leg for _arm.
bool could_be_slip(std::string_view a, std::string_view b) {
  const std::string_view extension = extension_of(a);
  if (extension != extension_of(b)) {
    const bool both_are_real = metin2::ends_like_a_file(a) && metin2::ends_like_a_file(b);
    const bool endings_are_close = shared_length(extension, extension_of(b)) + 2 >= extension.size();
    return stem_of(a) == stem_of(b) && !both_are_real && endings_are_close;
  }
  // Items' files are numbered, and all numbers look alike: only a name that lacks one of its five digits is a slip.
  const auto is_number = [](std::string_view name) {
    return stem_of(name).find_first_not_of("0123456789") == std::string_view::npos;
  };
  if (a.size() != b.size() && is_number(a) && is_number(b)) {
    constexpr size_t kDigits = 5;
    return stem_of(a).size() < kDigits && a.size() + 1 == b.size() && shared_length(a, b) >= a.size();
  }
  if (a.size() != b.size()) return true;
  const bool swaps_a_word = shared_length(a, b) + 3 == a.size();
  return !differ_only_in_digits(a, b) && !swaps_a_word;
}

}  // namespace

NameIndex::NameIndex(const FileSource& files, std::vector<FileEntry> entries, IsLocked is_locked)
    : files_(files), entries_(std::move(entries)), is_locked_(std::move(is_locked)) {
  by_folder_.reserve(entries_.size());
  for (const FileEntry& entry : entries_) {
    const std::string_view file = file_name_of(entry.name);
    by_folder_.push_back({entry.name, folder_of(entry.name), file, letters_of(file)});
  }
  by_file_ = by_folder_;
  std::ranges::stable_sort(by_folder_, {}, &Name::folder);
  std::ranges::stable_sort(by_file_, {}, &Name::file);
}

std::span<const FileEntry> NameIndex::entries_from(std::string_view name) const {
  return {std::ranges::lower_bound(entries_, name, {}, [](const FileEntry& e) { return std::string_view(e.name); }),
          entries_.end()};
}

std::optional<size_t> NameIndex::index_of(std::string_view name) const {
  const std::span<const FileEntry> rest = entries_from(name);
  if (rest.empty() || rest[0].name != name) return std::nullopt;
  return entries_.size() - rest.size();
}

std::optional<FileVersion> NameIndex::version(std::string_view name) const {
  return index_of(name).transform([&](size_t index) { return entries_[index].version; });
}

std::span<const FileEntry> NameIndex::starting_with(std::string_view prefix) const {
  const std::span<const FileEntry> rest = entries_from(prefix);
  const auto end = std::ranges::partition_point(rest, [&](const FileEntry& e) { return e.name.starts_with(prefix); });
  return {rest.begin(), end};
}

std::span<const FileEntry> NameIndex::below(std::string_view folder) const {
  return starting_with(join_name(folder, ""));
}

Result<std::vector<FileEntry>> NameIndex::list(std::string_view folder, Diagnostics& /*problems*/) const {
  const std::span<const FileEntry> entries = below(folder);
  return std::vector<FileEntry>(entries.begin(), entries.end());
}

std::vector<std::string_view> NameIndex::namesakes(std::string_view file_name) const {
  std::vector<std::string_view> names;
  for (const Name& name : std::ranges::equal_range(by_file_, file_name, {}, &Name::file)) names.push_back(name.whole);
  return names;
}

std::string_view NameIndex::similar_in_folder(std::string_view name) const {
  // A slip changes up to three characters, and each adds or removes at most one kind.
  constexpr int kMostNewLetters = 3;
  const std::string_view file = file_name_of(name);
  const uint64_t letters = letters_of(file);
  std::vector<std::string_view> files;
  for (const Name& other : std::ranges::equal_range(by_folder_, folder_of(name), {}, &Name::folder)) {
    if (std::max(std::popcount(letters & ~other.letters), std::popcount(other.letters & ~letters)) > kMostNewLetters) {
      continue;
    }
    if (could_be_slip(file, other.file)) files.push_back(other.file);
  }
  return nearest_match(file, files);
}

std::string NameIndex::near_match(const Resolved& missed) const {
  if (missed.searched.empty()) return {};
  const std::string& wanted = missed.searched.front();
  for (size_t cut = folder_of(wanted).size() + 2; cut < without_extension(wanted).size(); ++cut) {
    if (std::string with_slash = std::string(wanted).insert(cut, 1, '/'); contains(with_slash)) return with_slash;
  }
  std::string similar;
  for (const std::string& place : missed.searched) {
    const std::string_view file = similar_in_folder(place);
    if (file.empty()) continue;
    similar = join_name(folder_of(place), file);
    break;
  }
  const auto same = std::ranges::equal_range(by_file_, file_name_of(wanted), {}, &Name::file);
  if (same.empty()) return similar;
  // Every monster has a wait.msa, which says nothing; a name that is nearly unique has probably moved.
  constexpr size_t kMostNamesakes = 3;
  if (same.size() > kMostNamesakes && !similar.empty()) return similar;
  const bool is_one_slip =
      shared_length(file_name_of(similar), file_name_of(wanted)) + 1 >= file_name_of(wanted).size();
  if (is_one_slip) return similar;
  return std::string(std::ranges::max(same, {}, [&](const Name& n) { return shared_length(n.whole, wanted); }).whole);
}

Diagnostic NameIndex::fault(const Need& need, const Reference& reference, const Resolved& found,
                            std::string_view referrer) const {
  if (found) {
    return warning(kFoundByFallback, "the {} {} is not there, and only {} is used in its place", need.noun,
                   reference.path, found.package)
        .in(referrer)
        .at_line(reference.line);
  }
  Diagnostic finding = missing(need, reference, found, referrer);
  finding.message += did_you_mean(near_match(found));
  return finding;
}

std::string_view suggestion_in(const Diagnostic& finding) {
  constexpr std::string_view kStart = "; did you mean ";
  std::string_view message = finding.message;
  const size_t start = message.rfind(kStart);
  if (start == std::string_view::npos || !message.ends_with('?')) return {};
  message.remove_suffix(1);
  return message.substr(start + kStart.size());
}

}  // namespace granary::kinds
