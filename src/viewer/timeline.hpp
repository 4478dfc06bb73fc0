#pragma once

#include "viewer/view.hpp"

namespace granary::viewer {

// A clock that loops, and its line of controls. Times are in seconds.
struct Timeline {
  float time = 0;
  float earlier = 0;  // The seconds of the plays before this one, through which effects run on.
  float speed = 1;
  bool playing = true;

  // Paused at that time; with none, playing from the start.
  static Timeline from(std::optional<float> time) { return {.time = time.value_or(0), .playing = !time}; }

  float scene_time() const { return earlier + time; }
  // Takes the space bar, and moves on. `runs_on` is whether something goes on past `length`. True while it plays.
  bool advance(const Viewport& viewport, float length, bool runs_on);
  void show(float length);
};

}  // namespace granary::viewer
