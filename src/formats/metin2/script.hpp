#pragma once

// The token scripts of .msm, .msa, .mse, .msenv, .msf, .mss and setting.txt. A line is a key and its values;
// `Group name` opens a block of such lines, and `List name` a block of rows with no key. Real scripts are dirty, so
// the parser forgives what the game forgives, and warns.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "asset/math.hpp"
#include "base/bytes.hpp"
#include "base/result.hpp"

namespace granary::metin2 {

inline constexpr size_t kMaxScriptSize = size_t{16} << 20;  // In bytes.
inline constexpr size_t kMaxScriptDepth = 32;

// The finite number that a token starts with ("148.05monster2"), or nothing.
std::optional<double> leading_number(std::string_view token);

struct ScriptLine {
  uint32_t number = 0;              // From 1.
  std::string key;                  // ASCII letters in lower case. Empty in the rows of a list.
  std::vector<std::string> values;  // UTF-8, without their quotes.

  // These give "" or `fallback` for a value that is absent or no number.
  std::string_view text(size_t index = 0) const;
  float real(size_t index = 0, float fallback = 0) const;
  int64_t integer(size_t index = 0, int64_t fallback = 0) const;
  vec3 vector(size_t first = 0) const { return {real(first), real(first + 1), real(first + 2)}; }

  bool operator==(const ScriptLine&) const = default;
};

// Look-ups ignore case and take the first of that name.
struct ScriptBlock {
  std::string name;  // ASCII letters in lower case. Empty for the whole script.
  uint32_t line = 0;
  bool is_list = false;
  std::vector<ScriptLine> lines;
  std::vector<ScriptBlock> blocks;

  const ScriptLine* find(std::string_view key) const;
  const ScriptBlock* block(std::string_view block_name) const;

  std::string_view text(std::string_view key) const;
  float real(std::string_view key, float fallback = 0) const;
  int64_t integer(std::string_view key, int64_t fallback = 0) const;
  vec3 vector(std::string_view key) const;

  bool operator==(const ScriptBlock&) const = default;
};

// Fails only on what is no text, or is beyond the limits above.
Result<ScriptBlock> parse_script(ByteView bytes, Diagnostics& warnings);

// The blocks `<prefix>00`, `<prefix>01`... of `parent` in file order. Warns of repeated names,
// and if the key `count_key` disagrees with what is there.
std::vector<const ScriptBlock*> numbered_blocks(const ScriptBlock& parent, std::string_view prefix,
                                                std::string_view count_key, Diagnostics& warnings);

// The layer below blocks, for tables and `Start`...`End` files: every line that is neither blank nor a comment, with
// all its tokens in `values` and no key. Takes CRLF, LF and CR, and UTF-8 or UTF-16 with a BOM.
Result<std::vector<ScriptLine>> tokenize(ByteView bytes, Diagnostics& warnings);

// A file that another file names.
struct Reference {
  std::string path;  // As written; empty if none is named.
  uint32_t line = 0;

  bool operator==(const Reference&) const = default;
};

// The first value of `key`.
Reference reference_in(const ScriptBlock& block, std::string_view key);

}  // namespace granary::metin2
