#include "base/legacy_text.hpp"

#include <optional>

#include <iconv.h>

#include "base/encoding.hpp"

namespace granary {
namespace {

std::optional<std::string> encode(std::string_view utf8, const char* encoding) {
  iconv_t converter = iconv_open(encoding, "UTF-8");
  if (reinterpret_cast<intptr_t>(converter) == -1) return std::nullopt;
  std::string source(utf8);
  std::string encoded(2 * utf8.size(), '\0');
  char* in = source.data();
  char* out = encoded.data();
  size_t in_left = source.size();
  size_t out_left = encoded.size();
  const size_t inexact = iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (inexact != 0) return std::nullopt;
  encoded.resize(encoded.size() - out_left);
  return encoded;
}

}  // namespace

std::string to_legacy_text(std::string_view utf8) {
  if (is_ascii(utf8)) return std::string(utf8);
  for (const char* encoding : {"CP949", "CP1252"}) {
    std::optional<std::string> encoded = encode(utf8, encoding);
    if (encoded && to_utf8(*encoded) == utf8) return std::move(*encoded);
  }
  return std::string(utf8);
}

}  // namespace granary
