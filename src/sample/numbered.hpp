#pragma once

// What the sample has by number: a player with things to wear, a mount, their tables and their icons.

#include "sample/keeper.hpp"
#include "sample/sample.hpp"

namespace granary::sample {

inline constexpr std::string_view kSashModel = "ymir work/item/wing/goose_wings.gr2";

// What shapes 0, 3 and 4 of the player wear.
inline constexpr keeper::Outfit kLinenClothes{rgb(0xd8cba8), rgb(0x8a6a42), rgb(0x6a5a48), rgb(0x9a5a3a)};
inline constexpr keeper::Outfit kMillersClothes{rgb(0x3a62b0), rgb(0xf0ead8), rgb(0x33384a), rgb(0xf0c040)};
inline constexpr keeper::Outfit kHuntersClothes{rgb(0x4a7a34), rgb(0xd8b050), rgb(0x5a3c28), rgb(0xb8402a)};

void add_player(std::vector<File>& all);
void add_donkey(std::vector<File>& all);
void add_tables(std::vector<File>& all);
void add_icons(std::vector<File>& all);

}  // namespace granary::sample
