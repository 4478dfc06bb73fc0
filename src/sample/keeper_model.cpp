#include <cmath>

#include "asset/portable_math.hpp"
#include "sample/keeper.hpp"
#include "sample/sample.hpp"

namespace granary::sample::keeper {
namespace {

constexpr vec3 kX{1, 0, 0}, kY{0, 1, 0}, kZ{0, 0, 1};
constexpr vec3 kHeadRadii{22.5f, 20.5f, 21};

// Material numbers, in the order that body_model adds them.
constexpr uint32_t kBodyMaterial = 0, kFaceMaterial = 1, kWheatMaterial = 2;

vec3 at(std::string_view bone) { return joint(bone).position; }

// A point `lift` above the skull, at a height and a bearing in degrees from the nose towards +X.
vec3 on_skull(float bearing, float z, float lift) {
  const float height = (z - kHeadCentre.z) / kHeadRadii.z, reach = std::sqrt(std::max(1 - height * height, 0.0f));
  const vec2 out(portable::sin(glm::radians(bearing)), -portable::cos(glm::radians(bearing)));
  return {vec2(kHeadCentre) + out * (vec2(kHeadRadii) * reach + lift), z};
}

// The skirt follows the thighs part of the way.
Weights trunk_weights(vec3 point) {
  static const Skin kSpineSkin = chain({{kPelvis, {0, 0, 70}}, {kSpine, {0, 0, 84}}, {kChest, {0, 0, 100}}});
  if (point.z > 70) return kSpineSkin(point);
  const float legs = 0.6f * ramp(70, 48, point.z), left = ramp(-14, 14, point.x);
  return {{kPelvis, 1 - legs}, {kSides[0].thigh, legs * left}, {kSides[1].thigh, legs * (1 - left)}};
}

void add_trunk(MeshBuilder& mesh) {
  mesh.use_skin(trunk_weights);
  mesh.add(tunic_shape(), {36, 20}, kTunic);
  mesh.add(placed(frame({0, -2, kBeltHeight}), torus({23.6f, 20.6f}, {1.3f, 3.6f}, 0.8f)), {28, 8}, kBelt);

  const auto buckle = [](vec2 uv) {
    const vec3 point = torus({1, 1}, {0.2f, 1}, 0)(uv);
    const vec2 out = glm::normalize(vec2(point)), squared = out / glm::sqrt(glm::mix(vec2(1), out * out, 0.6f));
    return vec3(squared * glm::length(vec2(point)) * vec2(5.2f, 4.4f), point.z);
  };
  mesh.add(placed(frame({0, -24.2f, kBeltHeight}, -kY), buckle), {16, 6}, kBrass);
  mesh.add(tube({{{-4.5f, -25, kBeltHeight}, 0.7f}, {{1.5f, -24.6f, kBeltHeight}, 0.6f}}), {5, 6}, kBrass);

  mesh.use_skin(rigid(kPelvis));
  const mat4 pouch = frame({-18.5f, -21, 64.5f}) * turn(-36, kZ) * turn(-10, kX);
  mesh.add(placed(pouch, lathe({{8.5f, 0},
                                {8, 3.8f, 2.6f},
                                {5.2f, 2.3f, 1.8f},
                                {1.5f, 5.4f, 3.8f},
                                {-3.5f, 6.4f, 4.6f},
                                {-6.8f, 4, 3},
                                {-7.4f, 0}})),
           {12, 12}, kLeather);
  mesh.add(placed(pouch * frame({0, 0, 5.2f}), torus({2.6f, 2.1f}, {0.7f, 0.7f})), {10, 4}, kRibbon);

  // The granary's key.
  const mat4 key = frame({16.5f, -21.2f, 68}) * turn(34, kZ) * turn(-12, kX);
  mesh.add(placed(key * turn(90, kX), torus({2.7f, 2.7f}, {0.8f, 0.8f})), {12, 5}, kBrass);
  mesh.add(placed(key, tube({{{0, 0, -3}, 0.85f}, {{0, 0, -13}, 0.85f}})), {6, 6}, kBrass);
  for (const float z : {-9.8f, -12.3f}) {
    mesh.add(placed(key, tube({{{0, 0, z}, 0.8f}, {{2.8f, 0, z}, 0.8f}})), {5, 6}, kBrass);
  }
}

void add_scarf(MeshBuilder& mesh) {
  mesh.use_skin(rigid(kChest));
  mesh.add(placed(frame({0, -1, 114}) * turn(10, kX), torus({12.5f, 12}, {4, 3.6f})), {20, 8}, kScarf);
  mesh.add(ellipsoid({3, -16.5f, 109.5f}, {3.2f, 2.8f, 2.9f}), {8, 6}, kRibbon);
  for (const auto& [degrees, length] : {std::pair(-38.0f, 12.0f), std::pair(16.0f, 14.0f)}) {
    const Shape end = lathe({{0, 1, 0.8f}, {-length * 0.45f, 3.5f, 1.3f}, {-length * 0.8f, 2.1f, 0.9f}, {-length, 0}});
    mesh.add(placed(frame({3, -17, 109}) * turn(-17, kX) * turn(degrees, kY), end), {8, 6}, kRibbon);
  }
}

void add_fist(MeshBuilder& mesh, const Side& side) {
  const mat4 fist = fist_frame(side);
  const float back = side.sign;  // Along X, the side of the back of the hand.
  mesh.use_skin(rigid(side.hand));
  mesh.add(placed(fist, ellipsoid({back * 2.2f, 2.4f, 0}, {4, 6.2f, 6})), {10, 8}, kFlesh);
  for (const float z : {-4.2f, -1.4f, 1.4f, 4.2f}) {
    const float curl = 1 - z * z / 130;
    mesh.add(placed(fist, tube({{{back * 3.6f, 0, z * 0.85f}, 2.1f},
                                {{back * 2.4f, -3.6f * curl, z}, 2},
                                {{back * -1.6f, -3.8f * curl, z}, 1.85f},
                                {{back * -3.5f, -0.8f, z * 0.95f}, 1.6f}},
                               kZ)),
             {6, 12}, kFlesh);
  }
  mesh.add(
      placed(fist,
             tube({{{0, 5, 2.5f}, 2.8f}, {{back * -2.8f, 2.8f, 5}, 2.2f}, {{back * -3.6f, -0.8f, 5.8f}, 1.8f}}, kZ)),
      {6, 12}, kFlesh);
}

void add_arm(MeshBuilder& mesh, const Side& side) {
  const vec3 shoulder = at(side.upper_arm), elbow = at(side.forearm), wrist = at(side.hand);
  const vec3 collar(side.sign * 12, 0, 107), cuff = glm::mix(elbow, wrist, 0.12f);
  const vec3 bend = glm::normalize(wrist - elbow) + 0.6f * glm::normalize(elbow - shoulder);
  mesh.use_skin(chain({{kChest, collar},
                       {side.upper_arm, glm::mix(shoulder, elbow, 0.35f)},
                       {side.upper_arm, glm::mix(shoulder, elbow, 0.7f)},
                       {side.forearm, cuff + bend}}));
  mesh.add(tube({{collar, 7},
                 {glm::mix(shoulder, elbow, 0.15f), 8.4f},
                 {glm::mix(shoulder, elbow, 0.6f), 7.9f},
                 {glm::mix(shoulder, elbow, 0.93f), 6}}),
           {14, 18}, kSleeve);
  mesh.use_skin(rigid(side.forearm));
  mesh.add(placed(frame(cuff, -bend), torus({6.4f, 6.4f}, {2.4f, 3.5f}, 0.4f)), {16, 8}, kLinen);
  mesh.use_skin(chain({{side.forearm, glm::mix(elbow, wrist, 0.7f)}, {side.hand, glm::mix(elbow, wrist, 1.1f)}}));
  mesh.add(tube({{elbow, 5.2f}, {glm::mix(elbow, wrist, 0.45f), 5.5f}, {glm::mix(elbow, wrist, 1.1f), 4}}, kX),
           {10, 12}, kFlesh);
  add_fist(mesh, side);
}

void add_leg(MeshBuilder& mesh, const Side& side) {
  const vec3 hip = at(side.thigh), knee = at(side.calf), ankle = at(side.foot);
  mesh.use_skin(chain({{side.thigh, knee + 9.0f * kZ}, {side.calf, knee - 7.0f * kZ}}));
  mesh.add(tube({{hip - kX * side.sign * 2.0f, 9.5f},
                 {glm::mix(hip, knee, 0.55f), 10.6f},
                 {knee, 10.2f},
                 {glm::mix(knee, ankle, 0.4f), 7.4f}}),
           {14, 18}, side.sign > 0 ? kTrouser : kMendedTrouser);

  const mat4 boot = frame({ankle.x, 0, 0}) * turn(side.sign * 11, kZ);
  mesh.use_skin(chain({{side.calf, {0, 0, 18}}, {side.foot, {0, 0, 9}}}));
  mesh.add(placed(boot * frame({0, -0.8f, 23.5f}), torus({8, 8.2f}, {1.7f, 3.4f}, 0.5f)), {14, 8}, kLeather);
  mesh.add(
      placed(boot, lathe({{24, 8, 8.2f, -0.8f}, {18, 7.4f, 7.6f}, {12, 7.2f, 7.8f}, {7, 7.7f, 8.6f}, {2, 7.6f, 8.6f}})),
      {14, 6}, kBoot);
  mesh.use_skin(rigid(side.foot));
  mesh.add(placed(boot, lathe({{13.2f, 0, 0, -9},
                               {12.3f, 4.8f, 7, -9},
                               {9.3f, 8, 11.6f, -8.6f},
                               {5.5f, 9.1f, 13.4f, -8.2f},
                               {2, 8.7f, 13.2f, -8}})),
           {16, 8}, kBoot);
  mesh.add(placed(boot * frame({0, -6.2f, 1.5f}), torus({8.3f, 14.8f}, {1.5f, 1.5f}, 0.7f)), {18, 8}, kSole);
  mesh.add(placed(boot, ellipsoid({0, -6.2f, 1}, {8.5f, 15, 0.8f})), {12, 4}, kSole);
}

Mesh body_mesh(float detail) {
  MeshBuilder mesh("body", detail);
  add_trunk(mesh);
  add_scarf(mesh);
  for (const Side& side : kSides) {
    add_arm(mesh, side);
    add_leg(mesh, side);
  }
  return mesh.finish();
}

// A tuft that lies on the skull and flicks out at its tip.
Shape lock(float bearing, float sweep, float top, float bottom, float radius) {
  const vec3 out = on_skull(bearing, kHeadCentre.z, 0) - kHeadCentre;
  return tube({{on_skull(bearing, top, -1), radius * 0.8f},
               {on_skull(bearing + sweep * 0.3f, glm::mix(top, bottom, 0.45f), 0.3f), radius},
               {on_skull(bearing + sweep * 0.7f, glm::mix(top, bottom, 0.8f), 1.6f), radius * 0.65f},
               {on_skull(bearing + sweep, bottom, 4), 0.5f}},
              out);
}

Mesh head_mesh(float detail) {
  MeshBuilder mesh("head", detail);
  mesh.use_skin(chain({{kNeck, {0, 0, 112}}, {kHead, {0, 0, 120}}}));
  mesh.use_material(kFaceMaterial);
  mesh.add(head_shape(), {32, 22}, {.margin = 2});

  mesh.use_material(kBodyMaterial);
  mesh.add(ellipsoid({0, -22.2f, 132}, {4.7f, 4.4f, 3.9f}), {12, 8}, kRosy);
  for (const Side& side : kSides) {
    const float s = side.sign;
    const mat4 ear = frame({s * 24, -2, 133.5f}, {s * 0.55f, -1, 0});
    mesh.add(placed(ear, torus({2.5f, 3.3f}, {1.4f, 1.6f})), {10, 6}, kFlesh);
    mesh.add(placed(ear, ellipsoid({0, 0, -0.6f}, {3, 3.8f, 1.2f})), {8, 4}, kRosy);
    mesh.add(tube({{{s * 2.2f, -21.6f, 127.8f}, 2.3f},
                   {{s * 7, -21, 126.4f}, 3.1f},
                   {{s * 12.2f, -19, 126.6f}, 2.1f},
                   {{s * 16, -17.2f, 128.6f}, 1.1f},
                   {{s * 17, -16.8f, 131}, 0.35f}}),
             {8, 18}, kLocks);
    const float raised = s > 0 ? 0.9f : 0;
    mesh.add(tube({{on_skull(s * 15, 143.9f + raised, 0.2f), 1.3f},
                   {on_skull(s * 28, 144.7f + raised, 0.3f), 1.55f},
                   {on_skull(s * 43, 142.6f + raised, 0.2f), 0.6f}}),
             {6, 12}, kLocks);
    mesh.add(lock(s * 74, s * -4, 151, 135, 3.4f), {6, 9}, kLocks);
    for (int i = 0; i < 5; ++i) {
      mesh.add(lock(s * (104 + 17.0f * i), s * -7, 147, 126.5f - 1.3f * i + scatter(i, s), 5), {7, 9}, kLocks);
    }
  }
  for (int i = 0; i < 4; ++i) mesh.add(lock(-40 + 26.0f * i, 22, 155, 148.8f, 3), {6, 9}, kLocks);
  return mesh.finish();
}

Mesh hat_mesh(float detail, bool has_wheat) {
  const Shape straw = [crown = lathe({{23, 0},
                                      {22, 9},
                                      {17.5f, 15.8f},
                                      {9, 19.2f},
                                      {2.2f, 21.2f},
                                      {-0.2f, 26},
                                      {-1.2f, 33},
                                      {-0.6f, 39.5f},
                                      {-1.8f, 39.5f},
                                      {-2.6f, 29},
                                      {-0.5f, 8}})](vec2 uv) {
    vec3 point = crown(uv);
    point.z += ramp(20, 44, glm::length(vec2(point))) *
               (0.9f * portable::sin(3 * kTurn * uv.x) - 2.4f * portable::cos(2 * kTurn * uv.x));
    return point;
  };
  const mat4 tilt = frame({0, 2, 149.5f}) * turn(-16, kX) * turn(-4, kY);
  MeshBuilder mesh("hat", detail);
  mesh.use_skin(rigid(kHead));
  mesh.add(placed(tilt, straw), {48, 20}, kHat);
  mesh.add(placed(tilt, lathe({{8.2f, 18.8f}, {7.8f, 20.2f}, {4.8f, 21.1f}, {1.8f, 22.4f}, {1, 21.5f}})), {36, 4},
           kRibbon);
  if (!has_wheat) return mesh.finish();
  mesh.use_material(kWheatMaterial);
  mesh.add(
      placed(tilt * frame({-13, -18, 1}) * turn(-18, kZ) * turn(-28, kY), quad({-8, 0, 25}, 16.0f * kX, -25.0f * kZ)),
      {1, 1}, {0, 0, 512, 400});
  return mesh.finish();
}

// A basket slung on the back, with wheat fanning out over the left shoulder.
Mesh sheaf_mesh(float detail) {
  const mat4 mouth = frame(at(kSheaf), joint(kSheaf).orientation * kX);
  MeshBuilder mesh("sheaf", detail);
  mesh.use_skin(rigid(kChest));
  mesh.add(placed(mouth, lathe({{0, 10.6f}, {-9, 10.6f}, {-18, 10}, {-27, 9.2f}, {-35, 7.6f}, {-38, 0}})), {16, 10},
           kBasket);
  mesh.add(placed(mouth, ellipsoid({0, 0, -1}, {10.2f, 10.2f, 1.5f})), {12, 4}, kLeather);
  mesh.add(placed(mouth, torus({10.6f, 10.6f}, {1.5f, 1.7f})), {16, 6}, kLeather);
  mesh.add(placed(mouth * frame({0, 0, -24}), torus({9.6f, 9.6f}, {0.8f, 2}, 0.7f)), {16, 8}, kBelt);
  mesh.use_material(kWheatMaterial);
  mesh.use_skin(rigid(kSheaf));
  for (int i = 0; i < 6; ++i) {
    const float height = 52 + 5 * scatter(i, 3);
    const mat4 card = mouth * turn(60.0f * i, kZ) * frame({0, -4, -3}) * turn(9 + 4 * scatter(i, 5), kX);
    mesh.add(placed(card, quad({-15, 0, height}, 30.0f * kX, -height * kZ)), {1, 1}, {.margin = 2});
  }
  return mesh.finish();
}

Model hair_model(MeshBuilder& mesh) {
  Model model = bare_hair_model();
  add_material(model, "hair", kHairTexture);
  model.meshes.push_back(mesh.finish());
  return model;
}

}  // namespace

Shape tunic_shape() {
  // clang-format off
  const Shape plain = lathe({{118, 5}, {114, 13, 11}, {107, 19, 15}, {96, 21.8f, 18.5f, -1.2f},
                             {84, 24.4f, 21.6f, -2.6f}, {kBeltHeight, 23.2f, 20.2f, -2}, {67, 25.4f, 21.8f, -1.6f},
                             {58, 27.8f, 23.4f, -1}, {51, 29, 24.2f, -1}, {50.5f, 26.5f, 22, -1}, {58, 0}});
  // clang-format on
  return [plain](vec2 uv) {
    const vec3 point = plain(uv);
    const float folds = 1 + 0.035f * ramp(kBeltHeight, 52, point.z) * portable::cos(9 * kTurn * uv.x);
    return vec3(vec2(point) * folds, point.z);
  };
}

// The face gets most of the texture, and the cheeks are full.
Shape head_shape() {
  return [ball = ellipsoid({0, 0, 0}, kHeadRadii)](vec2 uv) {
    const vec2 from_nose = uv * 2.0f - 1.0f;
    vec3 point = ball(0.5f + 0.5f * from_nose * glm::mix(vec2(1), from_nose * from_nose, vec2(0.55f, 0.35f)));
    point.x *= 1 + 0.075f * ramp(8, -9, point.z);
    return kHeadCentre + point;
  };
}

Model body_model(float detail) {
  Model model = bare_model();
  add_material(model, "clothes", kKeeperTexture);
  add_material(model, "face", kKeeperFaceTexture);
  Material& wheat = model.materials[add_material(model, "wheat", kWheatTexture)];
  wheat.has_opacity_map = true;
  wheat.two_sided = true;
  model.meshes = {body_mesh(detail), head_mesh(detail), hat_mesh(detail, true), sheaf_mesh(detail)};
  return model;
}

Model plain_model(std::string_view clothes, std::string_view face) {
  constexpr float kDetail = 0.6f;
  Model model = bare_model();
  add_material(model, "clothes", clothes);
  add_material(model, "face", face);
  model.meshes = {body_mesh(kDetail), head_mesh(kDetail), hat_mesh(kDetail, false)};
  return model;
}

Model ponytail_model() {
  const vec3 root = at(kPonytail);
  MeshBuilder mesh("ponytail");
  mesh.use_skin(chain({{kHead, root + 2.0f * kZ}, {kPonytail, root - 8.0f * kZ}}));
  mesh.add(tube({{root + vec3(0, -3, 3), 4},
                 {root + vec3(0, 3.5f, -2), 3},
                 {root + vec3(-1, 5.5f, -9), 5},
                 {root + vec3(-3.5f, 4.5f, -17), 3.4f},
                 {root + vec3(-8, 4.5f, -22), 0.5f}},
                kX),
           {10, 18}, kHairLocks);
  mesh.add(placed(frame(root + vec3(0, 3.5f, -2), {0, -0.6f, 1}), torus({3.3f, 3.3f}, {1.1f, 1.5f})), {10, 6},
           kHairRibbon);
  return hair_model(mesh);
}

Model beard_model() {
  MeshBuilder mesh("beard");
  mesh.use_skin(chain({{kHead, {0, 0, 116}}, {kNeck, {0, 0, 90}}}));
  for (int i = -4; i <= 4; ++i) {
    const auto aside = static_cast<float>(std::abs(i));
    const vec3 root = on_skull(17.0f * i, 118.5f + 0.65f * aside * aside, 1.5f + 0.2f * aside);
    const vec3 tip(3.6f * i, -24 + 0.4f * aside * aside, 99 + 3.4f * aside);
    const vec3 middle = glm::mix(root, tip, 0.45f) + vec3(0.7f * i, -2.5f, 0);
    mesh.add(tube({{root, 3}, {middle, 4.6f}, {tip, 0.6f}}), {8, 12}, kHairLocks);
  }
  return hair_model(mesh);
}

// The grip is at the origin, and the length along Z.
Model pitchfork_model() {
  constexpr std::string_view kBone = "pitchfork";
  MeshBuilder mesh("pitchfork");
  mesh.use_skin(rigid(kBone));
  mesh.add(tube({{{0, 0, 56}, 1.8f}, {{0, 0, 0}, 2}, {{0, 0, -74}, 2.1f}}), {8, 12}, kWood);
  mesh.add(lathe({{64, 1.2f}, {60, 2.1f}, {53, 2.5f}, {51, 2.9f}, {50, 1.8f}}), {8, 8}, kIron);
  mesh.add(tube({{{0, 0, 62}, 1.4f}, {{0, 0.6f, 78}, 1.2f}, {{0, -2, 95}, 0.3f}}), {6, 12}, kIron);
  for (const float s : {-1.0f, 1.0f}) {
    mesh.add(tube({{{0, 0, 62}, 1.5f},
                   {{s * 6, 0, 64}, 1.4f},
                   {{s * 8.8f, 0.4f, 70}, 1.3f},
                   {{s * 9.2f, 0.2f, 81}, 1},
                   {{s * 9.6f, -2, 92}, 0.3f}}),
             {6, 18}, kIron);
  }
  Model model{.name = std::string(kBone), .skeleton{std::string(kBone), {{.name = std::string(kBone)}}}};
  add_material(model, "pitchfork", kPitchforkTexture);
  model.meshes.push_back(mesh.finish());
  return model;
}

}  // namespace granary::sample::keeper
