#pragma once

#include <string>
#include <vector>

#include "tasks/check/report.hpp"

namespace granary::tasks {

// The findings for people, line by line. Those that players can meet come first. The rest are in groups by code, the
// warnings first. Unless `all`, a long group shows a few findings from different files, and counts the others.
std::vector<std::string> list_findings(const CheckReport& report, bool all);

// "nothing to report", or "1 error, 2 warnings"
std::string verdict_of(const CheckReport& report);

// The whole report of `check`.
std::vector<std::string> summarise(const CheckReport& report, bool all);

}  // namespace granary::tasks
