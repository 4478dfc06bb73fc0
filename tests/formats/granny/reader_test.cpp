#include "formats/granny/reader.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <gmock/gmock.h>

#include "fixtures.hpp"
#include "formats/granny/codes.hpp"
#include "formats/granny/tree_text.hpp"
#include "scenes.hpp"

namespace granary::granny::build {
namespace {

using test::code_of;
using test::codes_of;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

std::string refusal(ByteView file) {
  Diagnostics warnings;
  return code_of(read_document(file, warnings));
}

Bytes with_word(Bytes file, size_t offset, uint32_t value) {
  store(&file[offset], value);
  update_checksum(file);
  return file;
}

Thing small_scene() {
  const Thing mesh = triangle_mesh(
      {numbers("BoneWeights", Kind::Normal8, {204, 51, 0, 0}), numbers("BoneIndices", Kind::UInt8, {1, 0, 0, 0})},
      {bound_to({"hip", "knee"}), holding("ExtendedData", Kind::Variant, {})});
  const Thing skeleton = thing({text("Name", "legs"), array("Bones", {bone("hip", -1), bone("knee", 0)})});
  const Thing model =
      thing({text("Name", "walker"), reference("Skeleton", skeleton), placed_at("InitialPlacement", 1, 2, 3),
             array("MeshBindings", {thing({reference("Mesh", mesh)})})});
  return thing({numbers("Unknown", Kind::UInt8, {1, 2, 3}), list("Models", {model}), list("Meshes", {mesh})});
}

void expect_small_scene(const Document& document) {
  ASSERT_EQ(document.models.size(), 1U);
  EXPECT_EQ(document.models[0].name, "walker");
  EXPECT_EQ(to_matrix(document.models[0].placement), glm::translate(mat4(1), vec3(1, 2, 3)));
  EXPECT_EQ(document.skeletons.at(0).bones.at(1).parent, 0);
  EXPECT_EQ(document.skeletons[0].bones[1].inverse_bind[3], vec4(0, 0, -1, 1));
  ASSERT_EQ(document.meshes.size(), 1U);
  const Mesh& mesh = document.meshes[0].mesh;
  EXPECT_THAT(mesh.positions, ElementsAre(vec3(0), vec3(1, 0, 0), vec3(0, 1, 0)));
  EXPECT_THAT(mesh.indices, ElementsAre(0, 1, 2));
  EXPECT_THAT(mesh.influences.at(2).bindings, ElementsAre(1, 0, 0, 0));
  EXPECT_FLOAT_EQ(mesh.influences[2].weights[0], 0.8f);
}

TEST(GrannyReader, ReadsEveryPointerSizeByteOrderAndCodecAlike) {
  for (const uint32_t pointer_size : {4, 8}) {
    for (const std::endian order : {std::endian::little, std::endian::big}) {
      for (const Codec codec : {Codec::None, Codec::Oodle1, Codec::BitKnit1, Codec::BitKnit2}) {
        expect_small_scene(read(small_scene(), {pointer_size, order, codec}));
      }
    }
  }
  expect_fixture("big_endian_64.gr2", file_of(small_scene(), {8, std::endian::big}));
  expect_fixture("bitknit.gr2", file_of(small_scene(), {.codec = Codec::BitKnit2}));
}

TEST(GrannyReader, KnowsTheRarerMagics) {
  using namespace std::string_view_literals;
  const std::pair<std::string_view, Form> cases[] = {
      {"\xB8\x67\xB0\xCA\xF8\x6D\xB1\x0F\x84\x72\x8C\x7E\x5E\x19\x00\x1E"sv, {}},
      {"\xCA\xB0\x67\xB8\x0F\xB1\x6D\xF8\x7E\x8C\x72\x84\x1E\x00\x19\x5E"sv, {4, std::endian::big}},
      {"\xE5\x2F\x4A\xE1\x6F\xC2\x8A\xEE\x1E\xD2\xB4\x4C\x90\xD7\x55\xAF"sv, {8}},
      {"\x29\x75\x31\x82\xBA\x02\x11\x77\x25\x3A\x60\x2F\xF6\x6A\x8C\x2E"sv, {}}};
  for (const auto& [magic, form] : cases) {
    Bytes file = file_of(small_scene(), form);
    std::ranges::copy(magic, file.begin());
    Diagnostics warnings;
    expect_small_scene(test::must(read_document(file, warnings)));
  }
}

TEST(GrannyReader, SaysThatEveryCutIsTruncated) {
  const Bytes file = file_of(small_scene());
  for (size_t size = 0; size < file.size(); ++size) EXPECT_EQ(refusal(ByteView(file).first(size)), kTruncated.id);
}

TEST(GrannyReader, NamesWhatIsWrongWithAContainer) {
  const Bytes file = file_of(small_scene());
  Bytes flipped = file;
  flipped[200] ^= 1;
  EXPECT_EQ(refusal(flipped), kBadChecksum.id);
  EXPECT_EQ(refusal(as_bytes("MCOZ and then some")), kNotGranny.id);
  EXPECT_EQ(refusal(with_word(file, 32, 8)), kUnsupportedVersion.id);
  EXPECT_EQ(refusal(with_word(file, 48, 1000)), kCorrupt.id);     // Sections
  EXPECT_EQ(refusal(with_word(file, 64, 1 << 20)), kCorrupt.id);  // The root's offset
  EXPECT_EQ(refusal(with_word(file, 104, 1)), kOodle0.id);        // The codec
  EXPECT_EQ(refusal(with_word(file, 104, 9)), kCorrupt.id);
  EXPECT_EQ(refusal(with_word(file, 116, 3U << 30)), kTooLarge.id);  // The expanded size
  EXPECT_EQ(refusal(with_word(file, 136, 1U << 30)), kTooLarge.id);  // Relocations
}

TEST(GrannyReader, RefusesATypeThatContainsItself) {
  const Thing loop = thing({holding("Self", Kind::Inline, {})});
  EXPECT_EQ(refusal(file_of(thing({list("Meshes", {loop})}))), kCorrupt.id);
}

TEST(GrannyReader, RefusesCountsThatTheFileCannotHold) {
  Field bones = array("Bones", {bone("only", -1)});
  bones.claimed_count = 1 << 30;
  EXPECT_EQ(refusal(file_of(thing({list("Skeletons", {thing({bones})})}))), kCorrupt.id);
  bones.things = {thing({})};  // These take no room, so any number fit.
  EXPECT_EQ(refusal(file_of(thing({list("Skeletons", {thing({bones})})}))), kTooLarge.id);
}

TEST(GrannyReader, RefusesSharingThatMultipliesWithoutBound) {
  const Thing group = thing({array("TextTracks", std::vector(300, thing({})))});
  const Thing clip = thing({list("TrackGroups", std::vector(300, group))});
  EXPECT_EQ(refusal(file_of(thing({list("Animations", std::vector(300, clip))}))), kTooLarge.id);
}

TEST(GrannyReader, StripsPrefixesAndConvertsKoreanNames) {
  const Thing skeleton = thing({text("Name", "\xB8\xD3\xB8\xAE")});
  EXPECT_EQ(read(thing({list("FxsSkeletons", {skeleton})})).skeletons.at(0).name, "머리");
  EXPECT_EQ(read(thing({list("The Divinity EngineSkeletons", {skeleton})})).skeletons.size(), 1U);
}

TEST(GrannyReader, MakesARootOfABoneWhoseParentComesLater) {
  Diagnostics warnings;
  const Document document =
      read(thing({list("Skeletons", {thing({array("Bones", {bone("a", 1), bone("b", 0)})})})}), warnings);
  EXPECT_EQ(document.skeletons.at(0).bones.at(0).parent, kNoBone);
  EXPECT_THAT(codes_of(warnings), ElementsAre(kRepaired.id));
}

TEST(GrannyVertices, TakeAnyNumericKind) {
  const Mesh mesh = read(scene_of_mesh(triangle_mesh({numbers("Normal", Kind::SignedNormal8, {0, -128, 0, 77}),
                                                      numbers("TextureCoordinates0", Kind::Real16, {0x3800, 0xC000}),
                                                      numbers("TextureCoordinates1", Kind::Normal16, {65535, 0, 9}),
                                                      numbers("DiffuseColor0", Kind::Normal8, {255, 51, 0})})))
                        .meshes.at(0)
                        .mesh;
  EXPECT_EQ(mesh.normals.at(0), vec3(0, -1, 0));
  EXPECT_EQ(mesh.uv0.at(0), vec2(0.5f, -2));
  EXPECT_EQ(mesh.uv1.at(0), vec2(1, 0));
  EXPECT_EQ(mesh.colours.at(0), vec4(1, 0.2f, 0, 1));
}

TEST(GrannyVertices, DropColoursThatAreAllBlack) {
  const Thing unpainted = triangle_mesh({numbers("DiffuseColor0", Kind::Normal8, {0, 0, 0, 255})});
  EXPECT_TRUE(read(scene_of_mesh(unpainted)).meshes.at(0).mesh.colours.empty());
}

TEST(GrannyVertices, TakeNormalsFromAQuaternionOrFromTheFaces) {
  // A quarter turn about X takes Z to -Y.
  const Thing turned = triangle_mesh({numbers("QTangent", Kind::SignedNormal16, {23170, 0, 0, 23170})});
  EXPECT_LT(glm::distance(read(scene_of_mesh(turned)).meshes.at(0).mesh.normals.at(0), vec3(0, -1, 0)), 1e-4f);
  for (const Thing& mesh : {triangle_mesh(), triangle_mesh({reals("Normal", {0, 0, 0})}),
                            triangle_mesh({reals("Normal", {NAN, NAN, NAN})})}) {
    EXPECT_THAT(read(scene_of_mesh(mesh)).meshes.at(0).mesh.normals,
                ElementsAre(vec3(0, 0, 1), vec3(0, 0, 1), vec3(0, 0, 1)));
  }
}

TEST(GrannyVertices, FollowUpToEightBonesOrOneWithNoWeight) {
  const Field bones = bound_to({"a", "b", "c", "d", "e", "f"});
  const Mesh eight =
      read(scene_of_mesh(triangle_mesh({numbers("BoneWeights", Kind::Normal8, {51, 0, 51, 51, 51, 0, 0, 51}),
                                        numbers("BoneIndices", Kind::UInt8, {0, 99, 1, 2, 3, 0, 0, 5})},
                                       {bones})))
          .meshes.at(0)
          .mesh;
  EXPECT_THAT(eight.influences.at(0).bindings, ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(eight.more_influences.at(0).bindings, ElementsAre(5, 0, 0, 0));
  EXPECT_FLOAT_EQ(eight.more_influences[0].weights[0], 0.2f);

  const Mesh one =
      read(scene_of_mesh(triangle_mesh({numbers("BoneIndices", Kind::UInt32, {4})}, {bones}))).meshes.at(0).mesh;
  EXPECT_EQ(one.influences.at(0).bindings[0], 4);
  EXPECT_EQ(one.influences[0].weights, vec4(1, 0, 0, 0));
}

TEST(GrannyVertices, AreRepairedWithAWarning) {
  Diagnostics warnings;
  const Thing damaged = triangle_mesh(
      {reals("TextureCoordinates0", {NAN, 1}), numbers("BoneIndices", Kind::UInt8, {7})}, {bound_to({"a"})}, {0, 1, 3});
  const Mesh mesh = read(scene_of_mesh(damaged), warnings).meshes.at(0).mesh;
  EXPECT_THAT(codes_of(warnings), ElementsAre(kRepaired.id, kRepaired.id, kRepaired.id));
  EXPECT_EQ(mesh.uv0.at(0), vec2(0, 1));
  EXPECT_EQ(mesh.influences.at(0).bindings[0], 0);
  EXPECT_THAT(mesh.indices, Each(0));
}

TEST(GrannyMorphs, BecomeOffsetsWhetherStoredSoOrNot) {
  const auto target = [](const char* name, int is_deltas) {
    return thing({text("ScalarName", name), reference("VertexData", triangle_vertices({reals("Normal", {1, 0, 0})}, 2)),
                  integer("DataIsDeltas", is_deltas)});
  };
  const Thing scene =
      scene_of_mesh(triangle_mesh({}, {array("MorphTargets", {target("whole", 0), target("offsets", 1)})}));
  const std::vector<MorphTarget> targets = read(scene).meshes.at(0).mesh.morph_targets;
  ASSERT_EQ(targets.size(), 2U);
  EXPECT_EQ(targets[0].name, "whole");
  EXPECT_EQ(targets[0].positions.at(1), vec3(0, 0, 2));
  EXPECT_EQ(targets[0].normals.at(1), vec3(1, 0, -1));
  EXPECT_EQ(targets[1].positions.at(1), vec3(1, 0, 2));
  EXPECT_EQ(targets[1].normals.at(1), vec3(1, 0, 0));
  expect_fixture("morphs.gr2", file_of(scene));
}

TEST(GrannyTree, PrintsAnyObjectAndASharedOneOnce) {
  const Thing root = thing({text("Name", "knot"), numbers("Pair", Kind::Int16, {-3, 4}),
                            number_array("Many", Kind::UInt8, std::vector<double>(40, 7))});
  root->push_back(reference("Self", root));
  std::vector<std::string> lines;
  test::must(print_tree(file_of(root), [&](std::string_view line) { lines.emplace_back(line); }));
  root->clear();
  EXPECT_THAT(lines, ElementsAre("Root @0:0", "  Name: \"knot\"", "  Pair: -3 4", HasSubstr("Many (40): 7 7"),
                                 "  Self @0:0 (shown above)"));
}

}  // namespace
}  // namespace granary::granny::build
