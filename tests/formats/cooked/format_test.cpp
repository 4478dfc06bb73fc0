#include <gmock/gmock.h>

#include "asset/pose.hpp"
#include "asset/spline.hpp"
#include "formats/cooked/builder.hpp"
#include "formats/cooked/clip_compressor.hpp"
#include "formats/cooked/codes.hpp"
#include "formats/cooked/projectile.hpp"
#include "formats/cooked/texture.hpp"
#include "puppet.hpp"
#include "runtime/attach_layout.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"

namespace granary::cooked {
namespace {

using namespace test;

Bytes puppet_scene(VertexPrecision precision = VertexPrecision::Full) {
  const Model model = puppet();
  const PackedClip clip = must(compress_clip(puppet_clip(), {&model, 1}, 0.001f));
  return must(write_scene({&model, 1}, {&clip, 1}, precision));
}

Model round_trip(const Model& model, VertexPrecision precision) {
  return read_models(must(open_file(must(write_scene({&model, 1}, {}, precision))))).at(0);
}

size_t vertex_near(const Mesh& mesh, vec3 position) {
  const auto distance = [&](vec3 other) { return glm::distance(other, position); };
  return std::ranges::min_element(mesh.positions, {}, distance) - mesh.positions.begin();
}

// Each triangle as its material and the source's numbers for its corners, from the lowest on.
std::multiset<std::array<size_t, 4>> triangles_of(const Mesh& mesh, const Mesh& source) {
  std::multiset<std::array<size_t, 4>> triangles;
  for (const TriangleGroup& group : mesh.groups) {
    for (size_t t = group.first_triangle; t < group.first_triangle + group.triangle_count; ++t) {
      std::array<size_t, 4> key{group.material};
      for (size_t i = 0; i < 3; ++i) key[i + 1] = vertex_near(source, mesh.positions[mesh.indices[3 * t + i]]);
      std::rotate(key.begin() + 1, std::min_element(key.begin() + 1, key.end()), key.end());
      triangles.insert(key);
    }
  }
  return triangles;
}

// `slack` is 0 for floats, and 1 for quantised vertices.
void expect_puppet(const Model& read, float slack) {
  const Model source = puppet();
  EXPECT_EQ(read.name, source.name);
  EXPECT_EQ(read.basis, source.basis);
  ASSERT_EQ(read.skeleton.bones.size(), 4u);
  EXPECT_EQ(read.skeleton.bones[3].name, "소품");
  EXPECT_LT(std::ranges::max(pose_errors(source, rest_pose(read), rest_pose(source))), 1e-4f);
  ASSERT_EQ(read.materials.size(), 2u);
  for (size_t i = 0; i < 2; ++i) {
    const auto fields = [](const Material& m) {
      return std::tie(m.name, m.stages, m.factor, m.has_opacity_map, m.alpha, m.alpha_cutoff, m.two_sided);
    };
    EXPECT_TRUE(fields(read.materials[i]) == fields(source.materials[i])) << i;
  }
  ASSERT_EQ(read.textures.size(), 2u);
  EXPECT_EQ(read.textures[0].package, "ymir work/skin.dds");
  EXPECT_EQ(read.textures[0].path, source.textures[0].path);
  EXPECT_EQ(read.textures[0].image, nullptr);
  EXPECT_TRUE(*read.textures[1].image == puppet_texture());

  const Mesh& a = read.meshes.at(0);
  const Mesh& b = source.meshes[0];
  EXPECT_EQ(triangles_of(a, b), triangles_of(b, b));
  ASSERT_EQ(a.positions.size(), b.positions.size());
  const Pose pose = SplineMotion(puppet_clip()).pose(source, 0.6f, Playback::InPlace);
  for (size_t j = 0; j < b.positions.size(); ++j) {
    const size_t i = vertex_near(a, b.positions[j]);
    EXPECT_LE(glm::distance(a.positions[i], b.positions[j]), 0.002f * slack);
    EXPECT_LE(glm::distance(a.normals[i], b.normals[j]), 1e-6f + 0.01f * slack);
    EXPECT_LE(glm::distance(a.uv0[i], b.uv0[j]), 0.0001f * slack);
    EXPECT_EQ(a.uv1[i], b.uv1[j]) << "UVs that span hundreds of repeats stay floats";
    EXPECT_LT(glm::distance(a.colours[i], b.colours[j]), 1e-6f);
    EXPECT_EQ(a.morph_targets.at(0).positions[i], b.morph_targets[0].positions[j]);
    const auto posed = [&](const Mesh& mesh, const Model& model, size_t vertex) {
      return transform_point(vertex_matrix(mesh, skin_matrices(mesh, model.skeleton, pose), vertex), b.positions[j]);
    };
    EXPECT_LT(glm::distance(posed(a, read, i), posed(b, source, j)), 1e-3f);
  }
}

TEST(CookedScene, KeepsAllOfAModel) { expect_puppet(round_trip(puppet(), VertexPrecision::Full), 0); }

TEST(CookedScene, QuantisedVerticesAreSmallerAndNear) {
  expect_puppet(round_trip(puppet(), VertexPrecision::Quantised), 1);
  EXPECT_LT(puppet_scene(VertexPrecision::Quantised).size(), puppet_scene().size());
}

TEST(CookedScene, AMeshTooLargeForSixteenBitsKeepsItsFloats) {
  Model model = puppet();
  model.meshes[0].positions[7].x = 20000.3f;
  EXPECT_THAT(round_trip(model, VertexPrecision::Quantised).meshes[0].positions,
              testing::UnorderedElementsAreArray(model.meshes[0].positions));
}

TEST(CookedScene, WidensIndicesAndJointsWhenTheyNeedIt) {
  Model model{.materials = {{}}};
  Mesh& mesh = model.meshes.emplace_back();
  for (int i = 0; i < 300; ++i) model.skeleton.bones.push_back({mesh.bindings.emplace_back(std::to_string(i))});
  for (uint32_t i = 0; i < 66000; ++i) {
    mesh.positions.emplace_back(i, 0, 0);
    mesh.influences.push_back({{static_cast<uint16_t>(i % 300)}, {1, 0, 0, 0}});
    mesh.indices.push_back(i);
  }
  mesh.normals.assign(66000, {0, 0, 1});
  mesh.groups = {{0, 0, 22000}};
  const Mesh read = round_trip(model, VertexPrecision::Full).meshes.at(0);
  EXPECT_EQ(std::ranges::max(read.indices), 65999u);
  EXPECT_EQ(read.influences[vertex_near(read, {65999, 0, 0})].bindings[0], 299);
}

TEST(CookedScene, RefusesASkeletonBeyondTheLimit) {
  Model model;
  model.skeleton.bones.resize(layout::kMaxBones + 1);
  EXPECT_EQ(code_of(write_scene({&model, 1}, {})), kCookedTooLarge.id);
}

TEST(CookedTexture, KeepsEveryFaceAndLevel) {
  Texture cube = puppet_texture();
  cube.other_faces.assign(5, cube.levels);
  cube.other_faces[4][1].data[0] = 99;
  EXPECT_TRUE(must(read_texture(write_texture(cube))) == cube);
}

// Files of version 1, as its first release wrote them. They must open for ever: never regenerate them.
class CookedVersion1 : public testing::Test {
 protected:
  static Path folder() { return project_folder() / "tests/formats/cooked/fixtures/v1"; }
  static File open(const char* name) { return must(open_file(read_bytes(folder() / name))); }
};

TEST_F(CookedVersion1, ScenesOpenWhole) {
  expect_puppet(read_models(open("scene.cooked")).at(0), 0);
  expect_puppet(read_models(open("quantised.cooked")).at(0), 1);
  EXPECT_LT(worst_error(puppet(), *read_motion(open("scene.cooked"), 0), SplineMotion(puppet_clip()), 200), 0.001f);
}

TEST_F(CookedVersion1, TexturesActorsAndVariantsOpenWhole) {
  EXPECT_TRUE(must(read_texture(read_bytes(folder() / "texture.cooked"))) == puppet_texture());
  const File actor = open("actor.cooked");
  EXPECT_TRUE(read_actor(granary_file_actor(&actor.view)) == puppet_actor());
  const File variant = open("variant.cooked");
  EXPECT_TRUE(read_variant(granary_file_variant(&variant.view)) == puppet_variant());
}

TEST_F(CookedVersion1, IsWhatTheWritersStillWrite) {
  EXPECT_EQ(write_texture(puppet_texture()), read_bytes(folder() / "texture.cooked"));
  EXPECT_EQ(write_variant(puppet_variant()), read_bytes(folder() / "variant.cooked"));
}

TEST_F(CookedVersion1, EveryCutAndEveryFlippedByteIsRefused) {
  for (const Path& path : files_below(folder())) {
    Bytes bytes = read_bytes(path);
    granary_file file;
    for (size_t size = 0; size < bytes.size(); ++size) {
      ASSERT_EQ(granary_open(bytes.data(), size, &file), GRANARY_TRUNCATED) << path << " cut to " << size;
      bytes[size] ^= 0x10;
      ASSERT_NE(granary_open(bytes.data(), bytes.size(), &file), GRANARY_OK) << path << " flipped at " << size;
      bytes[size] ^= 0x10;
    }
  }
}

// Likewise of version 2.
class CookedVersion2 : public testing::Test {
 protected:
  static Bytes fixture(const char* name) {
    return read_bytes(project_folder() / "tests/formats/cooked/fixtures/v2" / name);
  }

  static ActorPlan glowing_puppet() {
    ActorPlan actor = puppet_actor();
    actor.clips.insert(actor.clips.begin(), {.name = "wait", .package = "a/wait.gr2"});
    actor.clips[1].events[0].weapon_length = 130;
    actor.clips[1].events[1].position = {1, 2, 3};
    actor.clips[1].events[1].follows = false;
    actor.effects = {{.file = "a/glow.mse", .bone = "hand", .position = {4, 5, 6}}};
    actor.clips[1].events[0].blow = {
        .hitting_type = 2, .hit_limit = 6, .force = 8, .stiffen_time = 0.25f, .invisible_time = 0.5f};
    actor.clips[1].events.push_back({.type = kSphereHitEvent,
                                     .blow = {.hit_process = false},
                                     .spheres = {{.position = {0, -200, 100}, .radius = 120}}});
    actor.clips[1].events.push_back({.type = kSoundEvent, .start = 0.125f, .end = 0.125f, .file = "sound/a.wav"});
    actor.clips[1].combo = {.pre_input = 0.25f, .direct_input = 0.5f, .input_limit = 0.75f};
    actor.clips[1].loop = {.count = -1, .start = 0.125f, .end = 0.375f};
    actor.spheres = {{.type = kHurtSphere, .bone = "hand", .position = {7, 8, 9}, .radius = 70}};
    return actor;
  }

  static metin2::ProjectileScript dart() {
    return {.ballistics = {.speed = 1200, .homes = 1, .range = 2500, .spin = {0, 90, 7}},
            .impact_effect = {"a/burst.mse"},
            .payloads = {{.effect = {"a/dart.mse"},
                          .path = {.weave = GRANARY_WEAVE_WAVE, .period = 0.5f},
                          .tail = {.seconds = 0.25f, .half_width = 2, .colour = {255, 64, 255, 255}, .tapers = 1}}}};
  }
};

TEST_F(CookedVersion2, ActorsAndProjectilesOpenWhole) {
  const File actor = must(open_file(fixture("actor.cooked")));
  EXPECT_TRUE(read_actor(granary_file_actor(&actor.view)) == glowing_puppet());
  const File file = must(open_file(fixture("projectile.cooked")));
  const granary_projectile projectile = granary_file_projectile(&file.view);
  EXPECT_EQ(projectile.ballistics->spin[2], 7);
  EXPECT_STREQ(projectile.impact_effect, "a/burst.mse");
  ASSERT_EQ(projectile.payload_count, 1u);
  const granary_payload payload = granary_projectile_payload(&projectile, 0);
  EXPECT_STREQ(payload.effect, "a/dart.mse");
  EXPECT_EQ(payload.path->period, 0.5f);
  EXPECT_EQ(payload.tail->colour[1], 64);
}

TEST_F(CookedVersion2, IsWhatTheWritersStillWrite) {
  EXPECT_EQ(write_actor(glowing_puppet()), fixture("actor.cooked"));
  EXPECT_EQ(write_projectile(dart()), fixture("projectile.cooked"));
}

TEST_F(CookedVersion2, BadRecordsAreRefusedEvenUnderARightChecksum) {
  const auto status_with = [](const char* name, granary_kind kind, size_t offset, uint32_t word) {
    Bytes bytes = fixture(name);
    store(&bytes[sizeof(layout::Header) + offset], word);
    seal(bytes, kind);
    granary_file file;
    return granary_open(bytes.data(), bytes.size(), &file);
  };
  const size_t motion_count = offsetof(layout::ActorVersion2, motions) + 4;
  EXPECT_EQ(status_with("actor.cooked", GRANARY_KIND_ACTOR, motion_count, 2), GRANARY_OK);
  EXPECT_EQ(status_with("actor.cooked", GRANARY_KIND_ACTOR, motion_count, 1), GRANARY_MALFORMED);
  EXPECT_EQ(status_with("projectile.cooked", GRANARY_KIND_PROJECTILE, 0, std::bit_cast<uint32_t>(NAN)),
            GRANARY_MALFORMED);
  const size_t payload_count = offsetof(layout::Projectile, payloads) + 4;
  EXPECT_EQ(status_with("projectile.cooked", GRANARY_KIND_PROJECTILE, payload_count, 9), GRANARY_MALFORMED);
}

TEST_F(CookedVersion2, EachBadNumberOfAFightIsRefused) {
  const Bytes sound = fixture("actor.cooked");
  const uint8_t* file = sound.data();
  const auto status_with = [&](const auto& field, auto value) {
    Bytes bytes = sound;
    store(&bytes[reinterpret_cast<const uint8_t*>(&field) - file], value);
    seal(bytes, GRANARY_KIND_ACTOR);
    granary_file view;
    return granary_open(bytes.data(), bytes.size(), &view);
  };
  const auto& root = layout::root<layout::ActorVersion2>(file);
  const layout::MotionVersion2& motion = root.motions.at(file, 1);
  const layout::Hit& hit = motion.hits.at(file, 2);
  const layout::BodySphere& body = root.spheres.at(file, 0);
  EXPECT_EQ(status_with(body.sphere.radius, 0.0f), GRANARY_OK);
  EXPECT_THAT((std::array{status_with(body.sphere.radius, -1.0f), status_with(body.sphere.centre[2], NAN),
                          status_with(body.bone.count, 2), status_with(root.spheres.count, 1 << 20),
                          status_with(hit.spheres.at(file, 0).radius, INFINITY), status_with(hit.spheres.offset, -4),
                          status_with(hit.blow.force, NAN), status_with(hit.blow.hit_process, 2),
                          status_with(motion.hits.count, 3), status_with(motion.details.count, 3),
                          status_with(motion.timing.has_combo, 2), status_with(motion.timing.combo.input_limit, NAN),
                          status_with(motion.timing.loop.end, NAN)}),
              testing::Each(GRANARY_MALFORMED));
}

TEST(CookedFile, SaysWhyItIsRefused) {
  Bytes bytes = write_texture(puppet_texture());
  EXPECT_TRUE(is_cooked(bytes));
  EXPECT_EQ(code_of(open_file(bytes, GRANARY_KIND_SCENE)), kCookedWrongKind.id);
  granary_file file;
  bytes.insert(bytes.begin(), 0);
  EXPECT_EQ(granary_open(bytes.data(), bytes.size(), &file), GRANARY_NOT_COOKED);
  EXPECT_EQ(granary_open(bytes.data() + 1, bytes.size() - 1, &file), GRANARY_MISALIGNED);
  bytes.erase(bytes.begin());
  bytes[0] = layout::kVersion + 1;
  EXPECT_EQ(code_of(open_file(bytes)), kCookedNewer.id);
}

TEST(CookedFile, ABadIndexIsRefusedEvenUnderARightChecksum) {
  const auto status_after = [sound = puppet_scene()](auto spoil) {
    Bytes bytes = sound;
    const auto& scene = layout::root<layout::Scene>(bytes.data());
    auto& model = const_cast<layout::Model&>(scene.models.at(bytes.data(), 0));
    spoil(bytes.data(), model, const_cast<layout::Mesh&>(model.meshes.at(bytes.data(), 0)));
    seal(bytes, GRANARY_KIND_SCENE);
    granary_file file;
    return granary_open(bytes.data(), bytes.size(), &file);
  };
  using Spoil = void (*)(uint8_t*, layout::Model&, layout::Mesh&);
  EXPECT_EQ(status_after([](uint8_t*, layout::Model&, layout::Mesh&) {}), GRANARY_OK);
  const Spoil spoilers[] = {
      [](uint8_t* file, layout::Model&, layout::Mesh& mesh) { file[mesh.indices.offset + 22] = 8; },
      [](uint8_t* file, layout::Model&, layout::Mesh& mesh) {
        file[mesh.vertices.offset + mesh.attributes[GRANARY_JOINTS1].offset] = 4;
      },
      [](uint8_t* file, layout::Model&, layout::Mesh& mesh) { store(file + mesh.vertices.offset + 4, NAN); },
      [](uint8_t* file, layout::Model&, layout::Mesh& mesh) { store(file + mesh.vertices.offset, -INFINITY); },
      [](uint8_t* file, layout::Model&, layout::Mesh& mesh) { store(file + mesh.vertices.offset + 8, INFINITY); },
      [](uint8_t* file, layout::Model&, layout::Mesh& mesh) { file[mesh.groups.offset] = 2; },
      [](uint8_t* file, layout::Model&, layout::Mesh& mesh) { file[mesh.joint_bones.offset] = 4; },
      [](uint8_t* file, layout::Model& model, layout::Mesh&) { file[model.parents.offset + 4] = 1; },
      [](uint8_t* file, layout::Model& model, layout::Mesh&) { file[model.name.offset + model.name.count - 1] = 'x'; },
      [](uint8_t* file, layout::Model& model, layout::Mesh&) {
        std::copy_n("../", 3, file + model.textures.at(file, 0).package.offset);
      },
      [](uint8_t*, layout::Model&, layout::Mesh& mesh) { mesh.vertices.offset = 0xFFFFFFF0; },
      [](uint8_t*, layout::Model&, layout::Mesh& mesh) {
        mesh.attributes[GRANARY_UV1].offset = mesh.vertex_stride - 4;
      }};
  for (const Spoil& spoil : spoilers) EXPECT_EQ(status_after(spoil), GRANARY_MALFORMED) << &spoil - spoilers;
}

}  // namespace
}  // namespace granary::cooked
