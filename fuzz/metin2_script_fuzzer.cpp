// Every text format of Metin2 that is no part of a map.
// Seeds: *.msm *.msa *.msenv *.prb *.prt motlist.txt

#include <algorithm>
#include <cmath>

#include "base/encoding.hpp"
#include "formats/metin2/motion_script.hpp"
#include "formats/metin2/pack.hpp"
#include "formats/metin2/property.hpp"
#include "formats/metin2/race_script.hpp"
#include "formats/metin2/references.hpp"
#include "formats/metin2/tables.hpp"
#include "support/fuzz.hpp"

namespace {

using namespace granary;

void require_clean(const metin2::ScriptBlock& block) {
  fuzz::require(is_utf8(block.name));
  for (const metin2::ScriptLine& line : block.lines) {
    fuzz::require(is_utf8(line.key) && std::ranges::all_of(line.values, is_utf8) && std::isfinite(line.real()));
  }
  for (const metin2::ScriptBlock& inner : block.blocks) require_clean(inner);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const ByteView bytes(data, size);
  Diagnostics warnings;
  const Result<metin2::ScriptBlock> script = metin2::parse_script(bytes, warnings);
  if (!script) return 0;
  require_clean(*script);
  std::ignore = metin2::named_files(*script);
  std::ignore = metin2::read_race_script(bytes, warnings);
  std::ignore = metin2::read_motion_script(bytes, warnings);
  std::ignore = metin2::read_property(bytes, warnings);
  std::ignore = metin2::read_motion_list(bytes, warnings);
  std::ignore = metin2::read_race_list(bytes, warnings);
  std::ignore = metin2::read_image_list(bytes, warnings);
  std::ignore = metin2::read_pack_order(bytes);
  return 0;
}
