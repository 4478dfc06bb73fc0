#include "base/encoding.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>

#include <iconv.h>

#include "base/code_page.hpp"
#include "base/unicode.hpp"

namespace granary {
namespace {

// Windows-1252's bytes 0x80 to 0x9F. Its five gaps keep their Latin-1 meaning, as they do on Windows.
constexpr std::u32string_view kWindows1252 = U"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
static_assert(kWindows1252.size() == 32);

std::string from_windows_1252(std::string_view bytes) {
  std::string text;
  for (const char signed_byte : bytes) {
    const auto byte = static_cast<uint8_t>(signed_byte);
    append_utf8(text, byte >= 0x80 && byte < 0xA0 ? kWindows1252[byte - 0x80] : byte);
  }
  return text;
}

// The bytes that a Western system would have misread as this UTF-8 text, if there are such.
std::optional<std::string> to_western_bytes(std::string_view text) {
  std::string bytes;
  while (!text.empty()) {
    const auto [c, length] = first_character(text);
    const size_t special = kWindows1252.find(c);
    if (c > 0xFF && special == std::u32string_view::npos) return std::nullopt;
    bytes += static_cast<char>(c > 0xFF ? 0x80 + special : c);
    text.remove_prefix(length);
  }
  return bytes;
}

// CP949 also accepts an accented capital before a plain letter, as in "Äpfel", for a rare syllable. Real Korean
// has a pair that Western text would not.
bool looks_korean(std::string_view bytes) {
  for (size_t i = 0; i + 1 < bytes.size(); ++i) {
    const auto lead = static_cast<uint8_t>(bytes[i]);
    if (lead < 0x80) continue;
    if (lead < 0xC0 || static_cast<uint8_t>(bytes[i + 1]) >= 0x80) return true;
    ++i;
  }
  return false;
}

std::optional<std::string> from_korean(std::string bytes) {
  if (!looks_korean(bytes)) return std::nullopt;
  std::string text(bytes.size() * 2, '\0');
  char* in = bytes.data();
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "CP949");
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left != 0) return std::nullopt;
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace

Utf8Character first_character(std::string_view text) {
  if (text.empty()) return {};
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const size_t length = std::countl_one(lead);
  if (length == 1 || lead > 0xF4 || text.size() < length) return {};
  char32_t c = lead & (0x7F >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80) return {};
    c = c << 6 | (next & 0x3F);
  }
  constexpr std::array<char32_t, 5> kLeastOfLength{0, 0, 0x80, 0x800, 0x10000};
  if (c < kLeastOfLength[length] || c > 0x10FFFF || (c >= 0xD800 && c < 0xE000)) return {};
  return {c, length};
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return static_cast<uint8_t>(c) < 0x80; });
}

bool is_utf8(std::string_view text) {
  while (const size_t length = first_character(text).length) text.remove_prefix(length);
  return text.empty();
}

std::string to_utf8(std::string_view bytes) {
  if (is_ascii(bytes) || is_utf8(bytes)) return std::string(bytes);
  if (auto korean = from_korean(std::string(bytes))) return *korean;
  return from_windows_1252(bytes);
}

std::string repair_file_name(std::string_view bytes) {
  if (is_ascii(bytes)) return std::string(bytes);
  // A few CP949 names happen to be valid UTF-8 too. Those stay as they are, and so must their misread twins.
  std::string text = to_composed(to_utf8(bytes));
  while (auto misread = to_western_bytes(text)) {
    std::string repaired = to_utf8(*misread);
    if (to_composed(repaired) == text || (!is_utf8(*misread) && repaired == from_windows_1252(*misread))) break;
    text = to_composed(repaired);
  }
  return text;
}

}  // namespace granary
