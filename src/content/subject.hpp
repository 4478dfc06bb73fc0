#pragma once

// Opens any INPUT as something to draw, pose or export.
//
//   Workspace workspace(client_options);
//   GRANARY_TRY(const Subject subject, open_subject(workspace, path, actor_options, warnings));
//   GRANARY_TRY(const auto motion, subject.motion(flag, warnings));  // Null for the rest pose.
//   pose_actor(subject.actor, motion.get(), time);

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "asset/actor.hpp"
#include "content/actors.hpp"
#include "content/workspace.hpp"

namespace granary::content {

enum class SubjectKind : uint8_t {
  Model,    // A Granny file with models.
  Actor,    // An .msm.
  Motion,   // An .msa, or a Granny file with only animations, on the model that was found for it.
  Texture,  // On an unlit square that faces the camera; the image is in the model's first slot.
};

// Its functions use the workspace, which must outlive it. Any thread may call them.
struct Subject {
  SubjectKind kind = SubjectKind::Model;
  std::string package;
  std::shared_ptr<const FileSource> files;  // The client, or the cooked output, that it came from.
  Actor actor;                              // Has at least one part.

  std::vector<VariantEntry> shapes;
  std::vector<VariantEntry> hairs;
  std::optional<int> shape;  // Those that `actor` wears.
  std::optional<int> hair;
  int lod_count = 1;  // With the full model.

  std::vector<ClipEntry> clips;
  std::string default_clip;  // The clip to play if none is asked for: set when the INPUT itself is one.

  // Both take a name from `clips`, or a file. An unknown one is an error that lists the names.
  std::function<Result<std::shared_ptr<const Motion>>(std::string_view, Diagnostics&)> load_motion;
  // Empty for cooked files, which keep no curves.
  std::function<Result<SourceClip>(std::string_view, Diagnostics&)> load_source_clip;

  // As load_motion, but "" gives the default clip, or null if there is none.
  Result<std::shared_ptr<const Motion>> motion(std::string_view name_or_file, Diagnostics& warnings) const {
    if (name_or_file.empty()) name_or_file = default_clip;
    if (name_or_file.empty()) return nullptr;
    return load_motion(name_or_file, warnings);
  }
};

// Fails if nothing is left to show. Whatever else is missing is a warning.
Result<Subject> open_subject(Workspace& workspace, const Path& input, const ActorOptions& options,
                             Diagnostics& warnings);

// One input of a batch.
struct BatchInput {
  Path path;         // For open_subject.
  std::string name;  // Its package name below the batch's folder; safe to join to an output folder.
};

// The scripts and Granny files at any depth below `folder`, packed ones too, or their cooked files; in a folder with
// none, its textures. LOD files are left out, as are the animations that an .msa in the folder names. Any other
// input that holds no model fails in open_subject with kNothingToShow or opens as SubjectKind::Motion.
Result<std::vector<BatchInput>> list_inputs(Workspace& workspace, const Path& folder, Diagnostics& problems);

}  // namespace granary::content
