#include "cook/store/rows.hpp"

#include <algorithm>

namespace granary::cook {
namespace {

using RowLength = uint32_t;

constexpr uint64_t kReadAhead = 64 << 10;

}  // namespace

void append_row(Bytes& rows, ByteView sealed) {
  const size_t start = rows.size();
  rows.resize(start + sizeof(RowLength));
  store(&rows[start], static_cast<RowLength>(sealed.size()));
  rows.insert(rows.end(), sealed.begin(), sealed.end());
}

bool RowReader::fill(uint64_t count) {
  if (count <= ahead_.size()) return true;
  if (!fits(offset_, count, end_)) return false;
  buffer_.resize(std::min(std::max(count, kReadAhead), end_ - offset_));
  ahead_ = ByteView(buffer_).first(file_.read(offset_, buffer_).value_or(0));
  return count <= ahead_.size();
}

std::optional<ByteView> RowReader::next() {
  if (!fill(sizeof(RowLength))) return std::nullopt;
  const uint64_t size = uint64_t{sizeof(RowLength)} + load<RowLength>(ahead_.data());
  if (!fill(size)) return std::nullopt;
  const ByteView row = ahead_.first(size).subspan(sizeof(RowLength));
  ahead_ = ahead_.subspan(size);
  offset_ += size;
  return row;
}

}  // namespace granary::cook
