#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace granary {

static_assert(std::endian::native == std::endian::little, "Granary runs on little-endian processors only");

using Bytes = std::vector<uint8_t>;
using ByteView = std::span<const uint8_t>;

inline ByteView as_bytes(std::string_view text) { return {reinterpret_cast<const uint8_t*>(text.data()), text.size()}; }
inline std::string_view as_text(ByteView bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
inline Bytes to_bytes(ByteView bytes) { return {bytes.begin(), bytes.end()}; }
inline Bytes to_bytes(std::string_view text) { return to_bytes(as_bytes(text)); }

// The memory of a contiguous range of plain values.
template <class Range>
ByteView memory_of(const Range& values) {
  static_assert(std::is_trivially_copyable_v<std::remove_cvref_t<decltype(*std::data(values))>>);
  return {reinterpret_cast<const uint8_t*>(std::data(values)), std::size(values) * sizeof(*std::data(values))};
}

// Reads a value at any alignment. The caller has checked the bounds.
template <class T>
T load(const uint8_t* source) {
  static_assert(std::is_trivially_copyable_v<T>);
  T value;
  std::memcpy(static_cast<void*>(&value), source, sizeof value);
  return value;
}

// Writes a value at any alignment. The caller has checked the bounds.
template <class T>
void store(uint8_t* destination, const T& value) {
  static_assert(std::is_trivially_copyable_v<T>);
  std::memcpy(destination, &value, sizeof value);
}

// Whether [offset, offset + count) lies within `size`. Cannot overflow.
constexpr bool fits(uint64_t offset, uint64_t count, uint64_t size) { return offset <= size && count <= size - offset; }

constexpr uint64_t round_up(uint64_t value, uint64_t multiple) { return (value + multiple - 1) / multiple * multiple; }

}  // namespace granary
