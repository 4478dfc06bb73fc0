#pragma once

// What the readers of tables and lists share: tab-separated rows, and names in a locale's code page.

#include <functional>
#include <optional>
#include <span>

#include "formats/metin2/lines.hpp"

namespace granary::metin2 {

inline constexpr size_t kMaxTableSize = size_t{128} << 20;  // In bytes.

// Nothing unless all of the text is a whole number.
std::optional<int64_t> whole_number(std::string_view text, int base = 10);
std::optional<uint32_t> vnum_from(std::string_view text);

// Its cells are raw bytes, without the blanks and the quotes around them.
struct Row {
  uint32_t line = 0;
  std::vector<std::string_view> cells;

  // Empty past the last.
  std::string_view operator[](size_t column) const { return column < cells.size() ? cells[column] : ""; }
};

inline constexpr std::string_view kNoVnum = "it does not start with a number and a tab";

// Calls `read` for each row. What it gives back is why it could not read that row, which becomes a warning; or is
// empty. A first row that does not start with a digit is a heading, and is passed over. Fails if every row is skipped.
Result<> for_each_row(ByteView bytes, Diagnostics& warnings, const std::function<std::string(const Row&)>& read);

// Turns one column of a table into UTF-8, without blanks around it. A name of which an earlier conversion has left only
// question marks becomes empty.
void decode_names(std::span<std::string* const> names, int code_page);

template <class Record>
void decode_names(std::vector<Record>& records, std::string Record::* column, int code_page) {
  std::vector<std::string*> names;
  names.reserve(records.size());
  for (Record& record : records) names.push_back(&(record.*column));
  decode_names(names, code_page);
}

}  // namespace granary::metin2
