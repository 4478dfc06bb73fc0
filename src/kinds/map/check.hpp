#pragma once

#include "kinds/checking.hpp"

namespace granary::kinds {

Result<> check_environment(Checking& checking, ByteView bytes);

// Every map with its sectors, and every texture set.
void cross_check_maps(CrossChecking& checking);

}  // namespace granary::kinds
