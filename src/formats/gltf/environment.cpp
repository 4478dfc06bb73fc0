#include "formats/gltf/environment.hpp"

#include <granary_runtime_sky.h>

#include "asset/water.hpp"

namespace granary::gltf {
namespace {

constexpr std::array<std::string_view, kSkyFaceCount> kFaceNames{"front", "back", "left", "right", "top", "bottom"};

struct Textures {
  std::array<Index, kSkyFaceCount> faces;
  Index clouds;
  std::vector<uint32_t> water;
};

vec3 display_direction(vec3 direction) { return {direction.x, direction.z, -direction.y}; }

void write_light_and_fog(JsonWriter& json, const Environment& environment) {
  write_vector(json, "sun", display_direction(environment.sun));
  write_vector(json, "diffuse", environment.scenery.diffuse);
  write_vector(json, "ambient", environment.scenery.ambient);
  json.key("characters").object([&] {
    write_vector(json, "diffuse", environment.characters.diffuse);
    write_vector(json, "ambient", environment.characters.ambient);
    write_vector(json, "shadow_direction", display_direction({GRANARY_SHADOW_X, GRANARY_SHADOW_Y, GRANARY_SHADOW_Z}));
    json.field("shade", GRANARY_SHADOW_SHADE);
  });
  if (const std::optional<Environment::Fog>& fog = environment.fog) {
    json.key("fog").object([&] {
      write_vector(json, "colour", fog->colour);
      json.field("start", fog->start / 100);
      json.field("end", fog->end / 100);
    });
  }
}

void write_sky(JsonWriter& json, const Environment& environment, const Textures& textures) {
  json.key("sky").array([&] {
    for (const Environment::SkyStop& stop : environment.sky) {
      json.object([&] {
        json.field("height", stop.height);
        write_vector(json, "colour", stop.colour);
      });
    }
  });
  json.key("sky_box").object([&] {
    write_vector(json, "proportions", glm::abs(display_direction(environment.sky_proportions)));
    for (size_t i = 0; i < kSkyFaceCount; ++i) {
      if (textures.faces[i]) json.field(kFaceNames[i], *textures.faces[i]);
    }
  });
}

void write_clouds(JsonWriter& json, const Environment::Clouds& clouds, uint32_t texture) {
  json.key("clouds").object([&] {
    json.field("texture", texture);
    write_vector(json, "half_size", clouds.half_size / 100.0f);
    json.field("height", clouds.height / 100);
    write_vector(json, "repeats", clouds.repeats);
    write_vector(json, "speed", clouds.speed);
    write_vector(json, "colour", clouds.colour);
  });
}

void write_water(JsonWriter& json, std::span<const uint32_t> frames) {
  json.key("water").object([&] {
    json.key("frames").values(frames);
    json.field("frame_seconds", kWaterFrameMilliseconds / 1000.0f);
    json.field("tide_fall", kTideFall / 100);
    json.field("tide_seconds", kTideMilliseconds / 1000.0f);
  });
}

}  // namespace

Fields describe_environment(Builder& builder, const Environment& environment) {
  Textures textures;
  for (size_t i = 0; i < kSkyFaceCount; ++i) {
    textures.faces[i] = builder.add_texture(environment.sky_faces[i]);
    if (textures.faces[i]) builder.clamp_edges(*textures.faces[i]);
  }
  if (environment.clouds) textures.clouds = builder.add_texture(environment.clouds->texture);
  for (const TextureSlot& frame : environment.water_frames) {
    if (const Index texture = builder.add_texture(frame)) textures.water.push_back(*texture);
  }
  return [environment, textures](JsonWriter& json) {
    write_light_and_fog(json, environment);
    write_sky(json, environment, textures);
    if (textures.clouds) write_clouds(json, *environment.clouds, *textures.clouds);
    if (!textures.water.empty()) write_water(json, textures.water);
  };
}

}  // namespace granary::gltf
