#include "formats/gltf/read/storage.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "formats/gltf/read/codes.hpp"
#include "formats/gltf/read/container.hpp"

namespace granary::gltf::read {
namespace {

struct ComponentType {
  uint32_t id = 0;
  size_t size = 0;
  double (*load)(const uint8_t*) = nullptr;
  double unit = 1;  // What stands for 1 where it is normalised.
};

template <class T>
constexpr ComponentType component_type(uint32_t id) {
  return {.id = id,
          .size = sizeof(T),
          .load = [](const uint8_t* source) { return static_cast<double>(load<T>(source)); },
          .unit = std::is_integral_v<T> ? static_cast<double>(std::numeric_limits<T>::max()) : 1};
}

constexpr std::array kComponentTypes{component_type<int8_t>(5120),   component_type<uint8_t>(5121),
                                     component_type<int16_t>(5122),  component_type<uint16_t>(5123),
                                     component_type<uint32_t>(5125), component_type<float>(5126)};

ComponentType component_type_of(const Json& source) {
  const Json id = source["componentType"].required();
  const auto type = std::ranges::find(kComponentTypes, id.whole(), &ComponentType::id);
  if (type != kComponentTypes.end()) return *type;
  id.reject("is not one of glTF's");
  return kComponentTypes[0];
}

std::string type_name(size_t width) {
  if (width == 1) return "SCALAR";
  return width == 16 ? "MAT4" : fmt::format("VEC{}", width);
}

}  // namespace

vec4 Elements::operator[](size_t index) const {
  vec4 value(0);
  for (size_t i = 0; i < width; ++i) value[static_cast<int>(i)] = numbers[index * width + i];
  return value;
}

struct Storage::Layout {
  ComponentType type;
  size_t width = 1;
  bool is_normalised = false;
};

bool Storage::spend(uint64_t numbers) {
  numbers_ += numbers;
  if (numbers_ > kMaxNumbers) root_.reject(error(kOverLimit, "its meshes and clips hold over {} numbers", kMaxNumbers));
  return root_.ok();
}

bool Storage::spend_bytes(uint64_t count) {
  bytes_ += count;
  if (bytes_ > kMaxBytes) root_.reject(error(kOverLimit, "its buffers and pictures take over {} MiB", kMaxBytes >> 20));
  return root_.ok();
}

ByteView Storage::buffer(const Json& reference) {
  const Json buffers = root_["buffers"];
  const Index index = reference.required().index(buffers.size());
  if (!index || !root_.ok()) return {};
  const Json uri = buffers.at(*index)["uri"];
  if (!uri && *index == 0) return binary_;
  const auto [known, is_new] = buffers_.try_emplace(*index);
  if (is_new) {
    Result<Bytes> bytes = read_uri(uri.required().text(), side_files_);
    if (!bytes) {
      bytes.error().message += fmt::format(" ({})", uri.place());
      uri.reject(std::move(bytes.error()));
    } else if (spend_bytes(bytes->size())) {
      known->second = std::move(*bytes);
    }
  }
  return known->second;
}

ByteView Storage::view(const Json& reference) {
  const Json views = root_["bufferViews"];
  const Index index = reference.required().index(views.size());
  if (!index) return {};
  const Json view = views.at(*index);
  const ByteView whole = buffer(view["buffer"]);
  const uint64_t offset = view["byteOffset"].whole();
  const uint64_t length = view["byteLength"].required().whole();
  if (fits(offset, length, whole.size())) return whole.subspan(offset, length);
  view.reject(fmt::format("ends at byte {} of a buffer that has {}", offset + length, whole.size()));
  return {};
}

// `source` has a "bufferView" and a "byteOffset". `count` is within kMaxNumbers.
template <class T>
std::vector<T> Storage::read(const Json& source, const Layout& layout, size_t count) {
  const ByteView bytes = view(source["bufferView"]);
  const uint64_t size = layout.type.size * layout.width;
  const uint64_t stride = std::max(size, root_["bufferViews"].at(source["bufferView"].whole())["byteStride"].whole());
  const uint64_t offset = source["byteOffset"].whole();
  if (count > 0 && !fits(offset, stride * (count - 1) + size, bytes.size())) {
    source.reject("reaches past the end of its buffer view");
  }
  if (!root_.ok()) return {};
  std::vector<T> numbers;
  numbers.reserve(count * layout.width);
  for (size_t i = 0; i < count; ++i) {
    for (size_t k = 0; k < layout.width; ++k) {
      const double number = layout.type.load(&bytes[offset + i * stride + k * layout.type.size]);
      numbers.push_back(static_cast<T>(layout.is_normalised ? std::max(number / layout.type.unit, -1.0) : number));
    }
  }
  return numbers;
}

std::vector<float> Storage::decode(const Json& accessor, size_t width) {
  const Layout layout{
      .type = component_type_of(accessor), .width = width, .is_normalised = accessor["normalized"].flag()};
  const uint64_t count = accessor["count"].required().whole();
  const Json sparse = accessor["sparse"];
  const uint64_t changes = sparse["count"].whole();
  if (!spend((count + changes) * width)) return {};
  std::vector<float> numbers =
      accessor["bufferView"] ? read<float>(accessor, layout, count) : std::vector<float>(count * width);

  if (sparse) {
    const auto places = read<double>(sparse["indices"], {.type = component_type_of(sparse["indices"])}, changes);
    const auto values = read<float>(sparse["values"], layout, changes);
    for (size_t i = 0; i < changes && root_.ok(); ++i) {
      if (places[i] >= 0 && places[i] < static_cast<double>(count)) {
        std::ranges::copy(std::span(values).subspan(i * width, width),
                          &numbers[static_cast<size_t>(places[i]) * width]);
      } else {
        sparse.reject("changes an element that the accessor does not have");
      }
    }
  }
  if (!std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); })) {
    accessor.reject("holds a number that is not finite");
  }
  return numbers;
}

Elements Storage::elements(const Json& reference, size_t width) {
  const Json accessors = root_["accessors"];
  const Index index = reference.index(accessors.size());
  if (!index) return {};
  const Json accessor = accessors.at(*index);
  if (accessor["type"].text() != type_name(width)) {
    reference.reject(fmt::format("names {}, whose type is not {}", accessor.place(), type_name(width)));
  }
  if (!root_.ok()) return {};
  const auto [known, is_new] = accessors_.try_emplace(*index);
  if (is_new) known->second = decode(accessor, width);
  if (!root_.ok()) return {};
  return {.numbers = known->second, .width = width};
}

Result<Bytes> Storage::image(const Json& image) {
  GRANARY_CHECK(root_.status());
  const Json uri = image["uri"];
  Result<Bytes> bytes = uri ? read_uri(uri.text(), side_files_) : to_bytes(view(image["bufferView"]));
  if (bytes) {
    spend_bytes(bytes->size());
  } else if (bytes.error().is(kOutsideFolder)) {
    root_.reject(bytes.error());
  }
  return bytes;
}

}  // namespace granary::gltf::read
