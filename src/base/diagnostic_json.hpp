#pragma once

#include "base/json_writer.hpp"

namespace granary {

// The fields of a diagnostic, for an object that has further ones.
inline void write_fields(JsonWriter& json, const Diagnostic& diagnostic) {
  json.field("code", diagnostic.code);
  json.field("severity", to_string(diagnostic.severity));
  json.field("file", diagnostic.file);
  json.field("line", diagnostic.line);
  json.field("message", diagnostic.message);
  json.field("remedy", diagnostic.remedy);
}

}  // namespace granary
