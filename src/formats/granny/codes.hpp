#pragma once

#include "base/diagnostic.hpp"

namespace granary::granny {

inline constexpr Code kNotGranny{"gr2-not-granny",
                                 "If the client encrypts its models, decrypt the file first; else replace it."};
inline constexpr Code kTruncated{"gr2-truncated", "Copy or unpack the file again."};
inline constexpr Code kBadChecksum{"gr2-checksum",
                                   "The file was changed after its export. Restore or export it again."};
inline constexpr Code kCorrupt{"gr2-corrupt", "Restore the file, or export it again."};
inline constexpr Code kTooLarge{"gr2-too-large", "If the file is sound, split its scene into several files."};
inline constexpr Code kUnsupportedVersion{"gr2-version", "Export it again with a Granny 2 exporter.", true};
inline constexpr Code kOodle0{"gr2-oodle0", "Save the file again uncompressed, or with Oodle1 or BitKnit.", true};
inline constexpr Code kEmbeddedTexture{"gr2-embedded-texture",
                                       "Put the picture beside the model, under the name that the model gives it."};
inline constexpr Code kBadTrack{"gr2-bad-track", "Export the clip again. Until then the bone stays at rest."};
inline constexpr Code kCannotWrite{"gr2-cannot-write", "Fix the part that the message names."};
inline constexpr Code kRepaired{"gr2-repaired", "Export the file again, and look at the part that is named."};

}  // namespace granary::granny
