#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/base.h>

namespace granary {

enum class Severity : uint8_t { Warning, Error };

// A kind of problem. Each is declared once, in the codes.hpp of the folder that finds it, and listed in
// docs/diagnostics.md. Ids are part of the public contract: scripts match them and granary.toml silences them.
struct Code {
  std::string_view id;
  std::string_view remedy;
  // The input is sound but Granary does not read its like: batch commands warn and skip it.
  bool unsupported = false;
};

// A problem with the input, as the user is told of it. A caller's mistake is an assertion, never one of these.
struct Diagnostic {
  std::string code;
  Severity severity = Severity::Error;
  bool unsupported = false;
  std::string file;   // A package name or a path. Decoders see only bytes and leave it to their caller.
  uint32_t line = 0;  // From 1; 0 in binary files, whose message gives the place.
  std::string message;
  std::string remedy;

  bool is(const Code& kind) const { return code == kind.id; }
  // Names the file, unless a file nearer to the cause is named already.
  Diagnostic in(std::string_view name) &&;
  Diagnostic at_line(uint32_t number) &&;
  Diagnostic as(Severity level) &&;

  bool operator==(const Diagnostic&) const = default;
};

using Diagnostics = std::vector<Diagnostic>;

Diagnostic make_diagnostic(const Code& code, Severity severity, fmt::string_view format, fmt::format_args arguments);

template <class... Args>
Diagnostic error(const Code& code, fmt::format_string<Args...> format, Args&&... arguments) {
  return make_diagnostic(code, Severity::Error, format.str, fmt::make_format_args(arguments...));
}

template <class... Args>
Diagnostic warning(const Code& code, fmt::format_string<Args...> format, Args&&... arguments) {
  return make_diagnostic(code, Severity::Warning, format.str, fmt::make_format_args(arguments...));
}

// Moves `found` to the end of `all`, naming `file` in those that name none.
void append(Diagnostics& all, Diagnostics found, std::string_view file);

bool has_errors(const Diagnostics& diagnostics);

std::string_view to_string(Severity severity);
// "file:line: severity: message [code]", safe to print on a terminal.
std::string to_string(const Diagnostic& diagnostic);

}  // namespace granary
