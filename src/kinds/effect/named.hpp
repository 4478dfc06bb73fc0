#pragma once

// Effects that another file names, and can do without.

#include <map>

#include "asset/effect.hpp"
#include "kinds/library.hpp"

namespace granary::kinds {

// Loads each package once. One that is missing or broken is a warning, once.
class NamedEffects {
 public:
  // All three must outlive it.
  NamedEffects(const Library& library, std::string_view referrer, Diagnostics& warnings)
      : library_(library), referrer_(referrer), warnings_(warnings) {}

  // Null if the name is empty, or if there is nothing to play.
  SharedEffect load(const std::string& package);

  // Whether there is such a file, of any kind. It warns each time that there is none.
  bool find(const std::string& package);

 private:
  const Library& library_;
  std::string_view referrer_;
  Diagnostics& warnings_;
  std::map<std::string, SharedEffect> loaded_;
};

}  // namespace granary::kinds
