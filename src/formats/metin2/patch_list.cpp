#include "formats/metin2/patch_list.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/byte_order_mark.hpp"
#include "base/byte_writer.hpp"
#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/json_writer.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/metin2/codes.hpp"
#include "formats/metin2/compress.hpp"

namespace granary::metin2 {
namespace {

// In tenths of a microsecond from the start of 1601.
uint64_t to_file_time(int64_t unix_ns) {
  constexpr uint64_t kStartOf1970 = 116'444'736'000'000'000;
  return kStartOf1970 + static_cast<uint64_t>(std::max<int64_t>(unix_ns, 0)) / 100;
}

std::string with_slash(std::string path, char from, char to) {
  std::ranges::replace(path, from, to);
  return path;
}

std::optional<uint64_t> decimal(std::string_view digits) {
  uint64_t number = 0;
  const char* end = std::to_address(digits.end());
  const auto [stop, problem] = std::from_chars(std::to_address(digits.begin()), end, number);
  if (problem != std::errc() || stop != end) return std::nullopt;
  return number;
}

// The path comes last, and may have spaces.
std::optional<PatchEntry> read_crclist_line(std::string_view line) {
  const std::vector<std::string_view> words = split(line, ' ');
  if (words.size() < 5) return std::nullopt;
  const auto size = decimal(words[1]);
  const auto high = decimal(words[2]);
  const auto low = decimal(words[3]);
  if (!size || !high || !low) return std::nullopt;
  return PatchEntry{.path = with_slash(std::string(words[4].begin(), line.end()), '\\', '/'),
                    .size = *size,
                    .sum = std::string(words[0]),
                    .file_time = *high << 32 | *low};
}

std::optional<PatchEntry> read_patchlist_line(std::string_view line) {
  const std::vector<std::string_view> words = split(line, ' ');
  const auto size = words.size() == 3 ? decimal(words[2]) : std::nullopt;
  if (!size) return std::nullopt;
  return PatchEntry{.path = std::string(words[0]), .size = *size, .sum = std::string(words[1])};
}

std::vector<PatchEntry> read_json(std::string_view text) {
  std::vector<PatchEntry> entries;
  nlohmann::json list = nlohmann::json::parse(text, nullptr, false);
  if (!list.is_array()) return entries;
  for (nlohmann::json& item : list) {
    if (!item.is_object() || !item["fileName"].is_string() || !item["hash"].is_string()) continue;
    if (!item["size"].is_number_unsigned()) continue;
    entries.push_back({.path = item["fileName"], .size = item["size"], .sum = item["hash"]});
  }
  return entries;
}

std::string write_json(std::span<const PatchEntry> entries) {
  JsonWriter json;
  json.array([&] {
    for (const PatchEntry& entry : entries) {
      json.object([&] {
        json.field("fileName", entry.path);
        json.field("size", entry.size);
        json.field("hash", entry.sum);
      });
    }
  });
  return json.text() + '\n';
}

}  // namespace

Result<> check_patch_path(PatchFormat format, std::string_view path) {
  if (!is_safe_name(path) || path.find_first_of("<>\"|?*") != std::string_view::npos) {
    return fail(kPatchName, "Windows cannot have a file of this name");
  }
  if (format == PatchFormat::Patchlist && path.contains(' ')) {
    return fail(kPatchName, "a patchlist cannot hold a name with a space");
  }
  if (format == PatchFormat::Patchlist && equal_ignoring_case(path, patch_list_name(format))) {
    return fail(kPatchName, "the list itself has this name");
  }
  if (format == PatchFormat::Json && !is_utf8(path)) return fail(kPatchName, "JSON needs a name in UTF-8");
  return {};
}

PatchEntry patch_entry(PatchFormat format, std::string path, ByteView bytes, int64_t changed_ns) {
  PatchEntry entry{.path = std::move(path), .size = bytes.size(), .file_time = to_file_time(changed_ns)};
  switch (format) {
    case PatchFormat::Crclist: entry.sum = fmt::format("{:x}", crc32(bytes)); break;
    case PatchFormat::Patchlist: entry.sum = fmt::format("{:08x}", crc32(bytes)); break;
    case PatchFormat::Json: entry.sum = sha256(bytes); break;
  }
  return entry;
}

std::string_view patch_list_name(PatchFormat format) {
  constexpr std::array<std::string_view, 3> kNames{"crclist", "patchlist.txt", "files.json"};
  return kNames[static_cast<size_t>(format)];
}

std::string served_name(PatchFormat format, std::string_view path) {
  if (format == PatchFormat::Crclist) return std::string(path) + ".lz";
  return join_name(format == PatchFormat::Json ? "files" : "", path);
}

Bytes served_form(PatchFormat format, Bytes bytes) {
  if (format != PatchFormat::Crclist) return bytes;
  ByteWriter served;
  served.write(static_cast<uint32_t>(bytes.size()));
  served.bytes(compress_lzo(bytes));
  return served.take();
}

std::string write_patch_list(PatchFormat format, std::span<const PatchEntry> entries) {
  if (format == PatchFormat::Json) return write_json(entries);
  std::string text;
  for (const PatchEntry& entry : entries) {
    if (format == PatchFormat::Crclist) {
      text += fmt::format("{} {} {} {} {}\n", entry.sum, entry.size, entry.file_time >> 32,
                          entry.file_time & UINT32_MAX, with_slash(entry.path, '/', '\\'));
    } else {
      text += fmt::format("{} {} {}\n", entry.path, entry.sum, entry.size);
    }
  }
  return text;
}

std::vector<PatchEntry> read_patch_list(PatchFormat format, std::string_view text) {
  std::vector<PatchEntry> entries;
  if (format == PatchFormat::Json) {
    entries = read_json(text);
  } else {
    text = without_byte_order_mark(text);
    const auto read_line = format == PatchFormat::Crclist ? read_crclist_line : read_patchlist_line;
    for (const std::string_view line : split(text, '\n')) {
      if (std::optional<PatchEntry> entry = read_line(trim(line))) entries.push_back(std::move(*entry));
    }
  }
  std::erase_if(entries, [](const PatchEntry& entry) { return !is_safe_name(entry.path); });
  return entries;
}

}  // namespace granary::metin2
