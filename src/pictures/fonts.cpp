#include "pictures/fonts.hpp"

#include <algorithm>
#include <fstream>
#include <map>

#include "base/byte_reader.hpp"
#include "base/os/system.hpp"
#include "base/text.hpp"

namespace granary::pictures {
namespace {

namespace fs = std::filesystem;

// A font that has these letters is taken to have their script.
constexpr auto kScripts = std::to_array<std::u16string_view>({u"ğışİăĂșțȘȚłőř", u"жЯ", u"가한힘"});

// Parts of file names, the best first: faces that suit ImGui's own, and each system's usual Korean one.
constexpr auto kFavourites =
    std::to_array<std::string_view>({"dejavusansmono.", "mono-regular", "consola.", "menlo.", "malgun.",
                                     "sanscjk-regular", "gothic.", "gothicneo.", "sans-regular", "sans.", "regular"});

template <class T>
T big_endian(ByteReader& reader) {
  return std::byteswap(reader.read<T>());
}

// Reads little of a TrueType or OpenType file, since a system may have thousands. Of a collection, the first font.
class FontFile {
 public:
  explicit FontFile(const Path& path) : stream_(path, std::ios::binary) {
    std::error_code problem;
    size_ = fs::file_size(path, problem);
    if (!problem) read_directory();
  }

  // The ranges of letters in its 16-bit Unicode map. None if ImGui could not draw them.
  std::vector<std::pair<char16_t, char16_t>> letters() {
    const auto has = [&](const char* name) { return tables_.contains(name); };
    const bool has_outlines = (has("glyf") && has("loca")) || has("CFF ");
    if (!has_outlines || !std::ranges::all_of(std::array{"cmap", "head", "hhea", "hmtx"}, has)) return {};

    const Bytes maps = read(tables_["cmap"]);
    ByteReader directory(maps);
    directory.skip(2);
    for (auto left = big_endian<uint16_t>(directory); left > 0 && directory.ok(); --left) {
      const auto platform = big_endian<uint16_t>(directory);
      const auto encoding = big_endian<uint16_t>(directory);
      ByteReader map(maps);
      map.seek(big_endian<uint32_t>(directory));
      const bool is_unicode = platform == 0 || (platform == 3 && encoding == 1);
      if (is_unicode && big_endian<uint16_t>(map) == 4) return segments_of(map);
    }
    return {};
  }

 private:
  struct Extent {
    uint64_t offset = 0;
    uint64_t size = 0;
  };

  // `map` stands after the number of its format, 4.
  static std::vector<std::pair<char16_t, char16_t>> segments_of(ByteReader& map) {
    map.skip(4);
    std::vector<std::pair<char16_t, char16_t>> segments(big_endian<uint16_t>(map) / 2);
    map.skip(6);
    for (auto& [first, last] : segments) last = big_endian<uint16_t>(map);
    map.skip(2);
    for (auto& [first, last] : segments) first = big_endian<uint16_t>(map);
    if (!map.ok()) segments.clear();
    return segments;
  }

  // Empty unless all of it is there.
  Bytes read(Extent extent) {
    if (!fits(extent.offset, extent.size, size_)) return {};
    Bytes bytes(extent.size);
    stream_.seekg(static_cast<std::streamoff>(extent.offset));
    stream_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    return stream_ ? bytes : Bytes();
  }

  uint32_t word_at(uint64_t offset) {
    const Bytes bytes = read({.offset = offset, .size = 4});
    ByteReader reader(bytes);
    return big_endian<uint32_t>(reader);
  }

  // ImGui trusts a font, so one that is cut short gets no tables.
  void read_directory() {
    const uint64_t start = as_text(read({.size = 4})) == "ttcf" ? word_at(12) : 0;
    const Bytes records = read({.offset = start + 12, .size = uint64_t{16} * (word_at(start + 4) >> 16)});
    for (ByteReader reader(records); reader.remaining() > 0;) {
      Extent& table = tables_[std::string(reader.text(4))];
      reader.skip(4);
      table.offset = big_endian<uint32_t>(reader);
      table.size = big_endian<uint32_t>(reader);
      if (fits(table.offset, table.size, size_)) continue;
      tables_.clear();
      return;
    }
  }

  std::ifstream stream_;
  uint64_t size_ = 0;
  std::map<std::string, Extent> tables_;
};

// The favourites first.
std::vector<Path> fonts_below(std::span<const Path> folders) {
  std::vector<std::pair<ptrdiff_t, Path>> ranked;
  for (const Path& folder : folders) {
    std::error_code problem;
    fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, problem);
    for (; !problem && entry != fs::recursive_directory_iterator(); entry.increment(problem)) {
      const std::string name = to_lower(to_text(entry->path().filename()));
      if (!name.ends_with(".ttf") && !name.ends_with(".otf") && !name.ends_with(".ttc")) continue;
      if (std::error_code ignored; !entry->is_regular_file(ignored)) continue;
      const auto favourite = std::ranges::find_if(kFavourites, [&](auto part) { return name.contains(part); });
      ranked.emplace_back(favourite - kFavourites.begin(), entry->path());
    }
  }
  std::ranges::sort(ranked);
  std::vector<Path> fonts;
  fonts.reserve(ranked.size());
  for (auto& [rank, path] : ranked) fonts.push_back(std::move(path));
  return fonts;
}

}  // namespace

std::vector<Path> font_folders() {
  std::vector<Path> folders{"/usr/share/fonts", "/usr/local/share/fonts", "/System/Library/Fonts", "/Library/Fonts"};
  const auto add = [&](std::string_view base, std::string_view below) {
    if (base.empty()) return;
    const Path folder = to_path(base) / to_path(below);
    if (!std::ranges::contains(folders, folder)) folders.push_back(folder);
  };
  add(os::variable("WINDIR"), "Fonts");
  add(os::variable("XDG_DATA_HOME"), "fonts");
  for (const char* below : {".local/share/fonts", ".fonts", "Library/Fonts"}) add(os::variable("HOME"), below);
  const std::string shared = os::variable("XDG_DATA_DIRS");
  for (const std::string_view base : split(shared, ':')) add(base, "fonts");
  return folders;
}

std::vector<Path> fallback_fonts(std::span<const Path> folders) {
  std::vector<std::u16string_view> missing(kScripts.begin(), kScripts.end());
  std::vector<Path> chosen;
  for (const Path& path : fonts_below(folders)) {
    const auto ranges = FontFile(path).letters();
    const auto has_letter = [&](char16_t letter) {
      return std::ranges::any_of(ranges, [&](auto range) { return range.first <= letter && letter <= range.second; });
    };
    const auto has_script = [&](std::u16string_view script) { return std::ranges::all_of(script, has_letter); };
    if (std::erase_if(missing, has_script) > 0) chosen.push_back(path);
    if (missing.empty()) break;
  }
  return chosen;
}

}  // namespace granary::pictures
