#pragma once

// Where kinds get their files. It hides whether those are sources or cooked output, and kinds read nothing else: so
// viewing, checking, exporting and cooking cannot disagree, and a recipe cannot read anything unrecorded.

#include <memory>
#include <string>

#include "base/file_source.hpp"

namespace granary::kinds {

struct KindTable;
class TextureCache;

// Every folder of kinds/.
const KindTable& built_in_kinds();

// Cheap to copy. Any thread may use it.
struct Library {
  // Cooked files are here under the names of their sources, without ".cooked".
  std::shared_ptr<const FileSource> files;
  bool is_cooked = false;
  const KindTable* kinds = &built_in_kinds();
  TextureCache* textures = nullptr;  // Recipes have none: a hit reads nothing, and so records nothing.

  // What messages call the file that holds a package.
  std::string file_of(std::string_view package) const;
};

// Source files that outlive the library, such as a recipe's context.
Library source_library(const FileSource& files, const KindTable& kinds = built_in_kinds());

// The cooked files among `sources.files`.
Library cooked_library(Library sources);

// "a/b.gr2" for "a/b.gr2.cooked", and for "a/b.gr2".
std::string_view source_name(std::string_view name);
bool is_cooked_name(std::string_view name);

// A package, and the library that holds it.
struct LibraryFile {
  Library library;
  std::string package;
};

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

// For something that the caller can do without: its error becomes a warning.
template <class T>
std::optional<T> or_warn(Result<T> result, Diagnostics& warnings) {
  if (result) return std::move(*result);
  warnings.push_back(std::move(result.error()).as(Severity::Warning));
  return std::nullopt;
}

}  // namespace granary::kinds
