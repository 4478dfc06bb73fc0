// The sky, clouds, water and shadows, on small maps whose right picture can be worked out.

#include "kinds/map/environment.hpp"

#include "base/folder_source.hpp"
#include "drawing.hpp"
#include "formats/cooked/map.hpp"
#include "formats/metin2/map_scripts.hpp"
#include "kinds/texture/load.hpp"
#include "minimaps.hpp"
#include "render/stand.hpp"

namespace granary::test {
namespace {

using render::Camera;
using render::Look;

constexpr vec3 kEast{1, 0, 0};
constexpr vec3 kUp{0, 1, 0};
constexpr vec3 kSouth{0, 0, 1};
constexpr vec3 kMiddle{128, 0, 128};  // Of the ground, in display space.
constexpr Pixel kFog{51, 102, 153, 255};

Pixel grey(int level) { return {level, level, level, 255}; }

// One level sector at height 0, in an even light of 1.
World flat_world(Pixel ground = kWhite) {
  World world{.map = {.layers = {{.number = 1, .texture = {.image = plain(ground)}}}, .sectors = {{}}},
              .sectors = {{.heights = std::vector<uint16_t>(size_t{kHeightSide} * kHeightSide),
                           .tiles = Bytes(size_t{kTileSide} * kTileSide, 1),
                           .layers = {1}}}};
  world.map.environment.scenery = {.diffuse = vec3(0), .ambient = vec3(1)};
  return world;
}

Image draw(render::Drawable& drawable, const Camera& camera, float time = 0, Look look = Look::Game,
           gpu::Size size = {32, 32}) {
  render::Scene scene{.camera = camera, .style = {.look = look, .anisotropy = false}, .time = time};
  drawable.add_to(scene, renderer());
  return must(renderer().picture(scene, size));
}

Camera looking(vec3 direction, float field_of_view = 0.2f, vec3 up = kUp) {
  if (glm::cross(direction, up) == vec3(0)) up = -kSouth;
  return {.eye = kMiddle + kUp, .forward = glm::normalize(direction), .up = up, .field_of_view = field_of_view};
}

Camera from_above(vec3 point, float metres) {
  return {.eye = point + kUp * 50.0f, .forward = -kUp, .up = -kSouth, .box = {metres, metres, 100}};
}

Pixel middle(const Image& image) { return pixel(image, image.width / 2, image.height / 2); }

// ---- Sky

// With the fog kFog, which is off.
Environment environment_with(const std::string& sky_box, Diagnostics& warnings) {
  const std::string text =
      "Group DirectionalLight\n{\nDirection 0 0 -1\n}\nGroup Fog\n{\nEnable 0\nColor 0.2 0.4 0.6 1\n}\n"
      "Group SkyBox\n{\n" +
      sky_box + "\n}\n";
  return must(metin2::read_environment(as_bytes(text), warnings));
}

Environment environment_with(const std::string& sky_box) {
  Diagnostics warnings;
  Environment environment = environment_with(sky_box, warnings);
  EXPECT_TRUE(warnings.empty());
  return environment;
}

render::MapDrawable sky_alone(Environment environment) {
  World world = flat_world();
  world.map.shows_ground = false;
  world.map.environment = std::move(environment);
  return render::MapDrawable(std::move(world));
}

TEST(Sky, OfARealBoxHasNoStepAtAnyOfItsEightUpperEdges) {
  REQUIRE_CORPUS();
  Diagnostics warnings;
  const Bytes script = read_bytes(corpus("metin2-more/ymir work/environment/capedragonhead.msenv"));
  Environment environment = must(metin2::read_environment(script, warnings));
  const FolderSource files(to_text(corpus("metin2")));
  for (TextureSlot* face : kinds::sky_slots(environment)) {
    const std::string package = kinds::resolve_texture(files, face->path, "").package;
    face->image = must(kinds::load_texture(kinds::source_library(files), package, warnings));
  }
  // The edge runs down the middle of the picture, at about a pixel for each texel.
  const auto worst_step = [](const Environment& shown) {
    constexpr gpu::Size kSize{8, 1024};
    render::MapDrawable sky = sky_alone(shown);
    double worst = 0;
    for (const vec3 side : {kEast, kSouth, -kEast, -kSouth}) {
      const vec3 along = glm::cross(side, kUp);
      for (const Camera& camera : {looking(side + along, 70), looking(side + kUp, 70, along)}) {
        const Image image = draw(sky, camera, 0, Look::Game, kSize);
        double sum = 0;
        for (uint32_t y = 0; y < kSize.height; ++y) {
          const Pixel step = glm::abs(pixel(image, 3, y) - pixel(image, 4, y));
          sum += (step.r + step.g + step.b) / 3.0;
        }
        worst = std::max(worst, sum / kSize.height);
      }
    }
    fmt::println("the worst edge's mean step: {:.2f}", worst);
    return worst;
  };
  EXPECT_LT(worst_step(environment), 4);
  std::swap(environment.sky_faces[2], environment.sky_faces[3]);
  EXPECT_GT(worst_step(environment), 12) << "with left and right swapped";
}

TEST(Sky, ShowsTheFrontInTheSouthAndTheLeftInTheEast) {
  const std::map<std::string, std::pair<vec3, Pixel>> faces{{"Front", {kSouth, kRed}}, {"Back", {-kSouth, kGreen}},
                                                            {"Left", {kEast, kBlue}},  {"Right", {-kEast, kWhite}},
                                                            {"Top", {kUp, grey(100)}}, {"Bottom", {-kUp, grey(30)}}};
  std::string keys = "bTextureRenderMode 1\n";
  for (const auto& [name, face] : faces) keys += fmt::format("{0}FaceFileName \"{0}\"\n", name);
  Environment environment = environment_with(keys);
  for (TextureSlot& face : environment.sky_faces) face.image = plain(faces.at(face.path).second);
  render::MapDrawable sky = sky_alone(environment);
  for (const auto& [name, face] : faces) {
    for (const Look look : {Look::Game, Look::Studio}) {
      EXPECT_TRUE(is_near(middle(draw(sky, looking(face.first), 0, look)), face.second)) << name;
    }
  }
}

constexpr std::string_view kBands =
    "GradientLevelUpper 2\nGradientLevelLower 1\nList Gradient\n{\n"
    "1 0 0 0\n0 0 0 0\n0 1 0 0\n0 0 1 0\n1 1 1 0\n0 0 0 0\n}\n";

TEST(Sky, ReachesItsGradientsFirstRowAt45DegreesAndItsLastUpperRowAtTheHorizon) {
  render::MapDrawable sky = sky_alone(environment_with(std::string(kBands)));
  const auto seen = [&](vec3 direction) { return middle(draw(sky, looking(direction))); };
  EXPECT_TRUE(is_near(seen(kSouth + kUp), kRed));
  EXPECT_TRUE(is_near(seen(kUp), kRed));
  EXPECT_TRUE(is_near(seen(kSouth + kUp * 0.003f), kBlue));
  EXPECT_TRUE(is_near(seen(kSouth - kUp * 0.003f), kWhite));
  EXPECT_TRUE(is_near(seen(kSouth + kUp * 0.75f), {128, 0, 0, 255})) << "by height, and not by angle";
  EXPECT_TRUE(is_near(seen(kSouth + kEast + kUp * 0.75f), {128, 0, 0, 255})) << "on a box, and not on a ball";

  render::MapDrawable flat = sky_alone(environment_with("Scale 2000 2000 1000\n" + std::string(kBands)));
  EXPECT_TRUE(is_near(middle(draw(flat, looking(kSouth + kUp * 0.375f))), {128, 0, 0, 255}));
}

TEST(Sky, HasTheFogsColourWhereverItHasNothingElse) {
  const std::string red = "List Gradient\n{\n1 0 0 0\n1 0 0 0\n}\n";
  const auto overhead = [](const Environment& environment) {
    render::MapDrawable sky = sky_alone(environment);
    return middle(draw(sky, looking(kSouth + kUp * 0.5f)));
  };
  EXPECT_TRUE(is_near(overhead(environment_with("GradientLevelUpper 1\n" + red)), kRed));
  EXPECT_TRUE(is_near(overhead(environment_with("GradientLevelLower 1\n" + red)), kFog)) << "no upper band";
  EXPECT_TRUE(is_near(overhead(environment_with("GradientLevelUpper 4")), kFog)) << "no list";
  const std::string lost = "bTextureRenderMode 1\nFrontFaceFileName lost.dds\nGradientLevelUpper 4\n";
  EXPECT_TRUE(is_near(overhead(environment_with(lost + red)), kFog))
      << "a missing face, and no word of the unused list";

  Diagnostics warnings;
  EXPECT_TRUE(is_near(overhead(environment_with("GradientLevelUpper 4\n" + red, warnings)), kFog)) << "too few rows";
  EXPECT_EQ(warnings.size(), 1);
}

TEST(Sky, OfACookedMapOfVersionOneIsItsGradient) {
  const Bytes bytes = read_bytes(project_folder() / "tests/formats/cooked/fixtures/maps/v1/setting.txt.cooked");
  const cooked::File file = must(cooked::open_file(bytes, GRANARY_KIND_MAP));
  render::MapDrawable sky = sky_alone(cooked::read_map(granary_file_map(&file.view)).environment);
  EXPECT_TRUE(is_near(middle(draw(sky, looking(kUp))), kBlue));
  EXPECT_TRUE(is_near(middle(draw(sky, looking(-kUp))), kGreen));
}

// ---- Clouds

Environment clouded(std::shared_ptr<const Texture> texture, const std::string& more = "") {
  Environment environment =
      environment_with(more +
                       "CloudScale 200000 200000\nCloudHeight 30000\nCloudTextureScale 4 4\nCloudSpeed 0.004 0.004\n"
                       "CloudTextureFileName clouds.tga");
  environment.clouds.value().texture.image = std::move(texture);
  return environment;
}

TEST(Clouds, DriftAndAreBackAfterOneRepeat) {
  const auto squares = painted(16, 16, [](uint32_t x, uint32_t y) { return x < 8 && y < 8 ? kWhite : kBlack; });
  render::MapDrawable sky = sky_alone(clouded(squares));
  const Camera camera = looking(kSouth + kUp, 80);
  const Image start = draw(sky, camera, 10);
  EXPECT_LE(max_difference(start, draw(sky, camera, 10 + 1 / 0.004f)), 1);
  EXPECT_GT(max_difference(start, draw(sky, camera, 70)), 100);
}

TEST(Clouds, ThatAreBlackChangeNothing) {
  render::MapDrawable clear = sky_alone(environment_with(std::string(kBands)));
  render::MapDrawable black = sky_alone(clouded(plain({0, 0, 0, 200}), std::string(kBands)));
  const Camera camera = looking(kSouth + kUp, 80);
  EXPECT_EQ(max_difference(draw(clear, camera), draw(black, camera)), 0);
}

TEST(Clouds, LightenTheSkyWithTheirColourAndEndAboveTheHorizon) {
  render::MapDrawable sky = sky_alone(clouded(plain({128, 0, 0, 0}), "List CloudColor\n{\n0 1 0 0\n0 0 0 0\n}\n"));
  EXPECT_TRUE(is_near(middle(draw(sky, looking(kUp))), {153, 255, 153, 255}));
  EXPECT_TRUE(is_near(middle(draw(sky, looking(kSouth + kUp * 0.14f))), kFog));
  EXPECT_TRUE(is_near(middle(draw(sky, looking(-kUp))), kFog));
  EXPECT_FALSE(environment_with("CloudScale 0 0\nCloudHeight 30000\nCloudTextureFileName x.tga").clouds);
}

// ---- Water

// Over black ground.
render::MapDrawable flooded(float depth, const std::function<std::shared_ptr<const Texture>(int frame)>& paint) {
  World world = flat_world(kBlack);
  world.sectors[0].water = Bytes(size_t{kSectorCells} * kSectorCells, 0);
  world.sectors[0].water_levels = {depth};
  for (int frame = 0; frame < 30; ++frame) world.map.environment.water_frames.push_back({.image = paint(frame)});
  return render::MapDrawable(std::move(world));
}

// From straight above, the tide does not show.
TEST(Water, OfTheRealClientShowsItsSecondFrameAtATenthOfASecondAndRepeatsInTimeAndSpace) {
  REQUIRE_CORPUS();
  const std::vector<TextureSlot> frames = load_corpus_map("metin2_map_duel").map.environment.water_frames;
  ASSERT_EQ(frames.size(), 30);
  render::MapDrawable water = flooded(300, [&](int frame) { return frames.at(frame).image; });
  const auto seen = [&](vec3 offset, float time) {
    return draw(water, from_above(vec3(12, 0, 12) + offset, 8), time, Look::Game, {256, 256});
  };
  const auto at_four_fifths = [](const char* name) {
    Image image = load_image(corpus("metin2/ymir work/special/water") / name);
    for (size_t i = 0; i < image.data.size(); ++i) {
      if (i % 4 != 3) image.data[i] = static_cast<uint8_t>(image.data[i] * 4 / 5);
    }
    return image;
  };
  const Image start = seen({}, 0.1f);
  EXPECT_LE(max_difference(start, at_four_fifths("02.dds")), 2);
  EXPECT_GT(max_difference(start, at_four_fifths("01.dds")), 4);
  EXPECT_EQ(max_difference(start, seen({}, 0.1f + 2.1f)), 0);
  EXPECT_LE(max_difference(start, seen({8, 0, 8}, 0.1f)), 1);
  EXPECT_GT(max_difference(start, seen({4, 0, 0}, 0.1f)), 4);
}

TEST(Water, TakesAFrameEvery70MillisecondsWithNoFade) {
  render::MapDrawable water = flooded(300, [](int frame) { return plain(grey(frame * 5)); });
  for (const auto& [time, frame] : std::map<float, int>{{0, 0}, {0.069f, 0}, {0.1f, 1}, {2.09f, 29}, {2.1f, 0}}) {
    EXPECT_TRUE(is_near(middle(draw(water, from_above(kMiddle, 8), time)), grey(frame * 4))) << time;
  }
}

TEST(Water, IsClearAtTheShoreHalfSoAtAMetreAndNeverQuiteOpaque) {
  for (const auto& [depth, level] : std::map<float, int>{{0, 0}, {100, 128}, {300, 204}}) {
    render::MapDrawable water = flooded(depth, [](int) { return plain(kWhite); });
    EXPECT_TRUE(is_near(middle(draw(water, from_above(kMiddle, 8))), grey(level))) << depth;
  }
}

TEST(Water, EbbsBy15CentimetresAndReturns) {
  const auto is_wet = [](float depth, float time) {
    render::MapDrawable water = flooded(depth, [](int) { return plain(kWhite); });
    return middle(draw(water, from_above(kMiddle, 8), time)).r > 10;
  };
  EXPECT_TRUE(is_wet(14, 0));
  EXPECT_FALSE(is_wet(14, 2.1f));
  EXPECT_TRUE(is_wet(16, 2.1f));
  EXPECT_TRUE(is_wet(14, 4.2f));
}

// ---- Shadows

constexpr float kPoleHeight = 4;
constexpr vec3 kShadowWay{0.9063f, 0, -0.4226f};  // 25 degrees north of east.

// A white cross of two planks, 40 cm wide.
std::unique_ptr<render::ActorDrawable> pole() {
  Model model = square();
  model.materials[0].two_sided = true;
  for (vec3& corner : model.meshes[0].positions) corner = {corner.x * 0.2f, (corner.y + 1) * kPoleHeight / 2, 0};
  model.meshes.push_back(model.meshes[0]);
  for (vec3& corner : model.meshes[1].positions) corner = {0, corner.y, corner.x};
  return std::make_unique<render::ActorDrawable>(Actor{.parts = {{.model = std::make_shared<const Model>(model)}}});
}

// The pole at a point of the map, and what is seen on the ground along its shadow.
class Sundial {
 public:
  explicit Sundial(World world, float facing = 0, vec3 feet = kMiddle) : feet_(feet) {
    render::Stand stand(std::make_unique<render::MapDrawable>(std::move(world)), render::to_map(feet), facing);
    stand_ = std::move(stand);
  }

  Pixel at(float metres, Look look = Look::Game) { return seen(from_above(feet_ + kShadowWay * metres, 0.02f), look); }

  Pixel seen(const Camera& camera, Look look = Look::Game) {
    render::Scene scene{.style = {.look = look}};
    render::Scene figure{.camera = stand_->to_figure(camera), .style = scene.style};
    pole_->add_to(figure, renderer());
    stand_->add_to(scene, std::move(figure), renderer());
    return middle(must(renderer().picture(scene, {4, 4})));
  }

 private:
  vec3 feet_;
  std::optional<render::Stand> stand_;
  std::unique_ptr<render::ActorDrawable> pole_ = pole();
};

TEST(Shadow, OfAPoleIsItsHeightOverTheSunsSlopeLongAndHalfAsBright) {
  const float length = kPoleHeight / std::tan(glm::radians(55.0f));
  for (const float facing : {0.0f, 130.0f}) {
    Sundial dial(flat_world(), facing);
    EXPECT_TRUE(is_near(dial.at(0.5f), grey(128))) << facing;
    EXPECT_TRUE(is_near(dial.at(length - 0.06f), grey(128))) << facing;
    EXPECT_TRUE(is_near(dial.at(length + 0.06f), kWhite)) << facing;
    EXPECT_TRUE(is_near(dial.at(-0.5f), kWhite)) << facing;
  }
  Sundial dial(flat_world());
  EXPECT_NEAR(dial.at(1, Look::Studio).g, dial.at(-1, Look::Studio).g / 2.0, 5);
}

TEST(Shadow, CrossesFromOneSectorToTheNextAndFollowsASlope) {
  World world = flat_world();
  world.map.columns = 2;
  world.sectors.push_back(world.sectors[0]);
  world.sectors[1].place = {1, 0};
  // The first is 10 m high, and the second falls eastwards from there by 1 in 2.
  std::ranges::fill(world.sectors[0].heights, 2000);
  for (size_t i = 0; i < world.sectors[1].heights.size(); ++i) {
    world.sectors[1].heights[i] = std::max(2200 - 200 * static_cast<int>(i % kHeightSide), 0);
  }
  Sundial dial(world, 0, {255, 10, 128});
  EXPECT_TRUE(is_near(dial.at(0.5f), grey(128)));
  EXPECT_TRUE(is_near(dial.at(3.4f), grey(128)));
  EXPECT_TRUE(is_near(dial.at(3.8f), kWhite));
}

TEST(Shadow, IsNoDarkerInsideABakedOne) {
  for (const auto& [baked, expected] : std::map<int, int>{{200, 128}, {128, 128}, {60, 60}}) {
    World world = flat_world();
    world.sectors[0].shadow.image = plain(grey(baked));
    EXPECT_TRUE(is_near(Sundial(world).at(1), grey(expected))) << baked;
  }
}

TEST(Shadow, FallsOnADungeonsFloorAndNotOnABuilding) {
  Model floor = square();
  for (vec3& corner : floor.meshes[0].positions) corner *= 1000;
  for (const auto& [kind, expected] : {std::pair(PropKind::DungeonBlock, 128), std::pair(PropKind::Building, 255)}) {
    World world = flat_world();
    world.map.shows_ground = false;
    world.models["floor"] = {std::make_shared<const Model>(floor)};
    world.sectors[0].props = {{.kind = kind, .file = "floor"}};
    world.sectors[0].placements = {{.transform = to_matrix({.position = render::to_map(kMiddle)})}};
    EXPECT_TRUE(is_near(Sundial(world).at(1), grey(expected)));
  }
}

TEST(Standing, AFigureHasTheMapsLightForCharactersWhicheverWayItFaces) {
  World world = flat_world();
  world.map.environment.sun = {-1, 0, 0};
  world.map.environment.characters = {.diffuse = {1, 0, 0}, .ambient = {0, 0, 1}};
  const auto front_from = [&](float facing, vec3 side) {
    const vec3 beside_the_other_plank = glm::cross(side, kUp) * 0.1f;
    return Sundial(world, facing)
        .seen({.eye = kMiddle + kUp + side * 3.0f + beside_the_other_plank, .forward = -side, .field_of_view = 0.2f});
  };
  EXPECT_TRUE(is_near(front_from(0, kSouth), kBlue));
  EXPECT_TRUE(is_near(front_from(90, kEast), {255, 0, 255, 255}));
}

TEST(Shadow, OnTheStudiosFloorHalvesTheBackgroundAndStaysInThePicture) {
  constexpr gpu::Size kSize{96, 96};
  const auto figure = pole();
  const auto shaded = [&](vec4 background, bool floor_shadow, Pixel colour) {
    const render::Style style{.look = Look::Game, .lit = false, .floor_shadow = floor_shadow, .background = background};
    const render::Scene scene = scene_of(*figure, style, kSize, {.yaw = 0, .pitch = 30, .floor_shadow = true});
    const Image image = must(renderer().picture(scene, kSize));
    int count = 0;
    for (uint32_t i = 0; i < kSize.width * kSize.height; ++i) {
      const glm::uvec2 at(i % kSize.width, i / kSize.width);
      if (!is_near(pixel(image, at.x, at.y), colour)) continue;
      EXPECT_TRUE(std::min(at.x, at.y) > 0 && std::max(at.x, at.y) < kSize.width - 1);
      ++count;
    }
    return count;
  };
  EXPECT_GT(shaded({0, 1, 0, 1}, true, {0, 128, 0, 255}), 50);
  EXPECT_EQ(shaded({0, 1, 0, 1}, false, {0, 128, 0, 255}), 0);
  EXPECT_GT(shaded(vec4(0), true, {0, 0, 0, 128}), 50);
}

}  // namespace
}  // namespace granary::test
