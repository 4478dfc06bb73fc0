#pragma once

// The flags that `render` and `view` share.

#include "cli/input_options.hpp"
#include "pictures/drawables.hpp"
#include "pictures/photographer.hpp"

namespace granary::cli {

struct DrawFlags {
  ClientFlags client;
  ActorFlags actor;
  std::string motion;
  std::string size;
  std::string look{render::kLookNames[0]};
  std::string mode{render::kModeNames[0]};
  std::string cull{render::kCullingNames[0]};
  std::string background;
  std::string eye;
  std::string on;
  std::string at;
  std::optional<float> facing;
  render::Shot shot;
  std::optional<float> time;
  int seed = 0;
  bool rest = false;
  bool skeleton = false;
  bool unlit = false;
  bool no_effects = false;
  bool no_anisotropy = false;
  bool software = false;

  void add_to(Command& command);

  // Of one frame. Fails with kUsage on a bad --size or --background.
  Result<pictures::Series> series() const;
  // Fails with kUsage on a bad --eye.
  Result<pictures::Appearance> appearance() const;
};

}  // namespace granary::cli
