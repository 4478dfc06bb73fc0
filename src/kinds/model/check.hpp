#pragma once

#include "kinds/checking.hpp"

namespace granary::kinds {

// The names of a skeleton's bones or of a group's tracks, as sorted hashes. A client has millions.
using NameSet = std::vector<uint32_t>;

// What `check` keeps of a Granny file that could be read.
struct GrannyFacts {
  bool has_meshes = false;
  bool has_clips = false;
  std::vector<std::string> slot_paths;
  std::vector<NameSet> skeletons;
  std::vector<NameSet> track_groups;  // Of its first clip.
};

Result<> check_granny(Checking& checking, ByteView bytes);

}  // namespace granary::kinds
