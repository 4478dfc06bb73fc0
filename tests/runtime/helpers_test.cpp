// The calls that find, dress and strike, against Granary's own readers and its exact poses.

#include <random>

#include <gmock/gmock.h>
#include <granary_runtime_archive.h>
#include <granary_runtime_combat.h>
#include <granary_runtime_dress.h>

#include "asset/pose.hpp"
#include "formats/archive/archive.hpp"
#include "formats/cooked/actor.hpp"
#include "formats/cooked/builder.hpp"
#include "formats/cooked/scene.hpp"
#include "support/checks.hpp"
#include "support/process.hpp"

namespace granary::test {
namespace {

cooked::File frozen(std::string_view name) {
  return must(cooked::open_file(read_bytes(project_folder() / "tests/formats/cooked/fixtures" / name)));
}

TEST(RuntimeFinds, AClipByItsExactNameFirstAndThenInAnySpelling) {
  const ActorPlan plan{.shapes = {{.id = 0}, {.id = 40031}},
                       .hair = {{.id = 7}},
                       .clips = {{.name = "general/wait"},
                                 {.name = "Run"},
                                 {.name = "run"},
                                 {.name = "general/run"},
                                 {.name = "bow/attack"}},
                       .spheres = {{.type = kBlockingSphere}, {.type = kHurtSphere}}};
  const cooked::File file = must(cooked::open_file(cooked::write_actor(plan)));
  const granary_actor actor = granary_file_actor(&file.view);
  const auto find = [&](const char* name) { return granary_actor_find_motion(&actor, name); };
  EXPECT_THAT((std::array{find("wait"), find("RUN"), find("run"), find("General\\Run"), find("BOW\\attack")}),
              testing::ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT((std::array{find("attack"), find("wai"), find("")}), testing::Each(GRANARY_NONE));
  EXPECT_EQ(granary_actor_find_shape(&actor, 40031), 1);
  EXPECT_EQ(granary_actor_find_shape(&actor, 7), GRANARY_NONE);
  EXPECT_EQ(granary_actor_find_hair(&actor, 7), 0);
  EXPECT_EQ(granary_actor_find_hair(&actor, 0), GRANARY_NONE);
  EXPECT_EQ(granary_actor_find_sphere(&actor, GRANARY_SPHERE_HURT), 1);
}

TEST(RuntimeFinds, TheBodyAmongPropsAClipAndASkin) {
  const cooked::File scene = frozen("v1/scene.cooked");
  EXPECT_EQ(granary_file_find_clip(&scene.view, granary_file_clip(&scene.view, 0).name), 0);
  EXPECT_EQ(granary_file_find_clip(&scene.view, "other"), GRANARY_NONE);
  const Model puppet = cooked::read_models(scene).at(0);
  const cooked::File crowd =
      must(cooked::open_file(must(cooked::write_scene(std::array{Model(), puppet, puppet}, {}))));
  EXPECT_EQ(granary_file_find_body(&crowd.view), 1);

  const cooked::File file = frozen("v1/variant.cooked");
  EXPECT_EQ(granary_file_find_body(&file.view), GRANARY_NONE);
  const granary_variant variant = granary_file_variant(&file.view);
  granary_texture_slot slot{.package = "own.dds", .source_path = "D:\\Ymir Work\\Skin.DDS"};
  EXPECT_STREQ(granary_variant_texture(&variant, &slot), "a/blue.dds");
  slot.source_path = "face.dds";
  EXPECT_STREQ(granary_variant_texture(&variant, &slot), "own.dds");
}

TEST(RuntimeFinds, NoFightInAnActorOfVersionOne) {
  const cooked::File file = frozen("v1/actor.cooked");
  const granary_actor actor = granary_file_actor(&file.view);
  const granary_motion motion = granary_actor_motion(&actor, 0);
  EXPECT_EQ(granary_actor_find_sphere(&actor, GRANARY_SPHERE_HURT), GRANARY_NONE);
  EXPECT_EQ(granary_motion_timing(&motion).has_combo, 0u);
  EXPECT_EQ(granary_motion_event_hit(&motion, 0).sphere_count, 0u);
}

// The farthest that the runtime puts a vertex from where the exact pose does.
float worst_vertex(const granary_model& view, std::span<const granary_matrix> bones, const Model& model,
                   const Pose& exact) {
  const granary_mesh mesh = granary_model_mesh(&view, 0);
  std::vector<granary_matrix> skin(mesh.joint_count);
  std::vector<vec3> positions(mesh.vertex_count);
  granary_skin_matrices(&view, &mesh, bones.data(), skin.data());
  granary_skin_positions(&mesh, skin.data(), &positions[0].x);

  const Mesh& source = model.meshes.at(0);
  const std::vector<mat4> exact_skin = skin_matrices(source, model.skeleton, exact);
  float worst = 0;
  for (uint32_t place = 0; place < mesh.index_count; ++place) {
    const uint32_t vertex = source.indices.at(place);
    const vec3 expected = transform_point(vertex_matrix(source, exact_skin, vertex), source.positions[vertex]);
    worst = std::max(worst, glm::distance(positions.at(granary_mesh_index(&mesh, place)), expected));
  }
  return worst;
}

// The puppet has shear, two roots and eight influences. It wears itself, on a body that lacks each set of its bones.
TEST(RuntimeDresses, HairAndAWeaponAsTheExactPoseDoes) {
  for (const char* name : {"v1/scene.cooked", "v1/quantised.cooked"}) {
    const cooked::File scene = frozen(name);
    const granary_model view = granary_file_model(&scene.view, 0);
    const auto worn = std::make_shared<const Model>(cooked::read_models(scene).at(0));
    for (uint32_t lacking = 0; lacking < 8; ++lacking) {
      Model body = cooked::rig_of(*worn);
      for (size_t bone = 0; bone < 3; ++bone) {
        if ((lacking >> bone & 1) != 0) body.skeleton.bones[bone].name += " of the body";
      }
      body.placement.position = {5, 6, 7};
      const Actor actor{
          .parts = {{.model = std::make_shared<const Model>(body)},
                    {.model = worn, .attachment = Attachment::ByName},
                    {.model = worn, .attachment = Attachment::ToBone, .bone = body.skeleton.bones[2].name}}};
      const std::vector<Pose> exact = pose_actor(actor, cooked::read_motion(scene, 0).get(), 0.6f, Playback::InPlace);
      std::array<granary_matrix, 4> body_bones{};
      for (size_t i = 0; i < body_bones.size(); ++i) body_bones[i] = cooked::to_runtime(exact[0].at(i));

      const cooked::File body_file = must(cooked::open_file(must(cooked::write_scene({&body, 1}, {}))));
      const granary_model body_view = granary_file_model(&body_file.view, 0);
      std::array<int32_t, 4> matches{};
      std::array<granary_matrix, 4> bones{};
      granary_match_bones(&view, &body_view, matches.data());
      granary_hair_bones(&view, matches.data(), body_bones.data(), bones.data());
      EXPECT_LT(worst_vertex(view, bones, *worn, exact[1]), 0.001f) << name << " " << lacking;
      granary_weapon_bones(&view, &body_bones[2], bones.data());
      EXPECT_LT(worst_vertex(view, bones, *worn, exact[2]), 0.001f) << name << " " << lacking;
      EXPECT_GT(worst_vertex(view, bones, *worn, exact[1]), 1);
    }
  }
}

TEST(RuntimeFights, ASphereTurnsWithItsActorButNotWithItsBone) {
  const granary_matrix facing_east =
      granary_standing_matrix(std::array{10.0f, 20.0f, 30.0f}.data(), std::array{3.0f, 0.0f}.data());
  const granary_matrix bone =
      granary_standing_matrix(std::array{0.0f, 0.0f, 70.0f}.data(), std::array{0.0f, 1.0f}.data());
  const granary_sphere ahead_and_left{.centre = {5, -50, 0}, .radius = 40};
  const granary_sphere placed = granary_place_sphere(&ahead_and_left, &facing_east, &bone);
  EXPECT_THAT(placed.centre, testing::ElementsAre(60, 25, 100));
  EXPECT_EQ(placed.radius, 40);
  granary_sphere other{.centre = {60, 25, 150}, .radius = 10};
  EXPECT_TRUE(granary_spheres_touch(&placed, &other));
  other.radius = 9.9f;
  EXPECT_FALSE(granary_spheres_touch(&placed, &other));
}

TEST(RuntimeFights, EachEventIsDueInTheFramesThatItTouchesAndNoOthers) {
  const auto frames_of = [](float start, float end) {
    const granary_event event{.start = start, .end = end};
    std::vector<float> frames;
    for (const float frame : {0.0f, 1.0f, 2.0f, 3.0f}) {
      if (granary_event_is_due(&event, frame, frame + 1) != 0) frames.push_back(frame);
    }
    return frames;
  };
  EXPECT_THAT(frames_of(0, 0), testing::ElementsAre(0));
  EXPECT_THAT(frames_of(2, 2), testing::ElementsAre(2));
  EXPECT_THAT(frames_of(1.25f, 1.5f), testing::ElementsAre(1));
  EXPECT_THAT(frames_of(0.5f, 2.5f), testing::ElementsAre(0, 1, 2));
  EXPECT_THAT(frames_of(1.5f, 0), testing::ElementsAre(1));
}

TEST(RuntimeFights, ASwingHitsWhatAFineSearchComesNear) {
  std::mt19937 random(21);
  const auto any_point = [&] {
    vec3 point;
    for (int axis = 0; axis < 3; ++axis) point[axis] = static_cast<float>(random() % 400) - 200;
    return point;
  };
  for (int trial = 0; trial < 40; ++trial) {
    const std::array before{any_point(), any_point()};
    const std::array after{any_point(), any_point()};
    constexpr int kSteps = 120;
    float nearest = INFINITY;
    for (int step = 0; step <= kSteps; ++step) {
      const float share = static_cast<float>(step) / kSteps;
      const vec3 from = glm::mix(before[0], after[0], share);
      const vec3 to = glm::mix(before[1], after[1], share);
      for (int i = 0; i <= kSteps; ++i)
        nearest = std::min(nearest, glm::length(glm::mix(from, to, static_cast<float>(i) / kSteps)));
    }
    const auto hits = [&](float radius) {
      const auto first = std::bit_cast<granary_segment>(before);
      const auto second = std::bit_cast<granary_segment>(after);
      const granary_sphere sphere{.radius = radius};
      return granary_swing_hits(&first, &second, &sphere) != 0;
    };
    EXPECT_TRUE(hits(1.01f * nearest + 1)) << trial;
    // The search's own points are up to 6 cm apart.
    EXPECT_FALSE(hits(std::max(nearest - 5, 0.0f))) << trial;
  }
}

Bytes frozen_archive() { return read_bytes(project_folder() / "tests/formats/archive/fixtures/v1.archive"); }

void expect_to_find_each_entry(const Bytes& bytes) {
  size_t index_size = 0;
  ASSERT_EQ(granary_archive_index_size(bytes.data(), GRANARY_ARCHIVE_START, &index_size), GRANARY_OK);
  const Bytes index = to_bytes(ByteView(bytes).first(index_size));
  granary_archive view;
  ASSERT_EQ(granary_archive_open(index.data(), index.size(), bytes.size(), &view), GRANARY_OK);
  std::vector<granary_archive_entry> entries(view.entry_count);
  granary_archive_list(&view, entries.data());
  const auto find = [&](const std::string& name) {
    return granary_archive_find(entries.data(), view.entry_count, name.c_str());
  };

  const auto whole = must(archive::Archive::open(bytes));
  ASSERT_EQ(entries.size(), whole->entries().size());
  ASSERT_GT(entries.size(), 1u);
  for (const archive::Entry& expected : whole->entries()) {
    const granary_archive_entry* entry = find(expected.name);
    ASSERT_NE(entry, nullptr) << expected.name;
    EXPECT_EQ(entry->size, expected.size);
    EXPECT_EQ(must(archive::unpack(expected, ByteView(bytes).subspan(entry->offset, entry->stored_size))),
              must(whole->read(expected.name)));
    EXPECT_EQ(find(expected.name + "x"), nullptr);
    EXPECT_EQ(find(expected.name.substr(0, expected.name.size() - 1)), nullptr);
  }
  EXPECT_EQ(find("\xFF"), nullptr);
}

TEST(RuntimeArchive, FindsEachEntryFromTheIndexAlone) { expect_to_find_each_entry(frozen_archive()); }

TEST(RuntimeArchive, OpensWhatTheReleaseCooked) {
  const TempFolder folder;
  const Path stored = project_folder() / "tests/cli/release/fixtures/0.1.0/stored.tar.xz";
  ASSERT_EQ(run({"cmake", "-E", "chdir", folder.path(), "cmake", "-E", "tar", "xf", stored}).status, 0);
  expect_to_find_each_entry(read_bytes(folder / "packed/mobile/granary.archive"));
}

granary_status archive_status(ByteView bytes, uint64_t archive_size) {
  const Bytes exact = to_bytes(bytes);
  granary_archive view;
  return granary_archive_open(exact.data(), exact.size(), archive_size, &view);
}

TEST(RuntimeArchive, RefusesEveryCutAndEachBrokenRule) {
  Bytes bytes = frozen_archive();
  for (size_t size = 0; size < bytes.size(); ++size) {
    ASSERT_EQ(archive_status(ByteView(bytes).first(size), size), GRANARY_TRUNCATED) << size;
  }
  EXPECT_EQ(archive_status(bytes, bytes.size() + 1), GRANARY_MALFORMED);
  const auto status_with = [&](size_t place, uint32_t word) {
    Bytes changed = bytes;
    store(&changed[place], word);
    return archive_status(changed, changed.size());
  };
  EXPECT_EQ(status_with(8, 0), GRANARY_NOT_COOKED);
  EXPECT_EQ(status_with(16, 2), GRANARY_NEWER_VERSION);
  EXPECT_EQ(status_with(4, 12), GRANARY_MALFORMED) << "the size of the index";
  EXPECT_EQ(status_with(24, UINT32_MAX), GRANARY_MALFORMED) << "the count";
  EXPECT_EQ(status_with(40, UINT32_MAX), GRANARY_TRUNCATED) << "the high half of a stored size";
  EXPECT_EQ(status_with(68, UINT32_MAX), GRANARY_MALFORMED) << "the length of a name";

  const auto status_of = [](const std::string& first, const std::string& second) {
    const Bytes index = archive::write_index(std::array{archive::Entry{.name = first}, archive::Entry{.name = second}});
    return archive_status(index, index.size());
  };
  EXPECT_EQ(status_of("a", "\xC3\xA9"), GRANARY_OK);
  EXPECT_THAT((std::array{status_of("b", "a"), status_of("a", "a"), status_of("", "a"), status_of("../a", "b"),
                          status_of("/a", "b"), status_of("a", std::string("b\0c", 3))}),
              testing::Each(GRANARY_MALFORMED));
}

}  // namespace
}  // namespace granary::test
