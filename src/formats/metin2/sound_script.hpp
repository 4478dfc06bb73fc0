#pragma once

// .mss: the sounds of one clip.

#include "formats/metin2/script.hpp"

namespace granary::metin2 {

struct TimedSound {
  float time = 0;  // In seconds.
  Reference file;

  bool operator==(const TimedSound&) const = default;
};

// In file order. A row that lacks its time or its file is left out, with a warning.
Result<std::vector<TimedSound>> read_sound_script(ByteView bytes, Diagnostics& warnings);

}  // namespace granary::metin2
