#pragma once

#include <optional>
#include <string>
#include <vector>

#include "asset/clip.hpp"
#include "base/file_source.hpp"
#include "formats/metin2/motion_script.hpp"

namespace granary::content {

// A clip that an actor can play.
struct ClipEntry {
  std::string name;       // "wait1" from a motlist.txt, "onehand_sword/combo_01" from a folder. Unique in its list.
  std::string package;    // An .msa, or a Granny file.
  uint32_t weight = 100;  // How often the game picks it among variants.

  bool operator==(const ClipEntry&) const = default;
};

// A clip with its exact curves.
struct SourceClip {
  std::string name;
  std::string package;  // The Granny file that holds the curves.
  Clip clip;
  std::optional<metin2::MotionScript> script;
};

// `package` is an .msa or a Granny file. Of several animations it takes the one called `name`, else the first. The
// result is called `name`, or after the file if that is empty.
Result<SourceClip> load_clip(const FileSource& files, std::string_view package, Diagnostics& warnings,
                             std::string_view name = {});

}  // namespace granary::content
