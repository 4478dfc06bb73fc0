#pragma once

// What `check` finds in maps, their texture sets and environments, and collision files.

#include <string>
#include <vector>

#include "content/check/listing.hpp"

namespace granary::content {

struct MapFindings {
  Diagnostics findings;           // In a fixed order.
  std::vector<std::string> used;  // The packages that maps and texture sets name. May repeat.
};

// Property files, and the models that they name, are checked as files of their own.
MapFindings check_maps(const Listing& files);

}  // namespace granary::content
