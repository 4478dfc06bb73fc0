#include "formats/metin2/xml_rows.hpp"

#include <algorithm>

#include "base/code_page.hpp"
#include "base/text.hpp"
#include "formats/metin2/codes.hpp"
#include "formats/metin2/proto.hpp"
#include "formats/metin2/rows.hpp"

namespace granary::metin2 {
namespace {

// Takes `text` up to `end`, and drops `end` too. With no `end` it takes all.
std::string_view take_until(std::string_view& text, std::string_view end) {
  const size_t length = std::min(text.find(end), text.size());
  const std::string_view taken = text.substr(0, length);
  text.remove_prefix(std::min(length + end.size(), text.size()));
  return taken;
}

// Takes what follows a `<`, up to the end of its tag.
void take_attributes(std::string_view& text, XmlRow& row) {
  constexpr size_t kMostAttributes = 256;
  row.attributes.clear();
  for (size_t stop = text.find_first_of("\"'<>"); stop != std::string_view::npos; stop = text.find_first_of("\"'<>")) {
    if (text[stop] == '<' || text[stop] == '>') return;
    const std::string_view before = trim(text.substr(0, std::min(stop, text.substr(0, stop).rfind('='))));
    const std::string_view quote = text.substr(stop, 1);
    text.remove_prefix(stop + 1);
    const std::string_view value = take_until(text, quote);
    if (row.attributes.size() < kMostAttributes) {
      row.attributes.emplace_back(before.substr(before.find_last_of(" \t\r\n") + 1), value);
    }
  }
  text = {};
}

uint32_t count_line_ends(std::string_view text) {
  uint32_t count = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' || (text[i] == '\n' && (i == 0 || text[i - 1] != '\r'))) ++count;
  }
  return count;
}

// For "amp", "#233" or "#xE9". 0 if it is no entity.
char32_t letter_of_entity(std::string_view name) {
  constexpr std::pair<std::string_view, char> kNamed[] = {
      {"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}};
  for (const auto& [known, letter] : kNamed) {
    if (name == known) return static_cast<char32_t>(letter);
  }
  if (!name.starts_with('#')) return 0;
  const int64_t number =
      (name.starts_with("#x") ? whole_number(name.substr(2), 16) : whole_number(name.substr(1))).value_or(0);
  const bool is_letter = number > 0 && number <= 0x10FFFF && (number < 0xD800 || number >= 0xE000);
  return is_letter ? static_cast<char32_t>(number) : 0;
}

}  // namespace

std::string_view XmlRow::operator()(std::string_view name, std::string_view other_name) const {
  for (const std::string_view wanted : {name, other_name}) {
    for (const auto& [key, value] : attributes) {
      if (!wanted.empty() && equal_ignoring_case(key, wanted)) return trim(value);
    }
  }
  return {};
}

bool is_xml(ByteView bytes) {
  Diagnostics none;
  Lines lines(none);
  return lines.open(bytes, kMaxTableSize) && lines.next().starts_with('<');
}

Result<> for_each_element(ByteView bytes, Diagnostics& warnings,
                          const std::function<std::string(const XmlRow&)>& read) {
  Lines lines(warnings);
  GRANARY_CHECK(lines.open(bytes, kMaxTableSize));
  std::string_view text = lines.rest();
  std::string_view uncounted = text;
  XmlRow row{.line = 1};
  size_t count = 0;
  for (take_until(text, "<"); !text.empty(); take_until(text, "<")) {
    if (text.starts_with("!--")) {
      take_until(text, "-->");
      continue;
    }
    row.line += count_line_ends(uncounted.substr(0, uncounted.size() - text.size()));
    uncounted = text;
    take_attributes(text, row);
    if (row("vnum").empty()) continue;
    if (++count > kMaxTableRows) return fail(kTableCorrupt, "it has over {} rows", kMaxTableRows);
    if (const std::string fault = read(row); !fault.empty()) {
      lines.warn(warning(kTableRow, "this row is skipped: {}", fault), row.line);
    }
  }
  return {};
}

std::string unescaped(std::string_view value) {
  constexpr size_t kLongestEntity = 10;
  std::string text;
  while (!value.empty()) {
    const size_t end = value.starts_with('&') ? value.substr(0, kLongestEntity).find(';') : std::string_view::npos;
    const char32_t letter = end == std::string_view::npos ? 0 : letter_of_entity(value.substr(1, end - 1));
    if (letter != 0) {
      append_utf8(text, letter);
      value.remove_prefix(end + 1);
    } else {
      text += value[0];
      value.remove_prefix(1);
    }
  }
  return text;
}

}  // namespace granary::metin2
