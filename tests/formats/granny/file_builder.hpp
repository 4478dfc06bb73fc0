#pragma once

// Builds Granny files of any shape, sound or not, from a tree of named values.

#include <memory>
#include <string>
#include <vector>

#include "formats/granny/tree.hpp"

namespace granary::granny::build {

struct Field;
using Thing = std::shared_ptr<std::vector<Field>>;

// An array's type is that of its first element. An inline field with no thing has its owner's type.
struct Field {
  std::string name;
  Kind kind = Kind::End;
  std::vector<double> numbers;  // As stored: 255 for a normalised 1, and the bits of a half.
  std::string text;
  std::vector<Thing> things;
  uint32_t claimed_count = 0;  // If not 0, written in place of an array's count.
};

inline Thing thing(std::vector<Field> fields) { return std::make_shared<std::vector<Field>>(std::move(fields)); }

inline Field numbers(std::string name, Kind kind, std::vector<double> values) {
  return {std::move(name), kind, std::move(values)};
}
inline Field reals(std::string name, std::vector<double> values) {
  return numbers(std::move(name), Kind::Real32, std::move(values));
}
inline Field integer(std::string name, double value) { return numbers(std::move(name), Kind::Int32, {value}); }
inline Field text(std::string name, std::string value) { return {std::move(name), Kind::String, {}, std::move(value)}; }
inline Field holding(std::string name, Kind kind, std::vector<Thing> things) {
  return {std::move(name), kind, {}, {}, std::move(things)};
}
inline Field reference(std::string name, Thing target) {
  return holding(std::move(name), Kind::Reference, {std::move(target)});
}
inline Field array(std::string name, std::vector<Thing> things) {
  return holding(std::move(name), Kind::Array, std::move(things));
}
inline Field list(std::string name, std::vector<Thing> things) {
  return holding(std::move(name), Kind::ReferenceArray, std::move(things));
}
Field number_array(std::string name, Kind kind, const std::vector<double>& values);

struct Form {
  uint32_t pointer_size = 4;
  std::endian order = std::endian::little;
  Codec codec = Codec::None;
};

// One section. Null pointers hold stale addresses, as in real files.
Bytes file_of(const Thing& root, Form form = {});

}  // namespace granary::granny::build
