#include "tasks/pose.hpp"

#include <algorithm>

#include "kinds/codes.hpp"

namespace granary::tasks {

Result<PosedModel> pose_input(Opener& opener, const PoseRequest& request, Diagnostics& warnings) {
  const kinds::OpenOptions options{.decode_textures = false, .allow_bare_skeleton = true};
  GRANARY_TRY(const kinds::Opened opened, opener.open(request.input, request.outfit, options, warnings));
  std::erase_if(warnings, [](const Diagnostic& problem) { return problem.is(kinds::kMissingTexture); });
  const Actor* actor = std::get_if<Actor>(&opened.content);
  if (actor == nullptr) {
    return Failure(
        error(kinds::kNothingToShow, "only a model or an actor has a pose").in(opened.library.file_of(opened.package)));
  }
  GRANARY_TRY(const auto motion, opener.motion(opened, request.motion, warnings));

  const std::vector<Part>& parts = actor->parts;
  const std::vector<Pose> poses = pose_actor(*actor, motion.get(), request.time, request.playback);
  PosedModel posed{.model = parts[0].model, .pose = poses[0]};
  posed.model_count = std::ranges::count(parts, Attachment::Body, &Part::attachment);
  for (size_t i = 0; i < parts.size(); ++i) {
    const bool is_other_model = i > 0 && parts[i].attachment == Attachment::Body;
    if (!is_other_model) posed.bounds.add(posed_bounds(*parts[i].model, poses[i]));
  }
  return posed;
}

}  // namespace granary::tasks
