#include "base/diagnostic.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"

namespace granary {

Diagnostic Diagnostic::in(std::string_view name) && {
  if (file.empty()) file = name;
  return std::move(*this);
}

Diagnostic Diagnostic::at_line(uint32_t number) && {
  line = number;
  return std::move(*this);
}

Diagnostic Diagnostic::as(Severity level) && {
  severity = level;
  return std::move(*this);
}

Diagnostic make_diagnostic(const Code& code, Severity severity, fmt::string_view format, fmt::format_args arguments) {
  return {.code = std::string(code.id),
          .severity = severity,
          .unsupported = code.unsupported,
          .message = fmt::vformat(format, arguments),
          .remedy = std::string(code.remedy)};
}

void append(Diagnostics& all, Diagnostics found, std::string_view file) {
  for (Diagnostic& diagnostic : found) all.push_back(std::move(diagnostic).in(file));
}

bool has_errors(const Diagnostics& diagnostics) {
  return std::ranges::contains(diagnostics, Severity::Error, &Diagnostic::severity);
}

std::string_view to_string(Severity severity) { return severity == Severity::Error ? "error" : "warning"; }

std::string to_string(const Diagnostic& diagnostic) {
  std::string place = diagnostic.file.empty() ? "granary" : diagnostic.file;
  if (diagnostic.line != 0) place += fmt::format(":{}", diagnostic.line);
  return printable(
      fmt::format("{}: {}: {} [{}]", place, to_string(diagnostic.severity), diagnostic.message, diagnostic.code));
}

}  // namespace granary
