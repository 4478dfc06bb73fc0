#include "formats/gltf/fit/spacing.hpp"

namespace granary::gltf {
namespace {

void sort_and_thin(std::vector<float>& times) {
  if (!std::ranges::is_sorted(times)) std::ranges::sort(times);
  times.erase(std::ranges::unique(times).begin(), times.end());
}

}  // namespace

Landmarks::Landmarks(std::span<const Piecewise* const> curves, float duration) {
  std::vector<float> starts{0};
  for (const Piecewise* curve : curves) {
    starts.reserve(starts.size() + curve->pieces().size() + 1);
    for (const Piecewise::Piece& piece : curve->pieces()) {
      if (piece.start <= 0 || piece.start >= duration) continue;
      starts.push_back(piece.start);
      if (piece.starts_at_corner) corners_.push_back(piece.start);
    }
  }
  starts.push_back(duration);
  sort_and_thin(starts);
  sort_and_thin(corners_);

  times_.assign(2 * starts.size() - 1 + 4, std::numeric_limits<float>::infinity());
  for (size_t i = 0; i < starts.size(); ++i) {
    times_[2 * i] = starts[i];
    if (i > 0) times_[2 * i - 1] = starts[i - 1] + (starts[i] - starts[i - 1]) / 2;
  }
}

std::span<const float> Landmarks::corners_within(Period period) const {
  const auto first = std::ranges::upper_bound(corners_, period.start);
  return {first, std::lower_bound(first, corners_.end(), period.end)};
}

KeyRange keys_around(std::span<const float> times, Period period, size_t margin) {
  const auto first = static_cast<size_t>(std::ranges::upper_bound(times, period.start) - times.begin()) - 1;
  const auto last = static_cast<size_t>(std::ranges::lower_bound(times, period.end) - times.begin());
  const size_t from = std::min(first - std::min(first, margin), times.size() - 2);
  return {.first = from, .last = std::clamp(last + margin, from + 1, times.size() - 1)};
}

}  // namespace granary::gltf
