// An input is tried as each kind of table and list. It is also wrapped as the records of a binary table, after a byte
// that gives their size, so that mutations reach the search for their layout.
// Seeds: item_proto* mob_proto* item_*.txt *.sub item*.xml

#include "base/encoding.hpp"
#include "formats/metin2/compress.hpp"
#include "formats/metin2/key_search.hpp"
#include "formats/metin2/lists.hpp"
#include "formats/metin2/pack_writer.hpp"
#include "formats/metin2/proto.hpp"
#include "support/fuzz.hpp"

namespace granary {
namespace {

void read_tables(ByteView bytes, int code_page) {
  const metin2::TableKeys keys{.item = metin2::XteaKey{1, 2, 3, 4}, .mob = metin2::XteaKey{5, 6, 7, 8}};
  Diagnostics warnings;
  for (const auto& table : {metin2::read_item_proto(bytes, keys, code_page, warnings),
                            metin2::read_item_dump(bytes, code_page, warnings)}) {
    if (!table) continue;
    for (const metin2::ItemRecord& item : table->records) fuzz::require(is_utf8(item.name) && is_utf8(item.type_word));
  }
  for (const auto& mobs :
       {metin2::read_mob_proto(bytes, keys, code_page, warnings), metin2::read_mob_dump(bytes, code_page, warnings)}) {
    if (!mobs) continue;
    for (const metin2::MobRecord& mob : *mobs) fuzz::require(is_utf8(mob.name));
  }
}

Bytes as_table(std::string_view magic, ByteView records, size_t size) {
  records = records.first(records.size() / size * size);
  ByteWriter out;
  out.text(magic);
  out.write(std::array<uint32_t, 2>{static_cast<uint32_t>(records.size() / size), 0});
  out.bytes(metin2::wrap_lzo(metin2::compress_lzo(records), records.size(), std::nullopt, "MCOZ"));
  return out.take();
}

}  // namespace
}  // namespace granary

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace granary;
  constexpr std::array kCodePages = {0, 949, 1250, 1258, 65001};
  const ByteView bytes(data, size);
  const int code_page = kCodePages[size % kCodePages.size()];
  read_tables(bytes, code_page);
  if (size > 1 && bytes[0] != 0) {
    for (const std::string_view magic : {"MIPT", "MMPT"})
      read_tables(as_table(magic, bytes.subspan(1), bytes[0]), code_page);
  }
  Diagnostics warnings;
  std::ignore = metin2::read_item_list(bytes, warnings);
  std::ignore = metin2::read_names(bytes, code_page, warnings);
  std::ignore = metin2::read_item_scales(bytes, warnings);
  std::ignore = metin2::read_glow_list(bytes, warnings);
  std::ignore = metin2::read_sub_image(bytes, warnings);
  std::ignore = metin2::read_locale_config(bytes, warnings);
  std::ignore = metin2::find_key(bytes.first(std::min<size_t>(size, 600)), metin2::wrapper_of_table(bytes));
  return 0;
}
