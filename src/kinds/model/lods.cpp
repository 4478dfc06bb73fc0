#include "kinds/model/lods.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/virtual_path.hpp"

namespace granary::kinds {
namespace {

// The coarsest level, up to `lod`, that is there.
int nearest_level(const FileSource& files, std::string_view package, int lod) {
  lod = std::min(lod, kMaxLod);
  while (lod > 0 && !files.contains(lod_name(package, lod))) --lod;
  return lod;
}

}  // namespace

std::string lod_name(std::string_view package, int lod) {
  if (lod <= 0) return std::string(package);
  return fmt::format("{}_lod_{:02}{}", without_extension(package), lod, extension_of(package));
}

bool is_lod_name(std::string_view package) { return matches_glob("*_lod_0?.gr2", package); }

std::string nearest_lod(const FileSource& files, std::string_view package, int lod) {
  return lod_name(package, nearest_level(files, package, lod));
}

int lod_count(const FileSource& files, std::string_view package) { return nearest_level(files, package, kMaxLod) + 1; }

}  // namespace granary::kinds
