#include "platforms/platforms.hpp"

#include "platform_list.hpp"

namespace granary::platforms {

#define DECLARE(name) cook::Platform name##_platform(const kinds::KindTable& kinds);
GRANARY_PLATFORMS(DECLARE)

std::vector<cook::Platform> all(const kinds::KindTable& kinds) {
#define MAKE(name) name##_platform(kinds),
  return {GRANARY_PLATFORMS(MAKE)};
}

}  // namespace granary::platforms
