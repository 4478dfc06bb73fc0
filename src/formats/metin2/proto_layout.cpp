#include "formats/metin2/proto_layout.hpp"

#include <algorithm>
#include <map>

#include "formats/metin2/proto.hpp"

namespace granary::metin2 {
namespace {

using Rows = std::vector<ByteView>;

constexpr size_t kAfterVnum = 4;
constexpr size_t kUsualNameWidth = 25;
constexpr uint32_t kFirstSword = 10;  // Ten levels, for all but shamans.
constexpr uint32_t kFirstDagger = 1000;
constexpr uint32_t kFirstArmour = 11200;  // Ten armours of ten levels, for warriors alone.
constexpr uint32_t kAllClasses = kAntiWarrior | kAntiAssassin | kAntiSura | kAntiShaman;

// At most 1,000, from all over the table.
Rows some_rows(const Records& records) {
  constexpr size_t kEnough = 1000;
  Rows rows;
  for (size_t i = 0; i < records.count(); i += records.count() / kEnough + 1) rows.push_back(records[i]);
  return rows;
}

// By number; of repeats, the first.
std::map<uint32_t, ByteView> rows_by_vnum(const Records& records) {
  std::map<uint32_t, ByteView> rows;
  for (size_t i = 0; i < records.count(); ++i) rows.try_emplace(vnum_of(records[i]), records[i]);
  return rows;
}

Rows rows_from(const std::map<uint32_t, ByteView>& all, uint32_t first, uint32_t count) {
  Rows rows;
  for (auto row = all.lower_bound(first); row != all.end() && row->first - first < count; ++row) {
    rows.push_back(row->second);
  }
  return rows;
}

template <class Test>
size_t count_rows(const Rows& rows, Test test) {
  return static_cast<size_t>(std::ranges::count_if(rows, test));
}

template <class Test>
bool holds_for_most(const Rows& rows, Test test) {
  return 2 * count_rows(rows, test) > rows.size();
}

// The offset in [first, end) whose score is at least three times that of any other.
template <class Score>
std::optional<size_t> clear_winner(size_t first, size_t end, Score score) {
  size_t winner = 0;
  size_t best = 0;
  size_t second = 0;
  for (size_t offset = first; offset < end; ++offset) {
    const size_t points = score(offset);
    second = std::max(second, std::min(points, best));
    if (points > best) winner = offset;
    best = std::max(best, points);
  }
  if (best == 0 || best < 3 * second) return std::nullopt;
  return winner;
}

// The first offset from `first` on at which text begins in over 60% of the rows.
std::optional<size_t> next_text(const Rows& rows, size_t first) {
  const size_t size = rows.empty() ? 0 : rows[0].size();
  for (size_t offset = first; offset + 1 < size; ++offset) {
    const auto begins = [&](ByteView row) {
      return (offset == kAfterVnum || row[offset - 1] == 0) && row[offset] >= ' ' && row[offset + 1] >= ' ';
    };
    if (100 * count_rows(rows, begins) > 60 * rows.size()) return offset;
  }
  return std::nullopt;
}

// The second of the two names. Some converters leave the first empty.
TextColumn local_name(const Rows& rows) {
  constexpr size_t kWidest = 130;
  const std::optional<size_t> first = next_text(rows, kAfterVnum);
  if (!first) return {};
  if (*first > kAfterVnum + 4) {
    // It lies one name after the number, or after the range too, and is followed by the type.
    const size_t width = *first - kAfterVnum;
    const bool type_comes_early =
        holds_for_most(rows, [&](ByteView row) { return field_at<uint8_t>(row, *first + width - 4) != 0; });
    return {.offset = *first, .width = type_comes_early ? width - 4 : width};
  }
  const std::optional<size_t> second = next_text(rows, *first + 1);
  if (!second || *second - *first > kWidest) return {.offset = *first, .width = kUsualNameWidth, .is_original = true};
  return {.offset = *second, .width = *second - *first};
}

bool has_type(ByteView row, size_t offset, int type) { return field_at<uint16_t>(row, offset) == type; }

// Weapons and armours come in runs of ten, whose shine rises from 0 to 100.
std::optional<size_t> find_specular(const std::map<uint32_t, ByteView>& all, size_t type, size_t size) {
  constexpr size_t kEnough = 200;
  std::vector<Rows> runs;
  for (const auto& [vnum, row] : all) {
    const int kind = field_at<uint8_t>(row, type);
    if (vnum % 10 != 0 || (kind != kWeaponType && kind != kArmourType)) continue;
    if (Rows run = rows_from(all, vnum, 10); run.size() == 10) runs.push_back(std::move(run));
    if (runs.size() == kEnough) break;
  }
  return clear_winner(type, size, [&](size_t offset) {
    const auto rises = [&](const Rows& run) {
      const auto shine = [&](ByteView row) { return row[offset]; };
      return shine(run[0]) == 0 && shine(run[9]) == 100 && std::ranges::is_sorted(run, {}, shine);
    };
    return static_cast<size_t>(std::ranges::count_if(runs, rises));
  });
}

// It forbids the warrior's armours, and not those that all four other classes are forbidden.
uint32_t find_anti_wolfman(const Records& records, const Rows& armours, const ItemColumns& columns) {
  const auto flags_of = [&](ByteView row) { return field_at<uint32_t>(row, columns.anti_flags); };
  Rows own;
  for (size_t i = 0; i < records.count(); ++i) {
    const bool forbids_all = (flags_of(records[i]) & kAllClasses) == kAllClasses;
    const bool is_body = field_at<uint8_t>(records[i], columns.subtype) == 0;
    if (forbids_all && is_body && has_type(records[i], columns.type, kArmourType)) own.push_back(records[i]);
  }
  for (uint32_t bit = 2 * kAntiShaman; bit != 0; bit <<= 1) {
    const auto is_set = [&](ByteView row) { return (flags_of(row) & bit) != 0; };
    if (holds_for_most(armours, is_set) && holds_for_most(own, std::not_fn(is_set))) return bit;
  }
  return 0;
}

std::optional<ItemColumns> find_item_columns(const Records& records, size_t after_names) {
  const std::map<uint32_t, ByteView> all = rows_by_vnum(records);
  const Rows swords = rows_from(all, kFirstSword, 10);
  const Rows armours = rows_from(all, kFirstArmour, 100);
  // Each sword counts once for each armour, so that an offset must suit both.
  const std::optional<size_t> type = clear_winner(kAfterVnum, records.size, [&](size_t offset) {
    return count_rows(swords, [&](ByteView row) { return has_type(row, offset, kWeaponType); }) *
           count_rows(armours, [&](ByteView row) { return has_type(row, offset, kArmourType); });
  });
  ItemColumns columns{.type = type.value_or(after_names)};
  const std::optional<size_t> anti_flags = clear_winner(columns.type + 2, columns.type + 13, [&](size_t offset) {
    return count_rows(armours, [&](ByteView row) {
      return (field_at<uint8_t>(row, offset) & (kAllClasses | kAntiMale | kAntiFemale)) == kAllClasses - kAntiWarrior;
    });
  });
  columns.anti_flags = anti_flags.value_or(columns.type + 4);
  // Each is a byte, but a mod may widen those before it.
  const auto first_holding = [&](const Rows& rows, int value, size_t first) {
    for (size_t offset = first; offset < columns.anti_flags; ++offset) {
      if (holds_for_most(rows, [&](ByteView row) { return field_at<uint8_t>(row, offset) == value; })) return offset;
    }
    return first;
  };
  columns.subtype = first_holding(rows_from(all, kFirstDagger, 10), 1, columns.type + 1);
  columns.cells = first_holding(armours, 2, columns.subtype + 2);

  const std::optional<size_t> value3 = clear_winner(columns.type + 2, records.size, [&](size_t offset) {
    return count_rows(armours, [&](ByteView row) {
      return field_at<uint32_t>(row, offset) == 3 + (vnum_of(row) - kFirstArmour) / 10;
    });
  });
  const std::optional<size_t> specular = find_specular(all, columns.type, records.size);
  columns.is_assumed = !value3 || !specular;
  constexpr size_t kValue3FromEnd = 33;
  if (columns.is_assumed && columns.anti_flags + kValue3FromEnd > records.size) return std::nullopt;
  columns.value3 = value3.value_or(records.size - kValue3FromEnd);
  columns.specular = specular.value_or(records.size - 2);
  // A sword's value 4 is its greatest damage, so a zero there is the upper half of a wider value 3.
  const auto is_wide = [&](ByteView row) {
    return field_at<uint32_t>(row, columns.value3 + 4) == 0 && field_at<uint32_t>(row, columns.value3 + 8) != 0;
  };
  if (holds_for_most(swords, is_wide) &&
      holds_for_most(armours, [&](ByteView row) { return field_at<uint32_t>(row, columns.value3 - 4) == 0; })) {
    columns.value_size = 8;
  }
  columns.anti_wolfman = find_anti_wolfman(records, armours, columns);
  return columns;
}

std::optional<size_t> find_mob_type(const Records& records, const Rows& some, size_t after_names) {
  // Two dogs, two Metin stones and three traders.
  constexpr std::pair<uint32_t, uint8_t> kAnchors[] = {{101, 0},  {102, 0},  {8001, 2}, {8002, 2},
                                                       {9001, 1}, {9003, 1}, {20016, 1}};
  const std::map<uint32_t, ByteView> all = rows_by_vnum(records);
  const auto suits = [&](size_t offset) {
    const auto has_type_and_rank = [&](ByteView row) { return row[offset] < 32 && row[offset + 1] <= 5; };
    const auto agrees = [&](const auto& anchor) {
      const auto row = all.find(anchor.first);
      return row == all.end() || row->second[offset] == anchor.second;
    };
    return std::ranges::all_of(kAnchors, agrees) && holds_for_most(some, has_type_and_rank);
  };
  // Away from its usual place, only a whole set of anchors is proof.
  const bool has_all = std::ranges::all_of(kAnchors, [&](const auto& anchor) { return all.contains(anchor.first); });
  for (size_t offset = after_names; offset + 4 <= records.size && (has_all || offset == after_names); ++offset) {
    if (suits(offset)) return offset;
  }
  return std::nullopt;
}

}  // namespace

std::string_view TextColumn::in(ByteView record) const {
  const std::string_view field = as_text(record).substr(offset, width);
  return field.substr(0, field.find('\0'));
}

ItemLayout infer_item_layout(const Records& records) {
  const TextColumn name = local_name(some_rows(records));
  if (name.width == 0) return {};
  return {.name = name,
          .has_range = name.offset >= name.width + kAfterVnum + 4,
          .columns = find_item_columns(records, name.offset + name.width)};
}

MobLayout infer_mob_layout(const Records& records) {
  const Rows some = some_rows(records);
  const TextColumn name = local_name(some);
  if (name.width == 0) return {};
  return {.name = name, .type = find_mob_type(records, some, name.offset + name.width)};
}

}  // namespace granary::metin2
