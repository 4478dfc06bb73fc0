#include "kinds/texture/slot.hpp"

#include <algorithm>

#include "kinds/texture/load.hpp"

namespace granary::kinds {

void warn_once(Diagnostics& warnings, Diagnostic problem) {
  problem.severity = Severity::Warning;
  if (!std::ranges::contains(warnings, problem)) warnings.push_back(std::move(problem));
}

void load_slot_image(const Library& library, TextureSlot& slot, Diagnostics& warnings) {
  if (slot.package.empty()) return;
  Diagnostics problems;
  slot.image = or_warn(load_texture(library, slot.package, problems), problems).value_or(nullptr);
  for (Diagnostic& problem : problems) warn_once(warnings, std::move(problem));
}

}  // namespace granary::kinds
