#pragma once

// A rider on a mount. The two become one skeleton, with the rider's roots below the saddle, and their two clips one
// motion. So whatever poses, draws or exports an actor needs to know nothing of mounts.

#include "kinds/clip/load.hpp"

namespace granary::kinds {

struct Riding {
  std::shared_ptr<const Model> mount;  // Each as it was alone. The mount's bones come first in the joined skeleton.
  std::shared_ptr<const Model> rider;
  int32_t saddle = 0;
  // If the rider has no clips made for riding, its standing ones are lowered until its root is on the saddle.
  bool has_riding_clips = true;
  std::vector<ClipEntry> mount_clips;
};

bool has_saddle(const Library& library, std::string_view script);

// Seats an opened actor on the race of that script, and leaves it only its riding clips. At rest it sits as it does
// when it starts to wait. The mount's bones are named "mount NAME", but for the saddle.
Result<> ride(Opened& opened, std::string_view script, const Outfit& outfit, const OpenOptions& options,
              Diagnostics& warnings);

// A clip of the rider alone, made to move the joined skeleton. Each plays at its own speed. The mount alone travels.
LoadedClip with_mount(const Opened& opened, LoadedClip rider, Diagnostics& warnings);

// Two loops that last as long as the longer, though they do not then end together. Any other motion stays as it is.
std::shared_ptr<const Motion> one_stride(std::shared_ptr<const Motion> motion);

// The mount's clips that go with one of the rider's, best first. "horse/run" gives "run", and then "walk".
std::vector<std::string> matching_clips(std::string_view rider_clip);

// The time after which two loops end together, or most nearly so within 12 seconds.
float common_period(float one, float other);

}  // namespace granary::kinds
