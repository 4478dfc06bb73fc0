#include "base/legacy_text.hpp"

#include "base/code_page.hpp"
#include "base/encoding.hpp"

namespace granary {

std::string to_legacy_text(std::string_view utf8) {
  constexpr int kWesternCodePage = 1252;
  if (is_ascii(utf8)) return std::string(utf8);
  for (const int code_page : {kKoreanCodePage, kWesternCodePage}) {
    std::optional<std::string> encoded = to_code_page(utf8, code_page);
    if (encoded && to_utf8(*encoded) == utf8) return std::move(*encoded);
  }
  return std::string(utf8);
}

}  // namespace granary
