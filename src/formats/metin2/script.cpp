#include "formats/metin2/script.hpp"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <set>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "formats/metin2/codes.hpp"
#include "formats/metin2/lines.hpp"

namespace granary::metin2 {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// `line` is the last that `lines` gave.
std::vector<std::string> tokens_of(std::string_view line, Lines& lines) {
  std::vector<std::string> tokens;
  tokens.reserve(2);
  if (line.ends_with('"') && line.find('"') + 1 == line.size() && line.size() > 1 && !is_blank(line.end()[-2])) {
    lines.warn(warning(kLostQuote, "a value has no opening quote"), lines.number());
    line.remove_suffix(1);
    const std::string_view first = line.substr(0, std::ranges::find_if(line, is_blank) - line.begin());
    if (first.size() < line.size() && first.find_first_of(":/\\") == kNowhere) {
      tokens.push_back(to_utf8(first));
      line = strip(line.substr(first.size()));
    }
    tokens.push_back(to_utf8(line));
    return tokens;
  }
  while (!line.empty()) {
    const bool quoted = line[0] == '"';
    if (quoted) line.remove_prefix(1);
    const size_t length =
        std::ranges::find_if(line, [&](char c) { return c == '"' || (!quoted && is_blank(c)); }) - line.begin();
    if (quoted && length == line.size())
      lines.warn(warning(kLostQuote, "a value has no closing quote"), lines.number());
    tokens.push_back(to_utf8(line.substr(0, length)));
    line = strip(line.substr(std::min(length + quoted, line.size())));
  }
  return tokens;
}

class BlockParser {
 public:
  explicit BlockParser(Lines& reader) : reader_(reader), open_(1) {}

  Result<ScriptBlock> parse() {
    for (std::string_view line = reader_.next(); !line.empty(); line = reader_.next()) {
      line = take_braces(line);
      if (!line.empty()) GRANARY_CHECK(add_line(line));
    }
    if (open_.size() > 1) {
      reader_.warn(warning(kStrayBrace, "the block {} is never closed", open_.back().name), open_.back().line);
    }
    while (open_.size() > 1) close();
    return std::move(open_[0]);
  }

 private:
  // Gives what follows the braces at the start of a line.
  std::string_view take_braces(std::string_view line) {
    while (line.starts_with('{') || line.starts_with('}')) {
      const bool opens = line[0] == '{';
      line = strip(line.substr(1));
      if (opens ? !expects_brace_ : open_.size() == 1) {
        reader_.warn(warning(kStrayBrace, "this {} belongs to no block", opens ? '{' : '}'), reader_.number());
      } else if (!line.empty()) {
        reader_.warn(warning(kStrayBrace, "a brace shares its line with other text"), reader_.number());
      }
      if (!opens && open_.size() > 1) close();
      expects_brace_ = false;
    }
    return line;
  }

  Result<> add_line(std::string_view text) {
    ScriptLine line{.number = reader_.number(), .values = tokens_of(text, reader_)};
    expects_brace_ = false;
    if (!open_.back().is_list) {
      line.key = to_lower(line.values.front());
      line.values.erase(line.values.begin());
    }
    if (line.key != "group" && line.key != "list") {
      open_.back().lines.push_back(std::move(line));
      return {};
    }
    if (open_.size() > kMaxScriptDepth) {
      return Failure(error(kScriptTooLarge, "its blocks nest more than {} deep", kMaxScriptDepth).at_line(line.number));
    }
    std::string name = to_lower(line.text());
    if (name.ends_with('{')) name.pop_back();
    open_.push_back({.name = std::move(name), .line = line.number, .is_list = line.key == "list"});
    expects_brace_ = !text.ends_with('{');
    return {};
  }

  void close() {
    ScriptBlock block = std::move(open_.back());
    open_.pop_back();
    open_.back().blocks.push_back(std::move(block));
  }

  Lines& reader_;
  std::vector<ScriptBlock> open_;  // The whole script, and the blocks within it that are not yet closed.
  bool expects_brace_ = false;
};

}  // namespace

std::optional<double> leading_number(std::string_view token) {
  if (token.starts_with('+')) token.remove_prefix(1);
  // std::from_chars has no doubles before macOS 26. strtod would also take spaces, hexadecimal and words.
  const std::string decimal(token.substr(0, token.find_first_not_of("0123456789.eE+-")));
  if (decimal.starts_with('+')) return std::nullopt;
  char* end = nullptr;
  errno = 0;
  const double number = std::strtod(decimal.c_str(), &end);
  const bool vanished = errno == ERANGE && number == 0;
  if (end == decimal.c_str() || vanished || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::string_view ScriptLine::text(size_t index) const {
  return index < values.size() ? values[index] : std::string_view();
}

float ScriptLine::real(size_t index, float fallback) const {
  const std::optional<double> value = leading_number(text(index));
  return value && std::abs(*value) <= std::numeric_limits<float>::max() ? static_cast<float>(*value) : fallback;
}

int64_t ScriptLine::integer(size_t index, int64_t fallback) const {
  const std::optional<double> value = leading_number(text(index));
  return value && std::abs(*value) < 0x1p63 ? static_cast<int64_t>(*value) : fallback;
}

const ScriptLine* ScriptBlock::find(std::string_view key) const {
  const auto found = std::ranges::find_if(lines, [&](const ScriptLine& l) { return equal_ignoring_case(l.key, key); });
  return found == lines.end() ? nullptr : &*found;
}

const ScriptBlock* ScriptBlock::block(std::string_view block_name) const {
  const auto found =
      std::ranges::find_if(blocks, [&](const ScriptBlock& b) { return equal_ignoring_case(b.name, block_name); });
  return found == blocks.end() ? nullptr : &*found;
}

std::string_view ScriptBlock::text(std::string_view key) const {
  const ScriptLine* found = find(key);
  return found ? found->text() : std::string_view();
}

float ScriptBlock::real(std::string_view key, float fallback) const {
  const ScriptLine* found = find(key);
  return found ? found->real(0, fallback) : fallback;
}

int64_t ScriptBlock::integer(std::string_view key, int64_t fallback) const {
  const ScriptLine* found = find(key);
  return found ? found->integer(0, fallback) : fallback;
}

vec3 ScriptBlock::vector(std::string_view key) const {
  const ScriptLine* found = find(key);
  return found ? found->vector() : vec3(0);
}

Result<ScriptBlock> parse_script(ByteView bytes, Diagnostics& warnings) {
  Lines reader(warnings);
  GRANARY_CHECK(reader.open(bytes, kMaxScriptSize));
  return BlockParser(reader).parse();
}

Result<std::vector<ScriptLine>> tokenize(ByteView bytes, Diagnostics& warnings) {
  Lines reader(warnings);
  GRANARY_CHECK(reader.open(bytes, kMaxScriptSize));
  std::vector<ScriptLine> lines;
  for (std::string_view line = reader.next(); !line.empty(); line = reader.next()) {
    lines.push_back({.number = reader.number(), .values = tokens_of(line, reader)});
  }
  return lines;
}

std::vector<const ScriptBlock*> numbered_blocks(const ScriptBlock& parent, std::string_view prefix,
                                                std::string_view count_key, Diagnostics& warnings) {
  const std::string lower_prefix = to_lower(prefix);
  std::vector<const ScriptBlock*> found;
  std::set<std::string_view> names;
  for (const ScriptBlock& block : parent.blocks) {
    if (!block.name.starts_with(lower_prefix) || block.name.size() == prefix.size()) continue;
    if (block.name.find_first_not_of("0123456789", prefix.size()) != kNowhere) continue;
    found.push_back(&block);
    if (!names.insert(block.name).second && found.size() - names.size() <= kMaxWarnings) {
      warnings.push_back(warning(kRepeated, "there is a block {}{} already, and the game reads only the first", prefix,
                                 std::string_view(block.name).substr(prefix.size()))
                             .at_line(block.line));
    }
  }
  const ScriptLine* count = parent.find(count_key);
  if (count && count->integer() != std::ssize(found)) {
    const std::string_view effect = count->integer() < std::ssize(found) ? "; the game ignores those past it" : "";
    warnings.push_back(warning(kWrongCount, "{} is {}, but the group has {}{}", count_key, count->integer(),
                               count_of(found.size(), "such block"), effect)
                           .at_line(count->number));
  }
  return found;
}

Reference reference_in(const ScriptBlock& block, std::string_view key) {
  const ScriptLine* line = block.find(key);
  if (!line || trim(line->text()).empty()) return {};
  return {std::string(trim(line->text())), line->number};
}

}  // namespace granary::metin2
