#pragma once

// For JSON that has null wherever there is nothing to say.

#include <optional>

#include "base/json_writer.hpp"

namespace granary {

inline void write_or_null(JsonWriter& json, std::string_view text) {
  if (text.empty()) {
    json.null();
  } else {
    json.value(text);
  }
}

template <class T>
void write_or_null(JsonWriter& json, const std::optional<T>& value) {
  if (value) {
    json.value(*value);
  } else {
    json.null();
  }
}

}  // namespace granary
