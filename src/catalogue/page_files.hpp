// The catalogue's page: web/ and three.js, bundled into the program by scripts/build_page.ts.
#pragma once

#include <span>
#include <string_view>

namespace granary::catalogue {

struct PageFile {
  std::string_view name;          // Its place in a site: `index.html`, or below `page/`.
  std::string_view content_type;  // As an HTTP header gives it.
  std::string_view bytes;
};

// Sorted by name. The names of scripts and styles hold a hash of their bytes, so a browser may keep those for good.
std::span<const PageFile> page_files();

}  // namespace granary::catalogue
