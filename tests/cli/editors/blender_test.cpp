// Where Blender puts the vertices of an export, against the source's exact poses; and what it keeps of the rest.

#include "support/blender.hpp"

#include "asset/pose.hpp"
#include "busy_sample.hpp"
#include "cli/export/readers.hpp"
#include "support/images.hpp"
#include "tasks/open.hpp"

namespace granary::test {
namespace {

using nlohmann::json;

// Every vertex that a triangle uses, in Blender's space: metres, with Z up as in the game.
json exact_points(const Actor& actor, const Motion* motion, float time) {
  json points = json::array();
  const std::vector<Pose> poses = pose_actor(actor, motion, time);
  for (size_t part = 0; part < poses.size(); ++part) {
    const Model& model = *actor.parts[part].model;
    for (const Mesh& mesh : model.meshes) {
      const std::vector<mat4> skin = skin_matrices(mesh, model.skeleton, poses[part]);
      for (const uint32_t vertex : std::set(mesh.indices.begin(), mesh.indices.end())) {
        const vec3 point = transform_point(vertex_matrix(mesh, skin, vertex), mesh.positions[vertex]) / 100.0f;
        points.push_back({point.x, point.y, point.z});
      }
    }
  }
  return points;
}

class Blender : public BusySample {
 protected:
  // Blender will show the rest position, then each clip in turn, and then each again in the opposite order.
  void add(const Path& input, const std::vector<std::string>& clips, const kinds::Outfit& outfit = {}) {
    std::vector<std::string> flags;
    flags.reserve(clips.size());
    for (const std::string& clip : clips) flags.push_back("--motion=" + clip);
    if (outfit.shape) flags.push_back(fmt::format("--shape={}", *outfit.shape));
    if (!outfit.weapon.empty()) flags.push_back("--weapon=" + outfit.weapon);
    const Path file = outside(fmt::format("{}.glb", jobs_.size()));
    must_export(input, file, flags);

    Diagnostics warnings;
    const kinds::Opened opened = must(opener_.open(input, outfit, {.decode_textures = false}, warnings));
    const auto& actor = std::get<Actor>(opened.content);
    json moments;
    moments.push_back({{"clip", ""}, {"time", 0}, {"points", exact_points(actor, nullptr, 0)}});
    const auto show = [&](const std::string& clip, float share) {
      const auto motion = must(opener_.motion(opened, clip, warnings));
      const float time = share * motion->duration();
      moments.push_back({{"clip", clip}, {"time", time}, {"points", exact_points(actor, motion.get(), time)}});
    };
    for (const std::string& clip : clips) show(clip, 0.83f);
    for (const std::string& clip : std::views::reverse(clips)) show(clip, 0.29f);
    jobs_.push_back({{"input", to_text(input)}, {"file", to_text(file)}, {"moments", std::move(moments)}});
  }

  void expect_within_a_millimetre() const {
    const json distances = run_blender("tests/cli/editors/play.py", jobs_);
    for (size_t job = 0; job < jobs_.size(); ++job) {
      const json& moments = jobs_[job]["moments"];
      for (size_t i = 0; i < moments.size(); ++i) {
        EXPECT_LT(distances.at(job).at(i).get<double>(), 0.001)
            << jobs_[job]["input"] << " in " << moments[i]["clip"] << " at " << moments[i]["time"];
      }
    }
  }

 private:
  tasks::Opener opener_;
  json jobs_;
};

TEST_F(Blender, TheSampleIsWholeAtRestAndPlaysItsClipsInAnyOrder) {
  REQUIRE_BLENDER();
  add(at(sample::kKeeperActor), {"walk", "wait"}, {.weapon = to_text(at(sample::kKeeperWeapon))});
  expect_within_a_millimetre();
}

TEST_F(Blender, BodiesWithMirroredAndScaledBonesAreWholeAtRestAndPlayClipsInAnyOrder) {
  REQUIRE_BLENDER();
  REQUIRE_CORPUS();
  add(corpus("metin2/ymir work/monster2/naga_archer/naga_archer.msm"), {"normal_attack", "wait", "front_dead"});
  add(corpus("metin2/ymir work/monster2/naga_warrior/naga_warrior.msm"), {"run"});
  add(corpus("metin2/warrior_m.msm"), {"onehand_sword/combo_05", "general/run"}, {.shape = 9, .weapon = "00010"});
  for (const std::string race : {"sura_m", "shaman_w", "assassin_w"}) {
    add(corpus("metin2/" + race + ".msm"), {"general/run"});
  }
  expect_within_a_millimetre();
}

TEST_F(Blender, GlossNamesAndTheNotesOfClipsSurviveIt) {
  REQUIRE_BLENDER();
  must_export(at(sample::kKeeperActor), outside("keeper.glb"));
  const json clips = run_blender("tests/cli/editors/keep.py",
                                 {{"file", to_text(outside("keeper.glb"))}, {"saved", to_text(outside("saved.glb"))}});

  const json animations = json_of_glb(outside("keeper.glb"))["animations"];
  ASSERT_EQ(clips.size(), animations.size());
  size_t events = 0;
  for (size_t i = 0; i < clips.size(); ++i) {
    EXPECT_EQ(clips[i]["name"], animations[i]["name"]);
    EXPECT_EQ(clips[i]["travel"], animations[i]["extras"]["travel"]);
    EXPECT_EQ(clips[i].value("events", json()), animations[i]["extras"].value("events", json()));
    events += clips[i].value("events", json()).size();
  }
  EXPECT_GT(events, 0U);

  const json materials = json_of_glb(outside("saved.glb"))["materials"];
  const auto skin = std::ranges::find(materials, json("keeper"), [](const json& material) { return material["name"]; });
  ASSERT_NE(skin, materials.end());
  const json& gloss = skin->at("extensions").at("KHR_materials_clearcoat").at("clearcoatTexture");
  const Image grey = picture_in_glb(outside("saved.glb"), gloss);
  const Image source = load_image(at(sample::kKeeperTexture));
  ASSERT_EQ(grey.data.size(), source.data.size());
  for (size_t i = 0; i < grey.data.size(); i += 4) ASSERT_EQ(grey.data[i], source.data[i + 3]);
}

}  // namespace
}  // namespace granary::test
