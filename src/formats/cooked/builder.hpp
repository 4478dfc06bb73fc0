#pragma once

#include <vector>

#include "asset/math.hpp"
#include "base/byte_writer.hpp"
#include "runtime/layout.hpp"

namespace granary::cooked {

// Fills in the header of a file whose other bytes are final. Its size must be a multiple of layout::kSizeMultiple.
void seal(std::span<uint8_t> file, uint32_t kind);

// Lays out one cooked file: append the arrays, then finish with the root record that points to them. Records must
// have no padding. Each call appends, so never make two in the arguments of one function, whose order is not fixed;
// a braced list is safe.
class Builder {
 public:
  explicit Builder(size_t root_size) { out_.zeros(sizeof(layout::Header) + root_size); }

  template <class Range, class T = Range::value_type>
  layout::Array<T> array(const Range& values, size_t alignment = alignof(T)) {
    if (values.empty()) return {};
    out_.align(alignment);
    const layout::Array<T> placed{static_cast<uint32_t>(out_.size()), static_cast<uint32_t>(values.size())};
    out_.bytes(memory_of(values));
    return placed;
  }

  // An array of `record_of(item)`, which may itself append.
  template <class Range, class RecordOf>
  auto records(const Range& items, RecordOf record_of) {
    std::vector<decltype(record_of(*std::begin(items)))> made;
    made.reserve(std::size(items));
    for (const auto& item : items) made.push_back(record_of(item));
    return array(made);
  }

  // For what goes to the GPU.
  layout::Array<uint8_t> buffer(ByteView bytes) { return array(bytes, 16); }

  layout::Text text(std::string_view text) {
    const layout::Text placed{static_cast<uint32_t>(out_.size()), static_cast<uint32_t>(text.size() + 1)};
    out_.text(text);
    out_.zeros(1);
    return placed;
  }

  template <class Root>
  Bytes finish(granary_kind kind, const Root& root) {
    out_.patch(sizeof(layout::Header), root);
    out_.align(layout::kSizeMultiple);
    Bytes file = out_.take();
    seal(file, kind);
    return file;
  }

 private:
  ByteWriter out_;
};

// Between the types of asset/ and those of the runtime.
granary_transform to_runtime(const Transform& transform);
Transform from_runtime(const granary_transform& transform);
inline granary_matrix to_runtime(const mat4& matrix) { return std::bit_cast<granary_matrix>(matrix); }
inline mat4 from_runtime(const granary_matrix& matrix) { return std::bit_cast<mat4>(matrix); }

}  // namespace granary::cooked
