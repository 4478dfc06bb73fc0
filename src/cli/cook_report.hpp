#pragma once

// What `cook` prints.

#include "cook/cook.hpp"

namespace granary::cli {

void print_cook_json(const cook::CookReport& report, const Diagnostics& diagnostics, double seconds);
void print_cook_summary(const cook::CookReport& report, bool dry_run, double seconds);

}  // namespace granary::cli
