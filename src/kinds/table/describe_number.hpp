#pragma once

#include "kinds/description.hpp"
#include "kinds/table/numbers.hpp"

namespace granary::kinds {

// Writes the member "item" or "mob". A file that is named but missing is a warning.
Result<> describe_number(Description& out, const FileSource& files, const Tables& tables, Number number,
                         Diagnostics& warnings);

}  // namespace granary::kinds
