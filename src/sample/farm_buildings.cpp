#include <algorithm>

#include <fmt/format.h>

#include "formats/metin2/collision.hpp"
#include "sample/farm.hpp"
#include "sample/shapes.hpp"

namespace granary::sample::farm {
namespace {

enum Stuff : uint8_t { kPlaster, kStone, kThatch, kTiles, kPlanks, kRedPlanks, kStuffCount };
constexpr std::array<std::string_view, kStuffCount> kStuffNames{"plaster", "stone",  "thatch",
                                                                "tiles",   "planks", "red_planks"};

std::string zone_file(std::string_view stem, std::string_view extension) {
  return fmt::format("ymir work/zone/farm/{}{}", stem, extension);
}

// Rows of blocks, each of its own tone, with dark joints.
vec3 courses(vec2 uv, glm::ivec2 count, vec3 colour) {
  const float row = std::floor(uv.y * count.y);
  const float across = uv.x * count.x + 0.5f * row;
  const float joint = ramp(0.8f, 1, std::max(ridges(across), ridges(uv.y * count.y)));
  return shade(colour * (1 + 0.09f * scatter(static_cast<int>(across) % count.x, row)), 0.35f * joint);
}

vec3 boards(vec2 uv, vec3 colour) {
  const float tone = 1 + 0.08f * scatter(uv.x * 4, 0) + 0.07f * noise(uv, 32, 3);
  return shade(colour * tone, 0.4f * ramp(0.9f, 1, ridges(uv.x * 4)));
}

vec3 paint_of(Stuff stuff, vec2 uv) {
  switch (stuff) {
    case kPlaster: return rgb(0xeee3c8) * (1 + 0.02f * noise(uv, 4, 4) + 0.02f * noise(uv, 24, 24));
    case kStone: return courses(uv, {3, 4}, rgb(0xa39e92)) * (1 + 0.05f * noise(uv, 20, 20));
    case kThatch: return shade(rgb(0xd9b45c) * (1 + 0.13f * noise(uv, 32, 4)), 0.25f * (1 - glm::fract(uv.y * 2)));
    case kTiles: return courses(uv, {4, 4}, rgb(0xb05f40));
    case kPlanks: return boards(uv, rgb(0x86613e));
    default: return boards(uv, rgb(0xa8402f));
  }
}

// Gathers a building from parts whose textures repeat about every two metres.
class Carpenter {
 public:
  explicit Carpenter(std::string_view name) : builder_(std::string(name)) {
    model_.name = name;
    model_.skeleton = {std::string(name), {{std::string(name)}}};
    builder_.use_skin(rigid(name));
  }

  Carpenter& with(Stuff stuff) {
    const auto known = std::ranges::find(model_.materials, kStuffNames[stuff], &Material::name);
    builder_.use_material(known != model_.materials.end()
                              ? known - model_.materials.begin()
                              : add_material(model_, kStuffNames[stuff], zone_file(kStuffNames[stuff], ".dds")));
    return *this;
  }

  // `size` is the shape's rough width and height.
  void add(const Shape& shape, glm::ivec2 grid, vec2 size) {
    const glm::ivec2 repeats = glm::max(glm::round(size / 200.0f), 1.0f);
    builder_.add(shape, grid, {.width = 512 * repeats.x, .height = 512 * repeats.y});
  }

  // Rings from the top down.
  void round(std::vector<Ring> rings, int sides = 20) {
    const vec2 size(kTurn * std::ranges::max(rings, {}, &Ring::half_width).half_width, rings[0].z - rings.back().z);
    const int bands = rings.size() == 2 ? 1 : 2 * static_cast<int>(rings.size());
    add(lathe(std::move(rings)), {sides, bands}, size);
  }

  void box(vec3 centre, vec3 size, const mat4& place = mat4(1)) {
    const auto face = [&](vec3 right, vec3 down) {
      const vec3 middle = centre + glm::cross(down, right) * size / 2.0f;
      add(placed(place, quad(middle - (right + down) * size / 2.0f, right * size, down * size)), {1, 1},
          {glm::length(right * size), glm::length(down * size)});
    };
    for (const float side : {1.0f, -1.0f}) {
      face({side, 0, 0}, {0, 0, -1});
      face({0, side, 0}, {0, 0, -1});
      face({1, 0, 0}, {0, -side, 0});
    }
  }

  // Its ridge runs along Y, so that a gable faces the front.
  void house(vec3 size, float ridge, Stuff walls, Stuff roof) {
    with(kStone).box({0, 0, -20}, {size.x + 30, size.y + 30, 160});
    const vec2 slope(size.x / 2, size.z - ridge);
    for (const float degrees : {0.0f, 180.0f}) {
      const mat4 side = turn(degrees, {0, 0, 1});
      const auto gable = [=](vec2 uv) {
        return vec3((uv.x - 0.5f) * size.x, -size.y / 2, (1 - uv.y) * glm::mix(ridge, size.z, std::abs(2 * uv.x - 1)));
      };
      with(walls).add(placed(side, gable), {2, 1}, {size.x, ridge});
      add(placed(side, quad({size.x / 2, -size.y / 2, size.z}, {0, size.y, 0}, {0, 0, -size.z})), {1, 1},
          {size.y, size.z});
      const float length = glm::length(slope) + 70;
      const mat4 pitch = side * frame({0, 0, ridge}, {-slope.y, 0, slope.x}) * turn(90, {0, 0, 1});
      with(roof).box({0, 6 - length / 2, 8}, {size.y + 110, length, 18}, pitch);
    }
  }

  Model finish() {
    model_.meshes.push_back(builder_.finish());
    return std::move(model_);
  }

 private:
  Model model_;
  MeshBuilder builder_;
};

void build_granary(Carpenter& make) {
  make.with(kStone).round({{220, 455}, {-100, 490}});
  make.with(kPlaster).round({{1000, 430}, {200, 445}});
  make.with(kPlanks);
  for (const float height : {230.0f, 600.0f, 940.0f}) {
    make.add(placed(frame({0, 0, height}), torus(vec2(452 - height / 60), {14, 16}, 0.8f)), {20, 4}, {2800, 100});
  }
  make.box({0, -455, 150}, {190, 70, 320});
  make.box({0, -430, 770}, {120, 40, 150});
  make.box({0, -500, 890}, {22, 200, 22});
  make.with(kThatch).round({{1560, 0}, {1330, 190}, {1110, 410}, {950, 570}});
  make.round({{951, 570}, {950, 0}});
}

constexpr vec3 kBarnSize{1100, 1700, 480};
constexpr vec3 kCottageSize{680, 1000, 320};

void build_barn(Carpenter& make) {
  make.house(kBarnSize, 900, kRedPlanks, kTiles);
  make.with(kPlanks).box({0, -855, 215}, {420, 30, 400});
  make.box({0, -852, 640}, {130, 20, 130});
  make.with(kPlaster).box({0, -858, 428}, {480, 36, 28});
  for (const float side : {-1.0f, 1.0f}) {
    make.box({226 * side, -858, 215}, {28, 36, 400});
    make.box({0, 0, 0}, {22, 10, 560}, frame({0, -872, 215}, {side, 0, 0.95f}));
  }
}

void build_cottage(Carpenter& make) {
  make.house(kCottageSize, 650, kPlaster, kThatch);
  make.with(kStone).box({130, 280, 600}, {90, 90, 300});
  make.with(kPlanks).box({-130, -503, 150}, {110, 16, 220});
  make.box({150, -503, 200}, {110, 14, 100});
  make.box({0, -503, 325}, {680, 14, 20});
  make.box({0, -503, 480}, {20, 14, 300});
  for (const float y : {-250.0f, 250.0f}) make.box({0, y, 200}, {694, 120, 100});
}

void build_mill(Carpenter& make) {
  make.with(kStone).round({{250, 360}, {-150, 400}});
  make.with(kPlaster).round({{1100, 240}, {230, 360}});
  make.with(kTiles).round({{1400, 0}, {1290, 190}, {1080, 290}});
  make.with(kPlanks).box({0, -360, 130}, {130, 60, 260});
  make.box({0, -300, 1130}, {44, 280, 44});
  for (int sail = 0; sail < 4; ++sail) {
    const mat4 arm = frame({0, -420, 1130}) * turn(25 + 90.0f * sail, {0, 1, 0});
    make.with(kPlanks).box({0, 0, 430}, {24, 24, 860}, arm);
    make.with(kPlaster).box({95, 0, 510}, {170, 8, 660}, arm);
  }
}

constexpr float kBridgeHalf = 1700;
constexpr int kSpans = 10;

float deck_height(float x) { return 150 * (1 - x * x / (kBridgeHalf * kBridgeHalf)); }

// It runs along X.
void build_bridge(Carpenter& make) {
  make.with(kPlanks);
  for (int i = 0; i <= kSpans; ++i) {
    const float step = 2 * kBridgeHalf / kSpans, x = i * step - kBridgeHalf;
    for (const float y : {-210.0f, 210.0f}) make.box({x, y, deck_height(x) - 200}, {28, 28, 660});
    if (i == kSpans) break;
    const mat4 span = frame({x + step / 2, 0, (deck_height(x) + deck_height(x + step)) / 2},
                            {deck_height(x) - deck_height(x + step), 0, step});
    make.box({0, 0, 0}, {step + 6, 440, 22}, span);
    for (const float y : {-210.0f, 210.0f}) make.box({0, y, 105}, {step + 6, 14, 14}, span);
  }
}

void build(Kind kind, Carpenter& make) {
  switch (kind) {
    case kGranary: build_granary(make); break;
    case kBarn: build_barn(make); break;
    case kCottage: build_cottage(make); break;
    case kMill: build_mill(make); break;
    case kBridge: build_bridge(make); break;
    case kHaystack: make.with(kThatch).round({{370, 0}, {290, 110}, {140, 190}, {-30, 175}}, 12); break;
    default:
      for (const float x : {-150.0f, 150.0f}) make.with(kPlanks).box({x, 0, 40}, {16, 16, 170});
      for (const float z : {50.0f, 100.0f}) make.box({0, 0, z}, {600, 8, 13});
      break;
  }
}

// An upright plane that runs along X or along Y. `size` is its length and its height.
metin2::CollisionShape wall(vec3 centre, vec2 size, bool is_along_x) {
  constexpr float kHalfRoot = 0.70710678f;
  return {.kind = metin2::ShapeKind::Plane,
          .name = "wall",
          .position = centre,
          .size = vec3(size, 0),
          .orientation = is_along_x ? quat(kHalfRoot, kHalfRoot, 0, 0) : quat(0.5f, 0.5f, 0.5f, 0.5f)};
}

metin2::CollisionFile house_collision(vec3 size) {
  const vec2 base = vec2(size) + 30.0f;
  metin2::CollisionFile house;
  for (const float side : {-0.5f, 0.5f}) {
    house.shapes.push_back(wall({0, side * base.y, size.z / 2}, {base.x, size.z}, true));
    house.shapes.push_back(wall({side * base.x, 0, size.z / 2}, {base.y, size.z}, false));
  }
  return house;
}

metin2::CollisionFile tower_collision(float radius, float height) {
  return {.shapes = {{.kind = metin2::ShapeKind::Cylinder, .name = "tower", .size = {radius, height, 0}}}};
}

// Its rails end at the level of the banks, so the way below it is free.
metin2::CollisionFile bridge_collision() {
  constexpr float kHalfPlank = 11;
  constexpr float kRailTop = 270;
  const auto corner = [](int span, float y) {
    const float x = span * 2 * kBridgeHalf / kSpans - kBridgeHalf;
    return vec3(x, y, deck_height(x) + kHalfPlank);
  };
  metin2::Floor deck{.name = "deck"};
  for (int i = 0; i < kSpans; ++i) {
    deck.corners.insert(deck.corners.end(), {corner(i, 220), corner(i, -220), corner(i + 1, -220), corner(i, 220),
                                             corner(i + 1, -220), corner(i + 1, 220)});
  }
  metin2::CollisionFile bridge{.floors = {deck}};
  for (const float y : {-210.0f, 210.0f}) {
    bridge.shapes.push_back(wall({0, y, kRailTop / 2}, {2 * kBridgeHalf, kRailTop}, true));
  }
  return bridge;
}

// One can walk through a haystack.
std::optional<metin2::CollisionFile> collision_of(Kind kind) {
  switch (kind) {
    case kGranary: return tower_collision(490, 1000);
    case kBarn: return house_collision(kBarnSize);
    case kCottage: return house_collision(kCottageSize);
    case kMill: return tower_collision(385, 1100);
    case kBridge: return bridge_collision();
    case kFence: return metin2::CollisionFile{.shapes = {wall({0, 0, 62}, {600, 125}, true)}};
    default: return std::nullopt;
  }
}

}  // namespace

void add_buildings(std::vector<File>& all) {
  for (uint8_t stuff = 0; stuff < kStuffCount; ++stuff) {
    const Image image = paint_image(64, 64, [&](vec2 uv) { return vec4(paint_of(static_cast<Stuff>(stuff), uv), 1); });
    all.push_back({zone_file(kStuffNames[stuff], ".dds"), dds_file(image, PixelFormat::Bc1)});
  }
  for (uint8_t kind = 0; kind < kOak; ++kind) {
    Carpenter carpenter(kThings[kind].name);
    build(static_cast<Kind>(kind), carpenter);
    all.push_back({zone_file(kThings[kind].name, ".gr2"), model_file(carpenter.finish())});
    if (const auto collision = collision_of(static_cast<Kind>(kind))) {
      all.push_back({zone_file(kThings[kind].name, ".mdatr"), metin2::write_collision(*collision)});
    }
  }
}

}  // namespace granary::sample::farm
