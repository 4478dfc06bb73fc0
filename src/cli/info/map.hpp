#pragma once

#include "asset/world.hpp"
#include "cli/info/description.hpp"

namespace granary::cli {

void describe_map(Description& out, const Map& map);
void describe_sector(Description& out, const Sector& sector);
void describe_world(Description& out, const World& world);

}  // namespace granary::cli
