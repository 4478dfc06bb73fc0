#pragma once

// Poses a model at four times at once, and compares two such poses. For the clip compressor, which spends half of its
// time here. SplineMotion, the runtime and pose_errors give the same for one time.

#include <array>
#include <vector>

#include "asset/skeleton.hpp"
#include "formats/cooked/cursor.hpp"
#include "runtime/track_stream.hpp"

namespace granary::cooked {

// The rows of granary_transform.
using BoneRows = std::array<Cursor, layout::kPartCount>;

BoneRows rows_of(const Transform& transform);

class Poser {
 public:
  // `placement` is the parent of bone 0. There are rows for each bone.
  Poser(const Skeleton& skeleton, const Transform& placement, std::span<const BoneRows> rows);

  // In model space, and valid until the next call. The times must not fall, also from one call to the next.
  std::span<const lanes::Affine> pose(Floats times);

 private:
  struct Move {
    Cursor position;
    size_t bone = 0;
  };
  struct Turn {
    Cursor rotation;
    size_t bone = 0;
  };
  struct ScaledTurn {
    BoneRows rows;
    size_t bone = 0;
  };

  // What changes with time. Each list has a loop of its own, so that the processor can work on several bones at once.
  std::vector<Move> moves_;
  std::vector<Turn> turns_;
  std::vector<ScaledTurn> scaled_turns_;

  std::vector<lanes::Affine> locals_;
  std::vector<size_t> parents_;          // In matrices_.
  std::vector<lanes::Affine> matrices_;  // The bones, then the placement, then the identity.
};

// A bone that is too far from its place, at the worst of the four times.
struct Stray {
  size_t bone = 0;
  int lane = 0;
  float error = 0;
};

// Measures as pose_errors does.
class StrayFinder {
 public:
  // Both distances are in file units.
  StrayFinder(const Skeleton& skeleton, float probe_distance, float allowed);

  // Valid until the next call.
  std::span<const Stray> find(std::span<const lanes::Affine> a, std::span<const lanes::Affine> b);

 private:
  struct Probes {
    std::array<vec3, 3> offsets{};  // In the bone's own space.
    float longest = 0;
  };

  std::vector<Probes> probes_;
  float allowed_;
  std::vector<Stray> strays_;
};

}  // namespace granary::cooked
