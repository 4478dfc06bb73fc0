#pragma once

#include "base/files.hpp"
#include "formats/metin2/pack.hpp"

namespace granary::client {

// The TOML of --keys: `index` and `data`, each 32 hexadecimal digits in the key's byte order, or four 32-bit
// numbers. Errors never quote the file, which is a secret.
Result<metin2::PackKeys> parse_pack_keys(std::string_view text);

// An empty path gives no keys.
Result<metin2::PackKeys> load_pack_keys(const Path& path);

}  // namespace granary::client
