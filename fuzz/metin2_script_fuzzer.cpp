// Every text format of Metin2 that is no part of a map.
// Seeds: *.msm *.msa *.msf *.mss *.msenv *.prb *.prt motlist.txt

#include <algorithm>
#include <cmath>

#include "base/encoding.hpp"
#include "formats/cooked/file.hpp"
#include "formats/cooked/projectile.hpp"
#include "formats/metin2/motion_script.hpp"
#include "formats/metin2/pack.hpp"
#include "formats/metin2/property.hpp"
#include "formats/metin2/race_script.hpp"
#include "formats/metin2/references.hpp"
#include "formats/metin2/sound_script.hpp"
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

// Whatever is read must cook to a sound file, and fly with finite numbers.
void fly(metin2::ProjectileScript script) {
  script.impact_effect = {};
  for (metin2::Payload& payload : script.payloads) payload.effect = {};
  fuzz::require(cooked::open_file(cooked::write_projectile(script)).has_value());
  constexpr std::array<float, 3> kFrom{0, 0, 100};
  constexpr std::array<float, 3> kTarget{0, -1000, 100};
  granary_flight flight = granary_flight_start(&script.ballistics, kFrom.data(), kTarget.data(), 1);
  for (int step = 0; step < 100; ++step) granary_flight_step(&flight, &script.ballistics);
  for (const metin2::Payload& payload : script.payloads) {
    const granary_matrix matrix = granary_flight_matrix(&flight, &script.ballistics, &payload.path);
    fuzz::require(std::ranges::all_of(matrix.m, [](float number) { return std::isfinite(number); }));
  }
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
  std::ignore = metin2::read_sound_script(bytes, warnings);
  if (auto projectile = metin2::read_projectile_script(bytes, warnings)) fly(std::move(*projectile));
  std::ignore = metin2::read_property(bytes, warnings);
  std::ignore = metin2::read_motion_list(bytes, warnings);
  std::ignore = metin2::read_race_list(bytes, warnings);
  std::ignore = metin2::read_image_list(bytes, warnings);
  std::ignore = metin2::read_pack_order(bytes);
  return 0;
}
