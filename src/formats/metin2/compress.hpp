#pragma once

#include "base/bytes.hpp"

namespace granary::metin2 {

// An LZO1X stream with its end marker, the same on every machine. It is at most 1/16 and 8 bytes longer than `input`.
Bytes compress_lzo(ByteView input);

}  // namespace granary::metin2
