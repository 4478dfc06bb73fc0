#pragma once

// How any command knows the folders that a cook has written, which never hold sources.

#include "base/disk.hpp"

namespace granary {

// In a cook's output folder, beside the folder of each platform.
inline constexpr std::string_view kCookStateName = ".granary";

// Whether `name`, in the folder `output`, is a platform's folder. Whatever else lies there is the user's.
bool is_cook_output(const Disk& disk, const std::string& output, std::string_view name);

}  // namespace granary
