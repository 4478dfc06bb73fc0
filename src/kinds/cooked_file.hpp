#pragma once

#include "formats/cooked/file.hpp"
#include "kinds/library.hpp"

namespace granary::kinds {

// Fails if the file is absent, damaged or of another kind.
inline Result<cooked::File> open_cooked(const Library& library, std::string_view package, granary_kind kind) {
  GRANARY_TRY(Bytes bytes, library.files->read(package));
  return in_file(library.file_of(package), cooked::open_file(std::move(bytes), kind));
}

}  // namespace granary::kinds
