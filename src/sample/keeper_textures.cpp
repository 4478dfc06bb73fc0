// Lengths on the tunic and the face are centimetres. Soft shadows are painted in, as in the games of the time.

#include <cmath>

#include "asset/portable_math.hpp"
#include "sample/keeper.hpp"

namespace granary::sample::keeper {
namespace {

using glm::mix;

constexpr vec3 kSkin = rgb(0xf6c39c), kBlush = rgb(0xee8a74), kGinger = rgb(0xb8561f), kTan = rgb(0x9a6236),
               kDarkLeather = rgb(0x5e3a22), kThread = rgb(0xf3e6c8), kStraw = rgb(0xeec66e), kGold = rgb(0xf5c542);
constexpr float kMatt = 0.06f, kWaxed = 0.3f, kPolished = 1;

vec3 cloth(vec3 colour, vec2 uv, int threads) {
  return colour * (1 + 0.035f * noise(uv, threads, threads / 6) + 0.04f * noise(uv, 7, 5));
}

vec3 leather(vec3 colour, vec2 uv) { return colour * (1 + 0.07f * noise(uv, 6, 6) + 0.03f * noise(uv, 28, 28)); }

// A dashed line, given the distances across and along it.
float stitches(float across, float along, float width) {
  return inside(std::abs(across) - width, width * 0.8f) * ramp(0.2f, 0.5f, ridges(along));
}

vec3 paint_hem(vec3 colour, const Outfit& outfit, float u, float z) {
  colour = mix(colour, shade(outfit.tunic, 0.4f), inside(z - 59.5f, 0.25f));
  const float diamond = std::abs(fraction(u * 27) - 0.5f) * 6 + std::abs(z - 56) - 2.1f;
  const float edges = std::min(std::abs(z - 59.6f) - 0.45f, z - 52.6f);
  return mix(colour, outfit.trim, inside(std::min(diamond, edges), 0.3f));
}

// The strap of the basket, from the left shoulder to the right hip.
vec3 paint_strap(vec3 colour, vec3 point, vec2 uv) {
  if (point.z < kBeltHeight) return colour;
  const vec2 from_chest(point.x, point.z - 96);
  const float across = glm::dot(from_chest, vec2(-0.74f, 0.67f)), along = glm::dot(from_chest, vec2(0.67f, 0.74f));
  colour = shade(colour, 0.4f * ramp(5.5f, 2, std::abs(across + 0.6f)));
  colour = mix(colour, shade(leather(kTan, uv), 0.3f * ramp(1.9f, 3, std::abs(across))),
               inside(std::abs(across) - 2.9f, 0.3f));
  return mix(colour, kGold, inside(glm::length(vec2(across, (fraction(along / 7) - 0.5f) * 7)) - 0.8f, 0.25f));
}

vec4 tunic(const Outfit& outfit, vec2 uv, vec3 point) {
  vec3 colour = cloth(outfit.tunic, uv, 120);
  const float gathers = ramp(13, 3, std::abs(point.z - kBeltHeight)) * ramp(-0.1f, 0.9f, noise(uv, 44, 3));
  colour = paint_hem(shade(colour, 0.22f * gathers), outfit, uv.x, point.z);
  if (point.y < 0 && point.z > kBeltHeight) {
    colour = shade(colour, 0.35f * inside(std::abs(point.x - 1.6f) - 0.25f, 0.3f));
    const float to_button = glm::length(vec2(point.x - 4, (fraction((point.z - 79) / 7) - 0.5f) * 7));
    colour = mix(shade(colour, 0.4f * ramp(2.2f, 1, to_button)), outfit.trim, inside(to_button - 1.25f, 0.25f));
  }
  colour = paint_strap(colour, point, uv);
  const float folds = ramp(kBeltHeight, 54, point.z) * ramp(0.2f, -1, portable::cos(9 * kTurn * uv.x));
  const float armpits = ramp(15, 6, glm::length(vec3(std::abs(point.x), point.y, point.z) - vec3(23, 0, 97)));
  const float shadow = 0.45f * ramp(103, 114, point.z) +
                       0.4f * ramp(6.5f, 2.5f, std::abs(point.z - kBeltHeight + 0.7f)) + 0.16f * folds +
                       0.35f * armpits + 0.6f * ramp(0.86f, 0.92f, uv.y);
  return {shade(colour, shadow), point.z < 60 ? 0.6f : kWaxed};
}

// Rows of plaited straw. The last fifth of v is the underside.
vec4 hat(vec2 uv) {
  const float row = uv.y * 27, slant = static_cast<int>(row) % 2 == 0 ? 1 : -1;
  const float plait = uv.x * (uv.y < 0.2f ? 24 : 60) + slant * fraction(row) * 0.8f;
  vec3 colour = kStraw * (1 + 0.05f * scatter(whole(plait), row) + 0.04f * noise(uv, 9, 6));
  colour = shade(colour, 0.17f * ramp(0.5f, 1, ridges(row)) + 0.1f * ramp(0.4f, 1, ridges(plait)));
  colour = shade(colour, 0.25f * ramp(0.1f, 0, std::abs(uv.y - 0.43f)) + 0.45f * ramp(0.8f, 1, uv.y));
  return {mix(colour, rgb(0xc98f3e), inside(std::abs(uv.y - 0.745f) - 0.06f, 0.008f)), kMatt};
}

vec4 trouser(const Outfit& outfit, vec2 uv, bool mended) {
  vec3 colour = shade(cloth(outfit.trousers, uv, 40), 0.25f * ramp(0.5f, 0.8f, uv.y) * ramp(0, 1, noise(uv, 13, 3)));
  if (mended) {
    const vec2 offset = (uv - vec2(0.48f, 0.56f)) * vec2(64, 54), askew = offset + 0.18f * vec2(offset.y, -offset.x);
    const float edge = to_box(askew, {4.6f, 4.2f});
    colour = mix(colour, cloth(rgb(0xcf9a4e), uv, 40), inside(edge, 0.4f));
    colour = mix(colour, kDarkLeather, stitches(edge + 0.3f, (askew.x + askew.y) / 2.4f, 0.6f));
  }
  return {shade(colour, 0.55f * ramp(0.52f, 0.3f, uv.y) + 0.4f * ramp(0.68f, 0.85f, uv.y)), kMatt};
}

vec4 basket(vec2 uv) {
  const float row = uv.y * 16, stake = uv.x * 9 + 0.5f * whole(row);
  const vec3 cane = rgb(0xc89450) * (1 + 0.08f * scatter(whole(stake), row));
  return {shade(cane, 0.35f * ramp(0.4f, 1, ridges(row)) + 0.32f * ridges(stake) + 0.3f * ramp(0.1f, 0, uv.y)), kMatt};
}

vec4 locks(vec2 uv) {
  const vec3 colour = mix(kGinger, rgb(0xe08a3c), ramp(0.2f, 0.95f, uv.y));
  return {colour * (1 + 0.13f * noise(uv, 18, 2) + 0.05f * noise(uv, 40, 4)), kWaxed};
}

vec4 scarf(vec3 dye, vec2 uv) {
  const vec2 cell = uv * vec2(18, 6);
  const vec2 from_dot = vec2(fraction(cell.x + 0.5f * whole(cell.y)), fraction(cell.y)) - 0.5f;
  const vec3 dotted = mix(dye, kThread, inside(glm::length(from_dot) - 0.17f, 0.06f));
  return {shade(dotted, 0.25f * ramp(0.1f, 0.9f, noise(uv, 4, 9)) + 0.35f * ramp(0.4f, 0.15f, uv.y)), kMatt};
}

vec3 paint_eye(vec3 colour, vec2 face, float side) {
  constexpr float kBlur = 0.13f;
  const vec2 eye = face - vec2(side * 8.7f, 2.7f), iris = eye + vec2(side * 0.5f, -0.25f);
  const float cheek = -to_ellipse(eye - vec2(side * 0.8f, -10.4f), {9, 7.7f});  // A smile pushes the lower lid up.
  const float white = std::max(to_ellipse(eye, {3.6f, 3.8f}), cheek);
  colour = shade(colour, 0.12f * ramp(2.2f, 0, white));
  colour = mix(colour, rgb(0x47240f),
               inside(std::max(to_ellipse(eye - vec2(side * 0.15f, 0.35f), {3.9f, 4.1f}), cheek - 0.1f), kBlur));
  vec3 ball = shade(rgb(0xfffcf5), 0.18f * ramp(1, 4.3f, eye.y));
  ball = mix(ball, rgb(0x2a160c), inside(to_ellipse(iris, {2.75f, 3.25f}), kBlur));
  ball = mix(ball, mix(rgb(0x4a2810), rgb(0xa8682a), ramp(1, -2.5f, iris.y)),
             inside(to_ellipse(iris, {2.4f, 2.9f}), kBlur));
  ball = mix(ball, rgb(0x170c08), inside(to_ellipse(iris, {1.55f, 1.9f}), kBlur));
  const float glints =
      std::min(glm::length(iris - vec2(-0.95f, 1.3f)) - 0.85f, glm::length(iris - vec2(1, -1.2f)) - 0.38f);
  return mix(colour, mix(ball, vec3(1), inside(glints, kBlur)), inside(white, kBlur));
}

vec3 paint_mouth(vec3 colour, vec2 face) {
  const float mouth = std::max(to_ellipse(face - vec2(0, -8.4f), {7.4f, 6.1f}), face.y + 8.5f);
  vec3 within = mix(rgb(0x5c1a16), rgb(0xe0655c), inside(to_ellipse(face - vec2(0, -14.4f), {3.2f, 1.7f}), 0.15f));
  within = mix(within, rgb(0xfffaf0), inside(-11.9f + 0.02f * face.x * face.x - face.y, 0.12f));
  return mix(mix(colour, kBlush, 0.5f * ramp(0.9f, 0, mouth)), within, inside(mouth, 0.13f));
}

// `point` is measured from the middle of the head.
vec4 face(vec3 point) {
  const vec2 front(point.x, point.z), folded(std::abs(point.x), point.z);
  vec3 colour = kSkin;
  if (point.y < 0) {
    colour = mix(colour, kBlush, 0.7f * ramp(6.5f, 1, glm::length((folded - vec2(14, -3)) * vec2(1, 1.3f))));
    for (const vec2 freckle : {vec2(11.6f, -2.6f), vec2(13.8f, -1.7f), vec2(14.4f, -3.6f)}) {
      colour = mix(colour, kGinger, 0.55f * inside(glm::length(folded - freckle) - 0.33f, 0.14f));
    }
    colour = shade(colour, 0.22f * ramp(2.5f, -1, to_ellipse(front - vec2(0, -4.6f), {4.6f, 3.6f})));
    colour = shade(colour, 0.25f * ramp(2.5f, -1, to_ellipse(folded - vec2(7, -9.6f), {7.5f, 2.4f})));
    colour = paint_mouth(paint_eye(colour, front, point.x < 0 ? -1 : 1), front);
  }
  const float hairline = std::min(17.5f - point.z + 0.22f * std::min(-point.y - 12, 0.0f) * 4, 3 - point.y);
  colour = mix(colour, shade(kGinger, 0.3f), inside(hairline, 0.4f));
  return {shade(colour, 0.2f * ramp(9, 19, point.z) + 0.28f * ramp(-14, -21, point.z)), 1};
}

struct Stalk {
  vec2 foot;
  vec2 neck;  // Where the ear starts.
};

// Lays one stalk over `under`. Lengths are in widths of the texture.
vec4 paint_stalk(vec4 under, vec2 point, const Stalk& stalk, float tone) {
  constexpr float kPitch = 0.086f, kBlur = 0.006f;
  constexpr int kGrains = 7;
  const vec2 up = glm::normalize(stalk.neck - stalk.foot), offset = point - stalk.neck;
  const float across = offset.x * up.y - offset.y * up.x, along = glm::dot(offset, up);
  if (std::abs(across) > 0.17f) return under;
  const auto lay = [&](vec3 colour, float distance) {
    const float near = inside(distance - (under.a < 0.5f ? 4 * kBlur : 0), kBlur);
    under = {mix(vec3(under), colour * tone, near), std::max(under.a, distance < 0 ? 1.0f : 0.0f)};
  };
  lay(shade(rgb(0xf0b842), 0.4f * ramp(0, -1, along)), std::max(std::abs(across) - 0.018f, along - kPitch * kGrains));
  if (along < -kPitch) return under;
  for (int grain = kGrains; grain >= 0; --grain) {
    const float spread = grain == kGrains ? 0 : 0.05f - 0.002f * grain;
    const float lean = grain == kGrains ? 0 : 0.42f;
    const vec2 from = vec2(std::abs(across) - spread, along - kPitch * (grain + (across < 0 ? 0.25f : 0)));
    const vec2 leaning(from.x - lean * from.y, from.y);
    if (std::abs(from.y) > 0.2f) continue;
    if (grain >= kGrains - 3) lay(kStraw, to_box(vec2(from.x - lean * 0.7f * from.y, from.y - 0.1f), {0.005f, 0.09f}));
    const float edge = to_ellipse(leaning, {0.044f, 0.076f});
    lay(mix(rgb(0xffd966), rgb(0xd0801e), ramp(-0.026f, 0.004f, edge) * ramp(0.11f, -0.02f, from.y)), edge);
  }
  return under;
}

}  // namespace

Image body_texture(const Outfit& outfit, uint32_t size) {
  Image image{PixelFormat::Rgba8, size, size, Bytes(image_size(PixelFormat::Rgba8, size, size))};
  const auto paint = [&](const Patch& patch, const Paint& with) { paint_patch(image, patch, with); };
  paint(kTunic, [&, shape = tunic_shape()](vec2 uv) { return tunic(outfit, uv, shape(uv)); });
  paint(kHat, hat);
  paint(kBasket, basket);
  paint(kLocks, locks);
  paint(kScarf, [&](vec2 uv) { return scarf(outfit.scarf, uv); });
  paint(kTrouser, [&](vec2 uv) { return trouser(outfit, uv, false); });
  paint(kMendedTrouser, [&](vec2 uv) { return trouser(outfit, uv, true); });
  paint(kSleeve, [&](vec2 uv) {
    const float creases = ramp(0.5f, 0.8f, uv.y) * ramp(-0.2f, 0.9f, noise(uv, 12, 3));
    return vec4(shade(cloth(outfit.tunic, uv, 40), 0.25f * creases + 0.3f * ramp(0.36f, 0.2f, uv.y)), kWaxed);
  });
  paint(kBelt, [](vec2 uv) {
    const float seams = stitches(std::abs(uv.y - 0.5f) - 0.1f, uv.x * 56, 0.015f);
    return vec4(mix(leather(kDarkLeather, uv), kTan, seams), kWaxed);
  });
  paint(kLinen, [](vec2 uv) { return vec4(shade(kThread, 0.2f * ramp(0, 0.9f, noise(uv, 4, 12))), kMatt); });
  paint(kBoot, [](vec2 uv) { return vec4(shade(leather(rgb(0x7a4626), uv), 0.35f * ramp(0.6f, 1, uv.y)), 0.5f); });
  paint(kLeather, [](vec2 uv) { return vec4(leather(rgb(0xb07842), uv), kWaxed); });
  paint(kRibbon, [&](vec2 uv) { return vec4(cloth(outfit.scarf, uv, 30), kWaxed); });
  paint(kFlesh, [](vec2 uv) { return vec4(mix(kSkin, kBlush, 0.15f + 0.15f * uv.y), 0); });
  paint(kRosy, [](vec2 uv) { return vec4(mix(kSkin, kBlush, ramp(-0.1f, 0.65f, uv.y)), 0); });
  paint(kBrass, [](vec2 uv) { return vec4(shade(kGold, 0.2f * ridges(uv.y + 0.2f)), kPolished); });
  paint(kSole, [](vec2) { return vec4(rgb(0x3a2a20), kMatt); });
  return image;
}

Image face_texture(uint32_t width) {
  return paint_image(width, width / 2, [shape = head_shape()](vec2 uv) { return face(shape(uv) - kHeadCentre); });
}

Image wheat_texture() {
  static constexpr std::array<Stalk, 3> kStalks{
      {{{0.42f, 2}, {0.29f, 1.1f}}, {{0.58f, 2}, {0.71f, 1.02f}}, {{0.5f, 2}, {0.5f, 0.86f}}}};
  return paint_image(128, 256, [](vec2 uv) {
    vec4 colour(rgb(0xe8a838), 0);
    if (uv.y > 0.94f) return colour;  // Or filtering would wrap the stalks round to the top.
    for (size_t i = 0; i < kStalks.size(); ++i) {
      colour = paint_stalk(colour, uv * vec2(1, 2), kStalks[i], 0.94f + 0.03f * i);
    }
    return colour;
  });
}

Image hair_texture(vec3 ribbon) {
  Image image = paint_image(64, 64, [&](vec2 uv) { return vec4(cloth(ribbon, uv, 12), 1); });
  paint_patch(image, kHairLocks, [](vec2 uv) { return vec4(vec3(locks(uv)), 1); });
  return image;
}

Image pitchfork_texture() {
  Image image =
      paint_image(64, 128, [](vec2 uv) { return vec4(rgb(0x9aa6b2) * (1 + 0.1f * noise(uv, 10, 8)), kPolished); });
  paint_patch(image, kWood, [](vec2 uv) { return vec4(rgb(0xa8733f) * (1 + 0.14f * noise(uv, 10, 7)), kMatt); });
  return image;
}

Image sphere_map(vec3 tint) {
  return paint_image(64, 64, [tint](vec2 uv) {
    const float glow = ramp(0.1f, 0.9f, noise(uv, 4, 4)) + 0.25f * ridges(2 * (uv.x + uv.y));
    return vec4(tint * glow, 1);
  });
}

}  // namespace granary::sample::keeper
