#include "file_builder.hpp"

#include <map>

#include "encoders.hpp"

namespace granary::granny::build {
namespace {

using Fields = std::vector<Field>;

uint32_t number_size(Kind kind) {
  if (kind >= Kind::Int8 && kind <= Kind::Normal8) return 1;
  return kind == Kind::Real16 || (kind >= Kind::Int16 && kind <= Kind::Normal16) ? 2 : 4;
}

void put(Bytes& bytes, size_t at, uint64_t value, size_t size, std::endian order) {
  bytes.resize(std::max(bytes.size(), at + size));
  for (size_t i = 0; i < size; ++i) bytes[at + (order == std::endian::big ? size - 1 - i : i)] = value >> (8 * i);
}

class SectionWriter {
 public:
  explicit SectionWriter(Form form) : form_(form) {}

  Bytes bytes;
  std::vector<uint32_t> relocations;

  uint32_t object(const Fields& fields) {
    if (const auto known = objects_.find(&fields); known != objects_.end()) return known->second;
    const uint32_t at = objects_[&fields] = allocate(size_of(fields));
    fill(at, fields);
    return at;
  }

  uint32_t type(const Fields& fields) {
    if (const auto known = types_.find(&fields); known != types_.end()) return known->second;
    const uint32_t pointer = form_.pointer_size;
    const uint32_t start = types_[&fields] = allocate((fields.size() + 1) * (20 + 3 * pointer));
    uint32_t at = start;
    for (const Field& field : fields) {
      word(at, static_cast<uint32_t>(field.kind));
      link(at + 4, string(field.name));
      if (field.kind <= Kind::ReferenceArray && !field.things.empty()) link(at + 4 + pointer, type(*field.things[0]));
      if (field.kind == Kind::Inline && field.things.empty()) link(at + 4 + pointer, start);
      word(at + 4 + 2 * pointer, is_number(field.kind) && field.numbers.size() > 1 ? field.numbers.size() : 0);
      at += 20 + 3 * pointer;
    }
    word(at, 0);
    return start;
  }

 private:
  uint32_t allocate(size_t size) {
    bytes.resize(bytes.size() + size, 0xCD);
    return bytes.size() - size;
  }

  void word(uint32_t at, uint64_t value) { put(bytes, at, value, 4, form_.order); }
  void link(uint32_t slot, uint32_t target) { relocations.insert(relocations.end(), {slot, 0, target}); }

  uint32_t string(const std::string& text) {
    const auto [known, is_new] = strings_.try_emplace(text, bytes.size());
    if (is_new) bytes.insert(bytes.end(), text.c_str(), text.c_str() + text.size() + 1);
    return known->second;
  }

  uint32_t size_of(const Field& field) const {
    switch (field.kind) {
      case Kind::Inline: return field.things.empty() ? 0 : size_of(*field.things[0]);
      case Kind::Reference:
      case Kind::String: return form_.pointer_size;
      case Kind::Array:
      case Kind::ReferenceArray: return 4 + form_.pointer_size;
      case Kind::Variant: return 2 * form_.pointer_size;
      case Kind::VariantArray: return 4 + 2 * form_.pointer_size;
      default: return field.numbers.size() * number_size(field.kind);
    }
  }

  uint32_t size_of(const Fields& fields) const {
    uint32_t size = 0;
    for (const Field& field : fields) size += size_of(field);
    return size;
  }

  void fill(uint32_t at, const Fields& fields) {
    for (const Field& field : fields) {
      fill(at, field);
      at += size_of(field);
    }
  }

  void fill(uint32_t at, const Field& field) {
    for (size_t i = 0; i < field.numbers.size(); ++i) {
      const bool is_real = field.kind == Kind::Real32 || (field.kind == Kind::Transform && i > 0);
      const double value = field.numbers[i];
      const uint64_t bits = is_real ? std::bit_cast<uint32_t>(static_cast<float>(value)) : static_cast<int64_t>(value);
      put(bytes, at + i * number_size(field.kind), bits, number_size(field.kind), form_.order);
    }
    if (field.kind == Kind::String) link(at, string(field.text));
    if (field.kind == Kind::Variant || field.kind == Kind::VariantArray) {
      if (!field.things.empty()) link(at, type(*field.things[0]));
      at += form_.pointer_size;
    }
    if (is_array(field.kind)) return fill_array(at, field);
    if (field.things.empty()) return;
    if (field.kind == Kind::Inline) return fill(at, *field.things[0]);
    link(at, object(*field.things[0]));
  }

  void fill_array(uint32_t at, const Field& field) {
    word(at, field.claimed_count != 0 ? field.claimed_count : field.things.size());
    if (field.things.empty()) return;
    const uint32_t stride = field.kind == Kind::ReferenceArray ? form_.pointer_size : size_of(*field.things[0]);
    uint32_t element = allocate(stride * field.things.size());
    link(at + 4, element);
    for (const Thing& each : field.things) {
      field.kind == Kind::ReferenceArray ? link(element, object(*each)) : fill(element, *each);
      element += stride;
    }
  }

  Form form_;
  std::map<const Fields*, uint32_t> objects_;
  std::map<const Fields*, uint32_t> types_;
  std::map<std::string, uint32_t> strings_;
};

std::string_view magic_of(Form form) {
  if (form.order == std::endian::big) {
    return form.pointer_size == 4 ? "\xB5\x95\x11\x0E\x4B\xB5\xA5\x6A\x50\x28\x28\xEB\x04\xB3\x78\x25"
                                  : "\xE3\xD4\x95\x31\x62\x4F\xDC\x20\x3A\xD0\x36\xCC\x89\xFF\x82\xB1";
  }
  return form.pointer_size == 4 ? "\x29\xDE\x6C\xC0\xBA\xA4\x53\x2B\x25\xF5\xB7\xA5\xF6\x66\xE2\xEE"
                                : "\xE5\x9B\x49\x5E\x6F\x63\x1F\x14\x1E\x13\xEB\xA9\x90\xBE\xED\xC4";
}

Bytes words_of(const std::vector<uint32_t>& words, std::endian order) {
  Bytes bytes;
  for (const uint32_t word : words) put(bytes, bytes.size(), word, 4, order);
  return bytes;
}

void append(Bytes& to, const Bytes& more) { to.insert(to.end(), more.begin(), more.end()); }

}  // namespace

Field number_array(std::string name, Kind kind, const std::vector<double>& values) {
  Field field = array(std::move(name), {});
  for (const double value : values) field.things.push_back(thing({numbers("Value", kind, {value})}));
  return field;
}

Bytes file_of(const Thing& root, Form form) {
  SectionWriter section(form);
  const uint32_t object = section.object(*root);
  const uint32_t type = section.type(*root);
  const uint32_t size = section.bytes.size();

  Bytes payload = section.bytes;
  Bytes table = words_of(section.relocations, form.order);
  if (form.codec == Codec::Oodle1) payload = encode_oodle1({literals_of(payload), {}, {}}, form.order);
  if (form.codec >= Codec::BitKnit1) payload = encode_bitknit(literals_of(payload));
  if (form.codec == Codec::BitKnit2) {
    const Bytes stream = encode_bitknit(literals_of(table));
    table = words_of({static_cast<uint32_t>(stream.size())}, form.order);
    append(table, stream);
  }

  constexpr uint32_t kStart = 104 + 44;
  const uint32_t stored = payload.size();
  const uint32_t relocations = section.relocations.size() / 3;
  Bytes file = to_bytes(magic_of(form));
  append(file, words_of({kStart, 0, 0, 0, 7, 0, 0, 72, 1, 0, type, 0, object, 0x80000039, 0, 0, 0, 0, 0, 0, 0, 0},
                        form.order));
  append(file, words_of({static_cast<uint32_t>(form.codec), kStart, stored, size, 4, size, size, kStart + stored,
                         relocations, 0, 0},
                        form.order));
  append(file, payload);
  append(file, table);
  update_checksum(file);
  return file;
}

}  // namespace granary::granny::build
