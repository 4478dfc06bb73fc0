#include "content/check/listing.hpp"

#include <algorithm>
#include <bit>

#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/metin2/references.hpp"

namespace granary::content {
namespace {

uint64_t letters_of(std::string_view text) {
  uint64_t letters = 0;
  for (const char c : text)
    letters |= uint64_t{1} << (c >= 'a' && c <= 'z' ? c - 'a' : 26 + static_cast<uint8_t>(c) % 38);
  return letters;
}

size_t shared_length(std::string_view a, std::string_view b) {
  const auto head = std::ranges::mismatch(a, b).in1 - a.begin();
  return head + (std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin());
}

// Rules out names that are close but no slip of the hand: x.gr2 for x.dds, hair_1 for hair_6, or _leg for _arm.
bool could_be_slip(std::string_view a, std::string_view b) {
  const std::string_view extension = extension_of(a);
  if (extension != extension_of(b)) {
    const bool both_sound = metin2::ends_like_a_file(a) && metin2::ends_like_a_file(b);
    return stem_of(a) == stem_of(b) && !both_sound && shared_length(extension, extension_of(b)) + 2 >= extension.size();
  }
  if (a.size() != b.size()) return true;
  const auto same_but_digits = [](char x, char y) { return x == y || (x >= '0' && x <= '9' && y >= '0' && y <= '9'); };
  return !std::ranges::equal(a, b, same_but_digits) && shared_length(a, b) + 3 != a.size();
}

}  // namespace

Listing::Listing(const FileSource& files, std::vector<FileEntry> entries)
    : files_(files), entries_(std::move(entries)) {
  by_folder_.reserve(entries_.size());
  for (const FileEntry& entry : entries_) {
    const std::string_view file = file_name_of(entry.name);
    by_folder_.push_back({entry.name, folder_of(entry.name), file, letters_of(file)});
  }
  by_file_ = by_folder_;
  std::ranges::stable_sort(by_folder_, {}, &Name::folder);
  std::ranges::stable_sort(by_file_, {}, &Name::file);
}

std::span<const FileEntry> Listing::entries_from(std::string_view name) const {
  return {std::ranges::lower_bound(entries_, name, {}, [](const FileEntry& e) { return std::string_view(e.name); }),
          entries_.end()};
}

std::optional<size_t> Listing::index_of(std::string_view name) const {
  const std::span<const FileEntry> rest = entries_from(name);
  if (rest.empty() || rest[0].name != name) return std::nullopt;
  return entries_.size() - rest.size();
}

std::optional<FileVersion> Listing::version(std::string_view name) const {
  return index_of(name).transform([&](size_t index) { return entries_[index].version; });
}

Result<std::vector<FileEntry>> Listing::list(std::string_view folder, Diagnostics& /*problems*/) const {
  const std::string prefix = join_name(folder, "");
  const std::span<const FileEntry> rest = entries_from(prefix);
  const auto end = std::ranges::partition_point(rest, [&](const FileEntry& e) { return e.name.starts_with(prefix); });
  return std::vector<FileEntry>(rest.begin(), end);
}

std::vector<std::string_view> Listing::namesakes(std::string_view file_name) const {
  std::vector<std::string_view> names;
  for (const Name& name : std::ranges::equal_range(by_file_, file_name, {}, &Name::file)) names.push_back(name.whole);
  return names;
}

std::string_view Listing::similar_in_folder(std::string_view name) const {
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

std::string Listing::near_match(const Resolved& missed) const {
  if (missed.searched.empty()) return {};
  const std::string& wanted = missed.searched.front();
  for (size_t cut = folder_of(wanted).size() + 2; cut < without_extension(wanted).size(); ++cut) {
    if (std::string with_slash = std::string(wanted).insert(cut, 1, '/'); contains(with_slash)) return with_slash;
  }
  std::string similar;
  for (const std::string& place : missed.searched) {
    const std::string_view file = similar.empty() ? similar_in_folder(place) : "";
    if (!file.empty()) similar = join_name(folder_of(place), file);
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

std::string Listing::suggestion(const Resolved& missed) const {
  const std::string near = near_match(missed);
  return near.empty() ? "" : "; did you mean " + near + '?';
}

Diagnostic Listing::missing(const Code& code, Severity severity, std::string_view noun,
                            const metin2::Reference& reference, const Resolved& missed,
                            std::string_view referrer) const {
  return error(code, "the {} {} is missing; {}{}", noun, reference.path, missed.places(), suggestion(missed))
      .as(severity)
      .in(referrer)
      .at_line(reference.line);
}

}  // namespace granary::content
