#include "formats/granny/writer_tree.hpp"

#include <algorithm>
#include <cassert>

#include "base/byte_writer.hpp"
#include "base/legacy_text.hpp"

namespace granary::granny::writing {
namespace {

// Text follows all the objects of the main section. Until their end is known, it waits in the section that stays empty.
constexpr Section kTexts = Section::Spare;

constexpr uint32_t number_of(Section section) { return static_cast<uint32_t>(section); }

constexpr uint32_t kPointerSize = 4, kMemberRecordSize = 32;

// In the file's table of sections.
struct SectionEntry {
  Codec codec = Codec::None;
  uint32_t payload_at = 0;
  uint32_t stored_size = 0;
  uint32_t size = 0;
  uint32_t alignment = 4;
  uint32_t stop0 = 0;
  uint32_t stop1 = 0;
  uint32_t relocations_at = 0;
  uint32_t relocation_count = 0;
  uint32_t mixed_runs_at = 0;
  uint32_t mixed_run_count = 0;
};

uint32_t size_of(const Type& type);

uint32_t size_of(const Member& member) {
  const bool is_inline = member.kind == Kind::Inline;
  const uint32_t one = is_inline ? size_of(*member.element) : granny::size_of(member.kind, kPointerSize);
  return one * std::max(member.width, 1u);
}

uint32_t size_of(const Type& type) {
  uint32_t size = 0;
  for (const Member& member : type.members) size += size_of(member);
  return size;
}

}  // namespace

std::pair<const Member&, Address> Object::find(std::string_view name) const {
  Address place = place_;
  auto member = type_->members.begin();
  for (; member != type_->members.end() && member->name != name; ++member) place = place + size_of(*member);
  assert(member != type_->members.end());
  return {*member, place};
}

Object Object::operator[](size_t index) const { return {*builder_, *type_, place_ + index * size_of(*type_)}; }

Object Object::inline_member(std::string_view name) const {
  const auto [member, place] = find(name);
  assert(member.kind == Kind::Inline);
  return {*builder_, *member.element, place};
}

void Object::set_bytes(std::string_view name, ByteView bytes) const {
  const auto [member, place] = find(name);
  assert(bytes.size() == size_of(member));
  builder_->put(place, bytes);
}

void Object::set_text(std::string_view name, std::string_view text) const {
  builder_->point(find(name).second, builder_->place_of(text));
}

void Object::fill(ByteView objects) const { builder_->put(place_, objects); }

void Object::set_array(std::string_view name, ByteView elements, Section section) const {
  make_array(name, elements.size() / size_of(*find(name).first.element), nullptr, section).fill(elements);
}

Object Object::make(std::string_view name, const Type* type) const {
  const Object made = builder_->add(type != nullptr ? *type : *find(name).first.element);
  link(name, made);
  return made;
}

Object Object::make_array(std::string_view name, size_t count, const Type* type, Section section) const {
  auto [member, place] = find(name);
  assert(member.kind == (type != nullptr ? Kind::VariantArray : Kind::Array));
  if (type != nullptr) {
    builder_->point(place, builder_->place_of(*type));
    place = place + kPointerSize;
  }
  const Object made = builder_->add(type != nullptr ? *type : *member.element, count, section);
  builder_->put_word(place, count);
  if (count > 0) builder_->point(place + 4, made.place_);
  return made;
}

void Object::link(std::string_view name, const Object& target) const {
  const auto [member, place] = find(name);
  const bool is_variant = member.kind == Kind::Variant;
  assert(is_variant || (member.kind == Kind::Reference && member.element == target.type_));
  if (is_variant) builder_->point(place, builder_->place_of(*target.type_));
  builder_->point(place + (is_variant ? kPointerSize : 0), target.place_);
}

void Object::link_all(std::string_view name, std::span<const Object> targets) const {
  const auto [member, place] = find(name);
  assert(member.kind == Kind::ReferenceArray);
  if (targets.empty()) return;
  const Address pointers = builder_->allocate(Section::Main, targets.size() * kPointerSize);
  for (size_t i = 0; i < targets.size(); ++i) builder_->point(pointers + i * kPointerSize, targets[i].place_);
  builder_->put_word(place, targets.size());
  builder_->point(place + 4, pointers);
}

Address Builder::allocate(Section section, size_t size) {
  Bytes& data = sections_[number_of(section)].data;
  const Address place{number_of(section), static_cast<uint32_t>(data.size())};
  data.resize(round_up(data.size() + size, 4));
  return place;
}

void Builder::put(Address place, ByteView bytes) {
  Bytes& data = sections_[place.section].data;
  assert(fits(place.offset, bytes.size(), data.size()));
  std::ranges::copy(bytes, data.begin() + place.offset);
}

void Builder::point(Address slot, Address target) {
  sections_[slot.section].relocations.push_back({slot.offset, target.section, target.offset});
}

Address Builder::place_of(std::string_view text) {
  const auto [entry, is_new] = texts_.try_emplace(std::string(text));
  if (is_new) {
    const std::string stored = to_legacy_text(text);
    entry->second = allocate(kTexts, stored.size() + 1);
    put(entry->second, as_bytes(stored));
  }
  return entry->second;
}

// A type is entered before its members are, since they may lead back to it.
Address Builder::place_of(const Type& type) {
  const auto [entry, is_new] = types_.try_emplace(&type);
  if (!is_new) return entry->second;
  Address record = entry->second = allocate(Section::Types, (type.members.size() + 1) * kMemberRecordSize);
  for (const Member& member : type.members) {
    put_word(record, static_cast<uint32_t>(member.kind));
    point(record + 4, place_of(member.name));
    if (member.element != nullptr) point(record + 8, place_of(*member.element));
    put_word(record + 12, member.width);
    record = record + kMemberRecordSize;
  }
  return entry->second;
}

// A reader of the other byte order swaps the other sections as words, up to their stops. Skinned vertices have
// narrower members, and it finds them through the marshalling table.
Object Builder::add(const Type& type, size_t count, Section section) {
  const Address place = allocate(section, size_of(type) * count);
  if (section == Section::SkinnedVertices && count > 0) {
    const Address described = place_of(type);
    sections_[place.section].mixed_runs.push_back(
        {static_cast<uint32_t>(count), place.offset, described.section, described.offset});
  }
  return {*this, type, place};
}

void Builder::move_texts_to_main() {
  Bytes& main = sections_[number_of(Section::Main)].data;
  const auto start = static_cast<uint32_t>(main.size());
  main.append_range(std::exchange(sections_[number_of(kTexts)].data, {}));
  for (Contents& section : sections_) {
    for (auto& [slot, target_section, target_offset] : section.relocations) {
      if (target_section != number_of(kTexts)) continue;
      target_section = number_of(Section::Main);
      target_offset += start;
    }
  }
}

Bytes Builder::finish(const Object& root) {
  constexpr std::array<uint32_t, 4> kMagic{0xcab067b8, 0x0fb16df8, 0x7e8c7284, 0x1e00195e};
  constexpr uint32_t kVersion = 6;
  constexpr uint32_t kTypeTag = 0x80000010;
  constexpr uint32_t kInfoAt = 32;
  constexpr uint32_t kTableAt = 88;
  constexpr uint32_t kHeaderSize = kTableAt + kSectionCount * sizeof(SectionEntry);
  assert(root.place_.key() == 0);
  const Address root_type = place_of(*root.type_);

  std::array<uint32_t, kSectionCount> words_end{};
  for (const Section section :
       {Section::Main, Section::RigidVertices, Section::RigidIndices, Section::SkinnedIndices, Section::Types}) {
    words_end[number_of(section)] = sections_[number_of(section)].data.size();
  }
  move_texts_to_main();

  ByteWriter file;
  file.write(kMagic);
  file.write(std::array<uint32_t, 4>{kHeaderSize});
  // The size and the checksum, which follow the version, come last.
  file.write(std::array<uint32_t, 5>{kVersion, 0, 0, kTableAt - kInfoAt, kSectionCount});
  file.write(std::array{root_type, root.place_});
  file.write(kTypeTag);
  file.zeros(kHeaderSize - file.size());

  const auto append = [&](ByteView bytes) {
    const auto start = static_cast<uint32_t>(file.size());
    file.bytes(bytes);
    return start;
  };
  for (uint32_t index = 0; index < kSectionCount; ++index) {
    const Contents& section = sections_[index];
    const bool has_vertices =
        index == number_of(Section::RigidVertices) || index == number_of(Section::SkinnedVertices);
    SectionEntry entry{.stored_size = static_cast<uint32_t>(section.data.size()),
                       .size = static_cast<uint32_t>(section.data.size()),
                       .alignment = has_vertices ? 32U : 4U,
                       .stop0 = words_end[index],
                       .stop1 = words_end[index],
                       .relocation_count = static_cast<uint32_t>(section.relocations.size()),
                       .mixed_run_count = static_cast<uint32_t>(section.mixed_runs.size())};
    entry.relocations_at = append(memory_of(section.relocations));
    entry.mixed_runs_at = append(memory_of(section.mixed_runs));
    entry.payload_at = append(section.data);
    file.patch(kTableAt + index * sizeof entry, entry);
  }
  Bytes bytes = file.take();
  update_checksum(bytes);
  return bytes;
}

}  // namespace granary::granny::writing
