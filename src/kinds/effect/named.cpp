#include "kinds/effect/named.hpp"

#include "base/virtual_path.hpp"
#include "kinds/codes.hpp"
#include "kinds/effect/load.hpp"

namespace granary::kinds {

SharedEffect NamedEffects::load(const std::string& package) {
  const auto [known, is_new] = loaded_.try_emplace(package);
  if (is_new && find(package)) {
    known->second = or_warn(load_effect(library_, package, warnings_), warnings_).value_or(nullptr);
  }
  return known->second;
}

bool NamedEffects::find(const std::string& package) {
  if (package.empty()) return false;
  // The runtime checks an event's file only as text.
  if (is_safe_name(package) && library_.files->contains(package)) return true;
  warnings_.push_back(warning(kMissingEffect, "the effect file {} is missing", library_.file_of(package))
                          .in(library_.file_of(referrer_)));
  return false;
}

}  // namespace granary::kinds
