// Inventory icons. Each is a few flat shapes with a dark outline, measured in pixels from the middle of the icon.

#include "formats/image/game_texture.hpp"
#include "sample/numbered.hpp"

namespace granary::sample {
namespace {

constexpr uint32_t kCell = 32;

struct Blot {
  vec3 colour;
  std::function<float(vec2)> distance;  // From its edge, negative within.
};

// Later blots lie over earlier ones.
vec4 paint_blots(vec2 point, const std::vector<Blot>& blots) {
  vec4 pixel(rgb(0x2a2018), 0);
  for (const Blot& blot : blots) {
    const float distance = blot.distance(point), cover = inside(distance - 0.9f, 0.6f);
    const vec3 lit = shade(blot.colour, 0.25f * ramp(-8, 12, point.x));
    pixel = {mix(vec3(pixel), mix(rgb(0x2a2018), lit, inside(distance, 0.6f)), cover), std::max(pixel.a, cover)};
  }
  return pixel;
}

Image icon(uint32_t cells, const std::vector<Blot>& blots) {
  const vec2 size(kCell, kCell * cells);
  return paint_image(kCell, kCell * cells, [&](vec2 uv) { return paint_blots((uv - 0.5f) * size, blots); });
}

vec2 mirrored(vec2 point) { return {std::abs(point.x), point.y}; }

Image pitchfork() {
  const auto fork = [](vec2 p) {
    const float bow = std::abs(to_ellipse({p.x, std::max(p.y + 30, 0.0f)}, {8, 8})) - 1.1f;
    return std::max(std::min(bow, to_box(p - vec2(0, -30), {1.1f, 15})), -44 - p.y);
  };
  return icon(3, {{rgb(0xa8733f), [](vec2 p) { return to_box(p - vec2(0, 13), {1.6f, 32}); }}, {rgb(0xc0cad4), fork}});
}

Image smock(const keeper::Outfit& outfit) {
  return icon(
      2, {{outfit.tunic, [](vec2 p) { return to_ellipse(mirrored(p) - vec2(10 + 0.15f * (p.y + 9), -9), {3.6f, 11}); }},
          {outfit.tunic, [](vec2 p) { return to_box(p, {9 + 0.12f * p.y, 21}); }},
          {outfit.trim, [](vec2 p) { return to_box(p - vec2(0, 20), {11.5f, 1.5f}); }},
          {rgb(0x6a4226), [](vec2 p) { return to_box(p - vec2(0, 4), {9.6f, 1.6f}); }},
          {outfit.scarf, [](vec2 p) { return to_ellipse(p - vec2(0, -21), {6, 3.5f}); }}});
}

Image bun() {
  return icon(1, {{rgb(0xd89848), [](vec2 p) { return to_ellipse(p - vec2(0, 5), {13, 7}); }},
                  {rgb(0xfff4dc), [](vec2 p) { return to_ellipse(p - vec2(0, 1), {12, 4}); }},
                  {rgb(0xe8ac58), [](vec2 p) { return std::max(to_ellipse(p, {12, 10}), p.y); }}});
}

Image horseshoe() {
  const auto shoe = [](vec2 p) { return std::max(std::abs(to_ellipse(p, {9, 11})) - 2.4f, p.y - 6); };
  return icon(1, {{rgb(0xc0cad4), shoe}});
}

Image wings() {
  std::vector<Blot> feathers;
  for (const float slope : {0.7f, 0.1f, -0.6f}) {
    feathers.push_back({rgb(0xf8f4ea), [slope](vec2 p) {
                          return to_ellipse(mirrored(p) - vec2(8, slope * std::abs(p.x)), {6.5f, 3});
                        }});
  }
  return icon(1, feathers);
}

// The icon is the right half of this picture.
Image beard_sheet() {
  const std::vector<Blot> blots = {
      {rgb(0xf0c0a0), [](vec2 p) { return to_ellipse(p - vec2(0, -4), {9, 9}); }},
      {rgb(0x9a5a2a), [](vec2 p) { return std::max(to_ellipse(p - vec2(0, -1), {10, 14}), -2 - p.y); }},
      {rgb(0x2a2018), [](vec2 p) { return to_ellipse(mirrored(p) - vec2(3.5f, -6), {0.4f, 0.4f}); }}};
  return paint_image(2 * kCell, kCell,
                     [&](vec2 uv) { return paint_blots((uv - vec2(0.75f, 0.5f)) * vec2(2 * kCell, kCell), blots); });
}

}  // namespace

void add_icons(std::vector<File>& all) {
  const auto add = [&](const std::string& name, const Image& image) {
    all.push_back({"icon/item/" + name, image::write_game_tga(image)});
  };
  add("00010.tga", pitchfork());
  add("11200.tga", smock(kMillersClothes));
  add("11210.tga", smock(kHuntersClothes));
  add("27001.tga", bun());
  add("52001.tga", horseshoe());
  add("85001.tga", wings());
  add("hair.tga", beard_sheet());
  all.push_back({"icon/item/45001.sub",
                 to_bytes("title subImage\nversion 2.0\nimage \"hair.tga\"\nleft 32\ntop 0\nright 64\nbottom 32\n")});
}

}  // namespace granary::sample
