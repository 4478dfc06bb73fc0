#pragma once

// Fits one part of one track with quantised parabolas. For clip_compressor.cpp.

#include <optional>
#include <vector>

#include "base/byte_writer.hpp"
#include "formats/cooked/parabolas.hpp"

namespace granary::cooked {

// Its time is in ticks. A tolerance or an error is a distance between rows: file units, unit quaternions, or columns
// of the scale.
class ChannelFit {
 public:
  // `part` is a row of granary_transform. Nothing is fitted yet.
  ChannelFit(const Track& track, uint32_t part, float duration);

  void fit(float tolerance);

  // From `tick` on. The second gives what the runtime will make of the bytes, until the next fit or refinement.
  Cursor source(float tick) const;
  Cursor packed(float tick) const;
  bool moves() const { return source_.has_value(); }
  float error_at(float tick) const;

  // There are two ways to a smaller error. Splitting the piece at one tick costs a few bytes, but helps only if the
  // piece holds several spans of the source. Tightening fits the whole channel again, with that share of its tolerance.
  bool can_split(float tick) const;
  bool can_tighten() const { return tolerance_ > least_tolerance_; }
  void plan_split(float tick);
  void plan_tightening(float share);
  // Does what was planned, and appends where packed() has changed.
  void refine(std::vector<TickRange>& changed);

  // Appends the part's bytes in a track stream (runtime/track_stream.hpp). False, with none, if the identity will do.
  bool write(ByteWriter& out) const;

 private:
  bool is_rotation() const;
  SampledCurve sample(const Piecewise& curve, TickRange ticks) const;
  void refit();
  void choose_step(float largest_value);
  void unpack();
  size_t piece_at(float tick) const;
  // Calls visit(piece, from, to, bend) with the whole numbers of steps that are stored.
  template <class Visit>
  void for_each_quantised(Visit visit) const;

  std::optional<Piecewise> source_;  // None for a constant.
  Floats start_{};                   // The source's value at tick 0.
  uint32_t part_;
  float tolerance_ = 0;
  float least_tolerance_ = 0;
  float planned_share_ = 1;
  bool will_split_ = false;

  float step_ = 0;
  Floats base_{};
  std::vector<Parabola> pieces_;            // None for a constant.
  std::vector<Piecewise::Piece> unpacked_;  // The same after quantising, and a last one that never ends.
};

}  // namespace granary::cooked
