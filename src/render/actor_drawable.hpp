#pragma once

#include "asset/actor.hpp"
#include "asset/cue.hpp"
#include "render/drawable.hpp"

namespace granary::render {

class ActorEffects;
class CollisionOverlay;

// An actor at rest, or playing a clip in place.
class ActorDrawable final : public Drawable {
 public:
  explicit ActorDrawable(Actor actor, std::shared_ptr<const Motion> motion = nullptr);

  const Actor& actor() const { return actor_; }
  bool has_triangles() const;
  bool has_bones() const;
  // As Instance::hidden, with an entry for each group of that part.
  std::vector<bool>& hidden(size_t part) { return hidden_[part]; }
  // The bone, of that part, that the skeleton overlay picks out.
  void mark_bone(size_t part, int32_t bone) { marked_ = {part, bone}; }

  // From here on it shows the actor's effects that are loaded, and those cues of its clip.
  void play_effects(std::vector<Cue> cues, uint64_t seed);

  // The orbit that holds every posed vertex at each of those moments. With no angles in `shot` it is from
  // the front, unless that shows next to nothing, as of a floor or of a wall seen end on.
  Orbit fit(const Shot& shot, std::span<const Moment> moments, float aspect) const;

  float duration() const override { return motion_ ? motion_->duration() : 0; }
  bool has_running_effects() const override;
  float start_time(std::optional<float> asked, uint32_t frames) const override;
  std::vector<Camera> cameras(const Shot& shot, std::span<const Moment> moments, float aspect) const override;
  void add_to(Scene& scene, Renderer& renderer) override;

 private:
  Actor actor_;
  std::shared_ptr<const Motion> motion_;
  std::vector<std::unique_ptr<GpuModel>> models_;  // For each part, once uploaded.
  std::vector<std::vector<bool>> hidden_;
  std::pair<size_t, int32_t> marked_{0, kNoBone};
  std::shared_ptr<ActorEffects> effects_;        // Null if there are none.
  std::shared_ptr<CollisionOverlay> collision_;  // Likewise.
};

}  // namespace granary::render
