#pragma once

// `check` follows each item and monster to its files. They are the users of most of a client.

#include "kinds/checking.hpp"
#include "kinds/table/tables.hpp"

namespace granary::kinds {

// The first pass, for any npclist.txt.
Result<> check_race_list(Checking& checking, ByteView bytes);

// These give a node for each entry of the tables.
std::vector<UseGraph::Node> check_items(CrossChecking& checking);
std::vector<UseGraph::Node> check_mobs(CrossChecking& checking);

// The players' scripts, and the shape or hair that each item chooses in them.
void check_wearers(CrossChecking& checking, std::span<const UseGraph::Node> items);

}  // namespace granary::kinds
