#include "kinds/description.hpp"

#include <array>

#include <fmt/format.h>

namespace granary::kinds {

std::string Description::vector(std::string_view key, vec3 value) {
  json.key(key).values(std::array{value.x, value.y, value.z});
  return fmt::format("({:g}, {:g}, {:g})", value.x, value.y, value.z);
}

}  // namespace granary::kinds
