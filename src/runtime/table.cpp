#include "checker.hpp"
#include "table_layout.hpp"

namespace granary::runtime {
namespace {

bool check_item(Checker& check, const layout::Item& item) {
  const auto is_package = [&](layout::Text name) { return check.package(name); };
  const bool numbers_fit = item.vnum <= item.last_vnum && item.role <= GRANARY_ROLE_MOUNT &&
                           (item.scales.count == 0 || item.scales.count == GRANARY_RACE_COUNT);
  return numbers_fit && check.text(item.name) && check.text(item.description) && check.text(item.type) &&
         is_package(item.motions) && is_package(item.icon) && is_package(item.model) && is_package(item.actor) &&
         check.each(item.glows, is_package) && check.floats(item.scales);
}

template <class Row>
bool numbers_rise(const uint8_t* file, layout::Array<Row> rows) {
  const Row* end = rows.in(file) + rows.count;
  return std::adjacent_find(rows.in(file), end, [](const Row& a, const Row& b) { return a.vnum >= b.vnum; }) == end;
}

// The index of the last row whose number is not above `vnum`, or GRANARY_NONE.
template <class Row>
int32_t row_up_to(const uint8_t* file, layout::Array<Row> rows, uint32_t vnum) {
  const Row* first = rows.in(file);
  const Row* after = std::partition_point(first, first + rows.count, [&](const Row& row) { return row.vnum <= vnum; });
  return after == first ? GRANARY_NONE : static_cast<int32_t>(after - first - 1);
}

const layout::Tables& tables_of(const granary_file* file) {
  assert(file->kind == GRANARY_KIND_TABLES);
  return layout::root<layout::Tables>(file->bytes);
}

bool lies_within(uint32_t start, uint32_t size, uint32_t whole) { return size > 0 && uint64_t{start} + size <= whole; }

}  // namespace

bool check_tables(Checker& check) {
  const auto* tables = check.root<layout::Tables>();
  const auto is_mob = [&](const layout::Mob& mob) {
    return check.text(mob.name) && check.text(mob.type) && check.package(mob.actor);
  };
  return tables != nullptr &&
         check.each(tables->items, [&](const layout::Item& item) { return check_item(check, item); }) &&
         check.each(tables->mobs, is_mob) && numbers_rise(check.file(), tables->items) &&
         numbers_rise(check.file(), tables->mobs);
}

bool check_sub_image(Checker& check) {
  const auto* sub = check.root<layout::SubImage>();
  return sub != nullptr && check.package(sub->texture) && lies_within(sub->left, sub->width, sub->picture_width) &&
         lies_within(sub->top, sub->height, sub->picture_height);
}

}  // namespace granary::runtime

using namespace granary;

granary_tables granary_file_tables(const granary_file* file) {
  const layout::Tables& tables = runtime::tables_of(file);
  return {tables.items.count, tables.mobs.count};
}

granary_item granary_tables_item(const granary_file* file, uint32_t index) {
  const uint8_t* bytes = file->bytes;
  const layout::Item& record = runtime::tables_of(file).items.at(bytes, index);
  granary_item item{};
  item.vnum = record.vnum;
  item.last_vnum = record.last_vnum;
  item.name = record.name.in(bytes);
  item.description = record.description.in(bytes);
  item.type = record.type.in(bytes);
  item.role = record.role;
  item.wearers = record.wearers;
  item.shape = record.shape;
  item.hair = record.hair;
  item.level = record.level;
  item.specular = record.specular;
  item.cells = record.cells;
  std::memcpy(item.values, record.values, sizeof item.values);
  item.in_right_hand = record.in_right_hand;
  item.in_left_hand = record.in_left_hand;
  item.motions = record.motions.in(bytes);
  item.icon = record.icon.in(bytes);
  item.model = record.model.in(bytes);
  item.actor = record.actor.in(bytes);
  item.glow_count = record.glows.count;
  return item;
}

granary_mob granary_tables_mob(const granary_file* file, uint32_t index) {
  const uint8_t* bytes = file->bytes;
  const layout::Mob& mob = runtime::tables_of(file).mobs.at(bytes, index);
  return {mob.vnum, mob.name.in(bytes), mob.type.in(bytes), mob.rank, mob.level, mob.actor.in(bytes)};
}

int32_t granary_tables_find_item(const granary_file* file, uint32_t vnum) {
  const layout::Array<layout::Item> items = runtime::tables_of(file).items;
  const int32_t index = runtime::row_up_to(file->bytes, items, vnum);
  return index != GRANARY_NONE && vnum <= items.at(file->bytes, index).last_vnum ? index : GRANARY_NONE;
}

int32_t granary_tables_find_mob(const granary_file* file, uint32_t vnum) {
  const layout::Array<layout::Mob> mobs = runtime::tables_of(file).mobs;
  const int32_t index = runtime::row_up_to(file->bytes, mobs, vnum);
  return index != GRANARY_NONE && vnum == mobs.at(file->bytes, index).vnum ? index : GRANARY_NONE;
}

const char* granary_tables_glow(const granary_file* file, uint32_t item, uint32_t glow) {
  return runtime::tables_of(file).items.at(file->bytes, item).glows.at(file->bytes, glow).in(file->bytes);
}

void granary_tables_scale(const granary_file* file, uint32_t item, granary_race race, float scale[3]) {
  constexpr layout::Scale kUnscaled{{1, 1, 1}};
  const layout::Array<layout::Scale> scales = runtime::tables_of(file).items.at(file->bytes, item).scales;
  const layout::Scale& found = scales.count == 0 ? kUnscaled : scales.at(file->bytes, race);
  std::memcpy(scale, found.axes, sizeof found.axes);
}

granary_sub_image granary_file_sub_image(const granary_file* file) {
  assert(file->kind == GRANARY_KIND_SUB_IMAGE);
  const auto& sub = layout::root<layout::SubImage>(file->bytes);
  const auto across = [&](uint32_t x) { return static_cast<float>(x) / static_cast<float>(sub.picture_width); };
  const auto down = [&](uint32_t y) { return static_cast<float>(y) / static_cast<float>(sub.picture_height); };
  return {sub.texture.in(file->bytes),
          sub.left,
          sub.top,
          sub.width,
          sub.height,
          {across(sub.left), down(sub.top), across(sub.left + sub.width), down(sub.top + sub.height)}};
}
