// The donkey: a mount, with a bone named `saddle`. No bone is turned in the bind pose.

#include <map>

#include "asset/pose.hpp"
#include "base/virtual_path.hpp"
#include "sample/clips.hpp"
#include "sample/fighting.hpp"
#include "sample/numbered.hpp"

namespace granary::sample {
namespace {

constexpr std::string_view kDonkeyFolder = "ymir work/npc/donkey";
constexpr std::string_view kDonkeyScript =
    "ScriptType\t\t\tRaceDataScript\n\nBaseModelFileName\t\"d:/ymir work/npc/donkey/donkey.gr2\"\n";
constexpr std::string_view kRoot = "Bip01", kNeck = "Bip01 Neck", kHead = "Bip01 Head", kTail = "Bip01 Tail",
                           kSaddle = "saddle";
constexpr vec3 kX{1, 0, 0};
constexpr vec3 kRootPlace{0, 0, 72}, kNeckPlace{0, -34, 82}, kHeadPlace{0, -56, 116}, kTailPlace{0, 50, 86},
    kSaddlePlace{0, 6, 100};
constexpr Patch kCoat{0, 0, 256, 256, 8}, kFace{256, 0, 256, 256, 8}, kLeg{0, 256, 128, 256, 8},
    kMane{128, 256, 128, 256, 8}, kBlanket{256, 256, 256, 192, 8}, kEye{256, 448, 256, 64, 16};

struct Leg {
  std::string_view upper, lower;
  vec2 place;
  float phase;  // Of a trot, in which opposite corners move together.
};
constexpr std::array<Leg, 4> kLegs{{{"Bip01 L UpperArm", "Bip01 L Forearm", {13, -28}, 0},
                                    {"Bip01 R UpperArm", "Bip01 R Forearm", {-13, -28}, 0.5f},
                                    {"Bip01 L Thigh", "Bip01 L Calf", {14, 34}, 0.5f},
                                    {"Bip01 R Thigh", "Bip01 R Calf", {-14, 34}, 0}}};
constexpr float kHipHeight = 66, kKneeHeight = 32;

Model bare_donkey() {
  Model model{.name = "donkey", .skeleton{.name = "donkey"}, .placement = {.position = kRootPlace}};
  std::map<std::string_view, vec3> places{{"", kRootPlace}};
  const auto add = [&](std::string_view name, std::string_view parent, vec3 place) {
    model.skeleton.bones.push_back({.name = std::string(name),
                                    .parent = find_bone(model.skeleton, parent),
                                    .rest = {.position = place - places[parent]},
                                    .inverse_bind = frame(-place)});
    places[name] = place;
  };
  add(kRoot, "", kRootPlace);
  add(kNeck, kRoot, kNeckPlace);
  add(kHead, kNeck, kHeadPlace);
  add(kTail, kRoot, kTailPlace);
  add(kSaddle, kRoot, kSaddlePlace);
  for (const Leg& leg : kLegs) {
    add(leg.upper, kRoot, {leg.place, kHipHeight});
    add(leg.lower, leg.upper, {leg.place, kKneeHeight});
  }
  return model;
}

void add_head(MeshBuilder& mesh) {
  mesh.use_skin(chain({{kRoot, kNeckPlace}, {kNeck, {0, -44, 96}}, {kHead, kHeadPlace}}));
  mesh.add(tube({{{0, -28, 78}, 19}, {{0, -44, 96}, 14.5f}, {kHeadPlace, 11.5f}}, kX), {12, 12}, kCoat);
  mesh.add(placed(glm::mat4(glm::mat3(0.4f, 0, 0, 0, 1, 0, 0, 0, 1)),
                  tube({{{0, -22, 96}, 4}, {{0, -35, 109}, 8}, {{0, -51, 127}, 7}}, kX)),
           {6, 12}, kMane);
  mesh.use_skin(rigid(kHead));
  mesh.add(tube({{{0, -58, 118}, 13.5f}, {{0, -72, 110}, 11.5f}, {{0, -85, 101}, 10.5f}}, kX), {14, 14}, kFace);
  for (const float side : {-1.0f, 1.0f}) {
    const Shape ear = lathe({{30, 0}, {22, 4.6f, 2.2f}, {10, 5, 2.8f}, {0, 3}});
    mesh.add(placed(frame({side * 7, -54, 126}, {side * 0.4f, 0.15f, 1}), ear), {8, 8}, kCoat);
    mesh.add(ellipsoid({side * 10.4f, -67, 119}, {2.4f, 2.8f, 3}), {8, 6}, kEye);
    mesh.add(ellipsoid({side * 4.6f, -93, 101}, {1.5f, 1.5f, 2}), {6, 4}, kEye);
  }
}

// It lies on the back, and hangs down both flanks.
vec3 blanket(vec2 uv) {
  const float angle = (uv.x - 0.5f) * 0.56f * kTurn;
  return {26.2f * portable::sin(angle), 26 - 42 * uv.y, 73 + 27 * portable::cos(angle)};
}

Model donkey_model() {
  MeshBuilder mesh("donkey");
  mesh.use_skin(rigid(kRoot));
  mesh.add(tube({{{0, -24, 74}, 22}, {{0, 4, 72}, 25.5f}, {{0, 30, 75}, 23}}, {0, 0, 1}), {16, 16}, kCoat);
  mesh.add(blanket, {14, 4}, kBlanket);
  add_head(mesh);
  mesh.use_skin(rigid(kTail));
  mesh.add(tube({{kTailPlace, 2.4f}, {{0, 58, 74}, 1.8f}, {{0, 60, 58}, 4}, {{0, 60, 47}, 1}}, kX), {6, 12}, kMane);
  for (const Leg& leg : kLegs) {
    mesh.use_skin(chain({{leg.upper, {leg.place, kKneeHeight + 8}}, {leg.lower, {leg.place, kKneeHeight - 8}}}));
    const Shape shape =
        lathe({{78, 8}, {62, 10, 12}, {42, 6.2f}, {kKneeHeight, 5.8f}, {16, 4.6f}, {7, 5.8f}, {0.5f, 6.8f}, {0, 0}});
    mesh.add(placed(frame({leg.place, 0}), shape), {8, 14}, kLeg);
  }
  Model model = bare_donkey();
  add_material(model, "donkey", join_name(kDonkeyFolder, "donkey.dds"));
  model.meshes.push_back(mesh.finish());
  return model;
}

Image donkey_texture() {
  constexpr vec3 kGrey = rgb(0x9a8c80), kPale = rgb(0xeee4d4), kDark = rgb(0x3c322c);
  const auto fur = [](vec3 colour, vec2 uv) { return vec4(colour * (1 + 0.05f * noise(uv, 16, 8)), 1); };
  Image image = paint_image(128, 128, [&](vec2 uv) { return fur(kGrey, uv); });
  paint_patch(image, kFace, [&](vec2 uv) { return fur(mix(kGrey, kPale, ramp(0.56f, 0.66f, uv.y)), uv); });
  paint_patch(image, kLeg, [&](vec2 uv) {
    return fur(mix(mix(kGrey, kPale, ramp(0.45f, 0.62f, uv.y)), kDark, ramp(0.7f, 0.73f, uv.y)), uv);
  });
  paint_patch(image, kMane, [&](vec2 uv) { return fur(kDark, uv); });
  paint_patch(image, kEye, [](vec2) { return vec4(rgb(0x1a1412), 1); });
  paint_patch(image, kBlanket, [](vec2 uv) {
    const float border = inside(std::abs(to_box(uv - 0.5f, {0.43f, 0.36f})) - 0.025f, 0.01f);
    return vec4(mix(rgb(0xb8402a), rgb(0xf2c65a), border), 1);
  });
  return image;
}

// `pace` is 0 at rest, and 1 at a trot.
Clip donkey_clip(std::string_view name, float duration, float pace) {
  const Model model = bare_donkey();
  return sampled_clip(name, model, duration, 16, [&](float phase) {
    LocalPose pose;
    for (const Bone& bone : model.skeleton.bones) pose.push_back(bone.rest);
    const auto of = [&](std::string_view bone) -> Transform& { return pose[find_bone(model.skeleton, bone)]; };
    of(kRoot).position = kRootPlace + vec3(0, 0, pace * (2 * wave(2 * phase + 0.75f) - 1));
    of(kNeck).orientation = turned(8 * pace + 3 * wave(2 * phase), 0, 7 * (1 - pace) * wave(phase));
    of(kHead).orientation = turned(3 * wave(2 * phase - 0.2f));
    of(kTail).orientation = turned(25 * pace, 14 * wave(2 * phase));
    for (const Leg& leg : kLegs) {
      of(leg.upper).orientation = turned(24 * pace * wave(phase + leg.phase));
      of(leg.lower).orientation = turned(45 * pace * std::max(-wave(phase + leg.phase + 0.25f), 0.0f));
    }
    return pose;
  });
}

}  // namespace

void add_donkey(std::vector<File>& all) {
  const auto add = [&](std::string_view name, Bytes bytes) {
    all.push_back({join_name(kDonkeyFolder, name), std::move(bytes)});
  };
  const std::string root(kRoot);
  const std::array spheres{BodySphere{.type = kBlockingSphere, .bone = root, .position = {0, -12, 0}, .radius = 55},
                           BodySphere{.type = kHurtSphere, .bone = root, .position = {0, -12, 0}, .radius = 70}};
  add("donkey.msm", to_bytes(std::string(kDonkeyScript) + spheres_group(spheres)));
  add("donkey.gr2", model_file(donkey_model()));
  add("donkey.dds", dds_file(donkey_texture(), PixelFormat::Bc1));
  add("motlist.txt", to_bytes("GENERAL WAIT wait.msa 100\nGENERAL RUN run.msa 100\n"));
  add_clip(all, join_name(kDonkeyFolder, "wait.gr2"), donkey_clip("wait", 4, 0));
  Clip run = donkey_clip("run", 0.8f, 1);
  run.groups[0].loop_translation = {0, -110, 0};
  add_clip(all, join_name(kDonkeyFolder, "run.gr2"), run);
}

}  // namespace granary::sample
