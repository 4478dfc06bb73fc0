#pragma once

// Plays a clip's keys beside its splines, through the whole skeleton.

#include "formats/gltf/fit/playing.hpp"

namespace granary::gltf {

class ErrorMeter {
 public:
  // All must outlive it, and the keys must not change meanwhile.
  ErrorMeter(std::span<const RigBone> bones, std::span<const BoneSplines> splines, std::span<const BoneKeys> keys);

  // For each bone, the farthest that a corner of its box strays at `times`. No vertex inside the box strays farther.
  // Times come in fours, and never fall, even from call to call.
  std::vector<float> measure(std::span<const float> times);

 private:
  // The keys on both sides of four times, and how far each time is from the first key to the second.
  struct Lines {
    lanes::Vec4 from;
    lanes::Vec4 to;
    lanes::Floats shares;
  };

  class KeyReader {
   public:
    KeyReader(const BoneChannel& keys, lanes::Floats rest);
    bool moves() const { return times_.size() > 1; }
    lanes::Vec3 vector(lanes::Floats times);
    lanes::Mat3 turn(lanes::Floats times);

   private:
    Lines lines_at(lanes::Floats times);

    std::span<const float> times_;
    std::span<const lanes::Floats> values_;
    lanes::Floats constant_;
    size_t key_ = 0;
  };

  struct PlayedBone {
    const RigBone* rig;
    const BoneSplines* splines;
    SplineReader reader;
    KeyReader translation, rotation, scale, inner;
    bool scale_moves = false;
    bool linear_moves = false;
    vec3 centre{0};
    vec3 half_size{0};
    // Relative to the parent. What does not move is worked out once.
    lanes::Mat3 exact_scale{};
    lanes::Affine exact{};
    lanes::Affine keyed{};

    void update(lanes::Floats times, bool is_first);
  };

  struct Placed {
    lanes::Affine exact;
    lanes::Affine keyed;
    lanes::Floats squared_errors;
  };

  std::vector<PlayedBone> bones_;
  std::vector<Placed> placed_;  // In the model.
};

}  // namespace granary::gltf
