#pragma once

// Opens the map that a figure is to stand on.

#include "pictures/drawables.hpp"
#include "render/stand.hpp"

namespace granary::pictures {

// Whether `appearance` asks for a map, and `opened` is something that can stand on one.
bool stands_on_map(const kinds::Opened& opened, const Appearance& appearance);

struct OpenedSetting {
  std::shared_ptr<render::Stand> stand;
  kinds::Opened map;  // Its content has gone to `stand`.
};

// For an appearance that has a setting. Fails with kUsage if that is no map, or if the place is not on it.
Result<OpenedSetting> open_setting(tasks::Opener& opener, const Appearance& appearance, Diagnostics& warnings);

}  // namespace granary::pictures
