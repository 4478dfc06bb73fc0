#pragma once

// A client's tables as an engine gets them: every number with the packages that it stands for.

#include "formats/cooked/file.hpp"
#include "kinds/table/tables.hpp"

namespace granary::kinds {

// A file of GRANARY_KIND_TABLES. It names only packages that `files` has.
Bytes write_cooked_tables(const Tables& tables, const FileSource& files);

// All that such a file holds, for engines that load glTF.
std::string tables_as_json(const cooked::File& tables);

}  // namespace granary::kinds
