#include "pictures/photographer.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "pictures/codes.hpp"

namespace granary::pictures {
namespace {

// A picture of one colour may be a surface that fills it.
bool shows_only_background(const Image& picture, const render::Style& style) {
  const vec4 first = glm::unpackUnorm4x8(load<uint32_t>(picture.data.data()));
  const vec4 background = style.background * style.background.a;
  return glm::all(glm::lessThan(glm::abs(first - background), vec4(1.5f / 255))) && is_blank(picture);
}

}  // namespace

std::vector<render::Moment> moments_of(const Series& series, float duration, float turntable_step) {
  std::vector<render::Moment> moments(series.frames, {.time = series.time.value_or(0)});
  for (uint32_t i = 0; i < series.frames; ++i) {
    const float part = static_cast<float>(i) / static_cast<float>(series.frames);
    if (duration > 0) {
      moments[i].time += part * duration;
    } else {
      moments[i].turn = part * 360;
      moments[i].time += static_cast<float>(i) * turntable_step;
    }
  }
  return moments;
}

bool is_blank(const Image& picture) {
  return std::equal(picture.data.begin() + 4, picture.data.end(), picture.data.begin());
}

Result<> Photographer::shoot(render::Drawable& drawable, const render::Shot& shot, const Series& series,
                             const Deliver& deliver) {
  Series timed = series;
  timed.time = drawable.start_time(series.time, series.frames);
  return shoot_at(moments_of(timed, drawable.duration(), drawable.turntable_step()), drawable, shot, series, deliver);
}

Result<> Photographer::shoot_at(std::span<const render::Moment> moments, render::Drawable& drawable,
                                const render::Shot& shot, const Series& series, const Deliver& deliver) {
  const gpu::Size size = series.size.value_or(drawable.natural_size(shot));
  const std::vector<render::Camera> cameras = drawable.cameras(shot, moments, size.aspect());
  const auto take = [&](size_t frame) {
    render::Scene scene{.camera = render::rolled(cameras[frame], shot.roll.value_or(0)),
                        .style = series.style,
                        .time = moments[frame].time};
    const std::scoped_lock lock(turn_);
    drawable.add_to(scene, renderer_);
    return renderer_.picture(scene, size);
  };

  // A card on a turntable is rightly blank in some frames.
  size_t first_seen = 0;
  Image seen;
  for (;; ++first_seen) {
    if (first_seen == moments.size()) return fail(kBlankPicture, "nothing of it can be seen from the camera");
    GRANARY_TRY(seen, take(first_seen));
    if (!shows_only_background(seen, series.style)) break;
  }

  std::vector<Result<>> results(moments.size());
  parallel_for(moments.size(), [&](size_t frame) {
    Result<Image> picture = frame == first_seen ? std::move(seen) : take(frame);
    if (picture) {
      results[frame] = deliver(static_cast<uint32_t>(frame), std::move(*picture));
    } else {
      results[frame] = Failure(picture.error());
    }
  });
  for (Result<>& result : results) GRANARY_CHECK(std::move(result));
  return {};
}

}  // namespace granary::pictures
