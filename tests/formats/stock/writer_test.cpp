#include "formats/granny/writer.hpp"

#include "asset/pose.hpp"
#include "asset/spline.hpp"
#include "formats/granny/codes.hpp"
#include "formats/granny/reader.hpp"
#include "formats/granny/stock.hpp"
#include "sample/shapes.hpp"
#include "support/checks.hpp"

namespace granary::granny {
namespace {

using test::must;
using testing::ElementsAre;

Document read_back(std::span<const Model> models, std::span<const Clip> clips = {}) {
  Diagnostics warnings;
  Document document = must(read_document(must(write_granny(models, clips, "D:\\Ymir Work\\toy.scene")), warnings));
  EXPECT_THAT(warnings, testing::IsEmpty());
  return document;
}

Model round_trip(const Model& model) {
  Diagnostics warnings;
  return make_models(read_back({&model, 1}), Rules::Guess, warnings).at(0);
}

// Two triangles with every stream of a skinned mesh, on a sheared skeleton.
Model toy_model() {
  Model model{.name = "toy", .placement{{1, 2, 3}, {0.5f, 0.5f, -0.5f, 0.5f}}};
  model.skeleton.bones = {{"root", kNoBone, {}, mat4(2)},
                          {"팔", 0, {{4, 5, 6}, {0, 1, 0, 0}, {1, 2, 3, 4, 5, 6, 7, 8, 9}}, sample::frame({7, 8, 9})}};
  sample::add_material(model, "plain", "ymir work/a.dds");
  sample::add_material(model, "leaf", "ymir work/b.dds");
  model.materials[1].has_opacity_map = model.materials[1].two_sided = true;
  model.meshes.push_back({.name = "quad",
                          .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}},
                          .normals = std::vector(4, vec3(0, 0, 1)),
                          .uv0 = {{0, 0}, {1, 0}, {0, 1}, {1, 1}},
                          .influences = std::vector(4, Influences{{1, 0}, {0.8f, 0.2f, 0, 0}}),
                          .indices = {0, 1, 2, 2, 1, 3},
                          .groups = {{0, 0, 1}, {1, 1, 1}},
                          .bindings = {"root", "팔"}});
  return model;
}

// The same with all that the game cannot hold.
Model rich_model() {
  Model model = toy_model();
  Mesh& mesh = model.meshes[0];
  mesh.uv1.assign(4, vec2(0.25f, 0.75f));
  mesh.colours.assign(4, vec4(1, 0.5f, 0.25f, 1));
  mesh.morph_targets = {{"smile", std::vector(4, vec3(0, 0, 2))}};
  return model;
}

Model fitted(Model model, Diagnostics& warnings) {
  const Document document = must(read_document(must(write_stock({std::move(model)}, {}, "", warnings)), warnings));
  return make_models(document, Rules::Guess, warnings).at(0);
}

// The posed corners of each material's triangles, in order.
std::map<std::string, std::vector<vec3>> corners_of(const Model& model) {
  std::map<std::string, std::vector<vec3>> corners;
  for (const Mesh& mesh : model.meshes) {
    const std::vector<mat4> skin = skin_matrices(mesh, model.skeleton, rest_pose(model));
    for (const TriangleGroup& group : mesh.groups) {
      for (const uint32_t i :
           std::span(mesh.indices).subspan(size_t{3} * group.first_triangle, size_t{3} * group.triangle_count)) {
        corners[model.materials[group.material].name].push_back(
            transform_point(vertex_matrix(mesh, skin, i), mesh.positions[i]));
      }
    }
  }
  return corners;
}

TEST(GrannyWriter, KeepsSkeletons) {
  const Model source = toy_model(), read = round_trip(source);
  EXPECT_TRUE(read.is_metin2);
  EXPECT_EQ(to_matrix(read.placement), to_matrix(source.placement));
  ASSERT_EQ(read.skeleton.bones.size(), 2u);
  for (size_t i = 0; i < 2; ++i) {
    const Bone &bone = read.skeleton.bones[i], &expected = source.skeleton.bones[i];
    EXPECT_EQ(std::pair(bone.name, bone.parent), std::pair(expected.name, expected.parent));
    EXPECT_EQ(to_matrix(bone.rest), to_matrix(expected.rest));
  }
  EXPECT_EQ(read.skeleton.bones[1].inverse_bind, source.skeleton.bones[1].inverse_bind);
}

TEST(GrannyWriter, KeepsEveryVertexStream) {
  const Mesh source = toy_model().meshes[0], read = round_trip(toy_model()).meshes.at(0);
  EXPECT_TRUE(read.positions == source.positions && read.normals == source.normals);
  EXPECT_TRUE(read.uv0 == source.uv0);
  EXPECT_EQ(read.indices, source.indices);
  EXPECT_EQ(read.bindings, source.bindings);
  EXPECT_EQ(read.influences.at(3).bindings, source.influences[3].bindings);
  EXPECT_NEAR(read.influences[3].weights[0], 0.8f, 1e-6f);
}

TEST(GrannyWriter, DropsWhatTheGameCannotHoldOnlyWithAWarning) {
  const Model model = rich_model();
  EXPECT_EQ(test::code_of(write_granny({&model, 1}, {}, "")), kCannotWrite.id);
  Diagnostics warnings;
  const Mesh read = fitted(model, warnings).meshes.at(0);
  EXPECT_THAT(test::codes_of(warnings), ElementsAre(kDroppedColours.id, kDroppedMorphs.id, kDroppedUvMap.id));
  EXPECT_TRUE(read.colours.empty() && read.morph_targets.empty() && read.uv1.empty());
}

TEST(GrannyWriter, KeepsTheFourGreatestOfEightWeightsInFallingOrder) {
  Model model = toy_model();
  Mesh& mesh = model.meshes[0];
  for (const char* name : {"c", "d", "e"}) model.skeleton.bones.push_back({.name = mesh.bindings.emplace_back(name)});
  mesh.influences.assign(4, {{0, 1, 2, 3}, {0.1f, 0.05f, 0.2f, 0.25f}});
  mesh.more_influences.assign(4, {{4}, {0.4f, 0, 0, 0}});
  Diagnostics warnings;
  const Influences read = fitted(model, warnings).meshes.at(0).influences.at(2);
  EXPECT_THAT(test::codes_of(warnings), ElementsAre(kDroppedWeights.id));
  EXPECT_THAT(read.bindings, ElementsAre(4, 3, 2, 0));
  EXPECT_NEAR(read.weights[0], 0.4f / 0.95f, 1.0f / 255);
}

TEST(GrannyWriter, SplitsAMeshOfTooManyVerticesOrBonesAndLosesNoTriangle) {
  for (const auto& [vertices, bones] : {std::pair(90'000U, 2U), {3'000U, 600U}}) {
    Model model = toy_model();
    model.placement = {};
    model.skeleton.bones.clear();
    Mesh& mesh = model.meshes[0] = {.name = "large", .groups = {{0, 0, 10}, {1, 10, vertices / 3 - 10}}};
    for (uint32_t i = 0; i < bones; ++i) {
      const Transform rest{.position = vec3(0, 0, i)};
      model.skeleton.bones.push_back({.name = mesh.bindings.emplace_back(std::to_string(i)), .rest = rest});
    }
    for (uint32_t i = 0; i < vertices; ++i) {
      mesh.positions.emplace_back(i % 7, i / 7, 0);
      mesh.influences.push_back({{static_cast<uint16_t>(i * bones / vertices)}, {1, 0, 0, 0}});
      mesh.indices.push_back(i);
    }
    Diagnostics warnings;
    const Model read = fitted(model, warnings);
    EXPECT_EQ(warnings.at(0).code, kSplitMesh.id);
    EXPECT_EQ(read.meshes.size(), bones == 2 ? 2 : 3);
    EXPECT_TRUE(corners_of(read) == corners_of(model));
    mesh.groups.clear();
    EXPECT_EQ(corners_of(fitted(model, warnings)).at("").size(), vertices);
  }
}

TEST(GrannyWriter, GivesEveryMeshTheBonesAndGroupsOfAStockOneWithoutMovingIt) {
  Model model = toy_model();
  model.skeleton.bones[0].inverse_bind = mat4(mat3(2));
  model.meshes.resize(4, model.meshes[0]);
  model.meshes[0].groups = {{1, 0, 1}, {0, 1, 1}};
  model.meshes[1].bindings = {"root", "no such bone"};
  model.meshes[2].influences.assign(4, {{}, {1, 0, 0, 0}});
  model.meshes[2].bindings = {"팔"};
  model.meshes[3].influences.clear();
  model.meshes[3].bindings.clear();
  const Model read = round_trip(model);
  for (const auto& [material, corners] : corners_of(model)) {
    // A weight comes back as a 255th, which is not the very same float.
    const auto is_near = [](vec3 a, vec3 b) { return glm::distance(a, b) < 1e-4f; };
    EXPECT_TRUE(std::ranges::equal(corners_of(read).at(material), corners, is_near)) << material;
  }
  EXPECT_EQ(read.materials[read.meshes[0].groups.at(0).material].name, "plain");
  for (const Mesh& mesh : read.meshes) {
    EXPECT_EQ(mesh.bindings.size(), mesh.influences.empty() ? 1 : 2);
    for (const std::string& name : mesh.bindings) EXPECT_NE(find_bone(read.skeleton, name), kNoBone) << name;
  }
}

TEST(GrannyWriter, SpellsKoreanAsTheGameDoes) {
  const Model model = toy_model();
  const Bytes file = must(write_granny({&model, 1}, {}, ""));
  EXPECT_TRUE(as_text(file).contains("\xC6\xC8"));
  EXPECT_FALSE(as_text(file).contains("팔"));
}

TEST(GrannyWriter, TurnsCubicCurvesIntoKeysThatFollowThem) {
  const Curve cubic{3, {0, 0.3f, 0.5f, 1}, {0, 0, 0, 40, -10, 5, -30, 20, 5, 10, 10, 10}};
  const Clip source{.name = "swing", .duration = 1, .groups = {{.tracks = {{"b", cubic}, {"a"}}}}};
  EXPECT_EQ(test::code_of(write_granny({}, {&source, 1}, "")), kCannotWrite.id);
  Diagnostics warnings;
  const Track read = must(read_document(must(write_stock({}, {source}, "", warnings)), warnings))
                         .clips.at(0)
                         .groups.at(0)
                         .tracks.at(1);
  EXPECT_EQ(read.position.degree, 1);
  for (int step = 0; step <= 200; ++step) {
    const float time = static_cast<float>(step) / 200;
    EXPECT_LT(glm::distance(sample_track(read, time).position, sample_track(source.groups[0].tracks[0], time).position),
              0.02f);
  }
}

TEST(GrannyWriter, ChangesATexturesPathByItsWholePathOrItsFileName) {
  const Model model = toy_model();
  const Bytes file = must(write_granny({&model, 1}, {}, ""));
  Diagnostics warnings;
  const ConvertOptions swap{.textures = {{"A.DDS", "d:/x/b.dds"}, {"d:/ymir work/b.dds", "d:/x/a.dds"}}};
  const Document read = must(read_document(must(convert_to_stock(file, swap, warnings)), warnings));
  EXPECT_EQ(std::pair(read.textures.at(0).path, read.textures.at(1).path),
            std::pair(std::string("d:/x/b.dds"), std::string("d:/x/a.dds")));
  EXPECT_THAT(convert_to_stock(file, {.textures = {{"c.dds", "d.dds"}}}, warnings).error().message,
              testing::HasSubstr("it has D:"));
  EXPECT_EQ(test::code_of(convert_to_stock(file, {.clip = "run"}, warnings)), kUnknownPart.id);
}

TEST(GrannyWriter, KeepsMaterialFlagsAndLightmaps) {
  Model source = toy_model();
  source.meshes[0].influences.clear();
  source.meshes[0].uv1.assign(4, vec2(0.25f, 0.75f));
  source.materials[0].stages.push_back({.texture = 1, .uv = UvSource::Uv1});
  const Model read = round_trip(source);
  EXPECT_TRUE(read.meshes.at(0).uv1 == source.meshes[0].uv1);
  ASSERT_EQ(read.materials.size(), 2u);
  const Material &lit = read.materials[0], &leaf = read.materials[1];
  EXPECT_FALSE(lit.has_opacity_map || lit.two_sided);
  EXPECT_TRUE(leaf.has_opacity_map && leaf.two_sided);
  EXPECT_EQ(read.textures.at(lit.stages.at(0).texture).path, "D:\\Ymir Work\\a.dds");
  EXPECT_EQ(read.textures.at(lit.stages.at(1).texture).path, "D:\\Ymir Work\\b.dds");
  EXPECT_EQ(leaf.stages[0].texture, lit.stages[1].texture);
}

TEST(GrannyWriter, KeepsClips) {
  const Curve moving{2, {0, 1, 2}, {1, 2, 3, 4, 5, 6, 7, 8, 9}}, sheared{0, {0}, moving.controls};
  const Clip source{"wave",
                    2,
                    0.25f,
                    {{.name = "toy",
                      .tracks = {{"root", moving, {}, sheared}},
                      .marks = {{1.5f, "step"}},
                      .loop_translation{0, -9, 0},
                      .scalars = {{"smile", {1, {0, 2}, {0, 1}}}}}}};
  const Clip read = read_back({}, {&source, 1}).clips.at(0);
  EXPECT_EQ(std::tuple(read.name, read.duration, read.time_step), std::tuple("wave", 2, 0.25f));
  const TrackGroup& group = read.groups.at(0);
  const Track& track = group.tracks.at(0);
  EXPECT_EQ(std::tie(track.position.degree, track.position.knots, track.position.controls),
            std::tie(moving.degree, moving.knots, moving.controls));
  EXPECT_TRUE(track.orientation.knots.empty());
  EXPECT_EQ(track.scale_shear.controls, sheared.controls);
  EXPECT_EQ(group.loop_translation, vec3(0, -9, 0));
  EXPECT_EQ(group.marks.at(0).text, "step");
  EXPECT_THAT(group.scalars.at(0).value.controls, ElementsAre(0, 1));
}

TEST(GrannyWriter, WritesEmptyThings) {
  EXPECT_TRUE(read_back({}).models.empty());
  const std::array models{Model{.name = "a", .meshes = {Mesh{}}}, Model{.name = "b"}};
  EXPECT_EQ(read_back(models).models.size(), 2u);
}

// The message of the refusal.
std::string refusal(std::span<const Model> models, std::span<const Clip> clips = {}) {
  const Result<Bytes> file = write_granny(models, clips, "");
  EXPECT_EQ(test::code_of(file), kCannotWrite.id);
  return file ? "" : file.error().message;
}

TEST(GrannyWriter, TakesASkinOf256BonesAndRefusesOneMore) {
  Model model = toy_model();
  Mesh& mesh = model.meshes[0];
  while (mesh.bindings.size() < 256) {
    mesh.bindings.push_back(fmt::format("bone {}", mesh.bindings.size()));
    model.skeleton.bones.push_back({.name = mesh.bindings.back(), .parent = 0});
  }
  mesh.influences[3].bindings[0] = 255;
  EXPECT_EQ(round_trip(model).meshes.at(0).influences.at(3).bindings[0], 255);

  mesh.bindings.emplace_back("one more");
  mesh.influences[3].bindings[0] = 256;
  EXPECT_EQ(refusal({&model, 1}),
            R"(model "toy": mesh "quad": it follows 257 bones; the limit is 256, so split the mesh)");
}

TEST(GrannyWriter, RefusesAnUnsoundMeshAndSaysWhy) {
  const std::vector<std::pair<std::string, void (*)(Mesh&)>> faults{
      {"3 normals for 4", [](Mesh& mesh) { mesh.normals.pop_back(); }},
      {"3 texture coordinates", [](Mesh& mesh) { mesh.uv0.pop_back(); }},
      {"5 second texture coordinates", [](Mesh& mesh) { mesh.uv1.emplace_back(0); }},
      {"3 colours", [](Mesh& mesh) { mesh.colours.pop_back(); }},
      {"3 sets of weights", [](Mesh& mesh) { mesh.influences.pop_back(); }},
      {"1 second sets of weights", [](Mesh& mesh) { mesh.more_influences.emplace_back(); }},
      {"no first ones", [](Mesh& mesh) { mesh.influences.swap(mesh.more_influences); }},
      {"moves 3 of 4", [](Mesh& mesh) { mesh.morph_targets[0].positions.pop_back(); }},
      {"\"smile\": it has 1 normals", [](Mesh& mesh) { mesh.morph_targets[0].normals.emplace_back(0); }},
      {"vertex 2 follows bone 2", [](Mesh& mesh) { mesh.influences[2].bindings[0] = 2; }},
      {"vertex 2 follows bone 300", [](Mesh& mesh) { mesh.influences[2].bindings[3] = 300; }},
      {"negative weight", [](Mesh& mesh) { mesh.influences[1].weights = {1.5f, -0.5f, 0, 0}; }},
      {"add up to 2", [](Mesh& mesh) { mesh.influences[1].weights = vec4(0.5f); }},
      {"add up to nan", [](Mesh& mesh) { mesh.influences[1].weights.x = NAN; }},
      {"fewer than three corners", [](Mesh& mesh) { mesh.indices.pop_back(); }},
      {"uses vertex 4", [](Mesh& mesh) { mesh.indices[5] = 4; }},
      {"uses material 2", [](Mesh& mesh) { mesh.groups[0].material = 2; }},
      {"past the last triangle", [](Mesh& mesh) { mesh.groups[1].triangle_count = UINT32_MAX; }}};
  for (const auto& [words, spoil] : faults) {
    Model model = rich_model();
    spoil(model.meshes[0]);
    EXPECT_THAT(refusal({&model, 1}), testing::HasSubstr(words));
  }
}

TEST(GrannyWriter, RefusesUnsoundMaterialsAndBones) {
  const std::vector<std::pair<std::string, void (*)(Model&)>> faults{
      {"\"leaf\": it has no texture stage", [](Model& model) { model.materials[1].stages.clear(); }},
      {"uses texture 1", [](Model& model) { model.textures.pop_back(); }},
      {"uses texture -2", [](Model& model) { model.materials[0].stages.push_back({.texture = -2}); }},
      {"\"root\" does not come after", [](Model& model) { model.skeleton.bones[0].parent = 0; }}};
  for (const auto& [words, spoil] : faults) {
    Model model = toy_model();
    spoil(model);
    EXPECT_THAT(refusal({&model, 1}), testing::HasSubstr(words));
  }
}

TEST(GrannyWriter, RefusesCurvesThatCouldNotBeReadBack) {
  const Curve three_numbers{.knots = {0}, .controls = {1, 2, 3}};
  Clip clip{.name = "wave", .groups = {{.tracks = {{.name = "root", .orientation = three_numbers}}}}};
  EXPECT_EQ(refusal({}, {&clip, 1}), R"(clip "wave": track "root": a curve has 3 numbers for 1 keys of 4 each)");
  clip.groups = {{.scalars = {{.name = "smile", .value = {.degree = 4}}}}};
  EXPECT_THAT(refusal({}, {&clip, 1}), testing::HasSubstr("degree 4"));
}

}  // namespace
}  // namespace granary::granny
