#pragma once

#include "base/diagnostic.hpp"

namespace granary {

inline constexpr Code kFileNotFound{"file-not-found", "Check the path."};
inline constexpr Code kFileUnreadable{"file-unreadable", "Check the file's permissions and the disk."};
inline constexpr Code kFileUnwritable{"file-unwritable", "Check the folder's permissions and the free space."};
inline constexpr Code kFileTooLarge{"file-too-large", "Split the file, or move it out of the client."};
inline constexpr Code kNameClash{"name-clash", "Names ignore letter case and encoding. Remove or rename one file."};
inline constexpr Code kLinkLoop{"link-loop", "Remove the link, or the folders nested too deep."};
inline constexpr Code kNotAFile{"not-a-file", "Remove it, or fix the link."};
inline constexpr Code kOutOfMemory{"out-of-memory", "Use fewer --jobs, or give the program more memory."};
inline constexpr Code kUsage{"usage", "Run the command with --help."};

}  // namespace granary
