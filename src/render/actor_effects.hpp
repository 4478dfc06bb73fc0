#pragma once

// All that plays on one actor: the effects that last as long as it shows, and its clip's effects, shots and trails.
// What shows depends on the time alone. One thread at a time may use it.

#include <variant>

#include "render/drawable.hpp"
#include "render/flight.hpp"
#include "render/trails.hpp"

namespace granary::render {

// Of the event with that number, in that play of its clip.
uint64_t event_seed(uint64_t seed, uint32_t number, uint64_t play);

class ActorEffects {
 public:
  // `motion` may be null.
  ActorEffects(const Actor& actor, const std::shared_ptr<const Motion>& motion, std::vector<Cue> cues, uint64_t seed);

  bool empty() const { return lasting_.empty() && cues_.empty() && trails_.empty(); }
  // Whether any goes on past the clip's end.
  bool run_on();
  // As Drawable has it.
  float start_time(std::optional<float> asked, uint32_t frames);

  // What the camera should hold beside `body`, in display space. An effect may be many times the actor's size, so
  // these stay within reach of the body, unless that is empty.
  std::vector<vec3> points_to_frame(std::span<const Moment> moments, const Camera& camera, const Bounds& body);

  void add_to(Scene& scene, Renderer& renderer);

 private:
  // One playing of a cue.
  struct Fired {
    float start = 0;
    float length = 0;
    std::optional<std::variant<EffectInstance, Flight>> shown;  // Nothing if it is left out.
  };

  int64_t play_at(float time) const;
  std::vector<RibbonVertex> strip_of(const Trail& trail, float time) const;
  Fired fire(const Cue& cue, int64_t play);
  std::vector<std::variant<EffectInstance, Flight>*> fired_at(float time);

  std::shared_ptr<Anchors> anchors_;
  float duration_;
  uint64_t seed_;
  bool has_body_;
  std::optional<bool> run_on_;
  std::vector<EffectInstance> lasting_;
  SharedEffect first_that_ends_;  // Of those.
  std::vector<Trail> trails_;
  std::vector<Cue> cues_;
  std::map<std::pair<int64_t, size_t>, Fired> fired_;  // By play of the clip, and then by place in `cues_`.
};

}  // namespace granary::render
