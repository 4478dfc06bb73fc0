#include "sample/sample.hpp"

#include "asset/mips.hpp"
#include "asset/pose.hpp"
#include "asset/spline.hpp"
#include "asset/texture_alpha.hpp"
#include "base/virtual_path.hpp"
#include "formats/granny/reader.hpp"
#include "support/images.hpp"

namespace granary::sample {
namespace {

using test::must;

granny::Document document(std::string_view name) {
  Diagnostics warnings;
  granny::Document read = must(granny::read_document(must(source().read(name)), warnings));
  EXPECT_THAT(warnings, testing::IsEmpty()) << name;
  return read;
}

Model model(std::string_view name) {
  Diagnostics warnings;
  return granny::make_models(document(name), granny::Rules::Guess, warnings).at(0);
}

size_t triangles(const Model& figure) {
  size_t count = 0;
  for (const Mesh& mesh : figure.meshes) count += mesh.indices.size() / 3;
  return count;
}

Texture texture(std::string_view name) {
  Diagnostics warnings;
  return must(image::read_image(must(source().read(name)), warnings));
}

TEST(Sample, PathsAreSortedSafePackageNames) {
  for (const File& file : files()) EXPECT_TRUE(file.path == package_name(file.path) && is_safe_name(file.path));
  EXPECT_EQ(std::ranges::adjacent_find(files(), std::greater_equal(), &File::path), files().end());
}

TEST(Sample, TheKeeperStandsOnTheGroundOnlyWithHisPlacement) {
  Model keeper = model(kKeeperModel);
  const Bounds bounds = posed_bounds(keeper, rest_pose(keeper));
  EXPECT_NEAR(bounds.min.z, 0, 0.1);
  EXPECT_NEAR(bounds.max.z, 175, 5);
  const Pose pose = rest_pose(keeper);
  for (size_t i = 0; i < pose.size(); ++i) {
    const vec3 point(10, 20, 30);
    EXPECT_LT(glm::distance(transform_point(pose[i] * keeper.skeleton.bones[i].inverse_bind, point), point), 0.01f);
  }
  keeper.placement = {};
  EXPECT_LT(posed_bounds(keeper, rest_pose(keeper)).min.z, -50);
}

TEST(Sample, TheKeeperHasWhatRenderersGetWrong) {
  const Model keeper = model(kKeeperModel);
  EXPECT_TRUE(std::ranges::any_of(keeper.meshes, [](const Mesh& mesh) { return mesh.groups.size() == 2; }));
  EXPECT_TRUE(std::ranges::any_of(keeper.meshes, [](const Mesh& mesh) { return mesh.influences.empty(); }));
  for (const Material& material : keeper.materials) {
    const std::string& path = keeper.textures.at(material.stages[0].texture).path;
    EXPECT_TRUE(path.starts_with("D:\\Ymir Work\\"));
    const Texture picture = texture(package_name(path));
    EXPECT_EQ(picture.levels.size(), full_level_count(picture.levels[0].width, picture.levels[0].height));
    EXPECT_EQ(looks_cut_out(picture), material.has_opacity_map) << path;
  }
  EXPECT_FALSE(is_opaque(texture(kKeeperTexture)));
  EXPECT_LT(triangles(model("ymir work/pc/keeper/keeper_lod_01.gr2")) * 2, triangles(keeper));
}

TEST(Sample, FacesAreWoundLikeTheirNormals) {
  for (const std::string_view name : {kKeeperModel, kKeeperWeapon}) {
    for (const Mesh& mesh : model(name).meshes) {
      size_t reversed = 0;
      for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        const uint32_t a = mesh.indices[i], b = mesh.indices[i + 1], c = mesh.indices[i + 2];
        const vec3 face = glm::cross(mesh.positions[b] - mesh.positions[a], mesh.positions[c] - mesh.positions[a]);
        reversed += glm::dot(face, mesh.normals[a] + mesh.normals[b] + mesh.normals[c]) < 0;
      }
      EXPECT_LT(reversed * 300, mesh.indices.size()) << mesh.name;  // Under 1%, in the creases of bent tubes.
    }
  }
}

TEST(Sample, ClipsEndWhereTheyStart) {
  const Model keeper = model(kKeeperModel);
  for (const std::string_view name : {kKeeperIdle, kKeeperWalk}) {
    const SplineMotion motion(document(name).clips.at(0));
    const auto at = [&](float share) { return motion.pose(keeper, share * motion.duration(), Playback::InPlace); };
    const Pose first = at(0), middle = at(0.3f), last = at(1);
    float moved = 0;
    for (size_t i = 0; i < first.size(); ++i) {
      EXPECT_LT(glm::distance(first[i][3], last[i][3]), 1e-3f);
      moved = std::max(moved, glm::distance(first[i][3], middle[i][3]));
    }
    EXPECT_GT(moved, 1) << name;
  }
}

TEST(Sample, ThePlantedFootStandsStillUnderRootMotion) {
  const Model keeper = model(kKeeperModel);
  const SplineMotion walk(document(kKeeperWalk).clips.at(0));
  const int32_t foot = find_bone(keeper.skeleton, "Bip01 L Foot");
  const auto at = [&](float time) { return vec3(walk.pose(keeper, time, Playback::WithRootMotion)[foot][3]); };
  for (const float time : {0.1f, 0.2f, 0.3f, 0.4f, 0.5f}) EXPECT_LT(glm::distance(at(time), at(0)), 0.5f) << time;
  EXPECT_NEAR(at(1.2f).y - at(0.2f).y, -70, 0.01);
}

}  // namespace
}  // namespace granary::sample
