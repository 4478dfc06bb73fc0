#pragma once

// A Granny file describes its own types. This walks that description and finds members by name, so that one reader
// serves every version, pointer size and byte order.
//
// Nothing here fails on the spot. A member that is absent, null or of the wrong kind reads as empty or zero. Damage
// reads the same way and is remembered, so a reader takes all that it wants and looks at Tree::status once.

#include <optional>
#include <string>
#include <unordered_map>

#include "asset/math.hpp"
#include "formats/granny/container.hpp"

namespace granary::granny {

// The numbers are the file's.
enum class Kind : uint32_t {
  End,
  Inline,
  Reference,
  Array,
  ReferenceArray,
  Variant,
  Obsolete,
  VariantArray,
  String,
  Transform,
  Real32,
  Int8,
  UInt8,
  SignedNormal8,
  Normal8,
  Int16,
  UInt16,
  SignedNormal16,
  Normal16,
  Int32,
  UInt32,
  Real16,
  EmptyReference,
};

constexpr bool is_number(Kind kind) { return kind >= Kind::Real32 && kind <= Kind::Real16; }
constexpr bool is_array(Kind kind) {
  return kind == Kind::Array || kind == Kind::ReferenceArray || kind == Kind::VariantArray;
}

// In bytes; 0 for an inline member, which is as large as its type.
uint32_t size_of(Kind kind, uint32_t pointer_size);

// A transform's first word says which of its parts are in use.
inline constexpr uint32_t kHasPosition = 1, kHasOrientation = 2, kHasScaleShear = 4;

struct Type;

struct Member {
  std::string_view name;  // Without the prefixes that some games add.
  Kind kind = Kind::End;
  uint32_t width = 1;  // A fixed repeat count.
  uint32_t offset = 0;
  uint32_t size = 0;  // Of one repeat.
  const Type* element = nullptr;
};

struct Type {
  std::vector<Member> members;
  uint32_t size = 0;

  const Member* find(std::string_view name) const;
};

// One numeric member across the objects of an array, or of a single object. All of it is within bounds.
struct Column {
  const uint8_t* first = nullptr;
  size_t rows = 0;
  size_t stride = 0;
  size_t width = 0;
  Kind kind = Kind::Real32;
  bool swapped = false;

  bool empty() const { return rows == 0; }
  // Each row fills the start of `out_width` values, and leaves the rest of them alone. Floats may not be finite.
  void read(float* out, size_t out_width) const;
  // The stored bits of integers, whatever their declared sign: files declare unsigned data as signed.
  void read(uint32_t* out, size_t out_width) const;
};

class Tree;
class Array;

// A view that is valid while its Tree lives.
class Object {
 public:
  Object() = default;
  Object(Tree* tree, const Type* type, Address address) : tree_(tree), type_(type), address_(address) {}

  explicit operator bool() const { return type_ != nullptr; }
  Address address() const { return address_; }
  const Type* type() const { return type_; }
  const Member* find(std::string_view name) const { return type_ ? type_->find(name) : nullptr; }

  std::string text(std::string_view name) const { return text(find(name)); }
  Object object(std::string_view name) const { return object(find(name)); }
  Array array(std::string_view name) const;
  Transform transform(std::string_view name) const { return transform(find(name)); }
  // Numbers stored in place, or in an array.
  Column numbers(std::string_view name) const { return numbers(find(name)); }
  std::vector<float> reals(std::string_view name) const;
  std::vector<uint32_t> unsigneds(std::string_view name) const;
  float real(std::string_view name) const;
  int32_t integer(std::string_view name, int32_t absent = 0) const;

  // The same by a member of this object's type, or null. `repeat` is below the member's width.
  std::string text(const Member* member, uint32_t repeat = 0) const;
  Object object(const Member* member, uint32_t repeat = 0) const;  // Inline, reference or variant.
  Array array(const Member* member, uint32_t repeat = 0) const;
  Transform transform(const Member* member, uint32_t repeat = 0) const;
  Column numbers(const Member* member) const;

 private:
  Address place_of(const Member& member, uint32_t repeat) const {
    return address_ + (member.offset + uint64_t{repeat} * member.size);
  }

  Tree* tree_ = nullptr;
  const Type* type_ = nullptr;
  Address address_;
};

// Any of the three kinds of array. An element of an array of references can be null.
class Array {
 public:
  Array() = default;
  Array(Tree* tree, const Type* type, Address first, uint32_t count, bool of_references)
      : tree_(tree), type_(type), first_(first), count_(count), of_references_(of_references) {}

  size_t size() const { return count_; }
  const Type* type() const { return type_; }
  Object operator[](size_t index) const;
  Column column(const Member* member) const;
  Column column(std::string_view name) const { return column(type_ ? type_->find(name) : nullptr); }

  // Stops early once the tree is damaged.
  void for_each(auto&& visit) const;

 private:
  Tree* tree_ = nullptr;
  const Type* type_ = nullptr;
  Address first_;
  uint32_t count_ = 0;
  bool of_references_ = false;
};

class Tree {
 public:
  explicit Tree(Container container);
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;

  Object root();
  bool ok() const { return !damage_; }
  // The first damage met so far.
  Result<> status() const { return damage_ ? Result<>(Failure(*damage_)) : Result<>(); }
  void report(Diagnostic damage);

  // Objects can be shared, so a small file can describe endless work. Whoever reads or builds something pays for it
  // here first, in bytes, out of a budget that grows with the file's size. False once the tree is damaged.
  bool spend(uint64_t bytes);

 private:
  friend class Object;
  friend class Array;

  void link();
  bool holds(Address address, uint64_t size);
  const uint8_t* data(Address address) const { return sections_[address.section].bytes.data() + address.offset; }
  uint32_t word(Address address) const;
  std::optional<Address> pointer(Address slot) const;
  std::string_view string(Address slot);
  Object object_at(const Type* type, std::optional<Address> address);
  const Type* type_at(std::optional<Address> address);
  const Type* read_type(Address address, int depth);

  uint32_t pointer_size_;
  bool swapped_;
  Address root_type_;
  Address root_object_;
  uint64_t budget_;
  std::vector<Section> sections_;
  std::vector<std::vector<bool>> is_pointer_;  // For each byte of each section.
  std::unordered_map<uint64_t, Type> types_;
  std::vector<std::pair<Member*, Address>> unresolved_;  // Element types that are not inline, and so may be cyclic.
  std::optional<Diagnostic> damage_;
};

void Array::for_each(auto&& visit) const {
  for (size_t i = 0; i < count_ && tree_->ok(); ++i) visit((*this)[i]);
}

}  // namespace granary::granny
