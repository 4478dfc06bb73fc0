#pragma once

// Stores the game's outputs as OUT/game/pack/NAME.eix, NAME.epk and Index. docs/packs.md has the rules.

#include "cook/config.hpp"
#include "cook/writer.hpp"
#include "platforms/game/source_pack.hpp"

namespace granary::game {

inline constexpr std::string_view kPlatformName = "game";

struct WriterSetup {
  std::function<SourcePacks()> source;  // Called at the start of each cook.
  metin2::PackKeys keys;
  cook::Config config;
  std::string state_folder;  // The cook's.
};

cook::WriterKind pack_writer(WriterSetup setup);

}  // namespace granary::game
