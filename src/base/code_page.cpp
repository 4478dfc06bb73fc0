#include "base/code_page.hpp"

#include <cstdint>

#include <iconv.h>

namespace granary {

std::optional<std::string> to_code_page(std::string_view text, int code_page) {
  constexpr int kUtf8CodePage = 65001;
  if (code_page == kUtf8CodePage) return std::string(text);
  iconv_t converter = iconv_open(("CP" + std::to_string(code_page)).c_str(), "UTF-8");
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

}  // namespace granary
