#pragma once

#include <string>

namespace granary::image {

// The versions of the libraries whose work shows in decoded pixels and in written files.
std::string library_versions();

}  // namespace granary::image
