#pragma once

// Finds the columns of a binary table. Mods widen names, add bonuses and so on, and two layouts can have one size. So
// each column is looked for in rows that servers leave alone: the first sword, the warrior's armours, the first dogs.

#include <optional>

#include "base/bytes.hpp"

namespace granary::metin2 {

struct Records {
  Bytes bytes;
  size_t size = 0;  // Of one; never 0.

  size_t count() const { return bytes.size() / size; }
  ByteView operator[](size_t index) const { return ByteView(bytes).subspan(index * size, size); }
};

// 0 if the record ends before the value does.
template <class T>
T field_at(ByteView record, size_t offset) {
  return fits(offset, sizeof(T), record.size()) ? load<T>(record.data() + offset) : T{};
}

inline uint32_t vnum_of(ByteView record) { return field_at<uint32_t>(record, 0); }

struct TextColumn {
  size_t offset = 0;
  size_t width = 0;          // 0 if there is no such column.
  bool is_original = false;  // The local names are empty, so it holds the Korean ones.

  // The text may fill its field, with no closing zero.
  std::string_view in(ByteView record) const;
};

// Each number is an offset in a record.
struct ItemColumns {
  size_t type = 0;
  size_t subtype = 0;
  size_t cells = 0;
  size_t anti_flags = 0;
  size_t value3 = 0;
  size_t value_size = 4;
  size_t specular = 0;
  uint32_t anti_wolfman = 0;  // A bit of the anti flags; 0 if the table shows none.
  bool is_assumed = false;    // Value 3 or specular is only in its usual place.
};

struct ItemLayout {
  TextColumn name;
  bool has_range = false;
  std::optional<ItemColumns> columns;
};

struct MobLayout {
  TextColumn name;
  std::optional<size_t> type;  // The rank, battle type and level follow.
};

ItemLayout infer_item_layout(const Records& records);
MobLayout infer_mob_layout(const Records& records);

}  // namespace granary::metin2
