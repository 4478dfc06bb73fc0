#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "asset/clip.hpp"
#include "formats/cooked/file.hpp"
#include "formats/metin2/motion_script.hpp"
#include "kinds/clip/codes.hpp"
#include "kinds/opened.hpp"
#include "kinds/resolver.hpp"

namespace granary::kinds {

inline constexpr Need kNeedAnimation{kMissingClip, "animation", Severity::Error};

inline bool is_motion_script_name(std::string_view package) { return package.ends_with(".msa"); }

struct LoadedClip {
  std::string name;
  std::string package;  // The Granny file that holds it.
  Clip clip;            // A cooked one has lost its curves, and has only the names of its tracks here.
  std::optional<metin2::MotionScript> script;
  std::shared_ptr<const Motion> cooked;  // Plays a cooked one, or a rider's together with its mount's.
  std::string script_package;            // The .msa, if it has one.
};

std::shared_ptr<const Motion> motion_of(LoadedClip loaded);

// All the animations of one Granny file, each with a name of its own: the file's, if there is just one.
std::vector<LoadedClip> clips_of(std::string_view package, std::vector<Clip> clips);
std::vector<LoadedClip> clips_of(std::string_view package, const cooked::File& scene);

// `package` is an .msa or a Granny file. Of several animations it takes the one called `name`, else the first. The
// result is called `name`, or after the file if that is empty.
Result<LoadedClip> load_clip(const Library& library, std::string_view package, Diagnostics& warnings,
                             std::string_view name = {});

// The .mss that has the sounds of an .msa, if there is one. Empty for a script outside the game's folder of assets.
std::string sound_script_of(std::string_view motion_script);

// The entry with its .msa and .mss read. Any other entry stays as it is.
Result<ClipEntry> read_motion_script(const FileSource& files, ClipEntry entry, Diagnostics& warnings);

// The hits and then the events of the script that `package` holds.
std::vector<ClipEvent> events_of(const FileSource& files, std::string_view package, const metin2::MotionScript& script,
                                 Diagnostics& warnings);

}  // namespace granary::kinds
