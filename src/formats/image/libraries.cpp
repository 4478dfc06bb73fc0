#include "formats/image/libraries.hpp"

#include <jconfig.h>
#include <libdeflate.h>

namespace granary::image {

// libpng is not among them: it only reads, and the format leaves it no choices.
std::string library_versions() {
  return "libjpeg-turbo " + std::to_string(LIBJPEG_TURBO_VERSION_NUMBER) + ", libdeflate " LIBDEFLATE_VERSION_STRING;
}

}  // namespace granary::image
