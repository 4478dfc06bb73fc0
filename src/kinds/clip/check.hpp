#pragma once

#include "kinds/checking.hpp"

namespace granary::kinds {

Result<> check_motion_script(Checking& checking, ByteView bytes);
Result<> check_sound_script(Checking& checking, ByteView bytes);
Result<> check_motion_list(Checking& checking, ByteView bytes);
void cross_check_motion_scripts(CrossChecking& checking);

// The finding for a clip that was made for another skeleton. Both are places in the index; `model` is a Granny file
// that could be read.
std::optional<Diagnostic> find_misfit(const CrossChecking& checking, size_t clip, size_t model);

}  // namespace granary::kinds
