#pragma once

#include "formats/metin2/race_script.hpp"
#include "kinds/checking.hpp"

namespace granary::kinds {

Result<> check_race_script(Checking& checking, ByteView bytes);
// Each script beside its models and its clips.
void cross_check_races(CrossChecking& checking);

// A shape or a hair in the graph. The script leads to those with index 0, and the tables say what leads to the others.
UseGraph::Node node_of(CrossChecking& checking, size_t script, const metin2::Variant& variant);

}  // namespace granary::kinds
