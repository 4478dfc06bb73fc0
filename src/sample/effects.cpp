#include "sample/effects.hpp"

#include <fmt/format.h>

#include "asset/portable_math.hpp"
#include "base/virtual_path.hpp"
#include "sample/shapes.hpp"

namespace granary::sample {
namespace {

constexpr std::string_view kPuff = "ymir work/effect/farm/puff.dds";
constexpr std::string_view kHalo = "ymir work/effect/farm/halo.dds";
constexpr std::string_view kStar = "ymir work/effect/farm/star.dds";

constexpr uint32_t kSmokeId = 700'000'001;
constexpr uint32_t kFirefliesId = 3'700'000'003;

constexpr int kAdds = 2;  // As a DestBlendType.
constexpr int kCovers = 6;

using Keys = std::vector<vec2>;  // Each is a time and a value.

// One that never ends, and fills a box.
struct Emitter {
  std::string_view texture;
  int blend = kAdds;
  vec3 centre{0};
  vec3 box{0};
  float rate = 0;  // In a second.
  float life = 1;
  float size = 1;
  vec3 velocity{0};
  vec3 spread{0};  // Of the velocity, either way.
  float spin = 0;
  bool is_attached = false;
  vec3 colour{1};
  Keys alpha;  // These two run over its life.
  Keys scale{{0, 1}};
};

std::string numbers(vec3 value) { return fmt::format("{:.4f} {:.4f} {:.4f}", value.x, value.y, value.z); }

std::string curve(std::string_view name, const Keys& keys) {
  std::string text = fmt::format("\t\tList TimeEvent{}\n\t\t{{\n", name);
  for (const vec2 key : keys) text += fmt::format("\t\t\t{:.4f} {:.4f}\n", key.x, key.y);
  return text + "\t\t}\n";
}

std::string constant(std::string_view name, float value) { return curve(name, {{0, value}}); }

std::string emitter_group(const Emitter& emitter) {
  constexpr float kSpreadUnit = 500;
  return fmt::format(
             "\tGroup EmitterProperty\n\t{{\n\t\tMaxEmissionCount {}\n\t\tCycleLength 1\n\t\tCycleLoopEnable 1\n"
             "\t\tLoopCount 0\n\t\tEmitterShape 2\n\t\tEmitterAdvancedType 0\n\t\tEmittingSize {}\n"
             "\t\tEmitterEmitFromEdgeFlag 0\n\t\tEmittingDirection {}\n",
             whole(emitter.rate * emitter.life) + 2, numbers(emitter.box), numbers(emitter.spread / kSpreadUnit)) +
         constant("EmittingSize", 0) + constant("EmittingAngularVelocity", 0) +
         constant("EmittingDirectionX", emitter.velocity.x) + constant("EmittingDirectionY", emitter.velocity.y) +
         constant("EmittingDirectionZ", emitter.velocity.z) + constant("EmittingVelocity", 1) +
         constant("EmissionCountPerSecond", emitter.rate) + constant("LifeTime", emitter.life) +
         constant("SizeX", emitter.size) + constant("SizeY", emitter.size) + "\t}\n";
}

std::string particle_group(const Emitter& emitter) {
  return fmt::format(
             "\tGroup ParticleProperty\n\t{{\n\t\tSrcBlendType 5\n\t\tDestBlendType {}\n\t\tColorOperationType 4\n"
             "\t\tBillboardType 1\n\t\tRotationType 4\n\t\tRotationSpeed {:.1f}\n\t\tRotationRandomStartingBegin 0\n"
             "\t\tRotationRandomStartingEnd 360\n\t\tAttachEnable {:d}\n\t\tStretchEnable 0\n\t\tTexAniType 0\n"
             "\t\tTexAniDelay 0.05\n\t\tTexAniRandomStartFrameEnable 0\n",
             emitter.blend, emitter.spin, emitter.is_attached) +
         constant("Gravity", 0) + constant("AirResistance", 0) + curve("ScaleX", emitter.scale) +
         curve("ScaleY", emitter.scale) + constant("ColorRed", emitter.colour.r) +
         constant("ColorGreen", emitter.colour.g) + constant("ColorBlue", emitter.colour.b) +
         curve("Alpha", emitter.alpha) + constant("Rotation", 0) +
         fmt::format("\t\tList TextureFiles\n\t\t{{\n\t\t\t\"{}\"\n\t\t}}\n\t}}\n", artist_path(emitter.texture));
}

Bytes script_of(float radius, std::initializer_list<Emitter> emitters) {
  std::string text = fmt::format("BoundingSphereRadius {:.1f}\nBoundingSpherePosition 0 0 0\n", radius);
  for (const Emitter& emitter : emitters) {
    text += fmt::format(
        "\nGroup Particle\n{{\n\tStartTime 0\n\tList TimeEventPosition\n\t{{\n\t\t0 \"MOVING_TYPE_DIRECT\" "
        "{}\n\t}}\n{}{}}}\n",
        numbers(emitter.centre), emitter_group(emitter), particle_group(emitter));
  }
  return to_bytes(text);
}

Bytes smoke() {
  return script_of(1100, {{.texture = kPuff,
                           .blend = kCovers,
                           .box = {30, 30, 10},
                           .rate = 7,
                           .life = 7,
                           .size = 170,
                           .velocity = {42, 10, 105},
                           .spread = {14, 14, 12},
                           .spin = 14,
                           .colour = rgb(0xe4e1dc),
                           .alpha = {{0, 0}, {0.06f, 0.62f}, {0.45f, 0.3f}, {1, 0}},
                           .scale = {{0, 0.22f}, {0.35f, 0.6f}, {1, 1.25f}}}});
}

Bytes fireflies() {
  return script_of(550,
                   {{.texture = kHalo,
                     .centre = {0, 0, 150},
                     .box = {700, 700, 220},
                     .rate = 11,
                     .life = 4,
                     .size = 15,
                     .spread = {32, 32, 16},
                     .colour = rgb(0xd8ff5a),
                     .alpha = {{0, 0}, {0.15f, 1}, {0.35f, 0.9f}, {0.5f, 0.15f}, {0.65f, 1}, {0.85f, 0.8f}, {1, 0}}}});
}

// A haze round the tines, and stars that stay behind where they were shed. Z runs along the fork.
Bytes glow(vec3 colour, float strength) {
  const Emitter haze{.texture = kHalo,
                     .centre = {0, 0, 77},
                     .box = {18, 2, 32},
                     .rate = 34,
                     .life = 0.9f,
                     .size = 17,
                     .is_attached = true,
                     .colour = colour,
                     .alpha = {{0, 0}, {0.4f, 0.36f * strength}, {1, 0}}};
  const Emitter stars{.texture = kStar,
                      .centre = {0, 0, 74},
                      .box = {26, 8, 46},
                      .rate = 20 * strength,
                      .life = 0.8f,
                      .size = 6.5f,
                      .spread = vec3(12),
                      .spin = 80,
                      .colour = glm::mix(colour, vec3(1), 0.6f),
                      .alpha = {{0, 1}, {0.6f, 1}, {1, 0}},
                      .scale = {{0, 0}, {0.25f, 1}, {1, 0.2f}}};
  return script_of(130, {haze, stars});
}

// Motes that rise round the wearer, whose root bone is at his hips.
Bytes aura(vec3 colour, float strength) {
  return script_of(160, {{.texture = kStar,
                          .centre = {0, 0, -15},
                          .box = {80, 80, 100},
                          .rate = 26 * strength,
                          .life = 1.6f,
                          .size = 5.5f,
                          .velocity = {0, 0, 30},
                          .spin = 60,
                          .colour = glm::mix(colour, vec3(1), 0.35f),
                          .alpha = {{0, 0}, {0.3f, 1}, {1, 0}}}});
}

// Each is given a point from -1 to 1, and is clear at the rim.
vec4 puff_at(vec2 point) {
  const vec2 uv = point / 2.0f + 0.5f;
  const float lumps = 0.6f * noise(uv, 4, 4) + 0.3f * noise(uv, 9, 9);
  const float radius = glm::length(point);
  return {vec3(0.88f + 0.12f * lumps), ramp(0.95f, 0.1f, radius - 0.22f * lumps) * ramp(1, 0.8f, radius)};
}

vec4 halo_at(vec2 point) {
  const float wide = ramp(1, 0, glm::length(point));
  return {vec3(1), 0.55f * wide * wide + 0.45f * ramp(0.3f, 0.08f, glm::length(point))};
}

vec4 star_at(vec2 point) {
  const auto ray = [](float along, float across) { return ramp(1, 0, std::abs(along) + 7 * std::abs(across)); };
  return {vec3(1), std::max({ray(point.x, point.y), ray(point.y, point.x), ramp(0.4f, 0, glm::length(point))})};
}

Bytes texture_of(vec4 (*paint)(vec2)) {
  return dds_file(paint_image(64, 64, [&](vec2 uv) { return paint(uv * 2.0f - 1.0f); }), PixelFormat::Bc3);
}

File property_of(std::string_view effect, uint32_t id) {
  const std::string_view name = stem_of(effect);
  return {.path = fmt::format("property/farm/{}.pre", name),
          .bytes = to_bytes(fmt::format("YPRT\r\n{}\r\neffectfile\t\t\"d:/{}\"\r\npropertyname\t\t\"{}\"\r\n"
                                        "propertytype\t\t\"Effect\"\r\n",
                                        id, effect, name))};
}

}  // namespace

void add_effects(std::vector<File>& all) {
  const auto add = [&](std::string_view path, Bytes bytes) { all.push_back({std::string(path), std::move(bytes)}); };
  add(kPuff, texture_of(puff_at));
  add(kHalo, texture_of(halo_at));
  add(kStar, texture_of(star_at));
  add(kSmokeEffect, smoke());
  add(kFirefliesEffect, fireflies());
  for (const auto& [level, colour] : {std::pair(7, 0x58c8a0), {8, 0x5aa0ff}, {9, 0xffa62e}}) {
    const float strength = static_cast<float>(level - 5) / 4;
    add(fmt::format("ymir work/pc/common/effect/sword/sword_{}.mse", level), glow(rgb(colour), strength));
    add(fmt::format("ymir work/pc/common/effect/armor/armor_{}.mse", level), aura(rgb(colour), strength));
  }
  all.push_back(property_of(kSmokeEffect, kSmokeId));
  all.push_back(property_of(kFirefliesEffect, kFirefliesId));
}

// It is not turned with the house, so that all smoke drifts with one wind.
metin2::AreaObject smoke_over(const metin2::AreaObject& cottage) {
  constexpr vec3 kChimneyTop{130, 280, 750};
  const vec3 offset = portable::from_euler(glm::radians(vec3(0, 0, cottage.angles.z))) * kChimneyTop;
  return {.position = glm::round(cottage.position + offset), .property = kSmokeId};
}

metin2::AreaObject fireflies_round(const metin2::AreaObject& haystack) {
  return {.position = haystack.position, .property = kFirefliesId};
}

}  // namespace granary::sample
