#pragma once

#include "base/file_source.hpp"

namespace granary::content {

// Reads a package and hands its bytes to one of the parsers of formats/, naming the package in all that it reports.
template <class T>
Result<T> read_with(Result<T> (&parse)(ByteView, Diagnostics&), const FileSource& files, std::string_view package,
                    Diagnostics& warnings) {
  GRANARY_TRY(const Bytes bytes, files.read(package));
  Diagnostics found;
  Result<T> result = in_file(package, parse(bytes, found));
  append(warnings, std::move(found), package);
  return result;
}

}  // namespace granary::content
