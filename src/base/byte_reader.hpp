#pragma once

#include "base/bytes.hpp"

namespace granary {

// Reads little-endian values from untrusted bytes. A read past the end gives zeros or an empty view and marks the
// reader as failed for good, so a parser reads a whole record and checks ok() once.
class ByteReader {
 public:
  explicit ByteReader(ByteView bytes) : bytes_(bytes) {}

  bool ok() const { return ok_; }
  // After a failure this is the offset of the read that failed.
  size_t offset() const { return offset_; }
  size_t remaining() const { return ok_ ? bytes_.size() - offset_ : 0; }

  ByteView bytes(uint64_t count) {
    ok_ = ok_ && count <= remaining();
    if (!ok_) return {};
    offset_ += count;
    return bytes_.subspan(offset_ - count, count);
  }

  std::string_view text(uint64_t length) { return as_text(bytes(length)); }

  // A field of `width` bytes whose text ends at its first zero.
  std::string_view padded_text(size_t width) {
    const std::string_view field = text(width);
    return field.substr(0, field.find('\0'));
  }

  template <class T>
  T read() {
    const ByteView source = bytes(sizeof(T));
    return ok_ ? load<T>(source.data()) : T{};
  }

  // Allocates only once the bytes are known to be there, so `count` may come straight from the input.
  template <class T>
  std::vector<T> read_array(uint64_t count) {
    static_assert(std::is_trivially_copyable_v<T>);
    ok_ = ok_ && count <= remaining() / sizeof(T);
    if (!ok_ || count == 0) return {};
    std::vector<T> values(count);
    std::memcpy(static_cast<void*>(values.data()), bytes(count * sizeof(T)).data(), count * sizeof(T));
    return values;
  }

  void skip(uint64_t count) { bytes(count); }

  void seek(uint64_t offset) {
    ok_ = ok_ && offset <= bytes_.size();
    if (ok_) offset_ = offset;
  }

 private:
  ByteView bytes_;
  size_t offset_ = 0;
  bool ok_ = true;
};

}  // namespace granary
