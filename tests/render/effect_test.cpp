#include <gmock/gmock.h>

#include "base/memory_source.hpp"
#include "drawing.hpp"
#include "kinds/effect/compile.hpp"
#include "render/effect_drawable.hpp"
#include "support/effect_scripts.hpp"

namespace granary::test {
namespace {

using render::EffectDrawable;
using render::EffectInstance;
using render::Scene;

constexpr gpu::Size kEffectSize{16, 16};
constexpr vec3 kBehind = vec3(51, 102, 153) / 255.0f;
constexpr Pixel kTexel{200, 100, 150, 204};
constexpr vec4 kTint{0.9f, 0.7f, 0.3f, 0.75f};

SharedEffect effect_of(std::string_view script, std::shared_ptr<const Texture> texture = plain(Pixel(255))) {
  MemorySource files;
  files.put("a.mse", script);
  files.put("dot.tga", "");
  Diagnostics warnings;
  return std::make_shared<const Effect>(
      Effect{.cooked = must(kinds::compile_effect(files, "a.mse", warnings)), .textures = {std::move(texture)}});
}

// One particle that fills flat_scene.
SharedEffect wall(int source, int target, int operation = 4) {
  const std::string look =
      fmt::format("SrcBlendType {}\nDestBlendType {}\nColorOperationType {}\n", source, target, operation) +
      constant("ColorRed", kTint.r) + constant("ColorGreen", kTint.g) + constant("ColorBlue", kTint.b) +
      constant("Alpha", kTint.a);
  return effect_of(emitter(constant("SizeX", 200) + constant("SizeY", 200), look), plain(kTexel));
}

Scene scene_on(vec4 background, render::Look look = render::Look::Game) {
  Scene scene = flat_scene();
  scene.style.background = background;
  scene.style.look = look;
  scene.time = 1;
  return scene;
}

Image picture_with(const SharedEffect& effect, Scene scene, render::Playing playing = {}) {
  EffectInstance(effect, std::move(playing)).add_to(scene, renderer());
  return must(renderer().picture(scene, kEffectSize));
}

Pixel colour_of(const SharedEffect& effect, Scene scene, render::Playing playing = {}) {
  return pixel(picture_with(effect, std::move(scene), std::move(playing)), 8, 8);
}

Pixel to_pixel(vec3 colour, float alpha = 1) {
  return glm::round(glm::clamp(vec4(colour, alpha), 0.0f, 1.0f) * 255.0f);
}

vec4 modulated() { return vec4(kTexel) / 255.0f * kTint; }

// D3DBLEND, on an opaque target.
vec3 factor(int number, vec4 source, vec3 target) {
  constexpr float kTargetAlpha = 1;
  switch (number) {
    case 1: return vec3(0);
    case 2: return vec3(1);
    case 3: return source;
    case 4: return 1.0f - vec3(source);
    case 5: return vec3(source.a);
    case 6: return vec3(1 - source.a);
    case 7: return vec3(kTargetAlpha);
    case 8: return vec3(1 - kTargetAlpha);
    case 9: return target;
    case 10: return 1.0f - target;
    default: return vec3(std::min(source.a, 1 - kTargetAlpha));
  }
}

Pixel blended(int source, int target) {
  const vec4 colour = modulated();
  return to_pixel(vec3(colour) * factor(source, colour, kBehind) + kBehind * factor(target, colour, kBehind));
}

TEST(DrawnEffects, BlendByEveryPairOfFactors) {
  for (int source = 1; source <= 11; ++source) {
    for (int target = 1; target <= 11; ++target) {
      EXPECT_TRUE(is_near(colour_of(wall(source, target), scene_on(vec4(kBehind, 1))), blended(source, target)))
          << source << ", " << target;
    }
  }
}

TEST(DrawnEffects, TakeFactorsZeroTwelveAndThirteenAsOthers) {
  const auto drawn = [](int source, int target) { return colour_of(wall(source, target), scene_on(vec4(kBehind, 1))); };
  EXPECT_TRUE(is_near(drawn(12, 2), blended(5, 6)));
  EXPECT_TRUE(is_near(drawn(13, 2), blended(6, 5)));
  EXPECT_TRUE(is_near(drawn(2, 13), blended(2, 6)));
  EXPECT_TRUE(is_near(drawn(2, 12), blended(2, 5)));
  EXPECT_TRUE(is_near(drawn(0, 0), blended(5, 2)));
}

TEST(DrawnEffects, CombineTextureAndColourByEveryOperation) {
  const vec3 t = vec4(kTexel) / 255.0f;
  const vec3 c = kTint;
  const std::array expected{t, c, t * c, t * c * 2.0f, t * c * 4.0f, t + c, t + c - 0.5f, (t + c - 0.5f) * 2.0f, t - c};
  for (int operation = 2; operation <= 10; ++operation) {
    EXPECT_TRUE(
        is_near(colour_of(wall(2, 1, operation), scene_on(vec4(kBehind, 1))), to_pixel(expected[operation - 2])))
        << operation;
  }
}

TEST(DrawnEffects, BlendStoredValuesInTheStudioLookToo) {
  for (const int target : {2, 6}) {
    EXPECT_TRUE(
        is_near(colour_of(wall(5, target), scene_on(vec4(kBehind, 1), render::Look::Studio)), blended(5, target)));
  }
}

TEST(DrawnEffects, ShowOnATransparentBackgroundAsTheyDoOnBlack) {
  const vec3 light = vec3(modulated()) * modulated().a;
  for (const render::Look look : {render::Look::Game, render::Look::Studio}) {
    EXPECT_TRUE(is_near(colour_of(wall(5, 2), scene_on(vec4(0), look)), to_pixel(light / light.r, light.r)));
    EXPECT_TRUE(is_near(colour_of(wall(5, 6), scene_on(vec4(0), look)), to_pixel(modulated(), modulated().a)));
    EXPECT_TRUE(is_near(colour_of(wall(1, 6), scene_on(vec4(0), look)), to_pixel(vec3(0), modulated().a)));
  }
}

TEST(DrawnEffects, VanishInFogOnlyIfTheyAreFogged) {
  for (const render::Look look : {render::Look::Game, render::Look::Studio}) {
    Scene scene = scene_on(vec4(kBehind, 1), look);
    scene.fog = {.colour = kBehind, .start = -2, .end = -1};
    for (const int target : {2, 4, 6}) {
      EXPECT_TRUE(is_near(colour_of(wall(5, target), scene, {.fogged = true}), to_pixel(kBehind))) << target;
    }
    EXPECT_TRUE(is_near(colour_of(wall(5, 2), scene), blended(5, 2)));
  }
}

TEST(DrawnEffects, AreHiddenByModelsButNotByEachOther) {
  const auto at_depth = [](float north) {
    return render::Playing{
        .matrix = [north](float) { return mat4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, north, 0, 1); }};
  };
  Scene scene = scene_on(vec4(0, 0, 0, 1), render::Look::Studio);
  EffectInstance(wall(2, 1, 3), at_depth(-20)).add_to(scene, renderer());
  EffectInstance(wall(2, 1, 2), at_depth(-10)).add_to(scene, renderer());
  EffectInstance(wall(1, 1), at_depth(10)).add_to(scene, renderer());
  EXPECT_TRUE(is_near(pixel(picture_of({square()}, scene), 8, 8), Pixel(glm::ivec3(kTexel), 255)));
}

TEST(DrawnEffects, ShowTheirPictureUprightAndUnmirrored) {
  const auto corners =
      painted(16, 16, [](uint32_t x, uint32_t y) { return Pixel(x / 8 * 255, y / 8 * 255, 255, 255); });
  const Image image = picture_with(effect_of(emitter(constant("SizeX", 50) + constant("SizeY", 100)), corners),
                                   scene_on(vec4(0, 0, 0, 1)));
  EXPECT_TRUE(is_near(pixel(image, 3, 2), {0, 0, 0, 255}));
  EXPECT_LT(pixel(image, 3, 5).r + pixel(image, 3, 5).g, 40);
  EXPECT_TRUE(is_near(pixel(image, 12, 5) / Pixel(1, 255, 1, 1), {255, 0, 255, 255}));
  EXPECT_GT(pixel(image, 3, 10).g, 215);
}

TEST(DrawnEffects, IncludeRibbons) {
  const vec4 colour(1, 0.5f, 0, 0.5f);
  const std::vector<render::RibbonVertex> strip{
      {{-200, 0, 0}, colour}, {{-200, 0, 200}, colour}, {{200, 0, 0}, colour}, {{200, 0, 200}, colour}};
  Scene scene = scene_on(vec4(kBehind, 1));
  render::add_ribbon(scene, strip, {});
  const Image image = must(renderer().picture(scene, kEffectSize));
  EXPECT_TRUE(is_near(pixel(image, 8, 3), to_pixel((vec3(colour) + kBehind) / 2.0f)));
  EXPECT_TRUE(is_near(pixel(image, 8, 12), to_pixel(kBehind)));
}

TEST(EffectInstances, StartStopAndRepeatOnTheScenesClock) {
  const SharedEffect effect = effect_of(emitter("MaxEmissionCount 99\n" + constant("LifeTime", 1)));
  const float length = render::length_of(*effect).value_or(0);
  EffectInstance once(effect, {.start = 10.1f, .stop = 10.6f});
  EXPECT_EQ(once.particles_at(10), 0U);
  EXPECT_EQ(once.particles_at(10.2f), 6U);
  EXPECT_EQ(once.particles_at(11), 30U);
  EXPECT_EQ(once.particles_at(10.2f + length), 0U);
  EXPECT_EQ(EffectInstance(effect, {.repeats = true}).particles_at(3 * length + 0.1f), 6U);
}

TEST(EffectInstances, AreThinnedOnlyWhenThousandsOfQuadsPileUp) {
  const auto thinning = [](int count, double size) {
    const SharedEffect effect = effect_of(emitter(burst(count) + constant("SizeX", size) + constant("SizeY", size)));
    return EffectInstance(effect, {}).thinning_at(1, flat_scene().camera);
  };
  EXPECT_EQ(thinning(2000, 100), 1U);
  EXPECT_EQ(thinning(20000, 1), 1U);
  EXPECT_GE(thinning(20000, 100), 500U);
}

TEST(LoneEffects, ShowTheirFullestStepUnlessATimeIsGiven) {
  const EffectDrawable drawable(effect_of(emitter("MaxEmissionCount 99\n" + curve("LifeTime", "0 1\n1 0.02"))), 0);
  EXPECT_NEAR(drawable.start_time(std::nullopt, 1), 1, 0.02);
  EXPECT_NEAR(drawable.duration(), 1.03, 0.02);
  EXPECT_EQ(drawable.start_time(std::nullopt, 8), 0);
  EXPECT_EQ(drawable.start_time(0.5f, 1), 0.5f);
  EXPECT_EQ(drawable.start_time(3600, 1), render::kLatestEffectTime);
}

TEST(LoneEffects, AreFoundWhenTheyStartLateOrFadeIn) {
  const EffectDrawable late(effect_of(emitter(constant("LifeTime", 0.1), "", "StartTime 3.5")), 0);
  EXPECT_GT(late.start_time(std::nullopt, 1), 3.5);
  const EffectDrawable later(effect_of(emitter(constant("LifeTime", 0.1), "", "StartTime 12")), 0);
  EXPECT_GT(later.start_time(std::nullopt, 1), 12);
  const EffectDrawable fading(effect_of(emitter("", curve("Alpha", "0.05 0\n0.06 1"))), 0);
  EXPECT_GT(fading.start_time(std::nullopt, 1), 5);
  EXPECT_FALSE(EffectDrawable(effect_of(emitter("", constant("Alpha", 0))), 0).shows_anything());
}

}  // namespace
}  // namespace granary::test
