#include "tasks/known_codes.hpp"

#include <array>

#include "code_list.hpp"

namespace granary::tasks {

std::span<const std::string_view> known_codes() {
  static constexpr auto kIds = std::to_array<std::string_view>({GRANARY_CODE_IDS});
  return kIds;
}

}  // namespace granary::tasks
