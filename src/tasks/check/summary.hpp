#pragma once

#include <string>
#include <vector>

#include "tasks/check/check.hpp"

namespace granary::tasks {

// The report for people, line by line: findings in groups by code, the warnings first, so that the errors end up
// beside the prompt. Unless `all`, a long group shows a few findings from different files, and counts the rest.
std::vector<std::string> summarise(const CheckReport& report, bool all);

}  // namespace granary::tasks
