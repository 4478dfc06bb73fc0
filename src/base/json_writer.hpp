#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/diagnostic.hpp"

namespace granary {

// Writes one JSON document in the order of the calls, without building a tree, so that a report of 100,000 names
// costs only its text. The result is always valid UTF-8 JSON: legacy encodings are converted, and a number that is
// not finite becomes null.
//
//   json.object([&] {
//     json.field("name", mesh.name);
//     json.key("groups").array([&] { for (...) json.value(count); });
//   });
class JsonWriter {
 public:
  JsonWriter& key(std::string_view name);

  void value(std::string_view text);
  void value(const char* text) { value(std::string_view(text)); }
  void value(bool flag) { literal(flag ? "true" : "false"); }
  void value(float number);
  void value(double number);
  void value(std::integral auto number) { literal(std::to_string(number)); }
  // {"code", "severity", "file", "line", "message", "remedy"}
  void value(const Diagnostic& diagnostic);
  void null() { literal("null"); }

  template <class T>
  void field(std::string_view name, const T& content) {
    key(name).value(content);
  }

  void object(std::invocable auto&& write_fields) {
    open('{');
    write_fields();
    close('}');
  }

  void array(std::invocable auto&& write_items) {
    open('[');
    write_items();
    close(']');
  }

  template <class Range>
  void values(const Range& items) {
    array([&] {
      for (const auto& item : items) value(item);
    });
  }

  const std::string& text() const { return text_; }

 private:
  void literal(std::string_view token);
  void open(char bracket);
  void close(char bracket);

  std::string text_;
  bool needs_comma_ = false;
};

}  // namespace granary
