#include "base/json_writer.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/diagnostic_json.hpp"
#include "base/encoding.hpp"

namespace granary {

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  text_ += ':';
  needs_comma_ = false;
  return *this;
}

void JsonWriter::value(std::string_view text) {
  literal("\"");
  const auto is_plain = [](char c) { return c >= ' ' && c < 0x7F && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, is_plain)) {
    text_ += text;
    text_ += '"';
    return;
  }
  for (const char c : to_utf8(text)) {
    if ((c >= 0 && c < ' ') || c == 0x7F) {
      text_ += fmt::format("\\u{:04x}", static_cast<int>(c));
      continue;
    }
    if (c == '"' || c == '\\') text_ += '\\';
    text_ += c;
  }
  text_ += '"';
}

void JsonWriter::value(float number) { literal(std::isfinite(number) ? fmt::to_string(number) : "null"); }

void JsonWriter::value(double number) { literal(std::isfinite(number) ? fmt::to_string(number) : "null"); }

void JsonWriter::value(const Diagnostic& diagnostic) {
  object([&] { write_fields(*this, diagnostic); });
}

void JsonWriter::literal(std::string_view token) {
  if (needs_comma_) text_ += ',';
  text_ += token;
  needs_comma_ = true;
}

void JsonWriter::open(char bracket) {
  literal({&bracket, 1});
  needs_comma_ = false;
}

void JsonWriter::close(char bracket) {
  text_ += bracket;
  needs_comma_ = true;
}

}  // namespace granary
