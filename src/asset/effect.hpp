#pragma once

#include <memory>
#include <string>
#include <vector>

#include "asset/texture.hpp"

namespace granary {

// An effect that is ready to play. A source is compiled when it is loaded, so that one player serves both.
struct Effect {
  std::string package;
  Bytes cooked;  // A checked file of GRANARY_KIND_EFFECT.
  // For each texture that the file names. Null where it is missing or was not decoded: nothing is drawn with it.
  std::vector<std::shared_ptr<const Texture>> textures;
};

using SharedEffect = std::shared_ptr<const Effect>;

}  // namespace granary
