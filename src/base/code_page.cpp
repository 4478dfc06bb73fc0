#include "base/code_page.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdint>

#include <iconv.h>

namespace granary {
namespace {

constexpr int kUtf8CodePage = 65001;

std::string iconv_name(int code_page) {
  return code_page == kUtf8CodePage ? "UTF-8" : "CP" + std::to_string(code_page);
}

// How many bytes follow the first in UTF-8.
int continuation_bytes(char32_t c) {
  if (c < 0x80) return 0;
  if (c < 0x800) return 1;
  return c < 0x10000 ? 2 : 3;
}

}  // namespace

void append_utf8(std::string& text, char32_t c) {
  const int extra = continuation_bytes(c);
  text += static_cast<char>(extra == 0 ? c : (0xFF80U >> extra) | c >> 6 * extra);
  for (int i = extra - 1; i >= 0; --i) text += static_cast<char>(0x80 | (c >> 6 * i & 0x3F));
}

std::optional<std::string> to_code_page(std::string_view text, int code_page) {
  if (code_page == kUtf8CodePage) return std::string(text);
  iconv_t converter = iconv_open(iconv_name(code_page).c_str(), "UTF-8");
  if (reinterpret_cast<intptr_t>(converter) == -1) return std::nullopt;
  std::string input(text);
  std::string bytes(2 * text.size(), '\0');
  char* in = input.data();
  char* out = bytes.data();
  size_t in_left = input.size();
  size_t out_left = bytes.size();
  // The result counts the letters that were written as similar ones.
  const size_t inexact = iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (inexact != 0) return std::nullopt;
  bytes.resize(bytes.size() - out_left);
  return bytes;
}

std::optional<std::string> from_code_page(std::string_view bytes, int code_page) {
  constexpr std::string_view kReplacement = "\xEF\xBF\xBD";
  iconv_t converter = iconv_open("UTF-8", iconv_name(code_page).c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) return std::nullopt;
  std::string input(bytes);
  std::string text(kReplacement.size() * bytes.size(), '\0');
  char* in = input.data();
  char* out = text.data();
  size_t in_left = input.size();
  size_t out_left = text.size();
  while (iconv(converter, &in, &in_left, &out, &out_left) == static_cast<size_t>(-1) && errno == EILSEQ) {
    iconv(converter, nullptr, nullptr, &out, &out_left);
    out = std::ranges::copy(kReplacement, out).out;
    out_left -= kReplacement.size();
    ++in;
    --in_left;
  }
  // Vietnamese and Hebrew hold a letter back, in case an accent follows.
  iconv(converter, nullptr, nullptr, &out, &out_left);
  iconv_close(converter);
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace granary
