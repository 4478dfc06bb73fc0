#pragma once

#include "kinds/checking.hpp"

namespace granary::kinds {

Result<> check_race_script(Checking& checking, ByteView bytes);
// Each script beside its models and its clips.
void cross_check_races(CrossChecking& checking);

}  // namespace granary::kinds
