#include "formats/granny/tree.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/encoding.hpp"
#include "formats/granny/codes.hpp"

namespace granary::granny {
namespace {

constexpr int kMaxInlineDepth = 32;
constexpr size_t kMaxMembers = 4096;
constexpr uint32_t kMaxTypeSize = 1 << 30;
constexpr uint32_t kUnfinished = UINT32_MAX;  // A type's size while its inline members are being read.
constexpr uint64_t kObjectCost = 256;         // About what a reader builds from one object, less its arrays.

constexpr uint64_t budget_for(uint64_t file_size) {
  return std::min<uint64_t>((128 << 20) + 512 * file_size, uint64_t{4} << 30);
}

std::string_view without_prefix(std::string_view name) {
  for (const std::string_view prefix : {"Fxs", "The Divinity Engine"}) {
    if (name.starts_with(prefix)) return name.substr(prefix.size());
  }
  return name;
}

float from_half(uint16_t half) {
  const uint32_t magnitude = half & 0x7FFF;
  const float value =
      magnitude >= 0x7C00 ? std::numeric_limits<float>::infinity() : std::bit_cast<float>(magnitude << 13) * 0x1p112f;
  return half == magnitude ? value : -value;
}

template <class Stored, class Out>
void convert(const Column& column, Out* out, size_t out_width, auto decode) {
  const size_t count = std::min(column.width, out_width);
  for (size_t row = 0; row < column.rows; ++row, out += out_width) {
    const uint8_t* source = column.first + row * column.stride;
    for (size_t i = 0; i < count; ++i) {
      const auto stored = load<Stored>(source + i * sizeof(Stored));
      out[i] = static_cast<Out>(decode(column.swapped ? std::byteswap(stored) : stored));
    }
  }
}

template <class T>
std::vector<T> read_all(const Column& column, Tree* tree) {
  if (column.empty() || !tree->spend(column.rows * column.width * sizeof(T))) return {};
  std::vector<T> values(column.rows * column.width);
  column.read(values.data(), column.width);
  return values;
}

}  // namespace

uint32_t size_of(Kind kind, uint32_t pointer_size) {
  switch (kind) {
    case Kind::Reference:
    case Kind::String:
    case Kind::EmptyReference: return pointer_size;
    case Kind::Array:
    case Kind::ReferenceArray: return 4 + pointer_size;
    case Kind::Variant: return 2 * pointer_size;
    case Kind::VariantArray: return 4 + 2 * pointer_size;
    case Kind::Transform: return 68;
    case Kind::Real32:
    case Kind::Int32:
    case Kind::UInt32: return 4;
    case Kind::Int16:
    case Kind::UInt16:
    case Kind::SignedNormal16:
    case Kind::Normal16:
    case Kind::Real16: return 2;
    case Kind::Int8:
    case Kind::UInt8:
    case Kind::SignedNormal8:
    case Kind::Normal8: return 1;
    default: return 0;
  }
}

const Member* Type::find(std::string_view name) const {
  const auto member = std::ranges::find(members, name, &Member::name);
  return member == members.end() ? nullptr : &*member;
}

void Column::read(float* out, size_t out_width) const {
  const auto over = [](float full) { return [full](auto stored) { return std::max(stored / full, -1.0f); }; };
  const std::identity same;
  switch (kind) {
    case Kind::Real32:
      convert<uint32_t>(*this, out, out_width, [](uint32_t bits) { return std::bit_cast<float>(bits); });
      break;
    case Kind::Real16: convert<uint16_t>(*this, out, out_width, from_half); break;
    case Kind::Int8: convert<int8_t>(*this, out, out_width, same); break;
    case Kind::UInt8: convert<uint8_t>(*this, out, out_width, same); break;
    case Kind::Int16: convert<int16_t>(*this, out, out_width, same); break;
    case Kind::UInt16: convert<uint16_t>(*this, out, out_width, same); break;
    case Kind::Int32: convert<int32_t>(*this, out, out_width, same); break;
    case Kind::UInt32: convert<uint32_t>(*this, out, out_width, same); break;
    case Kind::SignedNormal8: convert<int8_t>(*this, out, out_width, over(127)); break;
    case Kind::Normal8: convert<uint8_t>(*this, out, out_width, over(255)); break;
    case Kind::SignedNormal16: convert<int16_t>(*this, out, out_width, over(32767)); break;
    case Kind::Normal16: convert<uint16_t>(*this, out, out_width, over(65535)); break;
    default: break;
  }
}

void Column::read(uint32_t* out, size_t out_width) const {
  const auto whole = [](float value) {
    return value >= 0 && value < 0x1p32f ? static_cast<uint32_t>(value) : UINT32_MAX;
  };
  if (kind == Kind::Real32) {
    convert<uint32_t>(*this, out, out_width, [&](uint32_t bits) { return whole(std::bit_cast<float>(bits)); });
    return;
  }
  if (kind == Kind::Real16) {
    convert<uint16_t>(*this, out, out_width, [&](uint16_t bits) { return whole(from_half(bits)); });
    return;
  }
  switch (size_of(kind, 0)) {
    case 1: convert<uint8_t>(*this, out, out_width, std::identity()); break;
    case 2: convert<uint16_t>(*this, out, out_width, std::identity()); break;
    default: convert<uint32_t>(*this, out, out_width, std::identity()); break;
  }
}

Array Object::array(std::string_view name) const { return array(find(name)); }
std::vector<float> Object::reals(std::string_view name) const { return read_all<float>(numbers(name), tree_); }
std::vector<uint32_t> Object::unsigneds(std::string_view name) const {
  return read_all<uint32_t>(numbers(name), tree_);
}

float Object::real(std::string_view name) const {
  float value = 0;
  if (const Column column = numbers(name); column.rows == 1) column.read(&value, 1);
  return value;
}

int32_t Object::integer(std::string_view name, int32_t absent) const {
  auto value = static_cast<uint32_t>(absent);
  if (const Column column = numbers(name); column.rows == 1) column.read(&value, 1);
  return static_cast<int32_t>(value);
}

std::string Object::text(const Member* member, uint32_t repeat) const {
  if (!member || member->kind != Kind::String) return {};
  return to_utf8(tree_->string(place_of(*member, repeat)));
}

Object Object::object(const Member* member, uint32_t repeat) const {
  if (!member) return {};
  const Address place = place_of(*member, repeat);
  switch (member->kind) {
    case Kind::Inline: return tree_->object_at(member->element, place);
    case Kind::Reference: return tree_->object_at(member->element, tree_->pointer(place));
    case Kind::Variant:
      return tree_->object_at(tree_->type_at(tree_->pointer(place)), tree_->pointer(place + tree_->pointer_size_));
    default: return {};
  }
}

Array Object::array(const Member* member, uint32_t repeat) const {
  if (!member || !is_array(member->kind)) return {};
  Address place = place_of(*member, repeat);
  const Type* type = member->element;
  if (member->kind == Kind::VariantArray) {
    type = tree_->type_at(tree_->pointer(place));
    place = place + tree_->pointer_size_;
  }
  const uint32_t count = tree_->word(place);
  const std::optional<Address> first = tree_->pointer(place + 4);
  if (!type || !first || count == 0) return {};
  const bool of_references = member->kind == Kind::ReferenceArray;
  if (!tree_->holds(*first, uint64_t{count} * (of_references ? tree_->pointer_size_ : type->size))) return {};
  return {tree_, type, *first, count, of_references};
}

Transform Object::transform(const Member* member, uint32_t repeat) const {
  Transform transform;
  if (!member || member->kind != Kind::Transform) return transform;
  const Address place = place_of(*member, repeat);
  const uint32_t in_use = tree_->word(place);
  std::array<float, 16> v{};
  Column{tree_->data(place + 4), 1, 0, v.size(), Kind::Real32, tree_->swapped_}.read(v.data(), v.size());
  if (in_use & kHasPosition) transform.position = {v[0], v[1], v[2]};
  if (in_use & kHasOrientation) transform.orientation = {v[6], v[3], v[4], v[5]};
  if (in_use & kHasScaleShear) transform.scale_shear = {v[7], v[10], v[13], v[8], v[11], v[14], v[9], v[12], v[15]};
  return transform;
}

Column Object::numbers(const Member* member) const {
  if (!member) return {};
  if (is_number(member->kind)) return Array(tree_, type_, address_, 1, false).column(member);
  const Array elements = array(member);
  const Type* type = elements.type();
  return type && type->members.size() == 1 ? elements.column(type->members.data()) : Column{};
}

Object Array::operator[](size_t index) const {
  if (of_references_) return tree_->object_at(type_, tree_->pointer(first_ + index * tree_->pointer_size_));
  return tree_->object_at(type_, first_ + index * type_->size);
}

Column Array::column(const Member* member) const {
  if (!member || !is_number(member->kind) || of_references_) return {};
  return {tree_->data(first_ + member->offset), count_, type_->size, member->width, member->kind, tree_->swapped_};
}

Tree::Tree(Container container)
    : pointer_size_(container.header.pointer_size),
      swapped_(container.header.order == std::endian::big),
      root_type_(container.header.root_type),
      root_object_(container.header.root_object),
      budget_(budget_for(container.file_size)),
      sections_(std::move(container.sections)) {
  link();
}

// Writes each relocation's index into its slot, so that following a pointer needs no search.
void Tree::link() {
  for (const Section& section : sections_) is_pointer_.emplace_back(section.bytes.size());
  for (uint32_t index = 0; index < sections_.size(); ++index) {
    Section& section = sections_[index];
    for (uint32_t i = 0; i < section.relocations.size(); ++i) {
      const uint32_t slot = section.relocations[i].slot;
      if (!holds({index, slot}, pointer_size_)) return;
      store(&section.bytes[slot], i);
      is_pointer_[index][slot] = true;
    }
  }
}

Object Tree::root() { return object_at(type_at(root_type_), root_object_); }

void Tree::report(Diagnostic damage) {
  if (!damage_) damage_ = std::move(damage);
}

bool Tree::spend(uint64_t bytes) {
  if (bytes > budget_ && ok()) report(error(kTooLarge, "the file describes far more objects than its size can hold"));
  budget_ -= std::min(bytes, budget_);
  return ok();
}

bool Tree::holds(Address address, uint64_t size) {
  if (address.section < sections_.size() && fits(address.offset, size, sections_[address.section].bytes.size())) {
    return true;
  }
  report(error(kCorrupt, "{} bytes at offset {} lie outside section {}", size, address.offset, address.section));
  return false;
}

uint32_t Tree::word(Address address) const {
  const auto stored = load<uint32_t>(data(address));
  return swapped_ ? std::byteswap(stored) : stored;
}

// A slot with no relocation is null, whatever stale address it holds.
std::optional<Address> Tree::pointer(Address slot) const {
  if (!is_pointer_[slot.section][slot.offset]) return std::nullopt;
  const std::vector<Relocation>& relocations = sections_[slot.section].relocations;
  const auto index = load<uint32_t>(data(slot));  // Overlapping slots can spoil it.
  return index < relocations.size() ? std::optional(relocations[index].target) : std::nullopt;
}

std::string_view Tree::string(Address slot) {
  const std::optional<Address> start = pointer(slot);
  if (!start || !ok() || !holds(*start, 1)) return {};
  const std::string_view rest = as_text(sections_[start->section].bytes).substr(start->offset);
  const std::string_view text = rest.substr(0, rest.find('\0'));
  return spend(4 * text.size()) ? text : std::string_view();
}

Object Tree::object_at(const Type* type, std::optional<Address> address) {
  if (!spend(kObjectCost + (type ? 8 * type->members.size() : 0))) return {};
  return type && address && holds(*address, type->size) ? Object(this, type, *address) : Object();
}

// Reads the type and all that it leads to.
const Type* Tree::type_at(std::optional<Address> address) {
  if (!address || !ok()) return nullptr;
  const Type* type = read_type(*address, 0);
  while (ok() && !unresolved_.empty()) {
    const auto [member, element] = unresolved_.back();
    unresolved_.pop_back();
    member->element = read_type(element, 0);
  }
  return ok() ? type : nullptr;
}

const Type* Tree::read_type(Address address, int depth) {
  const auto refuse = [&](std::string_view fault) {
    report(error(kCorrupt, "the type at offset {} of section {} {}", address.offset, address.section, fault));
    return nullptr;
  };
  const auto [entry, is_new] = types_.try_emplace(address.key(), Type{{}, kUnfinished});
  Type& type = entry->second;
  if (!is_new) return type.size == kUnfinished ? refuse("contains itself") : &type;
  if (depth > kMaxInlineDepth) return refuse("is nested too deeply");

  std::vector<std::pair<size_t, Address>> elements;
  uint64_t size = 0;
  for (Address record = address; holds(record, 4); record = record + (20 + 3 * pointer_size_)) {
    Member member{.kind = Kind{word(record)}, .offset = static_cast<uint32_t>(size)};
    if (member.kind == Kind::End) break;
    if (!holds(record, 20 + 3 * pointer_size_) || !spend(kObjectCost)) return nullptr;
    if (member.kind == Kind::Obsolete || member.kind > Kind::EmptyReference) return refuse("has an unknown member");
    if (type.members.size() == kMaxMembers) return refuse("has too many members");
    member.name = without_prefix(string(record + 4));
    member.width = std::max(word(record + (4 + 2 * pointer_size_)), 1U);
    member.size = size_of(member.kind, pointer_size_);

    const std::optional<Address> element = pointer(record + (4 + pointer_size_));
    if (element && member.kind == Kind::Inline) {
      member.element = read_type(*element, depth + 1);
      if (!member.element) return nullptr;
      member.size = member.element->size;
    } else if (element && member.kind <= Kind::ReferenceArray) {
      elements.emplace_back(type.members.size(), *element);
    }
    size += uint64_t{member.size} * member.width;
    if (size > kMaxTypeSize) return refuse("is larger than any file");
    type.members.push_back(member);
  }
  if (!ok()) return nullptr;
  for (const auto& [index, element] : elements) unresolved_.emplace_back(&type.members[index], element);
  type.size = size;
  return &type;
}

}  // namespace granary::granny
