#pragma once

// What granary_open checks a file with. Each kind's rules stand beside its views, in the file named after it.

#include <algorithm>
#include <cstring>
#include <string_view>

#include "layout.hpp"

namespace granary::runtime {

// Whether a name is empty, or a relative path that cannot climb out of the platform's folder.
bool is_package_name(std::string_view name);

class Checker {
 public:
  Checker(const uint8_t* file, uint32_t size) : file_(file), size_(size), unclaimed_(size) {}

  const uint8_t* file() const { return file_; }

  template <class Record>
  const Record* root() {
    return holds(layout::Array<Record>{sizeof(layout::Header), 1}) ? &layout::root<Record>(file_) : nullptr;
  }

  // Whether the array lies in the file, aligned. Call it once for each array: together they may claim no more bytes
  // than there are, so arrays that overlap cannot make the check take longer than the file's size warrants.
  template <class T>
  bool holds(layout::Array<T> array, uint32_t alignment = alignof(T)) {
    const uint64_t bytes = uint64_t{array.count} * sizeof(T);
    if (array.offset % alignment != 0 || array.offset + bytes > size_ || bytes > unclaimed_) return false;
    unclaimed_ -= bytes;
    return true;
  }

  template <class T, class Rule>
  bool each(layout::Array<T> array, Rule is_valid) {
    return holds(array) && std::all_of(array.in(file_), array.in(file_) + array.count, is_valid);
  }

  bool text(layout::Text text) { return holds(text) && text.count > 0 && text.at(file_, text.count - 1) == '\0'; }

  bool package(layout::Text name) { return text(name) && is_package_name(name.in(file_)); }

  // An array of values that are made of floats alone, all finite.
  template <class T>
  bool floats(layout::Array<T> array) {
    return holds(array) && all_finite(array.in(file_), size_t{array.count} * sizeof(T) / sizeof(float));
  }

  template <class Floats>
  static bool finite(const Floats& value) {
    return all_finite(&value, sizeof(Floats) / sizeof(uint32_t));
  }

  // Looks at the bits, so it holds under -ffast-math too. Any alignment will do.
  static bool all_finite(const void* floats, size_t count);

 private:
  const uint8_t* file_;
  uint64_t size_;
  uint64_t unclaimed_;
};

bool check_texture(Checker& check);
bool check_model(Checker& check, const layout::Model& model);
bool check_clip(Checker& check, const layout::Clip& clip);
bool check_actor(Checker& check);
bool check_variant(Checker& check);
bool check_tree(Checker& check);
bool check_projectile(Checker& check);
bool check_tables(Checker& check);
bool check_sub_image(Checker& check);
bool check_collision(Checker& check);

// Opens a texture file that lies inside another file.
bool open_embedded_texture(const uint8_t* bytes, uint32_t size);
granary_texture view_texture(const uint8_t* file);
granary_model view_model(const uint8_t* bytes, const layout::Model& record);

template <class T>
T read_unaligned(const void* source) {
  T value;
  std::memcpy(&value, source, sizeof value);
  return value;
}

}  // namespace granary::runtime
