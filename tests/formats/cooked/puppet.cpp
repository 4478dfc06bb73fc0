#include "puppet.hpp"

#include <random>

#include "asset/pose.hpp"
#include "formats/cooked/clip_compressor.hpp"

namespace granary::test {
namespace {

quat turn(float angle, vec3 axis) { return glm::angleAxis(angle, glm::normalize(axis)); }

Mesh ribbon() {
  Mesh mesh{.name = "ribbon", .bindings = {"arm", "hip", "hand", "no such bone"}};
  MorphTarget bulge{.name = "bulge"};
  for (uint32_t i = 0; i < 8; ++i) {
    const auto n = static_cast<float>(i);
    mesh.positions.emplace_back(i % 2 == 0 ? -7.3f : 9.1f, n, 90 + 11.7f * n);
    mesh.normals.push_back(glm::normalize(vec3(n - 3, -4, 1)));
    mesh.uv0.emplace_back(n / 7, 1 - n / 3);
    mesh.uv1.emplace_back(100 * n, 0.5f);
    mesh.colours.emplace_back(n / 255, 1, 0, 51.0f / 255);
    mesh.influences.push_back({{0, 1, 2, 3}, vec4(100 - n, 50 + n, 50, 5) / 255.0f});
    mesh.more_influences.push_back({{2, 0, 0, 0}, vec4(50, 0, 0, 0) / 255.0f});
    bulge.positions.emplace_back(n, 0, -n);
  }
  // Vertex 2 is in no triangle.
  mesh.indices = {7, 6, 5, 5, 6, 4, 0, 1, 3, 3, 1, 4};
  mesh.groups = {{1, 0, 2}, {0, 2, 2}};
  mesh.morph_targets = {bulge};
  return mesh;
}

Curve swing(uint32_t degree, vec3 axis) {
  Curve curve{.degree = degree, .knots = {0, 0.1f, 0.35f, 0.4f, 0.8f, 1.1f, 1.5f}};
  for (const float angle : {0.0f, 0.3f, 1.4f, -0.7f, 0.2f, 2.0f, 0.0f}) {
    const quat q = turn(angle, axis) * (1 + angle / 8);
    curve.controls.insert(curve.controls.end(), {q.x, q.y, q.z, q.w});
  }
  return curve;
}

}  // namespace

Texture puppet_texture() {
  Texture texture;
  for (const uint32_t width : {10u, 5u, 2u}) {
    Image& level = texture.levels.emplace_back(PixelFormat::Bc1, width, std::max(width * 3 / 10, 1u));
    level.data.resize(image_size(level.format, level.width, level.height));
    for (size_t i = 0; i < level.data.size(); ++i) level.data[i] = static_cast<uint8_t>(i * 7 + width);
  }
  return texture;
}

Model puppet() {
  Model model{.name = "puppet", .placement = {{0, 0, 95}, turn(-1.5f, {0, 0, 1})}, .meshes = {ribbon()}};
  model.skeleton = {"bones",
                    {{"hip", kNoBone, {{1, 2, 3}, turn(0.2f, {1, 0, 0})}},
                     {"arm", 0, {{0, 0, 40}, turn(0.7f, {1, 2, 0}), {1, 0.2f, 0, 0, 1.1f, 0, 0.1f, 0, 0.9f}}},
                     {"hand", 1, {{30, 0, 0}}},
                     {"소품", kNoBone, {{50, 50, 0}}}}};
  const Pose rest = rest_pose(model);
  for (size_t i = 0; i < rest.size(); ++i) model.skeleton.bones[i].inverse_bind = glm::inverse(rest[i]);

  const TextureStage shine{1,
                           UvSource::Reflection,
                           {StageOp::ModulateAlphaAddColor, StageArg::Current, StageArg::Texture},
                           {StageOp::SelectArg2, StageArg::Diffuse, StageArg::Factor}};
  model.materials = {
      {.name = "armour", .stages = {{0}, shine}, .factor = {1, 0.5f, 0.25f, 0.75f}},
      {.name = "veil", .has_opacity_map = true, .alpha = AlphaMode::Blend, .alpha_cutoff = 0.1f, .two_sided = true}};
  model.textures = {{"D:\\Ymir Work\\Skin.DDS", "ymir work/skin.dds"},
                    {"sphere.tga", "", std::make_shared<Texture>(puppet_texture())}};
  return model;
}

Clip puppet_clip() {
  const Track hip{"hip", {2, {0, 0.5f, 1, 1.5f}, {0, 0, 90, 5, -20, 120, -5, 10, 80, 0, 0, 90}}, swing(2, {0, 0, 1})};
  const Track arm{"arm",
                  {0, {0}, {0, 0, 40}},
                  swing(3, {1, 1, 0}),
                  {1, {0, 1.5f}, {1, 0.3f, 0, 0, 1, 0, 0, 0, 1, 1.2f, 0, 0, 0.1f, 1, 0, 0, -0.2f, 0.8f}}};
  const Track hand{"hand", {0, {0}, {30, 0, 0}}, swing(1, {0, 1, 0})};
  const TrackGroup own{.name = "puppet",
                       .tracks = {hand, {"stranger"}, hip, arm},
                       .marks = {{0.5f, "step"}, {9, "late"}},
                       .placement = {{10, 20, 0}, turn(0.5f, {0, 1, 0}), {1, 0, 0, 0, 2, 0, 0, 0, 1}},
                       .loop_translation = {0, -140, 0}};
  return {.name = "wave", .duration = 1.5f, .groups = {{.name = "camera", .tracks = {{"hip"}}}, own}};
}

ActorPlan puppet_actor() {
  return {"a/puppet.gr2",
          "hand",
          "",
          {{0, "a/puppet.msm/shape/0"}, {40031, "a/puppet.msm/shape/40031"}},
          {{1, "a/puppet.msm/hair/1"}},
          {{"wave",
            "a/wave.gr2",
            35,
            {0, -300, 0},
            {{GRANARY_EVENT_HIT, 0.2f, 0.4f, "hand", ""}, {1, 0.5f, 0.5f, "", "a/spark.mse"}}}}};
}

VariantPlan puppet_variant() {
  return {"a/puppet.gr2", {"a/puppet_lod_01.gr2"}, {{"D:\\Ymir Work\\Skin.DDS", "a/blue.dds"}}};
}

float worst_error(const Model& model, const Motion& a, const Motion& b, int count) {
  std::mt19937 random(7);
  float worst = 0;
  for (int i = 0; i < count; ++i) {
    const float time = a.duration() * (i < 2 ? static_cast<float>(i) : static_cast<float>(random() % 100000) / 100000);
    const Playback playback = i % 2 == 0 ? Playback::InPlace : Playback::WithRootMotion;
    for (const float error : cooked::pose_errors(model, a.pose(model, time, playback), b.pose(model, time, playback))) {
      if (!(error <= worst)) worst = error;
    }
  }
  return worst * cooked::metres_per_unit(model);
}

}  // namespace granary::test
