#include "base/unicode.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <new>
#include <span>

#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

#include "base/encoding.hpp"
#include "base/text.hpp"

namespace granary {
namespace {

// Calls one of ICU's C functions, as `convert(destination, capacity, &status)`: first for the size, then for the text.
// Its C++ classes cannot be linked on Windows. Given valid text, these fail only for want of memory.
template <class String, class Convert>
String converted(Convert convert) {
  UErrorCode status = U_ZERO_ERROR;
  const int32_t size = convert(nullptr, 0, &status);
  String result(size, 0);
  status = U_ZERO_ERROR;
  convert(result.data(), size, &status);
  if (U_FAILURE(status)) throw std::bad_alloc();
  return result;
}

int32_t size_of(const auto& text) { return static_cast<int32_t>(text.size()); }

std::u16string to_units(std::span<const char> text) {
  return converted<std::u16string>([&](char16_t* units, int32_t capacity, UErrorCode* status) {
    int32_t size = 0;
    u_strFromUTF8(units, capacity, &size, text.data(), size_of(text), status);
    return size;
  });
}

std::string from_units(const std::u16string& units) {
  return converted<std::string>([&](char* text, int32_t capacity, UErrorCode* status) {
    int32_t size = 0;
    u_strToUTF8(text, capacity, &size, units.data(), size_of(units), status);
    return size;
  });
}

std::u16string normalised(const std::u16string& units, const UNormalizer2* (*form)(UErrorCode*)) {
  return converted<std::u16string>([&](char16_t* result, int32_t capacity, UErrorCode* status) {
    return unorm2_normalize(form(status), units.data(), size_of(units), result, capacity, status);
  });
}

// Characters that composing never changes, moves or joins to the one before. They make up nearly all names in clients,
// whether read rightly or as Windows-1252, and for those ICU need not be loaded.
bool is_surely_composed(std::string_view text) {
  constexpr auto kRanges = std::to_array<std::pair<char32_t, char32_t>>({
      {0x0000, 0x02FF},  // Latin
      {0x2010, 0x20AC},  // Punctuation, up to the euro sign
      {0x2122, 0x2122},  // The trade mark sign
      {0x4E00, 0x9FFF},  // Chinese
      {0xAC00, 0xD7A3},  // Whole Korean syllables
  });
  while (!text.empty()) {
    const Utf8Character next = first_character(text);
    const auto holds_it = [&](const auto& range) {
      return next.code_point >= range.first && next.code_point <= range.second;
    };
    if (next.length == 0 || std::ranges::none_of(kRanges, holds_it)) return false;
    text.remove_prefix(next.length);
  }
  return true;
}

}  // namespace

std::string to_composed(std::string_view text) {
  if (is_surely_composed(text) || !is_utf8(text)) return std::string(text);
  return from_units(normalised(to_units(text), unorm2_getNFCInstance));
}

std::string to_folded(std::string_view text) {
  if (is_ascii(text) || !is_utf8(text)) return to_lower(text);
  // To Unicode these are letters of their own, but people type them plain.
  constexpr std::u16string_view kStroked = u"ıłđø";
  constexpr std::u16string_view kPlain = u"ildo";
  std::u16string folded;
  for (const char16_t unit : normalised(to_units(text), unorm2_getNFKDInstance)) {
    if (u_charType(unit) == U_NON_SPACING_MARK) continue;
    const auto lower = static_cast<char16_t>(u_foldCase(unit, U_FOLD_CASE_DEFAULT));
    const size_t stroked = kStroked.find(lower);
    if (lower == u'ß') {
      folded += u"ss";
    } else {
      folded += stroked == std::u16string_view::npos ? lower : kPlain[stroked];
    }
  }
  return from_units(normalised(folded, unorm2_getNFCInstance));
}

}  // namespace granary
