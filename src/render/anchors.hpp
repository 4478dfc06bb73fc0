#pragma once

// Where the things that are attached to an actor are, at any time and in Metin2's space.

#include <functional>
#include <map>
#include <optional>

#include "asset/actor.hpp"
#include "asset/actor_plan.hpp"

namespace granary::render {

using MatrixAt = std::function<mat4(float time)>;

// The functions that it gives keep it alive. One thread at a time may use it and them.
class Anchors : public std::enable_shared_from_this<Anchors> {
 public:
  // `motion` may be null. It loops, before time 0 too.
  Anchors(Actor actor, std::shared_ptr<const Motion> motion) : actor_(std::move(actor)), motion_(std::move(motion)) {}

  // On a bone of that part, or on the actor if there is no such bone.
  MatrixAt following(uint32_t part, const std::string& bone, vec3 position);

  // Nothing if the event is left out.
  std::optional<MatrixAt> of_event(const ClipEvent& event);

 private:
  using BoneOfPart = std::pair<uint32_t, int32_t>;

  int32_t bone_of(uint32_t part, const std::string& name) const;
  const mat4& bone_at(size_t place, float time);

  Actor actor_;
  std::shared_ptr<const Motion> motion_;
  std::vector<BoneOfPart> bones_;  // Those that have been asked for.
  // Their matrices, by time: every effect asks for the same steps, and again in the next frame.
  std::map<float, std::vector<mat4>> posed_;
};

}  // namespace granary::render
