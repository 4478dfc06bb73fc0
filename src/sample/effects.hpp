#pragma once

// The sample's effects: chimney smoke and fireflies on the farm, and the glows of upgraded items.

#include "formats/metin2/map_scripts.hpp"
#include "sample/sample.hpp"

namespace granary::sample {

inline constexpr std::string_view kSmokeEffect = "ymir work/effect/farm/smoke.mse";
inline constexpr std::string_view kFirefliesEffect = "ymir work/effect/farm/fireflies.mse";
// The brightest of three, under the names that the game gives to a sword's at +7, +8 and +9.
inline constexpr std::string_view kPitchforkGlow = "ymir work/pc/common/effect/sword/sword_9.mse";

// With their textures and their properties.
void add_effects(std::vector<File>& all);

metin2::AreaObject smoke_over(const metin2::AreaObject& cottage);
metin2::AreaObject fireflies_round(const metin2::AreaObject& haystack);

}  // namespace granary::sample
