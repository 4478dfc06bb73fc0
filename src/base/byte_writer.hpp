#pragma once

#include <cassert>
#include <utility>

#include "base/bytes.hpp"

namespace granary {

// Appends little-endian values to a growing buffer. Padding is zeros, so equal input gives equal bytes.
class ByteWriter {
 public:
  size_t size() const { return bytes_.size(); }
  ByteView view() const { return bytes_; }
  Bytes take() { return std::exchange(bytes_, {}); }

  void bytes(ByteView source) {
    const size_t offset = size();
    zeros(source.size());
    if (!source.empty()) std::memcpy(bytes_.data() + offset, source.data(), source.size());
  }

  void text(std::string_view source) { bytes(as_bytes(source)); }
  void zeros(size_t count) { bytes_.resize(size() + count); }
  void align(size_t multiple) { bytes_.resize(round_up(size(), multiple)); }

  // T must have no padding of its own.
  template <class T>
  void write(const T& value) {
    bytes(memory_of(std::span(&value, 1)));
  }

  // Replaces a value written earlier.
  template <class T>
  void patch(size_t offset, const T& value) {
    assert(fits(offset, sizeof value, size()));
    store(bytes_.data() + offset, value);
  }

 private:
  Bytes bytes_;
};

}  // namespace granary
