#pragma once

// The start of the report for people: what players can meet, the worst first.

#include "tasks/check/report.hpp"

namespace granary::tasks {

// Adds its lines, and gives for each finding whether they cover it. Findings are in groups: by the file or folder that
// is missing, or else by code. Unless `all`, there are ten groups and a few findings of each.
std::vector<bool> add_opening(std::vector<std::string>& lines, const CheckReport& report, bool all);

// Whether players can meet the fault itself. A hidden or identical copy of a file that they meet does them no harm.
bool is_met(const CheckReport& report, size_t finding);

// "file:line: message"
std::string line_of(const Diagnostic& finding);

}  // namespace granary::tasks
