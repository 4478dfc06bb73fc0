#pragma once

#include <span>
#include <string_view>

namespace granary::tasks {

// The id of every diagnostic code that a codes.hpp declares.
std::span<const std::string_view> known_codes();

}  // namespace granary::tasks
