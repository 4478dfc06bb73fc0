// The binary tables. A header of 32-bit numbers is followed by a wrapper (see pack.hpp) that holds the records:
//
//   "MIPX"  version, record size, count, wrapper size    items
//   "MIPT"  count, wrapper size                          items, in old clients
//   "MMPT"  count, wrapper size                          monsters

#include "formats/metin2/proto.hpp"

#include "formats/metin2/codes.hpp"
#include "formats/metin2/proto_layout.hpp"
#include "formats/metin2/rows.hpp"

namespace granary::metin2 {
namespace {

constexpr size_t kLeastRecordSize = 16;
constexpr size_t kMaxRecordSize = 4096;

// 0 if it is no table.
size_t header_size(ByteView bytes) {
  const std::string_view magic = as_text(bytes).substr(0, 4);
  if (magic == "MIPX") return 20;
  return magic == "MIPT" || magic == "MMPT" ? 12 : 0;
}

// `key_name` is "item" or "mob", and `magics` is how such a table starts.
Result<Records> open_table(ByteView bytes, std::string_view magics, const std::optional<XteaKey>& key,
                           std::string_view key_name) {
  const ByteView wrapper = wrapper_of_table(bytes);
  if (wrapper.empty() || !as_text(bytes).starts_with(magics)) {
    return fail(kTableLayout, "it is cut short, or does not start as a table of {}s does", key_name);
  }
  if (is_encrypted(wrapper) && !key) return fail(kTableNoKey, "it is encrypted, and no {} key was given", key_name);
  if (key && !key_fits(wrapper, *key)) return fail(kTableNoKey, "the {} key does not fit it", key_name);
  const size_t count = load<uint32_t>(wrapper.data() - 8);
  if (count > kMaxTableRows) return fail(kTableCorrupt, "it has {} rows; the limit is {}", count, kMaxTableRows);

  Result<Bytes> plain = unwrap(to_bytes(wrapper), key, key_name);
  if (!plain) return fail(kTableCorrupt, "{}", plain.error().message);
  if (count == 0) return Records{.size = kLeastRecordSize};
  const size_t size = plain->size() / count;
  if (plain->size() % count != 0 || size < kLeastRecordSize || size > kMaxRecordSize) {
    return fail(kTableCorrupt, "its {} bytes are not {} records of {} to {} bytes", plain->size(), count,
                kLeastRecordSize, kMaxRecordSize);
  }
  return Records{.bytes = std::move(*plain), .size = size};
}

void read_columns(ByteView record, const ItemColumns& columns, ItemRecord& item) {
  item.type = field_at<uint8_t>(record, columns.type);
  item.subtype = field_at<uint8_t>(record, columns.subtype);
  item.cells = field_at<uint8_t>(record, columns.cells);
  item.anti_flags = field_at<uint32_t>(record, columns.anti_flags);
  if (columns.anti_wolfman != 0) item.forbids_wolfman = (item.anti_flags & columns.anti_wolfman) != 0;
  for (size_t i = 0; i < item.values.size(); ++i) {
    item.values[i] = field_at<int32_t>(record, columns.value3 + i * columns.value_size - 3 * columns.value_size);
  }
  item.specular = field_at<uint8_t>(record, columns.specular);
}

Diagnostic unknown_layout(const Records& records, const TextColumn& name) {
  return warning(kTableLayout, "its records of {} bytes have an unknown layout, so only their {} are read",
                 records.size, name.width == 0 ? "numbers" : "names");
}

}  // namespace

ByteView wrapper_of_table(ByteView bytes) {
  const size_t size = header_size(bytes);
  return size == 0 || size > bytes.size() ? ByteView() : bytes.subspan(size);
}

Result<ItemTable> read_item_proto(ByteView bytes, const TableKeys& keys, int code_page, Diagnostics& warnings) {
  GRANARY_TRY(const Records records, open_table(bytes, "MIP", keys.item, "item"));
  const ItemLayout layout = infer_item_layout(records);
  ItemTable table{.has_only_names = !layout.columns, .is_assumed = layout.columns && layout.columns->is_assumed};
  if (!layout.columns && records.count() != 0) warnings.push_back(unknown_layout(records, layout.name));
  table.records.resize(records.count());
  for (size_t i = 0; i < records.count(); ++i) {
    ItemRecord& item = table.records[i];
    item.vnum = vnum_of(records[i]);
    if (layout.has_range) item.range = field_at<uint32_t>(records[i], 4);
    item.name = layout.name.in(records[i]);
    if (layout.columns) read_columns(records[i], *layout.columns, item);
  }
  decode_names(table.records, &ItemRecord::name, layout.name.is_original ? 0 : code_page);
  return table;
}

Result<std::vector<MobRecord>> read_mob_proto(ByteView bytes, const TableKeys& keys, int code_page,
                                              Diagnostics& warnings) {
  GRANARY_TRY(const Records records, open_table(bytes, "MMP", keys.mob, "mob"));
  const MobLayout layout = infer_mob_layout(records);
  if (!layout.type && records.count() != 0) warnings.push_back(unknown_layout(records, layout.name));
  std::vector<MobRecord> mobs(records.count());
  for (size_t i = 0; i < records.count(); ++i) {
    MobRecord& mob = mobs[i];
    mob.vnum = vnum_of(records[i]);
    mob.name = layout.name.in(records[i]);
    if (!layout.type) continue;
    mob.type = records[i][*layout.type];
    mob.rank = records[i][*layout.type + 1];
    mob.level = records[i][*layout.type + 3];
  }
  decode_names(mobs, &MobRecord::name, layout.name.is_original ? 0 : code_page);
  return mobs;
}

}  // namespace granary::metin2
