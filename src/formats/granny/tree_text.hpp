#pragma once

#include <functional>
#include <string_view>

#include "base/bytes.hpp"
#include "base/result.hpp"

namespace granary::granny {

// Gives `print` the file's raw object tree, a line at a time, whatever types it is made of. An object that is reached
// twice is shown once, and long runs of numbers by their start. On damage, the lines before it have been printed.
Result<> print_tree(ByteView file, const std::function<void(std::string_view)>& print);

}  // namespace granary::granny
