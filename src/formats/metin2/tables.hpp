#pragma once

// motlist.txt and npclist.txt. A row with too few fields is skipped with a warning.

#include "formats/metin2/script.hpp"

namespace granary::metin2 {

struct MotionRow {
  std::string mode;  // "general"; in lower case, like the name.
  std::string name;  // "normal_attack1"
  Reference file;    // An .msa, relative to the list.
  uint32_t weight = 100;

  bool operator==(const MotionRow&) const = default;
};

Result<std::vector<MotionRow>> read_motion_list(ByteView bytes, Diagnostics& warnings);

// A monster or NPC of npclist.txt.
struct RaceRow {
  uint32_t vnum = 0;
  uint32_t line = 0;
  std::string name;
  std::vector<std::string> scripts;  // The package names that its .msm may have, in the order to try them.

  bool operator==(const RaceRow&) const = default;
};

// Rows that only move a name to another folder are applied, and not given.
Result<std::vector<RaceRow>> read_race_list(ByteView bytes, Diagnostics& warnings);

}  // namespace granary::metin2
