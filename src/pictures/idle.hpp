#pragma once

// What an actor does in a picture that asks for no clip.

#include "pictures/drawables.hpp"

namespace granary::pictures {

// The name of the clip that it should be shown waiting in; empty if there is none, or it should not.
std::string idle_clip_for(const kinds::Opened& opened, const Appearance& appearance);

// The first pose of that clip, held still so that a series turns round it. Null if there is none.
std::shared_ptr<const Motion> idle_pose(tasks::Opener& opener, const kinds::Opened& opened,
                                        const Appearance& appearance, Diagnostics& warnings);

}  // namespace granary::pictures
