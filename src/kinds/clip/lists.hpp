#pragma once

// Which clips a figure has, and which of them a name means.

#include <span>

#include "kinds/clip/load.hpp"

namespace granary::kinds {

inline constexpr std::string_view kMotionListFile = "motlist.txt";
inline constexpr Need kNeedClip{kMissingClip, "clip", Severity::Error};

// The rows of a motion list. One whose file is missing is left out, with a warning; so is a list that is broken.
std::vector<ClipEntry> clips_in_list(const FileSource& files, std::string_view list, Diagnostics& warnings);

// The rows of the motion list beside a model, or else every .msa below its folder, as the players' clips are kept.
// Cooked output has neither, so there they are the Granny files below that folder that hold a clip.
std::vector<ClipEntry> clips_around(const Library& library, std::string_view model, Diagnostics& warnings);

// Appends `more`, with their names made unique.
void add_clips(std::vector<ClipEntry>& clips, std::vector<ClipEntry> more);

// The entry that `name` means, in any case: by its name, or else by its file's stem if only one clip has that.
// Otherwise kUnknownMotion, which lists the names.
Result<ClipEntry> find_clip(std::span<const ClipEntry> clips, std::string_view name);

// The clip that `name` means among all that an opened actor can play.
Result<LoadedClip> load_named_clip(const Opened& opened, std::string_view name, Diagnostics& warnings);

}  // namespace granary::kinds
