#pragma once

// The lines of a text file as people save it: with CRLF, LF or CR, and as 8-bit text, or UTF-8 or UTF-16 with a BOM.

#include <string>

#include "base/bytes.hpp"
#include "base/result.hpp"

namespace granary::metin2 {

// One file's warnings stop here, so that it cannot flood a report.
inline constexpr size_t kMaxWarnings = 100;

// Ctrl-Z ends files from old editors.
constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\x1a'; }

// Without blanks at either end.
std::string_view strip(std::string_view text);

// Steps through the lines that are neither blank nor a comment. UTF-16 becomes UTF-8, and other bytes stay as they are.
class Lines {
 public:
  explicit Lines(Diagnostics& warnings) : warnings_(warnings) {}

  // The bytes must outlive it. Fails on what is no text, or is larger than `limit`.
  Result<> open(ByteView bytes, size_t limit);

  // Stripped. Empty at the end.
  std::string_view next();
  // Of the last line given, from 1.
  uint32_t number() const { return number_; }
  // All that follows that line.
  std::string_view rest() const { return rest_; }

  // Does nothing past kMaxWarnings.
  void warn(Diagnostic problem, uint32_t line);

 private:
  Diagnostics& warnings_;
  std::string converted_;
  std::string_view rest_;
  uint32_t number_ = 0;
  size_t warned_ = 0;
};

}  // namespace granary::metin2
