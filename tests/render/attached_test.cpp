// Where and when effects play on actors and maps, and how projectiles fly.

#include <glm/gtc/type_ptr.hpp>

#include "asset/pose.hpp"
#include "drawing.hpp"
#include "formats/cooked/projectile.hpp"
#include "kinds/actor/effects.hpp"
#include "kinds/clip/load.hpp"
#include "kinds/effect/load.hpp"
#include "pictures/drawables.hpp"
#include "pictures/photographer.hpp"
#include "render/actor_effects.hpp"
#include "render/map_effects.hpp"
#include "sample/effects.hpp"
#include "support/sample_client.hpp"
#include "tasks/cues.hpp"

namespace granary::test {
namespace {

using Names = std::vector<std::string>;

testing::AssertionResult is_at(vec3 actual, vec3 expected, float tolerance = 0.02f) {
  if (glm::distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "it is at " << actual.x << ", " << actual.y << ", " << actual.z;
}

// Its one bone is turned by a quarter about Z, and moves along X at 100 cm/s.
class Slide final : public Motion {
 public:
  float duration() const override { return 1; }
  Pose pose(const Model& /*model*/, float time, Playback /*playback*/) const override {
    return {mat4({0, 1, 0, 0}, {-1, 0, 0, 0}, {0, 0, 1, 0}, {100 * time, 0, 50, 1})};
  }
};

std::shared_ptr<render::Anchors> sliding_hand() {
  const Model model{.skeleton = {.bones = {{.name = "hand"}}}};
  return std::make_shared<render::Anchors>(Actor{.parts = {{.model = std::make_shared<const Model>(model)}}},
                                           std::make_shared<const Slide>());
}

std::string event_script(std::string_view lines) {
  return std::string(
             "MotionFileName \"walk.gr2\"\nGroup MotionEventData\n{\nMotionEventDataCount 1\nGroup Event00\n{\n")
      .append(lines)
      .append("\n}\n}\n");
}

// Half a second after it started, at 0.25 s and with the offset (1, 2, 3).
std::optional<mat4> event_matrix(const std::string& lines) {
  Diagnostics warnings;
  const std::string text = event_script("StartingTime 0.25\nEffectPosition 1 2 3\n" + lines);
  const metin2::MotionScript script = must(metin2::read_motion_script(as_bytes(text), warnings));
  const ClipEvent event = kinds::events_of(MemorySource(), "a.msa", script, warnings).at(0);
  return sliding_hand()->of_event(event).transform([](const render::MatrixAt& matrix) { return matrix(0.75f); });
}

std::optional<mat4> effect_matrix(int independent, int attaching, int following, std::string_view bone = "hand") {
  return event_matrix(fmt::format(
      "MotionEventType 1\nIndependentFlag {}\nAttachingEnable {}\nFollowingEnable {}\nAttachingBoneName \"{}\"",
      independent, attaching, following, bone));
}

const mat4 kOnActor = to_matrix(Transform{.position = {1, 2, 3}});

TEST(EventAnchor, AnIndependentEffectHasTheActorsMatrixWhateverItsOtherFlags) {
  EXPECT_EQ(effect_matrix(1, 1, 1), kOnActor);
  EXPECT_EQ(effect_matrix(1, 1, 0, "absent"), kOnActor);
}

TEST(EventAnchor, TheBoneOfAnEventThatIsNotAttachedIsALeftover) {
  EXPECT_EQ(effect_matrix(0, 0, 0), kOnActor);
  EXPECT_EQ(effect_matrix(0, 0, 1), kOnActor);
  EXPECT_EQ(effect_matrix(0, 0, 0, "absent"), kOnActor);
}

TEST(EventAnchor, AFollowingEffectTurnsWithItsBoneButItsOffsetDoesNot) {
  const mat4 matrix = effect_matrix(0, 1, 1).value();
  EXPECT_TRUE(is_at(matrix[3], {76, 2, 53}));
  EXPECT_TRUE(is_at(matrix[0], {0, 1, 0}));
  EXPECT_EQ(effect_matrix(0, 1, 1, "absent"), kOnActor);
}

TEST(EventAnchor, AnEffectThatDoesNotFollowKeepsTheBonesFirstMatrixAndNeedsTheBone) {
  const mat4 matrix = effect_matrix(0, 1, 0).value();
  EXPECT_TRUE(is_at(matrix[3], {26, 2, 53}));
  EXPECT_TRUE(is_at(matrix[0], {0, 1, 0}));
  EXPECT_EQ(effect_matrix(0, 1, 0, "absent"), std::nullopt);
}

TEST(EventAnchor, AnEffectForATargetPlaysAtTheActorsFeet) {
  EXPECT_EQ(event_matrix("MotionEventType 10\nAttachingBoneName \"hand\""), kOnActor);
}

TEST(EventAnchor, TheActorsMatrixComesLast) {
  const auto actor = std::bit_cast<granary_matrix>(mat4({0, 1, 0, 0}, {-1, 0, 0, 0}, {0, 0, 1, 0}, {1000, 0, 0, 1}));
  const auto bone = std::bit_cast<granary_matrix>(kOnActor);
  const vec3 offset(10, 0, 0);
  EXPECT_TRUE(is_at(std::bit_cast<mat4>(granary_attached_matrix(&actor, &offset.x, &bone))[3], {998, 11, 3}));
  EXPECT_TRUE(is_at(std::bit_cast<mat4>(granary_attached_matrix(&actor, &offset.x, nullptr))[3], {1000, 10, 0}));
}

// From the origin, at a target 10 m along -Y unless another is given.
struct Shot {
  Shot(const std::string& lines, int steps, vec3 target = {0, -1000, 0}, uint64_t seed = 0) {
    Diagnostics warnings;
    script = must(metin2::read_projectile_script(as_bytes(lines + "\nInitialVelocity 600\nRange 1e6\n"), warnings));
    flight = granary_flight_start(&script.ballistics, glm::value_ptr(vec3(0)), &target.x, seed);
    for (int i = 0; i < steps; ++i) granary_flight_step(&flight, &script.ballistics);
  }

  vec3 position() const { return std::bit_cast<vec3>(flight.position); }
  vec3 heading() const { return std::bit_cast<vec3>(flight.heading); }
  mat4 payload() const {
    return std::bit_cast<mat4>(granary_flight_matrix(&flight, &script.ballistics, &script.payloads.at(0).path));
  }

  metin2::ProjectileScript script;
  granary_flight flight{};
};

std::string payload_of(const std::string& lines) { return "Group AttachData\n{\n" + lines + "\n}"; }

TEST(Flight, SpeedAndAccelerationAreAimedAndGravityIsAlongPlusZ) {
  EXPECT_TRUE(is_at(Shot("", 60).position(), {0, -600, 0}));
  EXPECT_TRUE(is_at(Shot("", 60, {3000, 0, 4000}).position(), {360, 0, 480}));
  EXPECT_TRUE(is_at(Shot("Acceleration 0 -120 0", 60, {1000, 0, 0}).position(), {661, 0, 0}));
  EXPECT_TRUE(is_at(Shot("Gravity 120", 60).position(), {0, -600, 61}));
}

TEST(Flight, TheLaunchTurnsByTheConeAndThenByTheRoll) {
  EXPECT_TRUE(is_at(Shot("ConeAngle 90\nRollAngle 90", 60).position(), {600, 0, 0}));
  EXPECT_TRUE(is_at(Shot("ConeAngle 90\nRollAngle 0", 60).position(), {0, 0, 600}));
}

TEST(Flight, SpreadingStraysByUpToSixtyDegreesOnEverySide) {
  Bounds headings;
  for (uint64_t seed = 0; seed < 300; ++seed) headings.add(Shot("SpreadingFlag 1", 0, {0, -1000, 0}, seed).heading());
  EXPECT_LE(headings.max.y, -0.5f);
  EXPECT_GT(headings.max.y, -0.55f);
  EXPECT_GT(std::min({headings.max.x, headings.max.z, -headings.min.x, -headings.min.z}), 0.7f);
}

TEST(Flight, HomingTurnsByTwiceItsAngleAStepFromItsStartOn) {
  const std::string aside = "ConeAngle 90\nRollAngle 90\nHomingFlag 1\nHomingMaxAngle 5\nHomingStartTime 0.51";
  EXPECT_TRUE(is_at(Shot(aside, 30).heading(), {1, 0, 0}, 1e-4f));
  EXPECT_TRUE(is_at(Shot(aside, 33).heading(), {std::sqrt(0.75f), -0.5f, 0}, 1e-4f));
  EXPECT_EQ(Shot(aside + "\nBombRange 10", 600).flight.state, GRANARY_HIT);
}

TEST(Flight, EndsAtItsRangeOrAtATargetThatOneStepWouldJump) {
  const Shot spent("Range 295", 600);
  EXPECT_EQ(spent.flight.state, GRANARY_SPENT);
  EXPECT_EQ(spent.flight.step, 30u);
  const Shot fast("InitialVelocity 42000\nBombRange 10", 600);
  EXPECT_EQ(fast.flight.state, GRANARY_HIT);
  EXPECT_TRUE(is_at(fast.position(), {0, -1000, 0}));
}

TEST(Flight, APayloadIsOffsetByItsFlyTypeAndSpins) {
  const auto offset = [](const std::string& lines, const std::string& above = "") {
    const Shot shot(above + payload_of(lines + "\nDistance 7\nAmplitude 100\nPeriod 2"), 30);
    return vec3(shot.payload()[3]) - shot.position();
  };
  EXPECT_TRUE(is_at(offset("FlyType 1"), vec3(0)));
  EXPECT_TRUE(is_at(offset("FlyType 2"), {0, 0, -7}));
  EXPECT_TRUE(is_at(offset("FlyType 2\nRoll 90"), {-7, 0, 0}));
  EXPECT_TRUE(is_at(offset("FlyType 3"), {0, 0, -100}));
  EXPECT_TRUE(is_at(offset("FlyType 4"), {0, 0, -25 * std::exp(-0.25f)}));
  EXPECT_TRUE(is_at(offset("FlyType 2", "AngularVelocity 0 360 0\n"), {0, 0, 7}));
  EXPECT_TRUE(is_at(Shot(payload_of(""), 1, {1000, 0, 0}).payload()[1], {-1, 0, 0})) << "its -Y leads";
}

TEST(Flight, StaysFiniteWhateverItsNumbers) {
  const Shot wild(
      "InitialVelocity 3e38\nAcceleration 3e38 3e38 -3e38\nGravity 3e38\nRange 3e38\nHomingFlag 1\n"
      "HomingMaxAngle 3e38\nAngularVelocity 3e38 1 3e38\n" +
          payload_of("FlyType 4\nAmplitude 3e38\nPeriod -1e-30"),
      600);
  for (const float number : std::bit_cast<std::array<float, 16>>(wild.payload())) EXPECT_TRUE(std::isfinite(number));
}

TEST(Flight, ATailReachesBackForItsSecondsAndTapersUnlessItIsRectangular) {
  const auto tail_points = [](const std::string& shape) {
    const Shot shot(payload_of("TailFlag 1\nTailLength 0.5\nTailSize 20\nTailShapeRect " + shape), 0);
    const Projectile projectile{.cooked = cooked::write_projectile(shot.script), .payloads = {nullptr}};
    return render::Flight(projectile, {.target = {0, -1000, 0}}).points_at(1, {.forward = {-1, 0, 0}});
  };
  for (const auto& [shape, width_at_end] : {std::pair("0", 0.0f), {"1", 0.4f}}) {
    const std::vector<vec3> points = tail_points(shape);
    ASSERT_GE(points.size(), 4u);
    EXPECT_TRUE(is_at((points[0] + points[1]) / 2.0f, {0, 0, 6}));
    EXPECT_NEAR(std::abs(points[0].y - points[1].y), 0.4f, 1e-3f) << "it faces the camera";
    EXPECT_NEAR(points.back().z, 3, 1e-3f);
    EXPECT_NEAR(glm::distance(points.back(), points[points.size() - 2]), width_at_end, 1e-3f);
  }
}

// The game's tools wrote down where they saw the hand, and a point 2 cm past the WeaponLength of 130.
TEST(Trail, ItsEdgeIsWhereARealScriptSawTheSword) {
  REQUIRE_CORPUS();
  tasks::Opener opener;
  Diagnostics warnings;
  const kinds::OpenOptions options{.decode_textures = false, .effects = kinds::EffectUse::Play};
  const Path input = corpus("metin2/ymir work/pc/warrior/onehand_sword/combo_05.msa");
  const kinds::Opened opened = must(opener.open(input, {.weapon = "00010"}, options, warnings));
  const kinds::LoadedClip clip = must(opener.clip(opened, opened.default_clip, warnings));
  const auto& actor = std::get<Actor>(opened.content);
  const std::vector<Cue> cues = must(tasks::load_performance(opener, opened, "", options, warnings)).cues;
  const auto anchors = std::make_shared<render::Anchors>(actor, kinds::motion_of(clip));
  const std::vector<render::Trail> trails = render::trails_of(actor, cues, *anchors);
  ASSERT_EQ(trails.size(), 1u);
  const std::vector<metin2::HitSample>& samples = clip.script->hits.at(0).samples;
  ASSERT_GT(samples.size(), 2u);
  for (const metin2::HitSample& sample : samples) {
    const std::vector<render::RibbonVertex> edge = render::trail_at(trails[0], sample.time, 0);
    const vec3 tip = sample.bone + 130.0f * glm::normalize(sample.tip - sample.bone);
    EXPECT_TRUE(is_at(edge.at(0).position, sample.bone, 0.5f)) << sample.time;
    EXPECT_TRUE(is_at(edge.at(1).position, tip, 0.5f)) << sample.time;
  }
  const std::vector<render::RibbonVertex> strip = render::trail_at(trails[0], 0.5f, 0);
  EXPECT_TRUE(is_at(strip[strip.size() - 2].position, trails[0].hand(0.3f)[3], 0.1f));
  EXPECT_EQ(strip.back().colour.a, 0);
  EXPECT_TRUE(render::trails_of({.parts = {actor.parts[0]}}, cues, *anchors).empty()) << "an empty hand leaves none";
}

class Attached : public SampleClient {
 protected:
  Attached() {
    appearance.options.effects = kinds::EffectUse::Play;
    write_text(at("flash.mse"), with(read_text(at(sample::kPitchforkGlow)), "CycleLoopEnable 1", "CycleLoopEnable 0"));
  }

  static std::string with(std::string text, std::string_view from, std::string_view to) {
    for (size_t place = text.find(from); place != std::string::npos; place = text.find(from)) {
      text.replace(place, from.size(), to);
    }
    return text;
  }

  Result<pictures::Posed> pose(std::string_view input = sample::kKeeperActor) {
    warnings.clear();
    GRANARY_TRY(kinds::Opened opened, opener.open(at(input), appearance.outfit, appearance.options, warnings));
    return pictures::make_drawable(opener, opened, appearance, warnings);
  }

  // Through a camera that effects do not move.
  Image draw(render::Drawable& drawable, float time) const {
    render::Scene scene{.camera = camera, .time = time};
    drawable.add_to(scene, renderer());
    return must(renderer().picture(scene, {96, 96}));
  }

  // Whether effects change the picture, at each of those times.
  std::vector<bool> shows_at(const std::vector<float>& times, std::string_view input = sample::kKeeperActor) {
    appearance.options.effects = kinds::EffectUse::Hide;
    const pictures::Posed without = must(pose(input));
    appearance.options.effects = kinds::EffectUse::Play;
    const pictures::Posed playing = must(pose(input));
    std::vector<bool> shown;
    shown.reserve(times.size());
    for (const float time : times) {
      shown.push_back(max_difference(draw(*playing.drawable, time), draw(*without.drawable, time)) > 20);
    }
    return shown;
  }

  tasks::Opener opener;
  pictures::Appearance appearance;
  Diagnostics warnings;
  render::Camera camera = render::orbit_camera({.target = {0, 1, 0}, .distance = 5});
};

TEST_F(Attached, AScriptsEffectHasBuiltUpAtTimeZeroAndAMissingOneOnlyWarns) {
  const auto entry = [](int number, std::string_view file) {
    return fmt::format(
        "Group AttachingData0{}\n{{\nAttachingDataType 2\nisAttaching 1\nAttachingBoneName "
        "\"equip_right_hand\"\nEffectScriptName \"d:/{}\"\n}}\n",
        number, file);
  };
  write_text(at(sample::kKeeperActor), read_text(at(sample::kKeeperActor)) +
                                           "Group AttachingData\n{\nAttachingDataCount 3\n" + entry(0, "gone.mse") +
                                           entry(1, "gone.mse") + entry(2, sample::kPitchforkGlow) + "}\n");
  EXPECT_EQ(shows_at({0, 20}), (std::vector{true, true}));
  EXPECT_EQ(codes_of(warnings), Names{"missing-effect"});
}

TEST_F(Attached, AnEventsEffectStartsOnTimeOutlivesItsClipAndDependsOnTheTimeAlone) {
  write_text(
      at(keeper("walk.msa")),
      event_script("MotionEventType 1\nStartingTime 0.8\nEffectFileName \"d:/flash.mse\"\nEffectPosition 70 0 0"));
  appearance.motion = "walk";
  EXPECT_EQ(shows_at({0.3f, 0.79f, 1.3f}), (std::vector{false, false, true}));

  const pictures::Posed stepped = must(pose());
  EXPECT_TRUE(stepped.drawable->has_running_effects());
  EXPECT_EQ(stepped.drawable->start_time(3600.25f, 1), 299.25f) << "a late time is capped, and keeps its pose";
  for (const float time : {0.9f, 7.2f, 1.5f, 2.1f}) draw(*stepped.drawable, time);
  const Image sought = draw(*must(pose()).drawable, 2.3f);
  EXPECT_TRUE(draw(*stepped.drawable, 2.3f) == sought);
  appearance.seed = 1;
  EXPECT_FALSE(draw(*must(pose()).drawable, 2.3f) == sought);
}

TEST_F(Attached, AShotLeavesItsBoneAndItsImpactPlaysAtTheTarget) {
  write_text(at("dart.msf"), "InitialVelocity 4000\nRange 5000\nBombRange 10\nBombEffect \"flash.mse\"\n");
  write_text(at(keeper("walk.msa")), event_script("MotionEventType 6\nStartingTime 0.1\nFlyFileName \"d:/dart.msf\"\n"
                                                  "AttachingEnable 1\nAttachingBoneName \"equip_right_hand\""));
  appearance.motion = "walk";
  camera = render::orbit_camera({.target = {0, 1.7f, 10}, .yaw = 90, .distance = 3});
  EXPECT_EQ(shows_at({0.3f, 0.9f}), (std::vector{false, true}));
}

TEST_F(Attached, TheFlagTakesABoneInAnyCaseAndListsThemForAnUnknownOne) {
  appearance.outfit.effects = {"d:/flash.mse@EQUIP_right_hand"};
  EXPECT_EQ(shows_at({0, 0.7f, 40.5f}), (std::vector{false, true, true})) << "one that ends starts again";
  EXPECT_GT(must(pose()).drawable->start_time(std::nullopt, 1), 0.5f) << "with no time given, it is at its busiest";
  appearance.outfit.effects = {"d:/flash.mse@hnad"};
  const Result<pictures::Posed> refused = pose();
  ASSERT_EQ(code_of(refused), "unknown-bone");
  EXPECT_TRUE(refused.error().message.contains("Bip01 Head"));
  appearance.outfit.effects = {"keeper.dds"};
  EXPECT_EQ(code_of(pose()), "unknown-input");
}

TEST_F(Attached, MoreEffectsThanTheLimitAreLeftOutWithAWarning) {
  const MemorySource files = sample::source();
  const std::vector events(1000, ClipEvent{.type = kEffectEvent, .file = std::string(sample::kPitchforkGlow)});
  EXPECT_EQ(kinds::load_cues(kinds::source_library(files), "a.msa", events, warnings).size(),
            kinds::kMaxAttachedEffects);
  EXPECT_EQ(codes_of(warnings), Names{"too-many-effects"});

  std::string volley;
  for (int i = 0; i < 32; ++i) volley += payload_of("") + "\n";
  MemorySource armoury;
  armoury.put("volley.msf", to_bytes(volley));
  const std::vector shots(10, ClipEvent{.type = kProjectileEvent, .file = "volley.msf"});
  EXPECT_EQ(kinds::load_cues(kinds::source_library(armoury), "a.msa", shots, warnings).size(), 2u);
}

TEST_F(Attached, WhatCannotShowSaysSo) {
  write_text(at("bare.msf"), "InitialVelocity 500\nRange 900\n");
  EXPECT_EQ(code_of(pose("bare.msf")), "no-triangles");
  appearance.outfit.effects = {"d:/flash.mse"};
  must(pose(sample::kSmokeEffect));
  EXPECT_EQ(codes_of(warnings), Names{"effect-ignored"});
}

TEST_F(Attached, TheFarmsChimneysSmokeFromTheStart) {
  camera = render::orbit_camera({.target = {231, 32, 240}, .pitch = 20, .distance = 70});
  EXPECT_EQ(shows_at({0}, "farm"), std::vector{true});
  EXPECT_EQ(codes_of(warnings), Names{});
}

TEST_F(Attached, AMapsEffectIsTurnedWithItsPlacementRestartedAndDrawnOnlyInSight) {
  const MemorySource files = [&] {
    MemorySource all = sample::source();
    all.put("flash.mse", read_bytes(at("flash.mse")));
    return all;
  }();
  const mat4 laid_along_x({0, 0, -1, 0}, {0, 1, 0, 0}, {1, 0, 0, 0}, {0, 0, 100, 1});
  World world{.sectors = {{.props = {{.kind = PropKind::Effect, .file = "flash.mse"}},
                           .placements = {{.transform = laid_along_x}}}}};
  world.effects["flash.mse"] = must(kinds::load_effect(kinds::source_library(files), "flash.mse", warnings));
  render::MapEffects effects(world, 0);
  const auto is_seen = [&](vec3 target, float distance) {
    bool seen = false;
    for (const float time : {100.0f, 100.6f}) {
      render::Scene scene{.camera = render::orbit_camera({.target = target, .distance = distance}), .time = time};
      effects.add_to(scene, renderer());
      seen = seen || !pictures::is_blank(must(renderer().picture(scene, {32, 32})));
    }
    return seen;
  };
  EXPECT_TRUE(is_seen({0.77f, 1, 0}, 0.5f));
  EXPECT_EQ(effects.count_shown(), 1u);
  EXPECT_FALSE(is_seen({0, 1.77f, 0}, 0.5f));
  EXPECT_FALSE(is_seen({0.77f, 1, 0}, 900));
  EXPECT_EQ(effects.count_shown(), 0u);
}

}  // namespace
}  // namespace granary::test
