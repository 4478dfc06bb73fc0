#include "oracle.hpp"

#include "drawing.hpp"

namespace granary::test {
namespace {

using render::Look;

constexpr gpu::Size kSwatch{16, 16};
constexpr int kColourOps = std::to_underlying(StageOp::ModulateAlphaAddColor) + 1;
constexpr int kAlphaOps = kColourOps - 1;

// Two textures of noise with a texel for each pixel, the second turned by its own UVs; vertex colours; a factor.
Model swatch(std::vector<TextureStage> stages) {
  std::mt19937 random(7);
  const auto noise = [&](uint32_t, uint32_t) {
    return Pixel(random() % 256, random() % 256, random() % 256, random() % 256);
  };
  Model model = square(painted(kSwatch.width, kSwatch.height, noise));
  model.textures.push_back({.image = painted(kSwatch.width, kSwatch.height, noise)});
  model.meshes[0].uv1 = {{0, 0}, {0, 1}, {1, 1}, {1, 0}};
  model.meshes[0].colours = {{1, 0, 0.2f, 0}, {0.2f, 1, 0, 0.6f}, {0, 0.4f, 1, 1}, {0.8f, 0.6f, 0.4f, 0.2f}};
  model.materials[0] = {.stages = std::move(stages), .factor = {0.3f, 0.7f, 0.55f, 0.45f}};
  return model;
}

Image oracle_of(const Model& model, render::Scene scene) {
  const auto uploaded = renderer().upload(std::make_shared<Model>(model));
  scene.instances.push_back({uploaded.get(), model.basis});
  return oracle_picture(scene, kSwatch);
}

// Our colours come from an opaque picture, and our alpha from the coverage of a blended one.
Image stage_results(Model model) {
  Image results = picture_of({model});
  render::Scene on_nothing = flat_scene();
  on_nothing.style.background = vec4(0);
  model.materials[0].alpha = AlphaMode::Blend;
  const Image blended = picture_of({model}, on_nothing);
  for (size_t i = 3; i < results.data.size(); i += 4) results.data[i] = blended.data[i];
  return results;
}

int difference_from_oracle(std::vector<TextureStage> stages) {
  const Model model = swatch(std::move(stages));
  return max_difference(stage_results(model), oracle_of(model, flat_scene()));
}

TextureStage stage(int texture, int colour_op, int alpha_op) {
  return {.texture = texture,
          .uv = texture == 0 ? UvSource::Uv0 : UvSource::Uv1,
          .colour = {static_cast<StageOp>(colour_op)},
          .alpha = {static_cast<StageOp>(alpha_op % kAlphaOps)}};
}

TEST(Oracle, AgreesOnEachOperationAlone) {
  for (int op = 0; op < kColourOps; ++op) EXPECT_LE(difference_from_oracle({stage(0, op, op)}), 2) << op;
}

// Alpha goes through its pairs in another order than colour, so that one cannot stand in for the other.
TEST(Oracle, AgreesOnEveryPairOfOperations) {
  for (int first = 0; first < kColourOps; ++first) {
    for (int second = 0; second < kColourOps; ++second) {
      EXPECT_LE(difference_from_oracle({stage(0, first, second + 3), stage(1, second, first + 5)}), 2)
          << first << " then " << second;
    }
  }
}

TEST(Oracle, AgreesOnEveryPairOfArguments) {
  for (uint8_t pair = 0; pair < 16; ++pair) {
    const auto a = static_cast<StageArg>(pair / 4);
    const auto b = static_cast<StageArg>(pair % 4);
    const TextureStage second{1, UvSource::Uv1, {StageOp::ModulateAlphaAddColor, a, b}, {StageOp::AddSigned, b, a}};
    EXPECT_LE(difference_from_oracle({{.texture = 0}, second}), 2) << int{pair};
  }
}

TEST(Oracle, TellsEveryOperationFromEveryOther) {
  for (int ours = 0; ours < kColourOps; ++ours) {
    const Image results = stage_results(swatch({stage(0, ours, 0)}));
    for (int theirs = 0; theirs < ours; ++theirs) {
      EXPECT_GT(max_difference(results, stage_results(swatch({stage(0, theirs, 0)}))), 20) << ours << " " << theirs;
    }
  }
}

TEST(Oracle, AgreesOnLightFogAndReflection) {
  Model model = swatch({{.texture = 0, .alpha = {StageOp::SelectArg1, StageArg::Factor}},
                        {1, UvSource::Reflection, {StageOp::Add}, {StageOp::SelectArg2}}});
  model.materials[0].factor.a = 1;
  model.textures[1].image = painted(8, 8, [](uint32_t x, uint32_t y) { return Pixel(x * 9, y * 9, 0, 255); });
  for (size_t i = 0; i < 4; ++i)
    model.meshes[0].normals[i] = glm::normalize(model.meshes[0].positions[i] + vec3(0, 0, 2));
  render::Scene scene = flat_scene();
  scene.style.lit = true;
  scene.time = 1.3f;
  scene.light = {.towards = {0.6f, 0, 0.8f}, .diffuse = {0.9f, 0.6f, 0.3f}, .ambient = {0.1f, 0.2f, 0.3f}};
  scene.fog = {.colour = {0.2f, 0.4f, 0.9f}, .start = 4, .end = 8};
  EXPECT_LE(max_difference(picture_of({model}, scene), oracle_of(model, scene)), 2);
}

constexpr gpu::Size kFrame{256, 384};

// Prints the score, and checks that it would not be reached from a few degrees round.
void expect_like_oracle(render::ActorDrawable& drawable, float yaw, float time = 0) {
  const render::Scene scene = scene_of(drawable, {.look = Look::Game}, kFrame, {.yaw = yaw}, time);
  const Image expected = oracle_picture(scene, kFrame);
  const double score = ssim(must(renderer().picture(scene, kFrame)), expected);
  fmt::println("{} from {}: SSIM {:.4f}", drawable.actor().name, yaw, score);
  EXPECT_GE(score, 0.98);
  const render::Scene turned = scene_of(drawable, {.look = Look::Game}, kFrame, {.yaw = yaw + 5}, time);
  EXPECT_LT(ssim(must(renderer().picture(turned, kFrame)), expected), 0.98);
}

TEST(Oracle, AgreesOnSixRealCharacters) {
  REQUIRE_CORPUS();
  for (const char* name :
       {"pc/warrior/warrior_cheongrin", "pc/warrior/warrior_novice", "pc/sura/sura_lord", "pc/shaman/shaman_lord",
        "pc/assassin/assassin_novice", "monster2/naga_warrior/naga_warrior"}) {
    render::ActorDrawable drawable = open_actor(corpus(fmt::format("metin2/ymir work/{}.gr2", name)));
    for (const float yaw : {0.0f, 180.0f}) expect_like_oracle(drawable, yaw);
  }
}

TEST(Oracle, AgreesOnShiningArmourInMidAttack) {
  REQUIRE_CORPUS();
  const auto warrior = [](int shine) {
    return open_actor(corpus("metin2/warrior_m.msm"),
                      {.shape = 9, .weapon = "d:/ymir work/item/weapon/00010.gr2", .shine = shine},
                      "onehand_sword/combo_05");
  };
  render::ActorDrawable shining = warrior(100);
  expect_like_oracle(shining, 20, 0.4f);

  // The shine is a small part of the frame, so the score alone could hide it.
  render::ActorDrawable dull = warrior(0);
  const auto scene_with = [](render::ActorDrawable& drawable) {
    return scene_of(drawable, {.look = Look::Game}, kFrame, {}, 0.4f);
  };
  const Image expected = oracle_picture(scene_with(shining), kFrame);
  EXPECT_GT(psnr(must(renderer().picture(scene_with(shining), kFrame)), expected),
            psnr(must(renderer().picture(scene_with(dull), kFrame)), expected) + 10);
}

TEST(Oracle, AgreesOnALightmappedDungeonBlock) {
  REQUIRE_CORPUS();
  render::ActorDrawable block = open_actor(corpus("metin2/ymir work/zone/dungeon/monkey_dungeon/monkey_dungeon01.gr2"));
  const render::Scene scene = scene_of(block, {.look = Look::Game}, kFrame, {.yaw = 30, .pitch = 50});
  const Image expected = oracle_picture(scene, kFrame);
  const double score = ssim(must(renderer().picture(scene, kFrame)), expected);
  fmt::println("SSIM {:.4f}", score);
  EXPECT_GE(score, 0.98);

  Model without_lightmaps = *block.actor().parts.at(0).model;
  for (Material& material : without_lightmaps.materials) material.stages.resize(1);
  render::Scene empty = scene;
  empty.instances.clear();
  EXPECT_LT(ssim(picture_of({without_lightmaps}, empty, kFrame), expected), 0.98);
}

}  // namespace
}  // namespace granary::test
