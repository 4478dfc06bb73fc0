#include <glm/ext/matrix_transform.hpp>

#include "asset/mips.hpp"
#include "asset/pose.hpp"
#include "drawing.hpp"
#include "gpu/codes.hpp"
#include "pictures/photographer.hpp"

namespace granary::test {
namespace {

using namespace render;

Pixel centre(const Image& image) { return pixel(image, image.width / 2, image.height / 2); }

Scene with_style(const std::function<void(Style&)>& change) {
  Scene scene = flat_scene();
  change(scene.style);
  return scene;
}

Model moved(Model model, vec3 offset) {
  for (vec3& position : model.meshes[0].positions) position += offset;
  return model;
}

Model with_alpha(Model model, AlphaMode alpha) {
  model.materials[0].alpha = alpha;
  return model;
}

std::shared_ptr<const Texture> quarters(uint32_t side = 16) {
  return painted(side, side, [&](uint32_t x, uint32_t y) {
    return y < side / 2 ? (x < side / 2 ? kRed : kGreen) : (x < side / 2 ? kBlue : kWhite);
  });
}

TEST(Renderer, ShowsATextureUprightAndUnchangedInBothLooks) {
  const auto ramp = painted(16, 16, [](uint32_t x, uint32_t y) { return Pixel(x * 17, y * 17, 90, 255); });
  for (const Look look : {Look::Game, Look::Studio}) {
    EXPECT_LE(max_difference(picture_of({square(ramp)}, with_style([&](Style& s) { s.look = look; })), ramp->levels[0]),
              1);
  }
}

TEST(Renderer, DrawsAMissingTextureWhite) { EXPECT_EQ(centre(picture_of({square()})), kWhite); }

TEST(Renderer, DrawsEveryPixelFormatAtAnySize) {
  for (uint8_t format = 0; format <= std::to_underlying(PixelFormat::Etc2Rgba); ++format) {
    for (const uint32_t side : {16u, 10u, 12u, 1u}) {
      const Texture texture = convert_texture(*quarters(side), static_cast<PixelFormat>(format));
      const Image picture = picture_of({square(std::make_shared<Texture>(texture))}, flat_scene(), {side, side});
      EXPECT_LE(max_difference(picture, decode_image(texture.levels[0])), 2) << int{format} << " at " << side;
    }
  }
}

TEST(Renderer, KeepsAFilesMipLevelsAndMakesTheRest) {
  Texture texture = *painted(64, 64, [](uint32_t, uint32_t) { return kRed; });
  texture.levels.push_back(painted(32, 32, [](uint32_t x, uint32_t) { return x % 2 ? kGreen : kBlue; })->levels[0]);
  const Model model = square(std::make_shared<Texture>(texture));
  EXPECT_TRUE(is_near(centre(picture_of({model}, flat_scene(), {64, 64})), kRed));
  EXPECT_TRUE(is_near(centre(picture_of({model}, flat_scene(), {32, 32})), kBlue));
  EXPECT_TRUE(is_near(centre(picture_of({model}, flat_scene(), {4, 4})), {0, 128, 128, 255}));
}

TEST(Renderer, AnisotropyKeepsDetailAcrossASquashedTexture) {
  const Model model = square(painted(16, 64, [](uint32_t x, uint32_t) { return x % 2 ? kWhite : kBlack; }));
  const auto contrast = [&](bool on) {
    const Image picture = picture_of({model}, with_style([&](Style& s) { s.anisotropy = on; }));
    return pixel(picture, 9, 8).r - pixel(picture, 8, 8).r;
  };
  EXPECT_LT(contrast(false), 10);
  EXPECT_GT(contrast(true), 100);
}

TEST(Renderer, GivesEachGroupItsOwnTextureAndColourAndHidesItAlone) {
  Model model = square(plain(kRed));
  model.textures.push_back({.image = plain(kGreen)});
  model.materials.push_back({.stages = {{.texture = 1}}});
  model.meshes[0].groups = {{0, 0, 1}, {0, 0, 0}, {1, 1, 1}};
  const Image textured = picture_of({model});
  EXPECT_EQ(pixel(textured, 14, 14), kRed);
  EXPECT_EQ(pixel(textured, 1, 1), kGreen);

  const Image groups = picture_of({model}, with_style([](Style& s) { s.mode = Mode::Groups; }));
  EXPECT_TRUE(is_near(pixel(groups, 14, 14), Pixel(group_colour(0) * 255.0f, 255)));
  EXPECT_TRUE(is_near(pixel(groups, 1, 1), Pixel(group_colour(2) * 255.0f, 255)));

  const auto uploaded = renderer().upload(std::make_shared<Model>(model));
  Scene scene = flat_scene();
  scene.instances.push_back({.model = uploaded.get(), .transform = mat4(1), .hidden = {false, false, true}});
  const Image half = must(renderer().picture(scene, {16, 16}));
  EXPECT_EQ(pixel(half, 14, 14), kRed);
  EXPECT_EQ(pixel(half, 1, 1), kBlack);
}

TEST(Renderer, AWireframeShowsTheEdgesAndNotTheFaces) {
  render::Scene scene = flat_scene();
  scene.style.mode = render::Mode::Wireframe;
  const Image picture = picture_of({square()}, scene);
  EXPECT_GT(pixel(picture, 8, 7).r, 100) << "on the diagonal";
  EXPECT_TRUE(is_near(pixel(picture, 4, 4), {0, 0, 0, 255}));
  EXPECT_TRUE(is_near(pixel(picture, 11, 11), {0, 0, 0, 255}));
}

TEST(Renderer, MultipliesByVertexColours) {
  Model model = square(plain({255, 128, 255, 255}));
  model.meshes[0].colours.assign(4, {0.2f, 1, 0.6f, 1});
  for (const Look look : {Look::Game, Look::Studio}) {
    EXPECT_TRUE(
        is_near(centre(picture_of({model}, with_style([&](Style& s) { s.look = look; }))), {51, 128, 153, 255}));
  }
}

TEST(Renderer, CullsBackFacesUnlessTwoSidedOrToldOtherwise) {
  Model away = square();
  std::ranges::reverse(away.meshes[0].indices);
  const auto seen = [&](Culling culling) {
    return centre(picture_of({away}, with_style([&](Style& s) { s.culling = culling; }))) == kWhite;
  };
  EXPECT_FALSE(seen(Culling::ByMaterial));
  EXPECT_TRUE(seen(Culling::Off));
  away.materials[0].two_sided = true;
  EXPECT_TRUE(seen(Culling::ByMaterial));
  EXPECT_FALSE(seen(Culling::On));
}

TEST(Renderer, KeepsFacesAndNormalsOutwardsUnderAMirroringBasis) {
  Model model = square();
  model.basis = glm::scale(mat4(1), vec3(-1, 1, 1));
  EXPECT_TRUE(
      is_near(centre(picture_of({model}, with_style([](Style& s) { s.mode = Mode::Normals; }))), {128, 128, 255, 255}));
}

TEST(Renderer, LightsTheBackOfASurfaceOnlyInTheStudio) {
  const auto brightness = [](Look look, float side) {
    Scene scene = with_style([&](Style& s) { s = {.look = look}; });
    scene.light = {.towards = {0, 0, side}};
    return centre(picture_of({square(plain({128, 128, 128, 255}))}, scene)).g;
  };
  EXPECT_EQ(brightness(Look::Studio, 1), brightness(Look::Studio, -1));
  EXPECT_NEAR(brightness(Look::Game, 1), 128, 1);
  EXPECT_NEAR(brightness(Look::Game, -1), 64, 1);
}

TEST(Renderer, StudioLightIsBrighterFromTheSky) {
  const auto brightness = [](float y) {
    Model model = square(plain({128, 128, 128, 255}));
    model.meshes[0].normals.assign(4, {0, y, 0});
    return centre(picture_of({model}, with_style([](Style& s) { s = {}; }))).g;
  };
  EXPECT_GT(brightness(1), brightness(-1) + 5);
}

TEST(Renderer, TextureAlphaIsCoverageOnlyWhereTheMaterialSays) {
  const Model glossy = square(plain({255, 0, 0, 64}));
  const Scene on_nothing = with_style([](Style& s) { s.background = vec4(0); });
  EXPECT_EQ(centre(picture_of({glossy}, on_nothing)), kRed);
  EXPECT_EQ(centre(picture_of({with_alpha(glossy, AlphaMode::Mask)}, on_nothing)), Pixel(0));
  EXPECT_EQ(centre(picture_of({with_alpha(square(plain({255, 0, 0, 200})), AlphaMode::Mask)}, on_nothing)), kRed);
  EXPECT_TRUE(is_near(centre(picture_of({with_alpha(glossy, AlphaMode::Blend)}, on_nothing)), {255, 0, 0, 64}));
  EXPECT_TRUE(is_near(centre(picture_of({with_alpha(glossy, AlphaMode::Blend)})), {64, 0, 0, 255}));
}

TEST(Renderer, SmoothsEdgesWithoutADarkFringe) {
  const Model half = moved(square(plain({200, 100, 50, 255})), {1.0625f, 0, 0});
  for (const Look look : {Look::Game, Look::Studio}) {
    const Image picture =
        picture_of({half}, with_style([&](Style& s) { s = {.look = look, .lit = false, .background = vec4(0)}; }));
    EXPECT_TRUE(is_near(pixel(picture, 8, 8), {200, 100, 50, 128}));
  }
}

TEST(Renderer, BlendsBackToFrontWhateverTheOrderGiven) {
  std::vector<Model> layers{moved(square(plain(kBlue)), {0, 0, -1}),
                            with_alpha(square(plain({0, 255, 0, 128})), AlphaMode::Blend),
                            with_alpha(moved(square(plain({255, 0, 0, 128})), {0, 0, 1}), AlphaMode::Blend)};
  EXPECT_TRUE(is_near(centre(picture_of(layers)), {128, 64, 63, 255}));
  std::ranges::reverse(layers);
  EXPECT_TRUE(is_near(centre(picture_of(layers)), {128, 64, 63, 255}));
}

// Bones that shear, and far more of them than a uniform buffer would hold.
TEST(Renderer, SkinsAsTheProcessorDoesWithEightOfThreeThousandBones) {
  std::mt19937 random(3);
  std::uniform_real_distribution<float> small(-0.3f, 0.3f);
  const auto nudge = [&] { return vec3(small(random), small(random), small(random)); };
  Model skinned = square();
  Mesh& mesh = skinned.meshes[0];
  for (int i = 0; i < 3000; ++i) {
    const Transform rest{nudge(), quat(nudge()), mat3(0.7f) + mat3(nudge(), nudge(), nudge())};
    skinned.skeleton.bones.push_back({.name = std::to_string(i), .rest = rest});
    mesh.bindings.push_back(std::to_string(i));
  }
  for (int i = 0; i < 4; ++i) {
    const auto bone = [&] { return static_cast<uint16_t>(random() % 3000); };
    mesh.influences.push_back({{bone(), bone(), bone(), 2999}, {0.2f, 0.15f, 0.1f, 0.1f}});
    mesh.more_influences.push_back({{bone(), bone(), bone(), bone()}, {0.05f, 0.1f, 0.1f, 0.2f}});
  }

  Model baked = square();
  const std::vector<mat4> skin = skin_matrices(mesh, skinned.skeleton, rest_pose(skinned));
  for (size_t i = 0; i < 4; ++i) {
    const mat4 matrix = vertex_matrix(mesh, skin, i);
    baked.meshes[0].positions[i] = transform_point(matrix, mesh.positions[i]);
    baked.meshes[0].normals[i] = glm::normalize(glm::transpose(glm::inverse(mat3(matrix))) * mesh.normals[i]);
  }
  const Scene scene = with_style([](Style& s) { s.mode = Mode::Normals; });
  const Image picture = picture_of({skinned}, scene, {64, 64});
  EXPECT_LE(max_difference(picture, picture_of({baked}, scene, {64, 64})), 1);
  EXPECT_GT(max_difference(picture, picture_of({square()}, scene, {64, 64})), 100);
}

TEST(Renderer, SharesDrawsBetweenInstancesAndLeavesOutThoseUnseen) {
  const auto model = renderer().upload(std::make_shared<Model>(square()));
  Scene scene = flat_scene();
  for (const float x : {-0.5f, 0.5f, 9.0f}) {
    scene.instances.push_back({model.get(), glm::scale(glm::translate(mat4(1), {x, 0, 0}), vec3(0.25f))});
  }
  const Image picture = must(renderer().picture(scene, {16, 16}));
  EXPECT_EQ(pixel(picture, 4, 8), kWhite);
  EXPECT_EQ(pixel(picture, 8, 8), kBlack);
  EXPECT_EQ(pixel(picture, 12, 8), kWhite);
  EXPECT_EQ(renderer().statistics().draws, 1u);
  EXPECT_EQ(renderer().statistics().triangles, 4u);
}

TEST(Renderer, HidesLinesButNotTheOverlayBehindSurfaces) {
  Scene scene = flat_scene();
  scene.lines.push_back({{-1, 0.5f, -1}, {1, 0.5f, -1}, {1, 0, 0, 1}, 4});
  scene.overlay.push_back({{-1, -0.5f, -1}, {1, -0.5f, -1}, {0, 1, 0, 1}, 4});
  const Image picture = picture_of({moved(square(), {1, 0, 0})}, scene);
  EXPECT_EQ(pixel(picture, 3, 4), kRed);
  EXPECT_EQ(pixel(picture, 12, 4), kWhite);
  EXPECT_EQ(pixel(picture, 12, 12), kGreen);
}

TEST(Renderer, ReturnsTheDevicesErrorAndGoesOn) {
  EXPECT_EQ(code_of(renderer().picture(flat_scene(), {1 << 20, 4})), gpu::kGpuFailed.id);
  EXPECT_EQ(centre(picture_of({square()})), kWhite);
}

// How far out the farthest point is in the picture, whose edge is at 1.
float reach_of(std::span<const vec3> points, const Orbit& orbit, float aspect) {
  const mat4 to_clip = projection_matrix(orbit_camera(orbit), aspect) * view_matrix(orbit_camera(orbit));
  float reach = 0;
  for (const vec3 point : points) {
    const vec4 clip = to_clip * vec4(point, 1);
    EXPECT_GT(clip.w, clip.z);
    reach = std::max({reach, std::abs(clip.x / clip.w), std::abs(clip.y / clip.w)});
  }
  return reach;
}

TEST(Camera, FitsEveryPointTightlyAtOneYawOrAtAll) {
  std::mt19937 random(5);
  std::uniform_real_distribution<float> any(-1, 1);
  for (int trial = 0; trial < 40; ++trial) {
    const vec3 extent = vec3(any(random), any(random), any(random)) * 4.0f + 6.0f;
    std::vector<vec3> points(12);
    for (vec3& point : points) point = extent * vec3(any(random), any(random), any(random));
    const float aspect = std::exp(any(random) / 2);
    OrbitFitter fitter({.yaw = any(random) * 180, .pitch = any(random) * 90}, aspect);
    fitter.add(points);
    EXPECT_NEAR(reach_of(points, fitter.fixed(), aspect), 0.92f, 0.005f);

    float reach = 0;
    Orbit orbit = fitter.turning();
    for (int step = 0; step < 120; ++step) {
      orbit.yaw += 3;
      reach = std::max(reach, reach_of(points, orbit, aspect));
    }
    EXPECT_NEAR(reach, 0.92f, 0.005f);
  }
}

TEST(ActorDrawable, TurnsToWhatCannotBeSeenFromTheFrontUnlessGivenAnAngle) {
  Model wall = square();
  wall.basis = mat4(quat(vec3(0, glm::radians(90.0f), 0)));
  ActorDrawable drawable({.parts = {{std::make_shared<Model>(wall)}}});
  EXPECT_FALSE(pictures::is_blank(must(renderer().picture(scene_of(drawable, {}, {32, 32}), {32, 32}))));
  EXPECT_TRUE(pictures::is_blank(must(renderer().picture(scene_of(drawable, {}, {32, 32}, {.yaw = 0}), {32, 32}))));
}

// A software driver takes such a pass in parts.
TEST(Passes, OfVeryManyTrianglesLoseNoInstanceAndKeepTheirDepth) {
  Model heavy = square(plain({255, 0, 0, 255}));
  heavy.meshes[0].indices.resize(size_t{3} * 50'000);
  heavy.meshes[0].groups[0].triangle_count = 50'000;
  const auto stripe = renderer().upload(std::make_shared<Model>(heavy));
  const auto behind = renderer().upload(std::make_shared<Model>(square(plain({0, 255, 0, 255}))));
  render::Scene scene = flat_scene();
  for (int i = 0; i < 7; ++i) {
    mat4 place(1);
    place[0].x = 0.125f;
    place[3] = {-0.875f + 0.25f * static_cast<float>(i), 0, 1, 1};
    scene.instances.push_back({stripe.get(), place});
  }
  scene.instances.push_back({behind.get(), mat4(1)});
  const Image picture = must(renderer().picture(scene, {16, 16}));
  for (uint32_t x = 0; x < 16; ++x) {
    EXPECT_TRUE(is_near(pixel(picture, x, 8), x < 14 ? Pixel(255, 0, 0, 255) : Pixel(0, 255, 0, 255))) << x;
  }
}

}  // namespace
}  // namespace granary::test
