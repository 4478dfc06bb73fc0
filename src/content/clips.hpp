#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "asset/actor_plan.hpp"
#include "asset/clip.hpp"
#include "asset/model.hpp"
#include "base/file_source.hpp"
#include "formats/metin2/motion_script.hpp"

namespace granary::content {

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

// The rows of a motlist.txt. One whose .msa is missing is left out, with a warning.
Result<std::vector<ClipEntry>> clips_in_list(const FileSource& files, std::string_view package, Diagnostics& warnings);

// Every .msa below a folder, as the players' clips are kept. Sorted by name.
Result<std::vector<ClipEntry>> clips_in_folder(const FileSource& files, std::string_view folder);

// The entry that `name` means, in any case: by its name, or else by its file's stem if only one clip has that.
// Otherwise kUnknownMotion, which lists the names.
Result<ClipEntry> find_clip(std::span<const ClipEntry> clips, std::string_view name);

// How well a clip's tracks and a model's bones agree, by name.
struct ClipFit {
  size_t matched = 0;
  size_t tracks = 0;
  size_t bones = 0;

  // Clips carry spare tracks and leave bones at rest, but a fitting one shares half of the shorter list.
  bool fits() const { return 2 * matched >= std::min(tracks, bones); }
};
ClipFit clip_fit(const Clip& clip, const Model& model);

// Whether a file's clips are meant for another file's model. Exporters leave empty, unmoved models in such files.
bool needs_other_model(std::span<const Clip> clips, std::span<const Model> own_models);

}  // namespace granary::content
