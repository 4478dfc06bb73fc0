// Files as other games and faulty exporters write them.

#include <numbers>

#include <gmock/gmock.h>

#include "base/byte_writer.hpp"
#include "formats/granny/codes.hpp"
#include "scenes.hpp"
#include "support/paths.hpp"

namespace granary::granny::build {
namespace {

using test::code_of;
using test::codes_of;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

Thing mesh_of(std::vector<Thing> vertices, const std::vector<double>& indices, std::vector<Thing> groups = {}) {
  return thing({text("Name", "odd"), bound_to({"a", "b", "c"}),
                reference("PrimaryVertexData", thing({holding("Vertices", Kind::VariantArray, std::move(vertices))})),
                reference("PrimaryTopology", thing({array("Groups", std::move(groups)),
                                                    number_array("Indices16", Kind::Int16, indices)}))});
}

Thing mesh_of_bytes(ByteView stream) {
  std::vector<Thing> bytes;
  for (const double byte : stream) bytes.push_back(thing({numbers("FD", Kind::UInt8, {byte})}));
  return mesh_of(std::move(bytes), {0, 1, 4});
}

// A block of four vertices on bone 2, then one vertex between bones 0 and 1.
Bytes packed_stream() {
  ByteWriter writer;
  writer.write(std::array<uint32_t, 16>{0xFDABCD01, 212, 0, 5, 1, 16, 1, 112, 1, 32, 4, 3});
  writer.write(std::array<uint32_t, 4>{1, 2});
  writer.write(std::array<float, 12>{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12});
  for (int i = 0; i < 8; ++i) writer.write(std::array<uint8_t, 4>{63, 0, 63, 255});
  writer.write(std::array<float, 8>{0, 0, 0.25f, 0.5f});
  writer.write(vec3(-1, -2, -3));
  writer.write(std::array<uint8_t, 12>{204, 51, 1, 0, 127, 63, 63, 255});
  writer.write(vec2(1, 0.75f));
  return writer.take();
}

Result<Document> try_read(const Thing& root, Diagnostics& warnings) { return read_document(file_of(root), warnings); }

TEST(PackedVertices, AreReadWithTheirBones) {
  const Mesh mesh = read(scene_of_mesh(mesh_of_bytes(packed_stream()))).meshes.at(0).mesh;
  EXPECT_THAT(mesh.positions,
              ElementsAre(vec3(1, 5, 9), vec3(2, 6, 10), vec3(3, 7, 11), vec3(4, 8, 12), vec3(-1, -2, -3)));
  EXPECT_EQ(mesh.uv0.at(1), vec2(0.25f, 0.5f));
  EXPECT_EQ(mesh.uv0.at(4), vec2(1, 0.75f));
  EXPECT_LT(mesh.normals.at(0).y, -0.99f);
  EXPECT_GT(mesh.normals.at(4).x, 0.99f);
  EXPECT_EQ(mesh.influences.at(3).bindings[0], 2);
  EXPECT_THAT(mesh.influences.at(4).bindings, ElementsAre(1, 0, 0, 0));
  EXPECT_FLOAT_EQ(mesh.influences[4].weights[0], 0.8f);
}

TEST(PackedVertices, AreCorruptIfCutAnywhere) {
  const Bytes stream = packed_stream();
  Diagnostics warnings;
  for (size_t size = 4; size < stream.size(); size += 3) {
    EXPECT_EQ(code_of(try_read(scene_of_mesh(mesh_of_bytes(ByteView(stream).first(size))), warnings)), kCorrupt.id);
  }
}

// The stored normals are independent of the positions and of the triangles, so all three must be right to agree.
TEST(PackedVertices, OfARealFileHaveNormalsThatAgreeWithTheirFaces) {
  const Path file = test::shared_folder() / "cases/real/packed-vertices/pig_low.gr2";
  if (!std::filesystem::exists(file)) GTEST_SKIP() << "no corpus with " << file;
  Diagnostics warnings;
  const Mesh mesh = test::must(read_document(test::read_bytes(file), warnings)).meshes.at(0).mesh;
  ASSERT_EQ(mesh.indices.size(), 3 * 156);
  EXPECT_TRUE(warnings.empty());
  // So coarse a mesh has normals far from its faces', but on one side of them. Misread ones would split evenly.
  int in_front = 0;
  for (size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto corner = [&](size_t k) { return mesh.positions[mesh.indices[i + k]]; };
    const vec3 face = glm::normalize(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
    const auto normal = [&](size_t k) { return mesh.normals[mesh.indices[i + k]]; };
    if (glm::dot(face, normal(0) + normal(1) + normal(2)) > 0) ++in_front;
  }
  EXPECT_GT(in_front, 140);
}

TEST(UnknownVertices, AreAWarningBesideOtherMeshesAndElseUnsupported) {
  const Thing unknown = mesh_of_bytes(Bytes(40, 7));
  const Thing plain = mesh_of(std::vector(3, thing({reals("Position", {1, 2, 3})})), {0, 1, 2});
  Diagnostics warnings;
  const Result<Document> alone = try_read(scene_of_mesh(unknown), warnings);
  ASSERT_EQ(code_of(alone), kVertexLayout.id);
  EXPECT_TRUE(alone.error().unsupported);
  EXPECT_EQ(read(thing({list("Meshes", {unknown, plain})}), warnings).meshes.size(), 2U);
  EXPECT_THAT(codes_of(warnings), ElementsAre(kVertexLayout.id));
}

TEST(LostVertices, TakeTheirTrianglesWithThemAndWidenNoBounds) {
  const auto vertex = [](double x, double y, double bone) {
    return thing({reals("Position", {x, y, 9}), numbers("BoneIndices", Kind::UInt8, {bone})});
  };
  const auto group = [](int first, int count) {
    return thing({integer("TriFirst", first), integer("TriCount", count)});
  };
  const Thing mesh =
      mesh_of({vertex(NAN, 0, 0), vertex(1, 1, 2), vertex(2, 1, 2), vertex(1, 2, 2), vertex(1, INFINITY, 1)},
              {0, 1, 2, 4, 2, 1, 1, 2, 3}, {group(0, 1), group(1, 2)});
  Diagnostics warnings;
  const Mesh left = make_models(read(scene_of_mesh(mesh), warnings), Rules::Guess, warnings).at(0).meshes.at(0);
  EXPECT_THAT(left.indices, ElementsAre(1, 2, 3));
  ASSERT_EQ(left.groups.size(), 1U);
  EXPECT_EQ(left.groups[0].first_triangle, 0U);
  EXPECT_EQ(left.groups[0].triangle_count, 1U);
  for (const size_t lost : {0, 4}) {
    EXPECT_EQ(left.positions.at(lost), vec3(1, 1, 9));
    EXPECT_EQ(left.influences.at(lost).bindings[0], 2);
  }
  ASSERT_THAT(codes_of(warnings), ElementsAre(kRepaired.id));
  EXPECT_THAT(warnings[0].message, HasSubstr("2 triangles are left out"));
}

TEST(LostVertices, OfAMorphTargetStayWhereTheyAre) {
  const Thing target = thing({text("ScalarName", "smile"), reference("VertexData", triangle_vertices({}, NAN))});
  const Thing mesh = mesh_of(std::vector(3, thing({reals("Position", {0, 0, 50})})), {0, 1, 2});
  mesh->push_back(array("MorphTargets", {target}));
  Diagnostics warnings;
  const Mesh morphed = read(scene_of_mesh(mesh), warnings).meshes.at(0).mesh;
  EXPECT_THAT(morphed.morph_targets.at(0).positions, Each(testing::Field(&vec3::z, 0)));
  EXPECT_THAT(codes_of(warnings), ElementsAre(kRepaired.id));
}

TEST(StringDatabases, AreUnsupportedOnlyIfTheNamesAreReallyGone) {
  const auto with_database = [](const Thing& root) {
    Bytes file = file_of(root);
    file.at(88) = 2;
    Diagnostics warnings;
    return read_document(file, warnings);
  };
  const Thing nameless = thing({list("", {triangle_mesh()})});
  ASSERT_EQ(code_of(with_database(nameless)), kStringDatabase.id);
  EXPECT_TRUE(with_database(nameless).error().unsupported);
  EXPECT_EQ(code_of(with_database(scene_of_mesh(triangle_mesh()))), "ok");
  Diagnostics warnings;
  EXPECT_EQ(code_of(try_read(nameless, warnings)), kCorrupt.id);
}

Field strings(std::string name, const std::vector<std::string>& values) {
  Field field = array(std::move(name), {});
  for (const std::string& value : values) field.things.push_back(thing({text("String", value)}));
  return field;
}

std::string texture_of_shader(std::vector<Field> parameters) {
  parameters.push_back(text("ShaderSet", "Unit"));
  const Thing material = thing({holding("ExtendedData", Kind::Variant, {thing(std::move(parameters))})});
  const Thing mesh = triangle_mesh({}, {array("MaterialBindings", {thing({reference("Material", material)})})});
  Diagnostics warnings;
  const Model model = make_models(read(scene_of_mesh(mesh)), Rules::Guess, warnings).at(0);
  return model.textures.empty() ? "none" : model.textures.at(model.materials.at(0).stages[0].texture).path;
}

TEST(ShaderParameters, GiveTheColourTextureAndNoOther) {
  const auto set = [](const char* last_name) {
    return reference("ParameterSet1", thing({strings("ParamNames", {"DiffuseTint", "SREFMap", last_name}),
                                             number_array("ParamTypes", Kind::Int32, {0, 6, 6}),
                                             number_array("ParamStoreIdx", Kind::Int32, {0, 0, 2}),
                                             strings("ParamDataT", {"gloss.dds", "", "colour.dds", ""})}));
  };
  EXPECT_EQ(texture_of_shader({set("BaseTextureMap")}), "colour.dds");
  EXPECT_EQ(texture_of_shader({set("Diffuse")}), "colour.dds");
  EXPECT_EQ(texture_of_shader({set("NormalMap")}), "none");
  EXPECT_EQ(texture_of_shader({text("DiffuseTint", "0.5"), text("BaseTextureMap", "plain.dds")}), "plain.dds");
}

vec3 travel_of_loop(double radius, double turn, double rise, Diagnostics& warnings) {
  const Thing loop = thing({reals("Radius", {radius}), reals("dAngle", {turn}), reals("dZ", {rise}),
                            reals("BasisX", {1, 0, 0}), reals("BasisY", {0, 1, 0}), reals("Axis", {0, 0, 1})});
  const Thing clip = thing({reals("Duration", {2}), list("TrackGroups", {thing({reference("PeriodicLoop", loop)})})});
  return read(thing({list("Animations", {clip})}), warnings).clips.at(0).groups.at(0).loop_translation;
}

TEST(PeriodicLoops, TravelFromOneEndOfTheirCycleToTheOther) {
  Diagnostics warnings;
  EXPECT_LT(glm::distance(travel_of_loop(1e11, 1.5e-9, 0, warnings), vec3(0, 300, 0)), 1e-3f);
  EXPECT_TRUE(warnings.empty());
  EXPECT_LT(glm::distance(travel_of_loop(100, std::numbers::pi / 4, 5, warnings), vec3(-100, 100, 10)), 1e-3f);
  EXPECT_EQ(travel_of_loop(NAN, 1, 0, warnings), vec3(0));
  EXPECT_THAT(codes_of(warnings), ElementsAre(kCurvedTravel.id, kRepaired.id));
}

TEST(PeriodicLoops, OfARealRunGoAsFarAsItsPlainTwin) {
  REQUIRE_CORPUS();
  const auto distance_of = [](const std::string& name) {
    Diagnostics warnings;
    const Bytes file = test::read_bytes(test::corpus("metin2/ymir work/pc/sura/general/" + name));
    return glm::length(test::must(read_document(file, warnings)).clips.at(0).groups.at(0).loop_translation);
  };
  EXPECT_NEAR(distance_of("run10.gr2"), distance_of("run.gr2"), 3);
}

}  // namespace
}  // namespace granary::granny::build
