#pragma once

// Takes a site's pictures. studio.cpp has the real one, and no_studio.cpp stands in where there are no graphics.

#include <functional>

#include "kinds/opened.hpp"

namespace granary::catalogue {

enum class Framing : uint8_t { Figure, Head, Weapon, Map, Effect };

// Any thread may call it. Both calls take the content out of `opened`. If the device is at fault, and not the
// content, the error is kOutOfMemory.
class Studio {
 public:
  virtual ~Studio() = default;

  virtual Result<Image> draw(kinds::Opened& opened, Framing framing, Diagnostics& warnings) = 0;
  // An effect, as an animated PNG.
  virtual Result<Bytes> film(kinds::Opened& opened, Diagnostics& warnings) = 0;
};

// Null, with a warning, if nothing can be drawn here. Call it before any other thread starts. `last_words` hears of a
// failure of the device that ends the program.
std::unique_ptr<Studio> open_studio(const std::function<void(const Diagnostic&)>& last_words, Diagnostics& warnings);

}  // namespace granary::catalogue
