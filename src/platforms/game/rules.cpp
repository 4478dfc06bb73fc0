#include "platforms/game/rules.hpp"

#include <algorithm>
#include <array>

#include "base/byte_order_mark.hpp"
#include "base/code_page.hpp"
#include "base/encoding.hpp"
#include "base/text.hpp"
#include "base/virtual_path.hpp"
#include "formats/metin2/codes.hpp"
#include "formats/metin2/pack_writer.hpp"
#include "formats/metin2/property.hpp"
#include "kinds/game_folders.hpp"

namespace granary::game {
namespace {

// The first holds settings and keys; the others are artists' sources.
constexpr auto kPrivateExtensions =
    std::to_array<std::string_view>({".toml", ".psd", ".psb", ".xcf", ".kra", ".blend", ".blend1", ".max", ".fbx"});
constexpr auto kPrivateFileNames = std::to_array<std::string_view>({"thumbs.db", "desktop.ini"});
constexpr auto kPrivateAtTop =
    std::to_array<std::string_view>({"granary.manifest", "granary.archive", "syserr.txt", "log.txt", "errorlog.txt"});
constexpr std::string_view kScreenshotFolder = "screenshot/";

// The client reads these from the disk, never from a pack.
constexpr auto kUnpackedExtensions = std::to_array<std::string_view>(
    {".eix", ".epk", ".exe", ".dll", ".pyd", ".pdb", ".asi", ".m3d", ".flt", ".bat", ".cmd", ".lnk"});
constexpr auto kUnpackedFolders = std::to_array<std::string_view>({"lib/", "miles/", "hshield/"});
constexpr std::string_view kPackOrder = "pack/index";

bool is_program(ByteView bytes) {
  constexpr size_t kHeaderPointer = 0x3C;
  const std::string_view text = as_text(bytes);
  if (text.starts_with("\177ELF")) return true;
  if (!text.starts_with("MZ") || !fits(kHeaderPointer, 4, bytes.size())) return false;
  const auto header = load<uint32_t>(&bytes[kHeaderPointer]);
  return header < text.size() && text.substr(header).starts_with(std::string_view("PE\0\0", 4));
}

// Comments apart, a key file has only the names of keys, numbers and punctuation.
bool is_list_of_keys(std::string_view text) {
  text = without_byte_order_mark(text);
  bool names_a_key = false;
  for (std::string_view line : split(text, '\n')) {
    line = line.substr(0, line.find('#'));
    if (const size_t equals = line.find('='); equals != std::string_view::npos) {
      const auto is_named = [&](std::string_view key) { return line.substr(0, equals).contains(key); };
      if (std::ranges::none_of(std::array{"index", "data", "item", "mob"}, is_named)) return false;
      line = trim(line.substr(equals + 1));
      if (line.find_first_of("\"'[") != 0) return false;
      names_a_key = true;
    }
    if (line.find_first_not_of("0123456789abcdefABCDEFxo_:-,[]\"' \t\r") != std::string_view::npos) return false;
  }
  return names_a_key;
}

bool is_plain_letter(char c) {
  return (to_lower(c) >= 'a' && to_lower(c) <= 'z') || (c >= '0' && c <= '9') || c == '_' || c == '-';
}

bool has_korean(std::string_view text) {
  for (Utf8Character c = first_character(text); c.length != 0; c = first_character(text)) {
    const bool is_hanja = c.code_point >= 0x4E00 && c.code_point < 0xA000;
    const bool is_hangul = (c.code_point >= 0xAC00 && c.code_point < 0xD7A4) || (c.code_point >> 8) == 0x31;
    if (is_hangul || is_hanja) return true;
    text.remove_prefix(c.length);
  }
  return false;
}

// One folder's or file's name.
std::optional<std::string> spell_part(std::string_view part, std::string_view on_disk, int code_page) {
  if (is_ascii(part)) return std::string(part);
  const bool is_as_on_disk = to_lower(on_disk) == part;
  if (code_page != 0 && is_as_on_disk) {
    if (auto bytes = to_code_page(part, code_page)) return bytes;
  }
  if (has_korean(part)) {
    if (auto bytes = to_code_page(part, kKoreanCodePage)) return bytes;
  }
  // The disk has the bytes of some code page already.
  if (!is_utf8(on_disk) && package_name(on_disk) == part) return to_lower(on_disk);
  return code_page != 0 ? to_code_page(part, code_page) : std::nullopt;
}

}  // namespace

bool is_private(std::string_view name) {
  const bool is_hidden = name.starts_with('.') || name.contains("/.");
  const bool is_players_settings = !name.contains('/') && name.ends_with(".cfg");
  return is_hidden || is_players_settings || name.starts_with(kScreenshotFolder) ||
         std::ranges::contains(kPrivateExtensions, extension_of(name)) ||
         std::ranges::contains(kPrivateFileNames, file_name_of(name)) || std::ranges::contains(kPrivateAtTop, name);
}

bool is_key_file(std::string_view name, ByteView bytes) {
  return bytes.size() <= kMaxKeyFileSize && !name.ends_with(".py") && is_list_of_keys(as_text(bytes));
}

bool is_left_out(std::string_view name) {
  return is_private(name) || name == kPackOrder || std::ranges::contains(kUnpackedExtensions, extension_of(name));
}

bool is_beside_program(std::string_view name) {
  return std::ranges::any_of(kUnpackedFolders, [&](std::string_view folder) { return name.starts_with(folder); });
}

bool is_left_out(std::string_view name, ByteView bytes) { return is_program(bytes) || is_key_file(name, bytes); }

Bytes shipped_form(std::string_view name, Bytes bytes) {
  const std::string_view text = without_byte_order_mark(as_text(bytes));
  if (!metin2::is_property_name(name) || !text.starts_with("YPRT")) return bytes;
  const char line_end = text.contains('\n') ? '\n' : '\r';
  std::string result;
  for (const char c : text) {
    if (c == line_end) {
      result += result.ends_with('\r') ? "\n" : "\r\n";
    } else {
      result += c;
    }
  }
  return to_bytes(result);
}

std::string default_pack(std::string_view name) {
  const bool is_asset = name.starts_with(kinds::kAssetFolder);
  if (is_asset) name.remove_prefix(kinds::kAssetFolder.size());
  if (!name.contains('/')) return is_asset ? "etc" : "root";
  std::string pack(name.substr(0, name.find('/')));
  std::ranges::replace_if(pack, std::not_fn(is_plain_letter), '_');
  return pack;
}

bool is_pack_name(std::string_view pack) {
  constexpr size_t kMaxLength = 64;
  return pack.size() <= kMaxLength && std::ranges::all_of(pack, is_plain_letter) && is_safe_name(pack);
}

Result<std::string> entry_path(std::string_view name, std::string_view on_disk, int code_page) {
  std::string spelling(on_disk);
  std::ranges::replace(spelling, '\\', '/');
  const std::vector<std::string_view> disk_parts = split(spelling, '/');
  const std::vector<std::string_view> parts = split(name, '/');
  std::vector<std::string> spelled;
  if (name.starts_with(kinds::kAssetFolder)) spelled.emplace_back("d:");
  for (size_t i = 0; i < parts.size(); ++i) {
    // The two may start at different folders, but they end together.
    const size_t from_end = parts.size() - i;
    const std::string_view disk_part = from_end <= disk_parts.size() ? disk_parts[disk_parts.size() - from_end] : "";
    std::optional<std::string> part = spell_part(parts[i], disk_part, code_page);
    if (!part && code_page != 0) {
      return fail(metin2::kPackNameSpelling, "'{}' cannot be written in code page {}", parts[i], code_page);
    }
    if (!part) return fail(metin2::kPackNameSpelling, "'{}' is neither ASCII nor Korean", parts[i]);
    spelled.push_back(std::move(*part));
  }
  std::string path = join(spelled, "/");
  if (path.size() > metin2::kMaxEntryPath) {
    return fail(metin2::kPackNameTooLong, "its name in a pack would have {} bytes; the limit is {}", path.size(),
                metin2::kMaxEntryPath);
  }
  return path;
}

}  // namespace granary::game
