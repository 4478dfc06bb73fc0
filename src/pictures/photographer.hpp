#pragma once

// Takes pictures for many threads on one device. Only the drawing itself takes turns, so a parallel loop that
// loads, shoots and encodes keeps every core busy, and holds only as many drawables as there are threads.

#include <mutex>

#include "render/drawable.hpp"

namespace granary::pictures {

// What is wanted of each drawable.
struct Series {
  render::Style style;
  std::optional<gpu::Size> size;
  std::optional<float> time;  // Of the first picture, in seconds. With none, the drawable chooses.
  uint32_t frames = 1;        // Spread over the clip, or over a whole turn if there is none. The series loops.
};

std::vector<render::Moment> moments_of(const Series& series, float duration, float turntable_step = 0);

// Whether every pixel is like the first.
bool is_blank(const Image& picture);

class Photographer {
 public:
  using Deliver = std::function<Result<>(uint32_t frame, Image picture)>;

  explicit Photographer(gpu::Device& device) : renderer_(device) {}

  // Calls `deliver` with each frame's number and picture, from any thread and in any order. A series that shows
  // nothing but background is kBlankPicture, and none of it is delivered.
  Result<> shoot(render::Drawable& drawable, const render::Shot& shot, const Series& series, const Deliver& deliver);
  // The same at other moments than the series' own.
  Result<> shoot_at(std::span<const render::Moment> moments, render::Drawable& drawable, const render::Shot& shot,
                    const Series& series, const Deliver& deliver);

 private:
  std::mutex turn_;
  render::Renderer renderer_;
};

}  // namespace granary::pictures
