#pragma once

#include "asset/cue.hpp"
#include "tasks/open.hpp"

namespace granary::tasks {

// A clip as it is shown.
struct Performance {
  std::shared_ptr<const Motion> motion;  // Null if there is no clip.
  std::vector<Cue> cues;                 // With their effects loaded. None unless the options have effects play.
};

// Of the clip that Opener::clip_to_play gives for that name. `opened` must still hold its actor.
Result<Performance> load_performance(Opener& opener, const kinds::Opened& opened, std::string_view name_or_file,
                                     const kinds::OpenOptions& options, Diagnostics& warnings);

}  // namespace granary::tasks
