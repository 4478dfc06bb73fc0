#pragma once

// Buffers, views and accessors. A fault marks the JSON as failed, and gives an empty result.

#include <map>

#include "formats/gltf/read/document.hpp"
#include "formats/gltf/read/json.hpp"

namespace granary::gltf::read {

// The elements of an accessor. Integers are exact up to 2^24, which is more than any index may be.
struct Elements {
  std::span<const float> numbers;
  size_t width = 1;

  size_t size() const { return numbers.size() / width; }
  bool empty() const { return numbers.empty(); }
  // Filled up with zeros.
  vec4 operator[](size_t index) const;
};

class Storage {
 public:
  Storage(Json root, ByteView binary, const SideFiles& side_files)
      : root_(std::move(root)), binary_(binary), side_files_(side_files) {}

  // `reference` is the number of an accessor that has `width` numbers in each element, or is absent. The result lasts
  // as long as this does.
  Elements elements(const Json& reference, size_t width);
  // An entry of "images".
  Result<Bytes> image(const Json& image);
  // Counts work against kMaxNumbers, since a small file can use one large accessor any number of times. Gives whether
  // all is still well.
  bool spend(uint64_t numbers);

 private:
  struct Layout;

  bool spend_bytes(uint64_t count);
  ByteView buffer(const Json& reference);
  ByteView view(const Json& reference);
  template <class T>
  std::vector<T> read(const Json& source, const Layout& layout, size_t count);
  std::vector<float> decode(const Json& accessor, size_t width);

  Json root_;
  ByteView binary_;
  const SideFiles& side_files_;
  std::map<uint32_t, Bytes> buffers_;
  std::map<uint32_t, std::vector<float>> accessors_;
  uint64_t numbers_ = 0;
  uint64_t bytes_ = 0;
};

}  // namespace granary::gltf::read
