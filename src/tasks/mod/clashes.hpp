#pragma once

// The numbers that a mod gives another meaning than the client does.

#include "kinds/table/tables.hpp"

namespace granary::tasks {

struct Clash {
  std::string_view kind;  // "item", "mob", "shape", "hair" or "property".
  int64_t number = 0;
  std::string file;  // The client's, which has the number.
  std::string message;
};

// A server's table has other names than a client's, so those are compared only if `compares_names`.
std::vector<Clash> number_clashes(const kinds::Tables& before, const kinds::Tables& after, bool compares_names);

// Of the shapes, hair and property ids in `packages`, which are those that the mod changes or adds.
std::vector<Clash> file_clashes(const FileSource& before, const FileSource& after,
                                std::span<const std::string> packages);

}  // namespace granary::tasks
