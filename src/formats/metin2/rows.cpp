#include "formats/metin2/rows.hpp"

#include <algorithm>
#include <charconv>

#include "base/code_page.hpp"
#include "base/encoding.hpp"
#include "formats/metin2/codes.hpp"
#include "formats/metin2/proto.hpp"

namespace granary::metin2 {
namespace {

// Spreadsheets put quotes around a cell that holds a comma.
std::string_view unquoted(std::string_view cell) {
  const bool is_quoted = cell.size() >= 2 && cell.starts_with('"') && cell.find('"', 1) == cell.size() - 1;
  return is_quoted ? strip(cell.substr(1, cell.size() - 2)) : cell;
}

void split_cells(std::string_view line, std::vector<std::string_view>& cells) {
  constexpr size_t kMostCells = 256;
  cells.clear();
  while (cells.size() < kMostCells) {
    const size_t tab = line.find('\t');
    cells.push_back(unquoted(strip(line.substr(0, tab))));
    if (tab == std::string_view::npos) break;
    line.remove_prefix(tab + 1);
  }
}

// A field of fixed size may cut the last letter.
std::optional<std::string_view> as_utf8(std::string_view bytes) {
  size_t length = 0;
  while (const size_t step = first_character(bytes.substr(length)).length) length += step;
  const std::string_view text = bytes.substr(0, length);
  if (is_ascii(text) || bytes.size() - length > 2) return std::nullopt;
  return text;
}

std::string decoded(std::string_view bytes, int code_page, bool prefers_utf8) {
  if (bytes.find_first_not_of("? ") == std::string_view::npos) return {};
  if (is_ascii(bytes)) return std::string(bytes);
  if (const auto text = as_utf8(bytes); text && prefers_utf8) return std::string(*text);
  if (auto text = from_code_page(bytes, code_page)) return std::move(*text);
  return to_utf8(bytes);
}

}  // namespace

std::optional<int64_t> whole_number(std::string_view text, int base) {
  int64_t number = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  if (problem != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::optional<uint32_t> vnum_from(std::string_view text) {
  const std::optional<int64_t> number = whole_number(text);
  if (!number || *number < 0 || *number > UINT32_MAX) return std::nullopt;
  return static_cast<uint32_t>(*number);
}

Result<> for_each_row(ByteView bytes, Diagnostics& warnings, const std::function<std::string(const Row&)>& read) {
  Lines lines(warnings);
  GRANARY_CHECK(lines.open(bytes, kMaxTableSize));
  Row row;
  size_t count = 0;
  size_t taken = 0;
  std::optional<Diagnostic> refusal;
  for (std::string_view line = lines.next(); !line.empty(); line = lines.next()) {
    if (++count > kMaxTableRows) return fail(kTableCorrupt, "it has over {} rows", kMaxTableRows);
    row.line = lines.number();
    split_cells(line, row.cells);
    if (count == 1 && row[0].find_first_of("0123456789") != 0) continue;
    const std::string fault = read(row);
    if (fault.empty()) {
      ++taken;
      continue;
    }
    lines.warn(warning(kTableRow, "this row is skipped: {}", fault), row.line);
    if (!refusal) refusal = error(kTableRow, "no row can be read; in this one, {}", fault).at_line(row.line);
  }
  if (taken == 0 && refusal) return Failure(std::move(*refusal));
  return {};
}

// Some forks keep UTF-8 whatever their locale says. One name can be valid UTF-8 by chance, so the majority decides.
void decode_names(std::span<std::string* const> names, int code_page) {
  const auto foreign = std::ranges::count_if(names, [](const std::string* name) { return !is_ascii(*name); });
  const auto valid = std::ranges::count_if(names, [](const std::string* name) { return as_utf8(*name).has_value(); });
  for (std::string* name : names) *name = decoded(strip(*name), code_page, 2 * valid > foreign);
}

}  // namespace granary::metin2
