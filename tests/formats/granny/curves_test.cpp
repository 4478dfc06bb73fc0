// Each expected value is worked out from the format's definition, with numbers chosen to make that easy to follow.

#include <numbers>
#include <set>

#include <gmock/gmock.h>

#include "fixtures.hpp"
#include "formats/granny/codes.hpp"
#include "scenes.hpp"

namespace granary::granny::build {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;

struct Case {
  int format;
  size_t dimension;
  std::vector<Field> members;
  std::vector<float> knots;
  std::vector<float> controls;
};

Field packed(int bits, const std::vector<double>& values) {
  return number_array("KnotsControls", bits == 8 ? Kind::UInt8 : bits == 16 ? Kind::UInt16 : Kind::Real32, values);
}

std::vector<Case> all_cases() {
  const Field per_second = numbers("OneOverKnotScaleTrunc", Kind::UInt16, {0x42C8});  // The top half of 100.0f.
  const Field scales = reals("ControlScales", {1, 2, 0.5});
  const Field offsets = reals("ControlOffsets", {10, 20, 30});
  const auto floats = [](const char* name, const std::vector<double>& values) {
    return number_array(name, Kind::Real32, values);
  };
  std::vector<Case> cases{
      {0, 3, {floats("Controls", {1, 2, 3, 4, 5, 6})}, {0, 0.25f}, {1, 2, 3, 4, 5, 6}},
      {0, 4, {floats("Controls", {0, 0, 0, 1, 0, 0, -0.6, -0.8})}, {0, 0.25f}, {0, 0, 0, 1, 0, 0, 0.6f, 0.8f}},
      {1, 3, {floats("Knots", {0, 2}), floats("Controls", {1, 2, 3, 4, 5, 6})}, {0, 2}, {1, 2, 3, 4, 5, 6}},
      {1, 3, {floats("Knots", {}), floats("Controls", {})}, {}, {}},
      {2, 9, {numbers("Dimension", Kind::Int16, {9})}, {}, {}},
      {3, 9, {floats("Controls", {1, 2, 3, 4, 5, 6, 7, 8, 9})}, {0}, {1, 2, 3, 4, 5, 6, 7, 8, 9}},
      {4, 3, {reals("Controls", {1, 2, 3})}, {0}, {1, 2, 3}},
      {5, 4, {reals("Controls", {1, 2, 3, 4})}, {0}, {1, 2, 3, 4}},
      {16, 3, {scales, offsets, packed(32, {0, 1.5, 2, 4})}, {0, 1.5f}, {12, 24, 31, 14, 28, 32}}};

  for (const int bits : {16, 8}) {
    const int narrow = bits == 8 ? 1 : 0;
    const Field triples = packed(bits, {0, 50, 2, 4, 6, 200, 0, 8});
    const Field singles = packed(bits, {0, 50, 2, 4});
    cases.push_back({6 + narrow,
                     3,
                     {per_second, floats("ControlScaleOffsets", {1, 2, 0.5, 10, 20, 30}), triples},
                     {0, 0.5f},
                     {12, 28, 33, 210, 20, 34}});
    cases.push_back({10 + narrow, 3, {per_second, scales, offsets, triples}, {0, 0.5f}, {12, 28, 33, 210, 20, 34}});
    cases.push_back({12 + 2 * narrow,
                     9,
                     {per_second, reals("ControlScale", {0.5}), reals("ControlOffset", {1}), singles},
                     {0, 0.5f},
                     {2, 0, 0, 0, 2, 0, 0, 0, 2, 3, 0, 0, 0, 3, 0, 0, 0, 3}});
    cases.push_back({13 + 2 * narrow,
                     9,
                     {per_second, scales, offsets, triples},
                     {0, 0.5f},
                     {12, 0, 0, 0, 28, 0, 0, 0, 33, 210, 0, 0, 0, 20, 0, 0, 0, 34}});
    cases.push_back({17 + narrow, 3, {per_second, scales, offsets, singles}, {0, 0.5f}, {12, 24, 31, 14, 28, 32}});

    // In units of r, x spans [-1/2, 1/2], y [0, -1/4], z [1/4, 3/4] and w [-1, 1]. The first control leaves out w,
    // which is positive, and the second y, which is negative.
    const double top = 1 << (bits - 1);
    const float r = std::numbers::sqrt2_v<float> / 2;
    cases.push_back({8 + narrow,
                     4,
                     {numbers("ScaleOffsetTableEntries", Kind::UInt16, {0x04F1}), reals("OneOverKnotScale", {10}),
                      packed(bits, {0, 5, top - 1, 2 * top - 1, top, 2 * top - 1, 0, top})},
                     {0, 0.5f},
                     {r / 2, -r / 4, r / 4, std::sqrt(13.0f / 16), -r / 2, -std::sqrt(3.0f / 32), 3 * r / 4, -r}});
  }
  return cases;
}

Thing curve_data(int format, std::vector<Field> members) {
  const Thing header =
      thing({numbers("Format", Kind::UInt8, {static_cast<double>(format)}), numbers("Degree", Kind::UInt8, {2})});
  members.insert(members.begin(), holding("CurveDataHeader_Any", Kind::Inline, {header}));
  return thing({holding("CurveData", Kind::Variant, {thing(std::move(members))})});
}

Thing track_of(const Case& each) {
  const auto curve = [&](const char* name, size_t dimension) {
    const Thing null = thing({holding("CurveData", Kind::Variant, {})});
    return holding(name, Kind::Inline, {dimension == each.dimension ? curve_data(each.format, each.members) : null});
  };
  return thing(
      {text("Name", "bone"), curve("OrientationCurve", 4), curve("PositionCurve", 3), curve("ScaleShearCurve", 9)});
}

Thing clip_of(std::vector<Field> group_members) {
  const Thing clip = thing(
      {reals("Duration", {1}), reals("TimeStep", {0.25}), list("TrackGroups", {thing(std::move(group_members))})});
  return thing({list("Animations", {clip})});
}

Field old_curve(const char* name, int degree, const std::vector<double>& knots, const std::vector<double>& controls) {
  return holding(name, Kind::Inline,
                 {thing({integer("Degree", degree), number_array("Knots", Kind::Real32, knots),
                         number_array("Controls", Kind::Real32, controls)})});
}

TEST(GrannyCurves, AllNineteenFormatsDecode) {
  const std::vector<Case> cases = all_cases();
  Field tracks = array("TransformTracks", {});
  for (const Case& each : cases) tracks.things.push_back(track_of(each));
  const TrackGroup group = read(clip_of({tracks})).clips.at(0).groups.at(0);
  std::set<int> formats;
  for (size_t i = 0; i < cases.size(); ++i) {
    SCOPED_TRACE(cases[i].format);
    formats.insert(cases[i].format);
    const Track& track = group.tracks.at(i);
    const Curve& curve = cases[i].dimension == 3   ? track.position
                         : cases[i].dimension == 4 ? track.orientation
                                                   : track.scale_shear;
    EXPECT_EQ(curve.knots, cases[i].knots);
    EXPECT_THAT(curve.controls, Pointwise(FloatNear(1e-6f), cases[i].controls));
    EXPECT_TRUE(curve.knots.size() < 2 || curve.degree == (cases[i].format == 0 ? 1 : 2));
  }
  EXPECT_EQ(formats.size(), 19U);
  expect_fixture("curves.gr2", file_of(clip_of({tracks})));
}

TEST(GrannyCurves, ADamagedTrackIsDroppedWithAWarning) {
  const auto track = [](const char* name, int degree, const std::vector<double>& controls) {
    return thing({text("Name", name), old_curve("PositionCurve", degree, {0, 1}, controls)});
  };
  Diagnostics warnings;
  const Document document = read(
      clip_of({array("TransformTracks", {track("nan", 1, {1, 2, 3, NAN, 5, 6}), track("sound", 3, {1, 2, 3, 4, 5, 6}),
                                         track("short", 1, {1, 2, 3}), track("steep", 4, {1, 2, 3, 4, 5, 6})})}),
      warnings);
  EXPECT_THAT(test::codes_of(warnings), ElementsAre(kBadTrack.id, kBadTrack.id, kBadTrack.id));
  EXPECT_THAT(warnings.at(0).message, testing::HasSubstr("'nan'"));
  EXPECT_THAT(document.clips.at(0).groups.at(0).tracks, ElementsAre(testing::Field(&Track::name, "sound")));
  EXPECT_THAT(document.stored_tracks, ElementsAre(4));
}

TEST(GrannyClips, KeepTravelWeightsAndMarksPastTheEnd) {
  const Thing scene = clip_of(
      {reals("LoopTranslation", {0, -140, 0}), reference("PeriodicLoop", thing({reals("Radius", {3})})),
       array("ScalarTracks", {thing({text("Name", "smile"), old_curve("ValueCurve", 1, {0, 1}, {0, 0.5})})}),
       array("TextTracks", {thing({array("Entries", {thing({reals("TimeStamp", {7}), text("Text", "late")})})})})});
  const TrackGroup group = read(scene).clips.at(0).groups.at(0);
  EXPECT_EQ(group.loop_translation, vec3(0, -140, 0));
  EXPECT_THAT(group.scalars.at(0).value.controls, ElementsAre(0, 0.5f));
  EXPECT_EQ(group.marks.at(0).time, 7);
  EXPECT_EQ(group.marks[0].text, "late");
  expect_fixture("marks.gr2", file_of(scene));
}

}  // namespace
}  // namespace granary::granny::build
