#include <glm/ext/matrix_transform.hpp>
#include <gmock/gmock.h>

#include "formats/cooked/builder.hpp"
#include "formats/metin2/codes.hpp"
#include "kinds/codes.hpp"
#include "player.hpp"
#include "support/effect_scripts.hpp"
#include "support/paths.hpp"

namespace granary::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

testing::AssertionResult is_at(vec3 actual, vec3 expected, float tolerance = 0.01f) {
  if (glm::distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << fmt::format("it is {}, {}, {}", actual.x, actual.y, actual.z);
}

mat4 travelling(uint32_t step) {
  const auto along = static_cast<float>(step);
  return glm::rotate(glm::translate(mat4(1), vec3(along, 0, 0)), along / 50, vec3(0.6f, 0, 0.8f));
}

class Effects : public testing::Test {
 protected:
  Effects() {
    for (const char* texture : {"dot.tga", "first.dds", "second.tga"}) files.put(texture, "");
    files.put("shared_counts.mde", read_bytes(project_folder() / "tests/formats/metin2/fixtures/shared_counts.mde"));
  }

  static Path fixture(std::string_view name) { return project_folder() / "tests/kinds/effect/fixtures" / name; }

  Bytes compile(std::string_view script) {
    files.put("a.mse", script);
    return must(kinds::compile_effect(files, "a.mse", warnings));
  }

  EffectPlayer play(std::string_view script, uint64_t seed = 0) { return EffectPlayer(compile(script), seed); }

  // The first particle, that many steps after its birth.
  Quad after(uint32_t steps, std::string_view source, std::string_view look = {}) {
    return play(emitter(source, look)).at(1 + steps).quads.at(0);
  }

  MemorySource files;
  Diagnostics warnings;
};

TEST_F(Effects, EmitAtTheirRateUntilTheCycleEnds) {
  EffectPlayer player = play(emitter("MaxEmissionCount 100\n" + constant("EmissionCountPerSecond", 30)));
  EXPECT_EQ(player.seek(30), 15U);
  EXPECT_EQ(player.seek(200), 30U);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Effects, StartLateAndLoopAsOftenAsTheySay) {
  const std::string source = "MaxEmissionCount 999\nCycleLength 0.7\nLoopCount 3\n";
  EffectPlayer thrice = play(emitter(source + "CycleLoopEnable 1", "", "StartTime 3.3"));
  EXPECT_EQ(thrice.seek(198), 0U);
  EXPECT_EQ(thrice.seek(199), 1U);
  EXPECT_EQ(thrice.seek(600), 126U);
  EXPECT_EQ(play(emitter(source)).seek(600), 42U);
  EXPECT_EQ(play(emitter("LoopCount -1\nCycleLoopEnable 1\n" + source)).seek(600), 600U);
}

TEST_F(Effects, NeverHaveMoreThanTheirMostAndLoseTheExcess) {
  const std::string rate = curve("EmissionCountPerSecond", "0.5 1000\n0.5 0");
  EffectPlayer player = play(emitter("MaxEmissionCount 10\n" + rate + constant("LifeTime", 0.1)));
  for (uint32_t step = 1; step <= 30; ++step) ASSERT_EQ(player.seek(step), 10U) << step;
  EXPECT_EQ(player.seek(38), 0U);
}

TEST_F(Effects, MoveByDirectionTimesVelocity) {
  EXPECT_TRUE(
      is_at(after(60, constant("EmittingDirectionY", -16) + constant("EmittingVelocity", 6)).centre, {0, -96, 0}));
}

TEST_F(Effects, FallByGravity) {
  EXPECT_TRUE(is_at(after(60, "", constant("Gravity", 1000)).centre, {0, 0, -508.33f}));
}

TEST_F(Effects, AreStoppedByAirResistance) {
  EXPECT_TRUE(
      is_at(after(300, constant("EmittingDirectionX", 600), constant("AirResistance", 0.1)).centre, {90, 0, 0}));
}

TEST_F(Effects, TurnClockwiseRoundADiscAtOneRadius) {
  EffectPlayer player = play(emitter("EmitterShape 1\nEmittingRadius 50\nEmitterEmitFromEdgeFlag 1\n" +
                                     constant("EmittingAngularVelocity", 6)));
  const vec3 first = player.at(1).quads.at(0).centre;
  for (uint32_t step = 1; step <= 61; ++step) ASSERT_NEAR(glm::length(player.at(step).quads.at(0).centre), 50, 1e-3);
  EXPECT_TRUE(is_at(player.at(16).quads.at(0).centre, {first.y, -first.x, 0}));
  EXPECT_TRUE(is_at(player.at(61).quads.at(0).centre, first));
}

TEST_F(Effects, MeetAtTheCentreWhenTheyFlyInwards) {
  EffectPlayer player =
      play(emitter(burst(50) + "EmitterShape 3\nEmittingRadius 100\nEmitterEmitFromEdgeFlag 1\nEmitterAdvancedType 2"));
  for (const Quad& quad : player.at(1).quads) EXPECT_NEAR(glm::length(quad.centre), 100, 1e-3);
  const std::vector<Quad> met = player.at(61).quads;
  ASSERT_EQ(met.size(), 50U);
  for (const Quad& quad : met) EXPECT_TRUE(is_at(quad.centre, vec3(0)));
}

TEST_F(Effects, FillTheirBoxAndTheirSpread) {
  const auto bounds_after = [&](uint32_t steps, const std::string& source) {
    Bounds bounds;
    for (const Quad& quad : play(emitter(burst(2000) + source)).at(1 + steps).quads) bounds.add(quad.centre);
    return bounds;
  };
  const Bounds box = bounds_after(0, "EmitterShape 2\nEmittingSize 20 40 60");
  EXPECT_TRUE(is_at(box.min, {-10, -20, -30}, 0.5f));
  EXPECT_TRUE(is_at(box.max, {10, 20, 30}, 0.5f));
  EXPECT_TRUE(is_at(bounds_after(60, "EmittingDirection 0.1 -1 0.02").max, {50, 0, 10}, 0.5f));
  EXPECT_TRUE(is_at(bounds_after(60, "EmitterAdvancedType 1").min, vec3(-100), 1));
}

// The player sums weights for a whole batch. This moves one particle the plain way, with every force at once.
TEST_F(Effects, MoveAsAParticleThatIsSteppedByItself) {
  EffectPlayer player = play(emitter("EmitterShape 3\nEmittingRadius 40\n" + constant("EmittingDirectionX", 200) +
                                         constant("EmittingDirectionZ", 90) + constant("EmittingAngularVelocity", 4) +
                                         constant("LifeTime", 2),
                                     curve("Gravity", "0 0\n1 600") + constant("AirResistance", 0.02)));
  const mat4 matrix = travelling(40);
  player.matrix = [&](uint32_t) { return matrix; };
  const vec3 centre = matrix[3];
  const quat turn = glm::angleAxis(glm::radians(-4.0f), vec3(matrix[2]));
  vec3 place = player.at(1).quads.at(0).centre;
  vec3 velocity = mat3(matrix) * vec3(200, 0, 90);
  for (uint32_t age = 1; age <= 120; ++age) {
    velocity.z -= 600 * static_cast<float>(age) / 120 / 60;
    velocity *= 0.98f;
    place = centre + turn * (place + velocity / 60.0f - centre);
    ASSERT_TRUE(is_at(player.at(1 + age).quads.at(0).centre, place)) << age;
  }
  EXPECT_EQ(player.seek(122), 0U);
}

TEST_F(Effects, AreBornAlongTheirPath) {
  const std::string path =
      curve("Position", "1 \"MOVING_TYPE_DIRECT\" 100 0 0\n0 \"MOVING_TYPE_BEZIER_CURVE\" 0 0 0 50 0 80");
  EXPECT_TRUE(is_at(play(emitter("MaxEmissionCount 60", "", path)).at(60).quads.at(29).centre, {50, 0, 40}));
}

TEST_F(Effects, TakeSizeXAsHalfTheHeight) {
  const Quad quad = after(0, constant("SizeX", 10) + constant("SizeY", 20));
  EXPECT_TRUE(is_at(quad.right, {20, 0, 0}));
  EXPECT_TRUE(is_at(quad.up, {0, 0, 10}));
}

TEST_F(Effects, StretchAlongTheirLastStep) {
  for (const uint32_t age : {0, 5}) {
    const Quad quad = after(age, constant("EmittingDirectionZ", 600), "StretchEnable 1");
    EXPECT_TRUE(is_at(quad.right, {0, 0, 3.398f}, 1e-3f));
    EXPECT_TRUE(is_at(quad.up, {-1, 0, 0}));
  }
}

TEST_F(Effects, StandOrLieAsTheirBillboardSays) {
  EXPECT_TRUE(is_at(after(0, "", "BillboardType 2").right, {1, 0, 0}));
  EXPECT_TRUE(is_at(after(0, "", "BillboardType 2").up, {0, 0, 1}));
  EXPECT_TRUE(is_at(after(0, "", "BillboardType 3").up, {0, 1, 0}));
  const std::vector<Quad> two = play(emitter("", "BillboardType 4")).at(1).quads;
  ASSERT_EQ(two.size(), 2U);
  EXPECT_NEAR(glm::dot(two[0].right, two[1].right), 0, 1e-5);
  const std::vector<Quad> three = play(emitter("", "BillboardType 5")).at(1).quads;
  ASSERT_EQ(three.size(), 3U);
  EXPECT_NEAR(glm::dot(three[0].right, three[1].right), 0.5, 1e-5);
}

TEST_F(Effects, SpinByDegreesASecond) {
  EXPECT_TRUE(is_at(after(60, "", "RotationType 2\nRotationSpeed 90").right, {0, 0, 1}));
  EXPECT_TRUE(is_at(after(60, "", "RotationType 3\nRotationSpeed 90").right, {0, 0, -1}));
  EXPECT_TRUE(is_at(after(30, "", "RotationType 1\n" + constant("Rotation", 360)).right, {-1, 0, 0}));
  EXPECT_TRUE(is_at(after(9, "", "RotationRandomStartingBegin 270\nRotationRandomStartingEnd 270").right, {0, 0, -1}));
}

TEST_F(Effects, StepThroughTheirTextures) {
  const auto frames = [&](int type) {
    const std::string textures = "List TextureFiles\n{\ndot.tga\nfirst.dds\nsecond.tga\n}\n";
    EffectPlayer player = play(emitter("", fmt::format("{}TexAniDelay 0.1\nTexAniType {}", textures, type)));
    std::vector<uint32_t> seen;
    for (const uint32_t age : {5, 6, 12, 18}) seen.push_back(player.at(1 + age).draws.at(0).texture);
    return seen;
  };
  EXPECT_THAT(frames(0), ElementsAre(0, 0, 0, 0));
  EXPECT_THAT(frames(1), ElementsAre(0, 1, 2, 0));
  EXPECT_THAT(frames(2), ElementsAre(0, 2, 1, 0));
  EXPECT_THAT(frames(4), testing::AnyOf(ElementsAre(0, 1, 2, 0), ElementsAre(2, 1, 0, 2)));
}

TEST_F(Effects, TakeOnlyAttachedParticlesAlong) {
  EffectPlayer player = play(emitter("", "AttachEnable 1") + emitter());
  player.matrix = travelling;
  const std::vector<Quad> quads = player.at(50).quads;
  EXPECT_TRUE(is_at(quads.at(0).centre, {50, 0, 0}));
  EXPECT_TRUE(is_at(quads.at(1).centre, {1, 0, 0}));
}

TEST_F(Effects, StopEmittingWhenToldEvenAfterwards) {
  EffectPlayer player = play(emitter("MaxEmissionCount 60"));
  EXPECT_EQ(player.seek(40), 40U);
  player.stop(10);
  EXPECT_EQ(player.seek(40), 10U);
}

TEST_F(Effects, PlayAMeshsFramesAndListOfImagesUntilItsLastLoop) {
  Bytes mesh = must(files.read("shared_counts.mde"));
  constexpr size_t kFirstTextureName = 51;
  std::ranges::copy(std::string_view("list.ifl\0", 9), &mesh[kFirstTextureName]);
  files.put("b.mde", mesh);
  files.put("list.ifl", "first.tga\r\ndot.tga\r\n");
  EffectPlayer player = play(
      "Group Mesh\n{\nMeshFileName b.mde\nMeshAnimationFrameDelay 0.1\nMeshAnimationLoopEnable 1\n"
      "MeshAnimationLoopCount 2\nGroup MeshElement00\n{\nTextureAnimationFrameDelay 0.05\n" +
      curve("Alpha", "0 1\n0.2 0") + "}\n}\n");
  EXPECT_THAT(warnings, IsEmpty());
  const granary_effect_draw first = player.at(0).draws.at(0);
  EXPECT_STREQ(granary_effect_get_texture(&player.effect(), first.texture).package, "first.dds");
  EXPECT_EQ(first.vertices[1].uv[1], -1);
  EXPECT_EQ(player.at(5).draws.at(0).vertices, first.vertices);
  const granary_effect_draw second = player.at(6).draws.at(0);
  EXPECT_EQ(second.vertices, first.vertices + 3);
  EXPECT_STREQ(granary_effect_get_texture(&player.effect(), second.texture).package, "dot.tga");
  EXPECT_NEAR(second.colour[3], 0.5, 1e-5);
  EXPECT_EQ(player.at(23).draws.size(), 2U);
  EXPECT_THAT(player.at(24).draws, IsEmpty());
}

TEST_F(Effects, WarnOfWhatTheyCannotPlayAndPlayTheRest) {
  const std::string lost = "List TextureFiles\n{\nlost.dds\nlost.dds\n}\n";
  EffectPlayer player = play("Group Light\n{\n}\n" + emitter("EmitterShape 9") + emitter("", lost) +
                             "Group Mesh\n{\nMeshFileName lost.mde\n}\n");
  EXPECT_THAT(codes_of(warnings), ElementsAre(metin2::kEffectBlock.id, metin2::kEffectValue.id,
                                              kinds::kMissingEffect.id, kinds::kMissingEffect.id));
  EXPECT_EQ(player.at(1).draws.size(), 1U);
}

TEST_F(Effects, WarnOfAnEmptyFile) {
  EXPECT_EQ(play("").effect().end_step, 0U);
  files.put("a.ifl", "");
  EXPECT_THAT(EffectPlayer(must(kinds::compile_effect(files, "a.ifl", warnings))).at(1).draws, IsEmpty());
  EXPECT_THAT(codes_of(warnings), ElementsAre(metin2::kIncomplete.id, metin2::kIncomplete.id));
}

TEST_F(Effects, LeaveOutTrianglesWhoseIndicesAreOutOfRange) {
  Bytes mesh = must(files.read("shared_counts.mde"));
  constexpr size_t kFirstIndex = 231;
  store(&mesh[kFirstIndex], uint32_t{3});
  files.put("b.mde", mesh);
  EffectPlayer player(must(kinds::compile_effect(files, "b.mde", warnings)));
  EXPECT_THAT(codes_of(warnings), ElementsAre(metin2::kBadEffectMesh.id));
  EXPECT_EQ(player.at(0).draws.size(), 1U);
  EXPECT_EQ(player.at(2).draws.size(), 2U);
}

TEST_F(Effects, CapMillionsOfParticlesAndSpareTheModestEmitters) {
  EffectPlayer player = play(emitter(burst(50'000'000) + constant("LifeTime", 5)) + emitter(burst(10)));
  EXPECT_THAT(codes_of(warnings), ElementsAre(metin2::kEffectCapped.id));
  EXPECT_EQ(player.seek(100), uint32_t{GRANARY_EFFECT_MAX_PARTICLES});
  EXPECT_EQ(granary_effect_get_block(&player.effect(), 1).max_particles, 10U);
}

TEST_F(Effects, DoNotWarnOfALimitThatTheyCannotReach) {
  EXPECT_EQ(play(emitter("MaxEmissionCount 50000000")).seek(100), 60U);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Effects, CapLivesThatWouldMakeASeekSlow) {
  EffectPlayer player = play(emitter("MaxEmissionCount 50000\nCycleLoopEnable 1\n" + constant("LifeTime", 1e30)));
  EXPECT_THAT(codes_of(warnings), ElementsAre(metin2::kEffectCapped.id));
  EXPECT_THAT(player.seek(UINT32_MAX), testing::AllOf(testing::Gt(3000U), testing::Lt(4000U)));
}

TEST_F(Effects, LeaveOutParticlesThatOverflow) {
  const Shown shown = play(emitter(constant("EmittingDirectionX", 1e30), constant("AirResistance", -1e30))).at(50);
  EXPECT_EQ(shown.alive, 1U);
  EXPECT_THAT(shown.quads, IsEmpty());
}

TEST_F(Effects, DifferByTheirSeedAlone) {
  const std::string script = read_text(fixture("fountain.mse"));
  EXPECT_TRUE(play(script, 1).at(90).has_bits_of(play(script, 1).at(90)));
  EXPECT_FALSE(play(script, 1).at(90).has_bits_of(play(script, 2).at(90)));
}

TEST_F(Effects, GiveTheSameBitsHoweverAStepIsReached) {
  const std::string script = read_text(fixture("fountain.mse"));
  EffectPlayer stepping = play(script);
  EffectPlayer jumping = play(script);
  stepping.matrix = travelling;
  jumping.matrix = travelling;
  std::vector<Shown> stepped(307);
  for (uint32_t step = 0; step < 307; ++step) stepped[step] = stepping.at(step);
  for (uint32_t i = 0; i < 307; ++i) ASSERT_TRUE(jumping.at(i * 97 % 307).has_bits_of(stepped[i * 97 % 307])) << i;
}

TEST_F(Effects, OfVersionTwoStillPlayAsTheirSourceDoes) {
  const Shown frozen = EffectPlayer(read_bytes(fixture("v2/effect.cooked"))).at(45);
  EXPECT_EQ(frozen.draws.size(), 4U);
  EXPECT_TRUE(frozen.has_bits_of(play(read_text(fixture("fountain.mse"))).at(45)));
}

TEST_F(Effects, AreRefusedOrPlaySafelyWithAnyWordChanged) {
  const Bytes sound = read_bytes(fixture("v2/effect.cooked"));
  size_t refused = 0;
  for (size_t offset = sizeof(layout::Header); offset < sound.size(); offset += 4) {
    for (const uint32_t word : {0U, 1U, 5000U, 0x7F7FFFFFU, 0xFFFFFFFFU}) {
      Bytes changed = sound;
      store(&changed[offset], word);
      cooked::seal(changed, GRANARY_KIND_EFFECT);
      if (cooked::open_file(changed)) {
        ASSERT_TRUE(EffectPlayer(changed).at(20).is_finite()) << offset;
      } else {
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, sound.size() / 4);
}

}  // namespace
}  // namespace granary::test
