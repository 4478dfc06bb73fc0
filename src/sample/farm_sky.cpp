// The farm's sky box, its clouds, and the frames of its water.

#include <fmt/format.h>

#include "formats/image/image.hpp"
#include "sample/farm.hpp"
#include "sample/paint.hpp"

namespace granary::sample::farm {
namespace {

constexpr uint32_t kFaceSide = 128;  // Enough for a sky with no edges in it.
constexpr int kWaterFrames = 30;

// Directions are in the map's space.
struct Face {
  std::string_view name;
  vec3 centre;
  vec3 right;
  vec3 down;
};

constexpr std::array<Face, 5> kFaces{{{.name = "front", .centre = {0, -1, 0}, .right = {-1, 0, 0}, .down = {0, 0, -1}},
                                      {.name = "back", .centre = {0, 1, 0}, .right = {1, 0, 0}, .down = {0, 0, -1}},
                                      {.name = "left", .centre = {1, 0, 0}, .right = {0, -1, 0}, .down = {0, 0, -1}},
                                      {.name = "right", .centre = {-1, 0, 0}, .right = {0, 1, 0}, .down = {0, 0, -1}},
                                      {.name = "top", .centre = {0, 0, 1}, .right = {-1, 0, 0}, .down = {0, -1, 0}}}};

// Deep blue overhead, haze in the fog's colour at the horizon, and a warm glow around the sun.
vec3 sky_colour(vec3 direction) {
  const float low = 1 - std::max(direction.z, 0.0f);
  const float very_low = low * low * low * low;
  vec3 colour = glm::mix(rgb(0x2f63bd), rgb(0x6ea6e6), low * low);
  colour = glm::mix(colour, kHaze, very_low * very_low);
  const float from_sun = glm::distance(direction, -glm::normalize(kSunlight));
  const float glow = 0.02f / (0.02f + from_sun * from_sun) + 0.16f * ramp(1.3f, 0, from_sun);
  return glm::mix(colour, rgb(0xfff8e4), std::min(glow, 1.0f));
}

// Light on black, as the game's are.
vec3 cloud_colour(vec2 uv) {
  const vec2 at = uv + 0.025f * vec2(noise(uv, 9, 8), noise(uv, 8, 11));
  const float density = 0.5f * noise(at, 5, 6) + 0.3f * noise(at, 11, 12) + 0.16f * noise(at, 23, 25) +
                        0.09f * noise(at, 47, 53) + 0.05f * noise(at, 101, 97);
  return ramp(0.02f, 0.52f, density) * vec3(0.97f, 0.95f, 0.9f);
}

// Each fits a whole number of times into a frame, and goes round a whole number of times in the loop.
struct Ripple {
  vec2 crests;
  float turns;
};

constexpr std::array<Ripple, 9> kRipples{{{{2, 3}, 1},
                                          {{-3, 4}, 1},
                                          {{6, 1}, -1},
                                          {{1, 7}, 1},
                                          {{-7, 6}, 2},
                                          {{5, 10}, 2},
                                          {{13, -3}, 2},
                                          {{-4, 15}, 2},
                                          {{11, 14}, 3}}};

// `phase` runs from 0 to 1 over the loop. `bend` keeps the crests from being straight.
vec3 water_colour(vec2 uv, vec2 bend, float phase) {
  float height = 0;
  for (const Ripple& ripple : kRipples) {
    height += ridges(glm::dot(ripple.crests, uv + bend) - ripple.turns * phase) - 0.5f;
  }
  const vec3 body = glm::mix(rgb(0x185a90), rgb(0x4a9cd0), 0.5f + 0.13f * height);
  return glm::mix(body, rgb(0xbfe2f5), 0.4f * ramp(0.6f, 3.4f, height));
}

}  // namespace

void add_sky(std::vector<File>& all) {
  for (const Face& face : kFaces) {
    const Image image = paint_image(kFaceSide, kFaceSide, [&](vec2 uv) {
      const vec2 across = 2.0f * uv - 1.0f;
      return vec4(sky_colour(glm::normalize(face.centre + face.right * across.x + face.down * across.y)), 1);
    });
    all.push_back({fmt::format("ymir work/environment/skybox/farm_{}.tga", face.name), image::write_tga(image)});
  }
  const Image clouds = paint_image(256, 256, [](vec2 uv) { return vec4(cloud_colour(uv), 1); });
  all.push_back({"ymir work/environment/farm_clouds.tga", image::write_tga(clouds)});
}

void add_water(std::vector<File>& all) {
  for (int frame = 0; frame < kWaterFrames; ++frame) {
    const Image image = paint_image(128, 128, [&](vec2 uv) {
      const vec2 bend = 0.035f * vec2(noise(uv, 4, 5), noise(uv, 6, 4));
      return vec4(water_colour(uv, bend, static_cast<float>(frame) / kWaterFrames), 1);
    });
    all.push_back({fmt::format("ymir work/special/water/{:02}.dds", frame + 1), dds_file(image, PixelFormat::Bc1)});
  }
}

}  // namespace granary::sample::farm
