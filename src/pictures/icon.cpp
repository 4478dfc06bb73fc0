#include "pictures/icon.hpp"

#include <algorithm>

#include "kinds/game_folders.hpp"
#include "pictures/pixels.hpp"

namespace granary::pictures {
namespace {

constexpr uint32_t kCell = 32;
constexpr int kMostCells = 3;
constexpr int kWeaponCells = 2;

Image filled(gpu::Size size, vec4 colour) {
  Image image{.width = size.width, .height = size.height};
  image.data.resize(image_size(image.format, size.width, size.height));
  for (size_t at = 0; at < image.data.size(); at += 4) store(&image.data[at], glm::packUnorm4x8(colour));
  return image;
}

vec4 premultiplied(vec4 colour) { return {vec3(colour) * colour.a, colour.a}; }

void for_each_pixel_shown(const Image& picture, vec4 background, auto visit) {
  for (uint32_t y = 0; y < picture.height; ++y) {
    for (uint32_t x = 0; x < picture.width; ++x) {
      const vec4 apart = glm::abs(premultiplied(colour_at(picture, x, y)) - premultiplied(background));
      if (glm::any(glm::greaterThan(apart, vec4(1.5f / 255)))) visit(glm::uvec2(x, y));
    }
  }
}

// The mean over a rectangle whose corners need not be whole pixels.
vec4 mean_colour(const Image& picture, vec2 from, vec2 to) {
  const glm::uvec2 end = glm::min(glm::uvec2(glm::ceil(to)), glm::uvec2(picture.width, picture.height));
  vec4 sum(0);
  for (auto y = static_cast<uint32_t>(from.y); y < end.y; ++y) {
    for (auto x = static_cast<uint32_t>(from.x); x < end.x; ++x) {
      const vec2 share = glm::min(vec2(x + 1, y + 1), to) - glm::max(vec2(x, y), from);
      sum += premultiplied(colour_at(picture, x, y)) * share.x * share.y;
    }
  }
  if (sum.a <= 0) return vec4(0);
  return {vec3(sum) / sum.a, sum.a / ((to.x - from.x) * (to.y - from.y))};
}

// In degrees clockwise from upright, of the long axis. Nothing for a shape that has none, such as a fan.
std::optional<float> lean_of(const Image& picture, vec4 background) {
  constexpr double kLeastRatio = 3;  // Of the variances along and across.
  glm::dmat3 moments(0);
  for_each_pixel_shown(picture, background, [&](glm::uvec2 pixel) {
    const glm::dvec3 point(pixel, 1);
    moments += glm::outerProduct(point, point);
  });
  moments /= moments[2][2];
  const glm::dvec2 mean(moments[2]);
  const glm::dmat2 spread = glm::dmat2(moments) - glm::outerProduct(mean, mean);
  const double total = spread[0][0] + spread[1][1];
  const double difference = std::hypot(spread[1][1] - spread[0][0], 2 * spread[0][1]);
  if (total + difference <= kLeastRatio * (total - difference)) return std::nullopt;
  return static_cast<float>(glm::degrees(std::atan2(-2 * spread[0][1], spread[1][1] - spread[0][0]) / 2));
}

bool is_lone_weapon(const kinds::Opened& opened) {
  return opened.numbered.is_weapon || opened.package.starts_with(kinds::kWeaponFolder);
}

gpu::Size icon_size(const kinds::Opened& opened, const Image& subject) {
  const float tallness = static_cast<float>(subject.height) / static_cast<float>(subject.width);
  const int fitting = is_lone_weapon(opened) ? kWeaponCells : static_cast<int>(std::lround(tallness));
  return {kCell, kCell * static_cast<uint32_t>(std::clamp(opened.numbered.cells.value_or(fitting), 1, kMostCells))};
}

}  // namespace

Result<Image> shoot_cropped(Photographer& photographer, render::Drawable& drawable, render::Shot shot, Series series,
                            Crop crop, const kinds::Opened& opened) {
  constexpr uint32_t kLeastDrawn = 384;
  const vec4 background = series.style.background;
  const std::optional<gpu::Size> wanted = series.size;
  if (wanted || crop == Crop::Icon) {
    const uint32_t longer = wanted ? std::max(wanted->width, wanted->height) : 0;
    const uint32_t side = std::clamp(2 * longer, kLeastDrawn, render::kMaxPictureSize);
    series.size = gpu::Size{side, side};
  }
  if (crop == Crop::Icon && opened.numbered.is_hair) shot.portrait = true;
  Image subject;
  const auto keep = [&](uint32_t /*frame*/, const Image& picture) -> Result<> {
    subject = trimmed(picture, background);
    return {};
  };
  GRANARY_CHECK(photographer.shoot(drawable, shot, series, keep));
  if (!wanted && crop == Crop::Tight) return subject;

  const gpu::Size size = wanted.value_or(icon_size(opened, subject));
  if (crop == Crop::Icon && !shot.roll && is_lone_weapon(opened)) {
    if (const std::optional<float> lean = lean_of(subject, background)) {
      // A little short of the diagonal, which leaves room for a guard or a curve.
      shot.roll = 0.9f * glm::degrees(std::atan(size.aspect())) - *lean;
      GRANARY_CHECK(photographer.shoot(drawable, shot, series, keep));
    }
  }
  return scaled_into(subject, size, background);
}

Image trimmed(const Image& picture, vec4 background) {
  glm::uvec2 first(picture.width, picture.height);
  glm::uvec2 last(0);
  for_each_pixel_shown(picture, background, [&](glm::uvec2 pixel) {
    first = glm::min(first, pixel);
    last = glm::max(last, pixel);
  });
  if (first.x > last.x) return picture;
  Image part = filled({last.x - first.x + 1, last.y - first.y + 1}, background);
  for (uint32_t y = 0; y < part.height; ++y) {
    for (uint32_t x = 0; x < part.width; ++x) set_colour(part, x, y, colour_at(picture, first.x + x, first.y + y));
  }
  return part;
}

Image scaled_into(const Image& picture, gpu::Size size, vec4 background) {
  const vec2 source(picture.width, picture.height);
  const vec2 room(size.width, size.height);
  const float scale = std::min(room.x / source.x, room.y / source.y);
  const glm::uvec2 fitted(glm::clamp(glm::round(source * scale), vec2(1), room));
  const glm::uvec2 corner = (glm::uvec2(room) - fitted) / 2u;
  const vec2 step = source / vec2(fitted);
  Image result = filled(size, premultiplied(background));
  for (uint32_t y = 0; y < fitted.y; ++y) {
    for (uint32_t x = 0; x < fitted.x; ++x) {
      set_colour(result, corner.x + x, corner.y + y,
                 mean_colour(picture, vec2(x, y) * step, vec2(x + 1, y + 1) * step));
    }
  }
  return result;
}

Image flattened(Image picture, vec3 paper) {
  for (uint32_t y = 0; y < picture.height; ++y) {
    for (uint32_t x = 0; x < picture.width; ++x) {
      const vec4 colour = colour_at(picture, x, y);
      set_colour(picture, x, y, vec4(glm::mix(paper, vec3(colour), colour.a), 1));
    }
  }
  return picture;
}

}  // namespace granary::pictures
