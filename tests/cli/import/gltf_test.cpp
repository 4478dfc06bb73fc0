// Each form that glTF allows, and each way in which a file can be wrong.

#include <gmock/gmock.h>

#include "asset/pose.hpp"
#include "asset/spline.hpp"
#include "cli/import/figures.hpp"
#include "cli/import/scene.hpp"
#include "formats/image/image.hpp"

namespace granary::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

auto is_at(float x, float y, float z) {
  const auto distance = [=](const auto& place) { return glm::distance(vec3(place), vec3(x, y, z)); };
  return testing::ResultOf(distance, testing::Lt(0.02f));
}

class Gltf : public testing::Test {
 protected:
  Path input() const { return folder / "in/scene.gltf"; }
  Path output(std::string_view name = "thing.gr2") const { return folder / "ymir work/item" / name; }

  std::vector<std::string> import(std::vector<std::string> flags = {}) {
    scene.save(input());
    report = run_import(input(), output(), std::move(flags));
    return codes_in(report);
  }

  Model imported() {
    EXPECT_THAT(import(), IsEmpty()) << report;
    return model_in(output());
  }

  std::string message() const {
    return (report.contains("error") ? report["error"] : report["findings"][0])["message"];
  }

  // Of the first mesh's triangles, three by three.
  std::vector<vec3> corners() {
    const Mesh mesh = imported().meshes.at(0);
    std::vector<vec3> places;
    places.reserve(mesh.indices.size());
    for (const uint32_t index : mesh.indices) places.push_back(mesh.positions[index]);
    return places;
  }

  void paint(const std::string& name, const Bytes& texel, const json& material = json::object()) {
    Image image{.width = 4, .height = 4};
    for (int i = 0; i < 16; ++i) image.data.append_range(texel);
    const size_t picture = scene.add("images", {{"name", name}, {"bufferView", scene.view(image::write_png(image))}});
    const size_t texture = scene.add("textures", {{"source", picture}});
    scene.root["materials"][0].merge_patch(material);
    json& use = scene.root["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"];
    if (!use.contains("index")) use["index"] = texture;
    scene.primitive()["material"] = 0;
  }

  Bytes first_texel(std::string_view name) const { return to_bytes(ByteView(picture_in(output(name)).data).first(4)); }

  // Hips, and a head 1 m above them that has the triangle's top corner.
  void add_skin() {
    scene.add("nodes", {{"name", "Hips"}, {"children", {2}}});
    scene.add("nodes", {{"name", "Head"}, {"translation", {0, 1, 0}}});
    const size_t matrices = scene.numbers(16, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,  //
                                               1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1});
    scene.root["nodes"][0]["skin"] = scene.add("skins", {{"joints", {1, 2}}, {"inverseBindMatrices", matrices}});
    scene.primitive()["attributes"]["JOINTS_0"] = scene.numbers<uint8_t>(4, {0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0});
    scene.primitive()["attributes"]["WEIGHTS_0"] = scene.numbers(4, {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
  }

  void animate(int node, const std::string& path, const std::vector<float>& times, const std::vector<float>& values,
               const std::string& interpolation = "LINEAR") {
    const json sampler{{"input", scene.numbers(1, times)},
                       {"output", scene.numbers(path == "rotation" ? 4 : 3, values)},
                       {"interpolation", interpolation}};
    scene.root["animations"][0] = {
        {"name", "act"},
        {"samplers", json::array({sampler})},
        {"channels", json::array({{{"sampler", 0}, {"target", {{"node", node}, {"path", path}}}}})}};
  }

  // Imports both the model and the clip, and gives the place of the last bone at each time.
  std::vector<vec3> played(const std::vector<float>& times) {
    const Model model = imported();
    EXPECT_THAT(import({"--clip", "act"}), IsEmpty()) << report;
    const SplineMotion motion(clip_in(output()));
    std::vector<vec3> places;
    places.reserve(times.size());
    for (const float time : times) places.emplace_back(motion.pose(model, time, Playback::InPlace).back()[3]);
    return places;
  }

  std::vector<std::string> like_itself() {
    imported();
    std::filesystem::rename(output(), folder / "original.gr2");
    return {"--like", to_text(folder / "original.gr2")};
  }

  TempFolder folder;
  Scene scene = Scene::triangle();
  json report;
};

TEST_F(Gltf, MetresAndYUpBecomeCentimetresAndZUpOnOneBone) {
  EXPECT_THAT(corners(), ElementsAre(is_at(0, 0, 0), is_at(100, 0, 0), is_at(0, 0, 100)));
  const Model model = model_in(output());
  EXPECT_THAT(model.meshes[0].normals, testing::Each(is_at(0, -1, 0)));
  EXPECT_EQ(model.skeleton.bones.size(), 1);
  EXPECT_EQ(model.skeleton.bones[0].name, model.name);
  EXPECT_EQ(report["textures"], json{"d:/ymir work/item/thing.dds"});
}

TEST_F(Gltf, NodeTransformsAreAppliedAndAMirrorKeepsTheFrontInFront) {
  scene.root["nodes"][0]["scale"] = {-1, 2, 1};
  scene.add("nodes", {{"children", {0}}, {"matrix", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 3, 1}}});
  EXPECT_THAT(corners(), ElementsAre(is_at(0, -300, 0), is_at(0, -300, 200), is_at(-100, -300, 0)));
}

TEST_F(Gltf, OnlyTheChosenSceneIsTakenAndItsObjectsBecomeOneMesh) {
  scene.add("nodes", {{"mesh", 0}, {"translation", {1, 0, 0}}});
  scene.add("nodes", {{"mesh", 0}, {"translation", {2, 0, 0}}});
  scene.root["scenes"] = {{{"nodes", {0}}}, {{"nodes", {1, 2}}}};
  scene.root["scene"] = 1;
  const std::vector<vec3> places = corners();
  ASSERT_EQ(places.size(), 6);
  EXPECT_THAT(places[0], is_at(100, 0, 0));
  EXPECT_THAT(places[3], is_at(200, 0, 0));
}

TEST_F(Gltf, SparseAccessorsAreReadWithOrWithoutABase) {
  json sparse{{"count", 2},
              {"indices", {{"bufferView", scene.view<uint16_t>({1, 2})}, {"componentType", 5123}}},
              {"values", {{"bufferView", scene.view<float>({2, 0, 0, 0, 3, 0})}}}};
  scene.root["accessors"][0]["sparse"] = sparse;
  EXPECT_THAT(corners(), ElementsAre(is_at(0, 0, 0), is_at(200, 0, 0), is_at(0, 0, 300)));
  scene.root["accessors"][0].erase("bufferView");
  EXPECT_THAT(corners(), ElementsAre(is_at(0, 0, 0), is_at(200, 0, 0), is_at(0, 0, 300)));
}

TEST_F(Gltf, InterleavedAndQuantisedAccessorsAreRead) {
  const size_t view = scene.view<int16_t>({0, 0, 0, 0, 0, 0, 0, 32767, -2, 0, 0, 0, 0, 0, 0, 1, 0, 0});
  scene.root["bufferViews"][view]["byteStride"] = 12;
  scene.root["accessors"][0].update({{"bufferView", view}, {"componentType", 5122}, {"byteOffset", 4}});
  scene.root["accessors"][1].update({{"bufferView", view}, {"componentType", 5122}, {"normalized", true}});
  scene.root["extensionsRequired"] = {"KHR_mesh_quantization"};
  EXPECT_THAT(corners(), ElementsAre(is_at(0, 0, 0), is_at(-200, 0, 0), is_at(0, 0, 100)));
  EXPECT_EQ(model_in(output()).meshes[0].uv0[1], vec2(0, 1));
}

TEST_F(Gltf, StripsAndFansBecomeTrianglesThatAllFaceOneWay) {
  scene.primitive()["attributes"] = {{"POSITION", scene.numbers(3, {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0})},
                                     {"TEXCOORD_0", scene.numbers(2, std::vector<float>(8))}};
  json fan = scene.primitive();
  fan.update({{"mode", 6}, {"indices", scene.numbers<uint8_t>(1, {0, 1, 3, 2})}});
  scene.primitive()["mode"] = 5;
  scene.root["meshes"][0]["primitives"].push_back(fan);
  const std::vector<vec3> places = corners();
  ASSERT_EQ(places.size(), 12);
  for (size_t i = 0; i < places.size(); i += 3) {
    EXPECT_THAT(glm::cross(places[i + 1] - places[i], places[i + 2] - places[i]), is_at(0, -10000, 0));
  }
}

TEST_F(Gltf, ABufferMayBeADataUri) {
  scene = {};
  scene.root["buffers"][0] = {{"byteLength", 9}, {"uri", "data:application/octet-stream;base64,AAAAAQAAAAIA"}};
  scene.root["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = scene.numbers<uint8_t>(3, Bytes(9));
  scene.add("nodes", {{"name", "Leaf"}, {"mesh", 0}});
  EXPECT_THAT(import(), ElementsAre("import-no-uv"));
  EXPECT_THAT(message(), HasSubstr("'Leaf'"));
  EXPECT_THAT(model_in(output()).meshes[0].positions, ElementsAre(is_at(0, 0, 0), is_at(100, 0, 0), is_at(0, 0, 200)));
}

TEST_F(Gltf, APictureGetsItsFactorItsCoordinatesAndItsGloss) {
  scene.primitive()["attributes"]["TEXCOORD_1"] = scene.numbers(2, {1, 1, 1, 1, 1, 1});
  paint("My Skin.png.001", {255, 255, 0, 255}, R"({"pbrMetallicRoughness": {"baseColorFactor": [0, 1, 1, 1],
    "baseColorTexture": {"texCoord": 1, "extensions": {"KHR_texture_transform": {"offset": [1, 0], "scale": [2, 4]}}}}})"_json);
  paint("gloss", {68, 68, 68, 255},
        R"({"extensions": {"KHR_materials_clearcoat": {"clearcoatTexture": {"index": 1}}}})"_json);
  const Model model = imported();
  EXPECT_EQ(model.meshes[0].uv0[0], vec2(3, 4));
  EXPECT_FALSE(model.materials[0].has_opacity_map);
  EXPECT_EQ(model.textures[0].path, "d:/ymir work/item/my_skin.dds");
  EXPECT_THAT(first_texel("my_skin.dds"), ElementsAre(0, 255, 0, 68));
}

TEST_F(Gltf, ACutoffIsBakedIntoTheAlphaSinceTheGameCutsOnlyAtZero) {
  paint("leaf", {255, 255, 255, 100}, {{"alphaMode", "MASK"}});
  EXPECT_TRUE(imported().materials[0].has_opacity_map);
  EXPECT_EQ(first_texel("leaf.dds")[3], 0);
}

TEST_F(Gltf, TexturePathsComeFromTheFlags) {
  paint("leaf", {255, 0, 0, 255});
  EXPECT_THAT(import({"--texture-folder", "d:/ymir work/tree/"}), IsEmpty());
  EXPECT_EQ(report["textures"], json{"d:/ymir work/tree/leaf.dds"});
  EXPECT_THAT(import({"--texture", "bark=x.dds"}), ElementsAre("gr2-unknown-part"));
  EXPECT_THAT(message(), HasSubstr("leaf.dds"));
  EXPECT_THAT(import({"--texture", "Leaf.png=d:/ymir work/oak.dds"}), IsEmpty());
  EXPECT_EQ(report["textures"], json{"d:/ymir work/oak.dds"});
  EXPECT_THAT(first_texel("oak.dds"), ElementsAre(255, 0, 0, 255));
  EXPECT_THAT(import({"--texture", "leaf"}), ElementsAre("usage"));
}

TEST_F(Gltf, APicturesNameNeverLeadsOutOfTheOutputFolder) {
  paint("../../evil", {255, 0, 0, 255});
  imported();
  EXPECT_EQ(report["files"], (json{to_text(output()), to_text(output("evil.dds"))}));
}

TEST_F(Gltf, WhatTheGameCannotHoldIsNamed) {
  scene.primitive()["attributes"]["COLOR_0"] = 0;
  scene.primitive()["targets"] = json::array({{{"POSITION", 0}}});
  scene.root["meshes"][0]["weights"] = {0.5};
  scene.root["meshes"][0]["primitives"].push_back({{"mode", 1}, {"attributes", {{"POSITION", 0}}}});
  EXPECT_THAT(import(), ElementsAre("import-dropped", "import-dropped", "import-dropped"));
  EXPECT_THAT(message(), HasSubstr("'Leaf' has vertex colours"));
  EXPECT_THAT(model_in(output()).meshes[0].positions[1], is_at(150, 0, 0));
}

TEST_F(Gltf, AWrongScaleIsNamed) {
  const std::vector<std::string> like = like_itself();
  scene.root["nodes"][0]["scale"] = {100, 100, 100};
  EXPECT_THAT(import(), ElementsAre("import-scale"));
  scene.root["nodes"][0]["scale"] = {0.1, 0.1, 0.1};
  EXPECT_THAT(import(like), ElementsAre("import-scale"));
  EXPECT_THAT(message(), HasSubstr("0.1 m long, and the original 1 m"));
}

TEST_F(Gltf, AnUnknownBoneIsRefusedOnlyIfItHasWeights) {
  add_skin();
  const std::vector<std::string> like = like_itself();
  scene.root["nodes"][2]["name"] = "Head.001";
  EXPECT_THAT(import(like), ElementsAre("import-unknown-bone"));
  EXPECT_THAT(message(), testing::AllOf(HasSubstr("'Head.001'"), HasSubstr("did you mean Head?")));
  EXPECT_FALSE(std::filesystem::exists(output()));
  scene.primitive()["attributes"]["JOINTS_0"] = scene.numbers<uint8_t>(4, Bytes(12));
  EXPECT_THAT(import(like), IsEmpty());
  EXPECT_EQ(model_in(output()).skeleton.bones.at(1).name, "Head");
}

TEST_F(Gltf, MovedBonesAndVerticesWithNoWeightAreNamed) {
  add_skin();
  const std::vector<std::string> like = like_itself();
  scene.root["nodes"][1]["translation"] = {0.1, 0, 0};
  scene.primitive()["attributes"]["WEIGHTS_0"] = scene.numbers(4, {0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
  EXPECT_THAT(import(like), ElementsAre("import-moved-bones", "import-no-weights"));
}

TEST_F(Gltf, AFileThatShowsAPoseStillGivesItsBindPose) {
  add_skin();
  scene.root["nodes"][2]["translation"] = {0, 1, 5};
  EXPECT_THAT(corners()[2], is_at(0, 0, 100));
  EXPECT_THAT(rest_pose(model_in(output())).at(1)[3], is_at(0, 0, 100));
}

TEST_F(Gltf, AnArmaturesScaleGoesIntoTheVerticesAndNotIntoTheBones) {
  add_skin();
  scene.add("nodes", {{"children", {1}}, {"scale", {2, 2, 2}}});
  animate(2, "translation", {0, 1}, {0, 1, 0, 0, 2, 0});
  EXPECT_THAT(corners()[2], is_at(0, 0, 200));
  EXPECT_NEAR(glm::determinant(rest_pose(model_in(output())).at(1)), 1, 1e-5);
  EXPECT_THAT(played({0.5}), ElementsAre(is_at(0, 0, 300)));
}

TEST_F(Gltf, EachInterpolationIsPlayedAndAClipStartsAtItsFirstKey) {
  animate(0, "translation", {2, 3, 4}, {0, 0, 0, 1, 0, 0, 0, 0, 0}, "STEP");
  EXPECT_THAT(played({0.99, 1.01}), ElementsAre(is_at(0, 0, 0), is_at(100, 0, 0)));
  animate(0, "translation", {0, 2}, {0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0}, "CUBICSPLINE");
  EXPECT_THAT(played({0.5}), ElementsAre(is_at(15.625, 0, 28.125)));
  add_skin();
  animate(1, "rotation", {0, 1}, {0, 0, 0, 1, 0, 0, -0.70710678, -0.70710678});
  EXPECT_THAT(played({1.0f / 3}), ElementsAre(is_at(-50, 0, 86.6025)));
}

TEST_F(Gltf, TheSteadyTravelOfACycleLeavesItsKeys) {
  add_skin();
  animate(1, "translation", {0, 1}, {0, 0, 0, 0, 0, 2});
  EXPECT_THAT(played({0.5}), ElementsAre(is_at(0, 0, 100)));
  EXPECT_THAT(clip_in(output()).groups[0].loop_translation, is_at(0, -200, 0));
  animate(1, "translation", {0, 1}, {0, 0, 0, 0, -1, 2});  // A fall is no cycle.
  EXPECT_THAT(played({0.5}), ElementsAre(is_at(0, -100, 50)));
}

TEST_F(Gltf, AnUnknownClipIsRefusedWithTheNamesOfTheOthers) {
  animate(0, "translation", {0, 1}, {0, 0, 0, 0, 0, 2});
  EXPECT_THAT(import({"--clip", "dance"}), ElementsAre("import-unknown-clip"));
  EXPECT_THAT(message(), HasSubstr("it has act"));
}

TEST_F(Gltf, AClipIsFoundByTheLastPartOfItsNameOrWithoutBlendersEnding) {
  animate(0, "translation", {0, 1}, {0, 0, 0, 0, 0, 2});
  json animation = scene.root["animations"][0];
  for (const char* name : {"general/wait_1", "general/wait", "run_Armature"}) {
    animation["name"] = name;
    scene.add("animations", animation);
  }
  import({"--clip", "wait"});
  EXPECT_EQ(report["clips"][0]["name"], "general/wait");
  import({"--clip", "run"});
  EXPECT_EQ(report["clips"][0]["name"], "run_Armature");
}

TEST_F(Gltf, NothingOutsideItsFolderIsRead) {
  scene.save(folder / "scene.gltf");
  scene.save(input());
  std::filesystem::create_symlink(folder / "scene data.bin", folder / "in/link.bin");
  const std::string whole = to_text(folder / "scene data.bin");
  for (const std::string& uri :
       std::vector<std::string>{"../scene data.bin", "%2E%2E/scene data.bin", "..\\scene data.bin",
                                "a/../../scene data.bin", "link.bin", whole, "file://" + whole}) {
    scene.root["buffers"][0] = {{"uri", uri}, {"byteLength", scene.buffer.size()}};
    EXPECT_THAT(import(), ElementsAre("gltf-outside-folder")) << uri;
  }
  scene.root["buffers"][0]["uri"] = "./a/../Scene Data.BIN";
  EXPECT_THAT(import(), IsEmpty());
}

TEST_F(Gltf, AMissingPictureIsAWarningAndItsPathIsKept) {
  paint("leaf", {0, 0, 0, 255});
  scene.root["images"][0] = {{"uri", "gone.png"}};
  EXPECT_THAT(import(), ElementsAre("import-bad-picture"));
  EXPECT_EQ(report["textures"], json{"d:/ymir work/item/gone.dds"});
}

TEST_F(Gltf, AFaultIsRefusedWithItsPlace) {
  add_skin();
  animate(2, "translation", {0, 1}, {0, 1, 0, 0, 2, 0});
  const size_t far_indices = scene.numbers<uint8_t>(1, {0, 1, 3});
  const size_t falling = scene.numbers(1, {1, 0});
  const size_t endless = scene.numbers(3, std::vector(9, std::numeric_limits<float>::infinity()));
  const json sound = scene.root;
  const std::vector<std::tuple<std::string, json, std::string, std::string>> faults{
      {"/asset/version", "1.0", "gltf-not-gltf", "glTF 1.0"},
      {"/extensionsRequired", {"KHR_draco_mesh_compression"}, "gltf-extension", "KHR_draco"},
      {"/accessors/0/count", 4, "gltf-corrupt", "accessors[0] reaches past"},
      {"/accessors/0/count", 4'000'000'000, "gltf-over-limit", "numbers"},
      {"/accessors/0/type", "VEC2", "gltf-corrupt", "POSITION"},
      {"/bufferViews/0/byteOffset", 100000, "gltf-corrupt", "bufferViews[0]"},
      {"/meshes/0/primitives/0/indices", far_indices, "gltf-corrupt", "primitives[0].indices"},
      {"/meshes/0/primitives/0/attributes/NORMAL", endless, "gltf-corrupt", "not finite"},
      {"/nodes/0/mesh", 7, "gltf-corrupt", "nodes[0].mesh"},
      {"/nodes/0/scale", "big", "gltf-corrupt", "nodes[0].scale"},
      {"/nodes/2/children", {1}, "gltf-corrupt", "its own ancestor"},
      {"/skins/0/joints", {1}, "gltf-corrupt", "joint 1"},
      {"/animations/0/samplers/0/input", falling, "gltf-corrupt", "samplers[0]"},
      {"/extras", json::parse(std::string(70, '[') + std::string(70, ']')), "gltf-over-limit", "nested"},
      {"/nodes", std::vector(16385, json::object()), "gltf-over-limit", "nodes"},
      {"/meshes/0/primitives/0/mode", 0, "import-nothing", "no triangles"}};
  for (const auto& [place, value, code, words] : faults) {
    scene.root = sound;
    scene.root[json::json_pointer(place)] = value;
    EXPECT_THAT(import(), ElementsAre(code)) << place;
    EXPECT_THAT(message(), HasSubstr(words)) << place;
  }
  EXPECT_FALSE(std::filesystem::exists(output()));
}

TEST_F(Gltf, ReplacesItsOwnPicturesAndNobodyElses) {
  paint("Untitled", {255, 0, 0, 255});
  imported();
  paint("Untitled", {0, 0, 255, 255}, {{"pbrMetallicRoughness", {{"baseColorTexture", {{"index", 1}}}}}});
  imported();
  EXPECT_EQ(first_texel("untitled.dds"), (Bytes{0, 0, 255, 255}));

  const Bytes picture = read_bytes(output("untitled.dds"));
  EXPECT_THAT(codes_in(run_import(input(), output("alike.gr2"))), IsEmpty());
  scene.root["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["index"] = 0;
  scene.save(input());
  EXPECT_THAT(codes_in(run_import(input(), output("another.gr2"))), ElementsAre("import-texture-path"));
  EXPECT_EQ(read_bytes(output("untitled.dds")), picture);
  write_text(output("untitled.dds"), "the user's");
  EXPECT_THAT(import(), ElementsAre("import-texture-path"));
  EXPECT_EQ(read_text(output("untitled.dds")), "the user's");
}

TEST_F(Gltf, KoreanPictureNamesStayApart) {
  paint("갑옷", {255, 0, 0, 255});
  const std::string first = imported().textures.at(0).path;
  scene.root["images"][0]["name"] = "투구";
  EXPECT_NE(imported().textures.at(0).path, first);
}

TEST_F(Gltf, AWholeOldPathIsFoundThoughTheOthersMove) {
  paint("skin", {255, 0, 0, 255});
  EXPECT_THAT(import({"--texture-folder", "d:/ymir work/pc", "--texture", "d:/ymir work/item/skin.dds=d:/x/y.dds"}),
              IsEmpty());
  EXPECT_EQ(report["textures"], json{"d:/x/y.dds"});
}

TEST_F(Gltf, AClipNamesTheMovingBonesThatTheOriginalLacks) {
  add_skin();
  imported();
  scene.root["nodes"][2]["name"] = "mixamorig:Head";
  const json sampler{{"input", scene.numbers(1, {0, 1})}, {"output", scene.numbers(3, {0, 1, 0, 0, 2, 0})}};
  const json channel{{"sampler", 0}, {"target", {{"node", 2}, {"path", "translation"}}}};
  scene.add("animations",
            {{"name", "nod"}, {"samplers", json::array({sampler})}, {"channels", json::array({channel})}});
  scene.save(input());
  report = run_import(input(), output("nod.gr2"), {"--like", to_text(output()), "--clip", "nod"});
  EXPECT_THAT(codes_in(report), testing::Contains("import-unknown-bone"));
  EXPECT_THAT(report.dump(), HasSubstr("mixamorig:Head"));
}

}  // namespace
}  // namespace granary::test
