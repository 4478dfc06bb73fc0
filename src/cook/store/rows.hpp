#pragma once

// Registries and journals are rows: sealed values (see serial.hpp), each after its length in four bytes.

#include <optional>

#include "base/disk.hpp"

namespace granary::cook {

void append_row(Bytes& rows, ByteView sealed);

// Reads through a small buffer, since fresh memory for a whole registry costs more than decoding it does.
class RowReader {
 public:
  // The rows lie from the offset `start` up to `end`, which the file must reach.
  RowReader(const OpenFile& file, uint64_t start, uint64_t end) : file_(file), offset_(start), end_(end) {}

  // Valid until the next call. Nothing at the end, or where a row is cut short or cannot be read.
  std::optional<ByteView> next();
  // Where the last row that was given ends.
  uint64_t offset() const { return offset_; }

 private:
  bool fill(uint64_t count);

  const OpenFile& file_;
  uint64_t offset_;
  uint64_t end_;
  Bytes buffer_;
  ByteView ahead_;  // The part of the buffer that holds the bytes from `offset_` on.
};

}  // namespace granary::cook
