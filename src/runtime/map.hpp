#pragma once

#include "checker.hpp"

namespace granary::runtime {

bool check_map(Checker& check);
bool check_sector(Checker& check);

}  // namespace granary::runtime
