#pragma once

// What `cook` prints.

#include "cook/cook.hpp"

namespace granary::cli {

void print_cook_json(const cook::CookReport& report, const Diagnostics& diagnostics, double seconds);
void print_cook_summary(const cook::CookReport& report, bool dry_run, double seconds);

// "2 files: a, b". Of many it names only the first.
std::string some_files(std::span<const std::string> names);

}  // namespace granary::cli
