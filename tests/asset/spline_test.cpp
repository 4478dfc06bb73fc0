#include "asset/spline.hpp"

#include <random>

#include <gtest/gtest.h>

#include "asset/piecewise.hpp"
#include "asset/pose.hpp"

namespace granary {
namespace {

float value_at(const Curve& curve, float time) {
  float value = -99;
  sample_curve(curve, time, std::span(&value, 1));
  return value;
}

// The Cox-de Boor recursion: the textbook definition, and another algorithm than the sampler's.
double basis(const Curve& curve, int control, int degree, double time) {
  const auto knot = [&](int i) -> double {
    return curve.knots[std::clamp<int>(control - 1 + i, 0, curve.knots.size() - 1)];
  };
  if (degree == 0) return knot(0) <= time && time < knot(1) ? 1 : 0;
  const auto ratio = [](double above, double below) { return below == 0 ? 0 : above / below; };
  return ratio(time - knot(0), knot(degree) - knot(0)) * basis(curve, control, degree - 1, time) +
         ratio(knot(degree + 1) - time, knot(degree + 1) - knot(1)) * basis(curve, control + 1, degree - 1, time);
}

Track still_at(std::string name, vec3 position) {
  return {std::move(name), {0, {0}, {position.x, position.y, position.z}}};
}

Model model_with(const std::vector<std::pair<std::string, int32_t>>& bones) {
  Model model{.name = "figure", .placement = {.position = {0, 0, 100}}};
  for (const auto& [name, parent] : bones) model.skeleton.bones.push_back({name, parent, {.position = {1, 0, 0}}});
  return model;
}

TEST(Spline, MatchesTheKnownWeightsOnEvenKnots) {
  Curve curve{0, {0, 1, 2, 3, 4, 5}, {48, 96, 0, 480, 7, 7}};
  EXPECT_EQ(value_at(curve, 2.5f), 480);
  curve.degree = 1;
  EXPECT_FLOAT_EQ(value_at(curve, 2.25f), 120);
  curve.degree = 2;
  EXPECT_FLOAT_EQ(value_at(curve, 2.5f), (96 + 6 * 0 + 480) / 8.0f);
  curve.degree = 3;
  EXPECT_FLOAT_EQ(value_at(curve, 2), (48 + 4 * 96 + 0) / 6.0f);
  EXPECT_FLOAT_EQ(value_at(curve, 2.5f), (48 + 23 * 96 + 23 * 0 + 480) / 48.0f);
}

TEST(Spline, MatchesTheBasisFunctionsOnUnevenAndRepeatedKnots) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> unit(0, 0.999f);
  for (int trial = 0; trial < 400; ++trial) {
    const int degree = trial % 4;
    Curve curve{static_cast<uint32_t>(degree), {0}, {unit(random)}};
    for (int i = 0; i < 7; ++i) {
      curve.knots.push_back(curve.knots.back() + (i < 6 && random() % 4 == 0 ? 0 : 0.1f + unit(random)));
      curve.controls.push_back(unit(random));
    }
    const float time = unit(random) * curve.knots.back();
    double expected = 0;
    for (int i = -degree; i < 8; ++i) expected += basis(curve, i, degree, time) * curve.controls[std::max(i, 0)];
    EXPECT_NEAR(value_at(curve, time), expected, 1e-5) << trial;
  }
}

TEST(Spline, ClampsTimeAndLeavesAnEmptyCurveAsTheIdentity) {
  const Curve line{1, {1, 2}, {10, 20}};
  EXPECT_EQ(value_at(line, -5), 10);
  EXPECT_EQ(value_at(line, 5), 20);
  EXPECT_EQ(to_matrix(sample_track({}, 1)), mat4(1));
}

TEST(Spline, NormalisesTheBlendAndReadsShearRowByRow) {
  const Track track{.orientation = {1, {0, 1}, {0, 0, 6, 0, 0, 0, 0, 8}},
                    .scale_shear = {0, {0}, {1, 5, 0, 0, 1, 0, 0, 0, 1}}};
  const Transform transform = sample_track(track, 0.5f);
  EXPECT_EQ(transform.orientation, quat(0.8f, 0, 0, 0.6f));
  EXPECT_EQ(transform.scale_shear * vec3(0, 1, 0), vec3(5, 1, 0));
}

TEST(SplineMotion, ChoosesAGroupByNameThenByItsTracks) {
  const Model model = model_with({{"a", kNoBone}, {"b", 0}});
  const TrackGroup full{"camera", {{"a"}, {"b"}}};
  const TrackGroup named{"figure", {{"a"}}};
  const auto chosen = [&](const Clip& clip) { return choose_group(clip, model) - clip.groups.data(); };
  EXPECT_EQ(chosen({.groups = {full, named}}), 1);
  EXPECT_EQ(chosen({.groups = {{"light", {{"x"}, {"y"}, {"z"}}}, full}}), 1);
  EXPECT_EQ(chosen({.groups = {{"figure"}, named}}), 1);
  EXPECT_EQ(choose_group({}, model), nullptr);
}

TEST(SplineMotion, PlacesOnlyBoneZeroAndOnlyWhileItHasNoTrack) {
  const Model model = model_with({{"a", kNoBone}, {"b", 0}, {"loose", kNoBone}});
  const Pose untracked = SplineMotion({.groups = {{"figure", {still_at("b", {0, 5, 0}), still_at("b", {9, 9, 9})}}}})
                             .pose(model, 0, Playback::InPlace);
  EXPECT_EQ(vec3(untracked[1][3]), vec3(1, 5, 100));
  EXPECT_EQ(vec3(untracked[2][3]), vec3(1, 0, 0));
  const Pose tracked =
      SplineMotion({.groups = {{"figure", {still_at("a", {0, 0, 7})}}}}).pose(model, 0, Playback::InPlace);
  EXPECT_EQ(vec3(tracked[1][3]), vec3(1, 0, 7));
}

TEST(SplineMotion, LoopsAndAddsUpItsTravel) {
  const Model model = model_with({{"a", kNoBone}});
  const Track rising{"a", {1, {0, 2}, {0, 0, 0, 0, 0, 8}}};
  const SplineMotion motion(
      {.duration = 2,
       .groups = {{.tracks = {rising}, .placement = {.position = {3, 0, 0}}, .loop_translation = {0, -100, 0}}}});
  EXPECT_EQ(vec3(motion.pose(model, 2, Playback::InPlace)[0][3]), vec3(0, 0, 8));
  EXPECT_EQ(vec3(motion.pose(model, -0.5f, Playback::InPlace)[0][3]), vec3(0, 0, 6));
  EXPECT_EQ(vec3(motion.pose(model, 5, Playback::WithRootMotion)[0][3]), vec3(3, -250, 4));
}

// With knots on a coarse grid, so that many repeat, and the first may lie before or after 0.
Curve random_turns(uint32_t degree, std::mt19937& random) {
  Curve curve{.degree = degree, .knots = std::vector<float>(1 + random() % 12)};
  for (float& knot : curve.knots) knot = static_cast<float>(random() % 10) / 4 - 0.25f;
  std::ranges::sort(curve.knots);
  curve.controls.resize(4 * curve.knots.size());
  for (float& number : curve.controls) number = static_cast<float>(random() % 2001) / 1000 - 1;
  return curve;
}

Piecewise pieces_of(const Curve& curve) {
  std::vector<lanes::Floats> controls(curve.knots.size());
  for (size_t i = 0; i < controls.size(); ++i) controls[i] = lanes::load(&curve.controls[4 * i]);
  return {curve, controls};
}

TEST(Piecewise, AgreesWithTheExactSamplerOnAndBetweenKnots) {
  std::mt19937 random(1);
  for (uint32_t trial = 0; trial < 400; ++trial) {
    const Curve curve = random_turns(trial % 4, random);
    const Piecewise pieces = pieces_of(curve);
    size_t piece = 0;
    for (int step = 0; step < 40; step += 4) {
      const lanes::Floats times = (lanes::Floats{0, 1, 2, 3} + static_cast<float>(step)) / 16;
      const lanes::Vec4 found = pieces.at(times, piece);
      for (int i = 0; i < 4; ++i) {
        vec4 exact;
        sample_curve(curve, times[i], std::span(&exact.x, 4));
        ASSERT_LT(glm::distance(vec4(found.x[i], found.y[i], found.z[i], found.w[i]), exact), 1e-5f)
            << "trial " << trial << " at " << times[i];
      }
    }
  }
}

TEST(Piecewise, HasNoJumpAndMarksEverySuddenChangeOfSpeed) {
  std::mt19937 random(2);
  for (uint32_t trial = 0; trial < 400; ++trial) {
    const Piecewise curve = pieces_of(random_turns(trial % 4, random));
    for (size_t i = 1; i < curve.pieces().size(); ++i) {
      const Piecewise::Piece& before = curve.pieces()[i - 1];
      const Piecewise::Piece& after = curve.pieces()[i];
      const auto& [constant, linear, square, cube] = before.terms;
      const float u = (before.end - before.start) * before.pace;
      const lanes::Floats value = constant + u * (linear + u * (square + u * cube));
      const lanes::Floats speed = (linear + u * (2 * square + 3 * u * cube)) * before.pace;
      ASSERT_EQ(before.end, after.start) << trial;
      ASSERT_LT(lanes::largest(lanes::abs(value - after.terms[0])), 1e-5f) << trial;
      if (after.starts_at_corner) continue;
      ASSERT_LT(lanes::largest(lanes::abs(speed - after.terms[1] * after.pace)), 1e-3f) << trial;
    }
  }
}

}  // namespace
}  // namespace granary
