#pragma once

#include "asset/motion.hpp"
#include "formats/cooked/file.hpp"

namespace granary::cooked {

// A cooked clip bound to a model, with the memory that the runtime asks for. For one thread at a time.
class Player {
 public:
  // Fails only for a skeleton beyond the cooked format's limit.
  static Result<Player> bind(File scene, uint32_t clip, const Model& model);

  Player(Player&&) = default;

  Pose pose(float time, Playback playback = Playback::InPlace);

 private:
  Player(File scene, uint32_t clip, File rig);

  File scene_;
  File rig_;
  granary_model model_;
  Bytes memory_;
  granary_sampler* sampler_;
  std::vector<granary_transform> transforms_;
  std::vector<granary_matrix> matrices_;
};

}  // namespace granary::cooked
