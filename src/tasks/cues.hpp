#pragma once

#include "asset/cue.hpp"
#include "tasks/open.hpp"

namespace granary::tasks {

// What happens in the clip that Opener::motion gives for that name, with its effects loaded. There is nothing unless
// the options have effects play. `opened` must still hold its actor.
std::vector<Cue> load_cues(Opener& opener, const kinds::Opened& opened, std::string_view name_or_file,
                           const kinds::OpenOptions& options, Diagnostics& warnings);

}  // namespace granary::tasks
