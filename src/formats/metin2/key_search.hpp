#pragma once

// Finds a key in a file that holds it, such as the game's program or a packer's settings. Every wrapper (see pack.hpp)
// starts with a known plaintext, its own magic, so any 16 bytes can be tried as the key by decrypting one block.

#include "formats/metin2/pack.hpp"

namespace granary::metin2 {

// The key that opens the whole wrapper, if `file` has it: as 16 bytes at any offset, or written out in text as four
// numbers, as 16 numbers, or as 32 hexadecimal digits. It uses all cores.
std::optional<XteaKey> find_key(ByteView file, ByteView wrapper);

}  // namespace granary::metin2
