#include "pictures/moving_picture.hpp"

#include <algorithm>

#include "base/codes.hpp"
#include "formats/image/animated_png.hpp"

namespace granary::pictures {
namespace {

constexpr float kFramesPerSecond = 30;
constexpr float kTurntableSeconds = 4;
constexpr float kMostDefaultFrames = 600;
constexpr uint64_t kMostPixels = uint64_t{1} << 30;  // In all frames together: the file is put together in memory.
constexpr uint32_t kMostSeamFrames = 12;

// Running effects never repeat, so the picture would jump where it loops. It is filmed on past its end, where all
// else is as at its start, and those frames fade into the first ones.
std::vector<render::Moment> moments_with_seam(std::vector<render::Moment> moments, float seconds, uint32_t seam) {
  const float start = moments[0].time + seconds;  // One play earlier, effects have yet to build up.
  const size_t frames = moments.size();
  for (size_t i = 0; i < seam; ++i) moments.push_back(moments[i]);
  for (size_t i = 0; i < moments.size(); ++i) {
    moments[i].time = start + seconds * static_cast<float>(i) / static_cast<float>(frames);
  }
  return moments;
}

// `share` of the way from one to the other. A colour counts for as much as its alpha.
Image cross_faded(Image from, const Image& to, float share) {
  for (size_t i = 0; i < from.data.size(); i += 4) {
    const auto first = load<uint32_t>(&from.data[i]);
    const auto second = load<uint32_t>(&to.data[i]);
    if (first == second) continue;
    const vec4 a = glm::unpackUnorm4x8(first);
    const vec4 b = glm::unpackUnorm4x8(second);
    const float alpha = glm::mix(a.a, b.a, share);
    const vec3 colour = alpha > 0 ? glm::mix(vec3(a) * a.a, vec3(b) * b.a, share) / alpha : vec3(0);
    store(&from.data[i], glm::packUnorm4x8(vec4(colour, alpha)));
  }
  return from;
}

}  // namespace

Result<Bytes> film(Photographer& photographer, render::Drawable& drawable, const render::Shot& shot, Series series,
                   std::optional<uint32_t> frames) {
  const float seconds = drawable.duration() > 0 ? drawable.duration() : kTurntableSeconds;
  const float enough = std::clamp(std::round(seconds * kFramesPerSecond), 1.0f, kMostDefaultFrames);
  series.frames = frames.value_or(static_cast<uint32_t>(enough));
  const gpu::Size natural = drawable.natural_size(shot);
  const gpu::Size size = series.size.value_or(gpu::Size{(natural.width + 1) / 2, (natural.height + 1) / 2});
  series.size = size;
  if (uint64_t{size.width} * size.height * series.frames > kMostPixels) {
    return fail(kUsage, "{} frames of {}x{} are more than the {} pixels of a moving picture; lower --size or --frames",
                series.frames, size.width, size.height, kMostPixels);
  }

  series.time = drawable.start_time(series.time, series.frames);
  std::vector<render::Moment> moments = moments_of(series, drawable.duration());
  uint32_t seam = 0;
  if (drawable.has_running_effects()) {
    seam = std::min(series.frames / 4, kMostSeamFrames);
    moments = moments_with_seam(std::move(moments), seconds, seam);
  }

  image::AnimatedPng animation{.width = size.width,
                               .height = size.height,
                               .with_alpha = series.style.background.a < 1,
                               .seconds = seconds,
                               .frames = std::vector<Bytes>(series.frames)};
  std::vector<Image> at_start(seam);
  std::vector<Image> past_end(seam);
  const auto keep = [&](uint32_t frame, Image picture) -> Result<> {
    if (frame < seam) {
      at_start[frame] = std::move(picture);
    } else if (frame >= series.frames) {
      past_end[frame - series.frames] = std::move(picture);
    } else {
      animation.frames[frame] = image::pack_png_frame(picture, animation.with_alpha);
    }
    return {};
  };
  GRANARY_CHECK(photographer.shoot_at(moments, drawable, shot, series, keep));
  for (uint32_t i = 0; i < seam; ++i) {
    const float share = static_cast<float>(i + 1) / static_cast<float>(seam + 1);
    animation.frames[i] =
        image::pack_png_frame(cross_faded(std::move(past_end[i]), at_start[i], share), animation.with_alpha);
  }
  return image::write_animated_png(animation);
}

}  // namespace granary::pictures
