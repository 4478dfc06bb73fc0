#pragma once

// Builds a Granny file's objects, and the description of their types that the file carries with them.

#include <array>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/granny/tree.hpp"

namespace granary::granny::writing {

struct Member;

// Types are told apart by address, so one must outlive the file's Builder.
struct Type {
  std::vector<Member> members;
};

struct Member {
  std::string_view name;
  Kind kind = Kind::Int32;
  const Type* element = nullptr;
  uint32_t width = 0;  // A fixed repeat count; 0 means 1.
};

// The sections of a stock file. The game frees the rigid vertices, both kinds of indices and the pixels once it has
// loaded them, so nothing else may lie there.
enum class Section : uint8_t {
  Main,
  RigidVertices,
  RigidIndices,
  SkinnedVertices,
  SkinnedIndices,
  Pixels,
  Types,
  Spare
};
inline constexpr size_t kSectionCount = 8;

class Builder;

// A handle to the first of a run of objects. Members start as zero, null or empty, and are set by name.
class Object {
 public:
  Object(Builder& builder, const Type& type, Address place) : builder_(&builder), type_(&type), place_(place) {}

  Object operator[](size_t index) const;
  Object inline_member(std::string_view name) const;

  // `value` has exactly the member's size and layout.
  template <class T>
  void set(std::string_view name, const T& value) const {
    set_bytes(name, memory_of(std::span(&value, 1)));
  }
  void set_text(std::string_view name, std::string_view text) const;
  // These take values that are laid out like the objects.
  void fill(ByteView objects) const;
  void set_array(std::string_view name, ByteView elements, Section section = Section::Main) const;

  // These make new objects for a member to hold. Variants are given their type.
  Object make(std::string_view name, const Type* type = nullptr) const;
  Object make_array(std::string_view name, size_t count, const Type* type = nullptr,
                    Section section = Section::Main) const;

  // These point a member at objects that exist.
  void link(std::string_view name, const Object& target) const;
  void link_all(std::string_view name, std::span<const Object> targets) const;

 private:
  friend class Builder;
  std::pair<const Member&, Address> find(std::string_view name) const;
  void set_bytes(std::string_view name, ByteView bytes) const;

  Builder* builder_;
  const Type* type_;
  Address place_;
};

class Builder {
 public:
  Object add(const Type& type, size_t count = 1, Section section = Section::Main);
  // The whole file. The root is the first object that was added.
  Bytes finish(const Object& root);

 private:
  friend class Object;

  struct Contents {
    Bytes data;
    std::vector<std::array<uint32_t, 3>> relocations;
    std::vector<std::array<uint32_t, 4>> mixed_runs;  // The marshalling table.
  };

  Address allocate(Section section, size_t size);
  void move_texts_to_main();
  void put(Address place, ByteView bytes);
  void put_word(Address place, uint32_t word) { put(place, memory_of(std::array{word})); }
  void point(Address slot, Address target);
  Address place_of(std::string_view text);
  Address place_of(const Type& type);

  std::array<Contents, kSectionCount> sections_;
  std::map<std::string, Address, std::less<>> texts_;
  std::map<const Type*, Address> types_;
};

}  // namespace granary::granny::writing
