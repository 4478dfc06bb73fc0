#pragma once

// Cooked output by package name.

#include "base/file_source.hpp"
#include "formats/cooked/file.hpp"

namespace granary::content {

inline std::string cooked_name(std::string_view package) { return std::string(package).append(cooked::kSuffix); }

inline Result<cooked::File> open_cooked_file(const FileSource& files, std::string_view package, granary_kind kind) {
  GRANARY_TRY(Bytes bytes, files.read(cooked_name(package)));
  return in_file(cooked_name(package), cooked::open_file(std::move(bytes), kind));
}

}  // namespace granary::content
