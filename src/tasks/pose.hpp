#pragma once

#include "asset/pose.hpp"
#include "tasks/open.hpp"

namespace granary::tasks {

struct PoseRequest {
  Path input;
  kinds::Outfit outfit;
  std::string motion;  // A clip's name or file; empty for the input's default.
  float time = 0;      // In seconds.
  Playback playback = Playback::InPlace;
};

// The first model of the input, in the file's units and axes.
struct PosedModel {
  std::shared_ptr<const Model> model;
  Pose pose;
  Bounds bounds;           // With whatever it wears and holds.
  size_t model_count = 1;  // That the input has.
};

Result<PosedModel> pose_input(Opener& opener, const PoseRequest& request, Diagnostics& warnings);

}  // namespace granary::tasks
