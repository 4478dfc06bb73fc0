#include "formats/granny/writer.hpp"

#include "formats/granny/codes.hpp"
#include "formats/granny/reader.hpp"
#include "sample/shapes.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"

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

// Two triangles with every stream, on a sheared skeleton.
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
                          .uv1 = std::vector(4, vec2(0.25f, 0.75f)),
                          .colours = std::vector(4, vec4(1, 0.5f, 0.25f, 1)),
                          .influences = std::vector(4, Influences{{1, 0}, {0.8f, 0.2f, 0, 0}}),
                          .indices = {0, 1, 2, 2, 1, 3},
                          .groups = {{0, 0, 1}, {1, 1, 1}},
                          .bindings = {"root", "팔"},
                          .morph_targets = {{"smile", std::vector(4, vec3(0, 0, 2))}}});
  return model;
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
  EXPECT_TRUE(read.uv0 == source.uv0 && read.uv1 == source.uv1 && read.colours == source.colours);
  EXPECT_EQ(read.indices, source.indices);
  EXPECT_EQ(read.bindings, source.bindings);
  EXPECT_EQ(read.influences.at(3).bindings, source.influences[3].bindings);
  EXPECT_NEAR(read.influences[3].weights[0], 0.8f, 1e-6f);
  EXPECT_TRUE(read.morph_targets.at(0).positions == source.morph_targets[0].positions);
}

TEST(GrannyWriter, KeepsEightInfluences) {
  Model model = toy_model();
  Mesh& mesh = model.meshes[0];
  mesh.influences.assign(4, {{0, 1, 0, 1}, vec4(0.125f)});
  mesh.more_influences = mesh.influences;
  const Mesh read = round_trip(model).meshes.at(0);
  ASSERT_EQ(read.more_influences.size(), 4u);
  EXPECT_NEAR(read.more_influences[2].weights[3], 0.125f, 1.0f / 255);
}

TEST(GrannyWriter, KeepsMaterialFlagsAndLightmaps) {
  Model source = toy_model();
  source.materials[0].stages.push_back({.texture = 1, .uv = UvSource::Uv1});
  const Model read = round_trip(source);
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
    Model model = toy_model();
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

TEST(GrannyWriter, TakesWhatTheReaderGivesOfRealFiles) {
  REQUIRE_CORPUS();
  size_t written = 0;
  for (const Path& path : test::files_below(test::corpus("metin2/ymir work/pc"), ".gr2")) {
    Diagnostics ignored;
    const Document document = must(read_document(test::read_bytes(path), ignored));
    const Result<Bytes> file = write_granny(make_models(document, Rules::Metin2, ignored), document.clips, "");
    EXPECT_TRUE(file) << path << ": " << file.error().message;
    ++written;
  }
  EXPECT_GT(written, 100u);
}

}  // namespace
}  // namespace granary::granny
