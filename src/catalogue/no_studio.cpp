#include "catalogue/codes.hpp"
#include "catalogue/studio.hpp"

namespace granary::catalogue {

std::unique_ptr<Studio> open_studio(const std::function<void(const Diagnostic&)>& /*last_words*/,
                                    Diagnostics& warnings) {
  warnings.push_back(warning(kNoRenderer, "the site has no pictures: this program was built without graphics"));
  return nullptr;
}

}  // namespace granary::catalogue
