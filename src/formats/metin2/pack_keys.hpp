#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace granary::metin2 {

using XteaKey = std::array<uint32_t, 4>;

// The user's own keys. Granary holds none.
struct PackKeys {
  std::optional<XteaKey> index;
  std::optional<XteaKey> data;
};

}  // namespace granary::metin2
