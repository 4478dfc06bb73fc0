#include "formats/metin2/lines.hpp"

#include <algorithm>

#include "base/byte_order_mark.hpp"
#include "base/code_page.hpp"
#include "formats/metin2/codes.hpp"

namespace granary::metin2 {
namespace {

// What Notepad saves as "Unicode".
std::string from_utf16(ByteView bytes, bool big_endian) {
  const auto unit = [&](size_t i) -> char32_t {
    return big_endian ? bytes[i] << 8 | bytes[i + 1] : bytes[i + 1] << 8 | bytes[i];
  };
  std::string text;
  for (size_t i = 0; i + 1 < bytes.size(); i += 2) {
    char32_t c = unit(i);
    if (c >> 10 == 0x36 && i + 3 < bytes.size() && unit(i + 2) >> 10 == 0x37) {
      i += 2;
      c = 0x10000 + ((c & 0x3FF) << 10 | (unit(i) & 0x3FF));
    }
    append_utf8(text, c >> 11 == 0x1B ? 0xFFFD : c);
  }
  return text;
}

}  // namespace

std::string_view strip(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

Result<> Lines::open(ByteView bytes, size_t limit) {
  if (bytes.size() > limit) return fail(kScriptTooLarge, "it has {} bytes; the limit is {}", bytes.size(), limit);
  rest_ = as_text(bytes);
  if (rest_.starts_with("\xFF\xFE") || rest_.starts_with("\xFE\xFF")) {
    converted_ = from_utf16(bytes, bytes[0] == 0xFE);
    rest_ = converted_;
  }
  while (rest_.starts_with(kByteOrderMark)) rest_.remove_prefix(kByteOrderMark.size());
  // Packers pad with zeros.
  if (const size_t last = rest_.find_last_not_of('\0'); last != std::string_view::npos)
    rest_ = rest_.substr(0, last + 1);
  if (const size_t zero = rest_.find('\0'); zero != std::string_view::npos) {
    return fail(kNotText, "it is not text: byte {} is zero", zero);
  }
  return {};
}

std::string_view Lines::next() {
  while (!rest_.empty()) {
    const size_t length = std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; }) - rest_.begin();
    const std::string_view line = strip(rest_.substr(0, length));
    rest_.remove_prefix(length);
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<size_t>(rest_.size(), 1));
    ++number_;
    if (!line.empty() && line[0] != '#' && line[0] != '*' && !line.starts_with("//")) return line;
  }
  return {};
}

void Lines::warn(Diagnostic problem, uint32_t line) {
  if (warned_++ < kMaxWarnings) warnings_.push_back(std::move(problem).at_line(line));
}

}  // namespace granary::metin2
