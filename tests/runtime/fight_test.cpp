// From scripts, through the cook, to what an engine gets for a fight; and examples/walk, which plays one.

#include <gmock/gmock.h>
#include <granary_runtime_combat.h>
#include <granary_runtime_dress.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "formats/cooked/builder.hpp"
#include "formats/cooked/scene.hpp"
#include "formats/metin2/motion_script.hpp"
#include "support/images.hpp"
#include "support/process.hpp"
#include "support/sample_client.hpp"

namespace granary::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Words = std::vector<std::string>;

// With no pattern, it cooks all that ships. Gives the report.
nlohmann::json cook_only(const Path& client, const Path& out, const Words& patterns, Words flags = {}) {
  flags.insert(flags.begin(), {"cook", client, "-o", out, "--json"});
  for (const std::string& pattern : patterns) flags.insert(flags.end(), {"--only", pattern});
  const Outcome outcome = run_granary(flags);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return nlohmann::json::parse(outcome.out);
}

cooked::File cooked_in(const Path& out, const std::string& package) {
  return must(cooked::open_file(read_bytes(out / "desktop" / to_path(package + ".cooked"))));
}

granary_motion motion_named(const cooked::File& file, const char* name) {
  const granary_actor actor = granary_file_actor(&file.view);
  return granary_actor_motion(&actor, granary_actor_find_motion(&actor, name));
}

class CookedFight : public SampleClient {
 protected:
  static constexpr const char* kThrust = "onehand_sword/combo_01";
  static constexpr const char* kThrustSounds = "sound/pc/warrior/onehand_sword/combo_01.mss";

  CookedFight() { write_text(at("granary.toml"), "version = 1\nroots = [\"warrior_m.msm\"]\n"); }

  nlohmann::json cook() const { return cook_only(root(), outside("out"), {}); }
  cooked::File warrior() const { return cooked_in(outside("out"), "warrior_m.msm"); }

  // The time of each sound of the thrust.
  std::vector<float> sounds() const {
    const cooked::File file = warrior();
    const granary_motion motion = motion_named(file, kThrust);
    std::vector<float> times;
    for (uint32_t i = 0; i < motion.event_count; ++i) {
      const granary_event event = granary_motion_event(&motion, i);
      if (event.type == GRANARY_EVENT_SOUND) times.push_back(event.start);
    }
    return times;
  }
};

TEST_F(CookedFight, HasTheScriptsWindowsSpheresAndSounds) {
  EXPECT_THAT(cook()["diagnostics"], testing::IsEmpty());
  const cooked::File file = warrior();
  const granary_actor actor = granary_file_actor(&file.view);
  ASSERT_EQ(granary_actor_sphere_count(&actor), 2u);
  EXPECT_EQ(granary_actor_sphere(&actor, 1).type, GRANARY_SPHERE_HURT);
  EXPECT_EQ(granary_actor_sphere(&actor, 1).sphere.radius, 65);

  const granary_motion thrust = motion_named(file, kThrust);
  const granary_timing timing = granary_motion_timing(&thrust);
  EXPECT_THAT(timing.combo, testing::FieldsAre(0.25f, 0.8f, 0.9f));
  EXPECT_THAT((std::array{timing.has_combo, timing.has_loop, timing.repeats}), ElementsAre(1, 0, 0));
  EXPECT_EQ(granary_motion_event_hit(&thrust, 0).blow.force, 5);
  const std::string sound = granary_motion_event(&thrust, 1).file;
  EXPECT_EQ(read_bytes(outside("out/desktop/" + sound)), read_bytes(at("sound/common/swish.wav")));

  const granary_motion sweep = motion_named(file, "onehand_sword/combo_02");
  const granary_hit wind = granary_motion_event_hit(&sweep, 1);
  ASSERT_EQ(wind.sphere_count, 1u);
  EXPECT_THAT(wind.spheres[0].centre, ElementsAre(0, -110, 70));
  EXPECT_EQ(wind.blow.hit_limit, 4);
  const granary_motion walk = motion_named(file, "walk");
  EXPECT_EQ(granary_motion_timing(&walk).repeats, 1u);
}

TEST_F(CookedFight, FollowsItsSoundScriptAsItIsEditedRemovedAndBroken) {
  cook();
  EXPECT_THAT(sounds(), ElementsAre(0.33f));
  edit(kThrustSounds, "0.33", "0.125");
  EXPECT_THAT(cook()["platforms"]["desktop"]["cooked"], ElementsAre("warrior_m.msm"));
  EXPECT_THAT(sounds(), ElementsAre(0.125f));

  std::filesystem::remove(at(kThrustSounds));
  EXPECT_THAT(cook()["diagnostics"], testing::IsEmpty());
  EXPECT_THAT(sounds(), ElementsAre());

  write_text(at(kThrustSounds), "SoundData00 0.5 \"sound/absent.wav\"");
  EXPECT_EQ(cook()["diagnostics"].at(0)["code"], "missing-sound");
  EXPECT_THAT(sounds(), ElementsAre(0.5f));

  write_bytes(at(kThrustSounds), read_bytes(at("sound/common/swish.wav")));
  EXPECT_THAT(cook()["diagnostics"].at(0).dump(), HasSubstr("combo_01.mss"));
  EXPECT_THAT(sounds(), ElementsAre());
}

// The game's own tools wrote where the weapon is into each script.
TEST(RealFight, TheBladeIsWhereTheScriptsHitPositionsSay) {
  REQUIRE_CORPUS();
  const std::string stem = "ymir work/pc/warrior/onehand_sword/combo_05";
  const std::string body = "ymir work/pc/warrior/warrior_novice.gr2";
  const TempFolder out;
  cook_only(corpus("metin2"), out.path(), {"warrior_m.msm", body, stem + ".gr2"});
  const cooked::File actor = cooked_in(out.path(), "warrior_m.msm");
  const granary_motion motion = motion_named(actor, "onehand_sword/combo_05");
  const Model model = cooked::read_models(cooked_in(out.path(), body)).at(0);
  const auto clip = cooked::read_motion(cooked_in(out.path(), motion.clip), 0);
  const cooked::File scene = cooked_in(out.path(), body);
  const granary_model view = granary_file_model(&scene.view, 0);
  const int32_t hand = granary_model_find_bone(&view, granary_motion_event(&motion, 0).bone);
  const float length = granary_motion_event_details(&motion, 0).weapon_length;
  const granary_matrix at_origin = cooked::to_runtime(mat4(1));

  Diagnostics ignored;
  const auto script = must(metin2::read_motion_script(read_bytes(corpus("metin2/" + stem + ".msa")), ignored));
  ASSERT_GT(script.hits.at(0).samples.size(), 2u);
  for (const metin2::HitSample& row : script.hits[0].samples) {
    const granary_matrix bone = cooked::to_runtime(clip->pose(model, row.time, Playback::InPlace).at(hand));
    const granary_segment blade = granary_blade(&at_origin, &bone, length);
    EXPECT_LT(glm::distance(std::bit_cast<vec3>(blade.from), row.bone), 0.5f) << row.time;
    EXPECT_LT(glm::distance(std::bit_cast<vec3>(blade.to), row.bone + 130.0f * glm::normalize(row.tip - row.bone)),
              1.5f)
        << row.time;
  }
}

// What examples/walk printed.
class Walk {
 public:
  // `cast` is what comes between the folder and the picture.
  Walk(const Path& out, const Words& cast, const Words& places) {
    Words command{build_folder() / "tests/walk", out / "desktop"};
    command.append_range(cast);
    command.push_back(out / "walk.bmp");
    command.append_range(places);
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    text_ = outcome.out;
  }

  // Metres east, south and up, for each line that says this.
  std::vector<vec3> where(std::string_view happening) const {
    std::vector<vec3> places;
    for (const std::string_view line : split(text_, '\n')) {
      if (!line.ends_with(std::string("up: ").append(happening))) continue;
      const std::vector<std::string_view> words = split(line, ' ');
      places.emplace_back(number(words.at(0)), number(words.at(2)), number(words.at(4)));
    }
    return places;
  }

  // Seconds into the clip, likewise.
  std::vector<float> when(std::string_view clip, std::string_view happening) const {
    std::vector<float> times;
    for (const std::string_view line : split(text_, '\n')) {
      if (line.starts_with(clip) && line.contains(happening)) times.push_back(number(split(line, ' ').at(2)));
    }
    return times;
  }

 private:
  static float number(std::string_view word) { return std::stof(std::string(word)); }

  std::string text_;
};

auto is_between(float low, float high) { return testing::AllOf(testing::Ge(low), testing::Le(high)); }

// How many pixels of a picture are mostly blue and have little green, as the player's are and water's are not.
size_t player_pixels(const Image& picture) {
  size_t count = 0;
  for (size_t i = 0; i < picture.data.size(); i += 4) count += picture.data[i + 2] > 2 * picture.data[i + 1] ? 1 : 0;
  return count;
}

using WalkExample = SampleClient;

TEST_F(WalkExample, CrossesTheFarmsBridgeStopsAtAFenceAndHitsOnlyWhatIsInReach) {
  const Path out = outside("out");
  cook_only(root(), out, {"*.msm", "*.gr2", "*.mdatr", "locale/", "farm/setting.txt"});
  const Words cast{"locale/en/tables", "farm", "warrior_m.msm", "11200", "10", "101"};
  const Walk walk(out, cast, {"380,266", "356.7,266", "298,267", "298,280", "303,269"});
  EXPECT_NEAR(walk.where("steps onto a floor").at(0).x, 373.7, 0.1);
  EXPECT_THAT(walk.where("comes to water, whose surface is 22.00 up"), testing::SizeIs(1));
  EXPECT_NEAR(walk.where("arrives").at(0).z, 25.6, 0.05) << "the top of the arch";
  EXPECT_NEAR(walk.where("steps onto the ground").at(0).x, 339.7, 0.1);
  EXPECT_NEAR(walk.where("is stopped by a wall").at(0).y, 273 - 0.4, 0.02) << "his radius from the fence";
  EXPECT_THAT(walk.when("combo_01", "plays sound/common/swish.wav"), ElementsAre(0.33f));
  EXPECT_THAT(walk.when("combo_01", "hits with the weapon"), ElementsAre(is_between(0.35f, 0.55f)));
  EXPECT_THAT(walk.when("combo_01", "ends"), ElementsAre(0.8f));
  EXPECT_THAT(walk.when("combo_02", "hits with a sphere"), ElementsAre(is_between(0.7f, 0.8f)));
  EXPECT_GT(player_pixels(load_image(out / "walk.bmp")), 1000u);

  const Walk fenced_off(out, cast, {"298,270", "298,276"});
  EXPECT_THAT(fenced_off.where("is stopped by a wall"), testing::SizeIs(1));
  EXPECT_THAT(fenced_off.when("combo_0", "ends"), testing::SizeIs(2));
  EXPECT_THAT(fenced_off.when("combo_0", "hits"), testing::IsEmpty());
}

TEST(WalkExampleInTheTown, TheBridgeCarriesHimAboveTheWaterAndItsRailStopsHim) {
  REQUIRE_CORPUS();
  const TempFolder out;
  const std::string warrior = "ymir work/pc/warrior/";
  const std::string naga = "ymir work/monster2/naga_soldier/";
  cook_only(
      corpus("metin2"), out.path(),
      {"locale/hu/item_proto", "metin2_map_a1/setting.txt", "ymir work/zone/a/**/*.mdatr", "warrior_m.msm",
       warrior + "warrior_nahan.gr2", warrior + "hair/hair_1_1.gr2", warrior + "onehand_sword/walk.gr2",
       warrior + "onehand_sword/combo_01.gr2", warrior + "onehand_sword/combo_02.gr2",
       "ymir work/item/weapon/00010.gr2", naga + "naga_soldier.msm", naga + "naga_soldier.gr2", naga + "wait00.gr2"},
      {"--keys", corpus("tables/test-keys.toml")});
  const Walk walk(out.path(), {"locale/hu/tables", "metin2_map_a1", "warrior_m.msm", "11209", "19", "2660"},
                  {"724,372.5", "734,354", "726,349", "734.5,354.5", "743,340", "745,336"});
  const vec3 middle = walk.where("arrives").at(0);
  EXPECT_LT(glm::distance(vec2(middle), vec2(734, 354)), 0.15f);
  EXPECT_THAT(middle.z, is_between(205, 208));
  EXPECT_GT(walk.where("comes to water, whose surface is 201.41 up").at(0).y, middle.y);
  EXPECT_LT(walk.where("leaves the water, whose surface is 201.41 up").at(0).y, middle.y);
  EXPECT_THAT(walk.where("steps onto a floor"), testing::SizeIs(1));
  EXPECT_THAT(walk.where("steps onto the ground"), testing::SizeIs(1));
  EXPECT_THAT(walk.where("is stopped by a wall"), testing::SizeIs(1));
  // The numbers of combo_01.msa.
  EXPECT_THAT(walk.when("combo_01", "hits with the weapon, force 8"), ElementsAre(is_between(0.192f, 0.316f)));
  EXPECT_THAT(walk.when("combo_01", "ends"), ElementsAre(0.533f));
}

}  // namespace
}  // namespace granary::test
