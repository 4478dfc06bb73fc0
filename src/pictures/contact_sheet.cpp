#include "pictures/contact_sheet.hpp"

#include <algorithm>
#include <cassert>
#include <set>

#include "base/encoding.hpp"
#include "pictures/pixels.hpp"
#include "pictures/typeface.hpp"
#include "render/renderer.hpp"

namespace granary::pictures {
namespace {

constexpr uint32_t kMostAcross = 10;
constexpr uint32_t kLabelHeight = 18;
constexpr vec4 kLabelPaper{0.1f, 0.11f, 0.13f, 1};
constexpr vec4 kFailedPaper{0.45f, 0.12f, 0.12f, 1};
constexpr vec4 kInk{0.88f, 0.9f, 0.93f, 1};

uint8_t* pixel_at(Image& image, uint32_t x, uint32_t y) { return &image.data[(size_t{y} * image.width + x) * 4]; }

void fill(Image& image, uint32_t left, uint32_t top, gpu::Size size, vec4 colour) {
  const uint32_t packed = glm::packUnorm4x8(colour);
  for (uint32_t y = top; y < top + size.height; ++y) {
    for (uint32_t x = left; x < left + size.width; ++x) store(pixel_at(image, x, y), packed);
  }
}

// With `?` for what is no letter, or is beyond 16 bits.
std::u16string letters_of(std::string_view text) {
  std::u16string letters;
  while (!text.empty()) {
    const Utf8Character character = first_character(text);
    const bool known = character.length > 0 && character.code_point >= ' ' && character.code_point <= 0xffff;
    letters.push_back(known ? static_cast<char16_t>(character.code_point) : u'?');
    text.remove_prefix(std::max<size_t>(character.length, 1));
  }
  return letters;
}

class Lettering {
 public:
  explicit Lettering(std::span<const SheetCell> cells) {
    std::set<char16_t> used{u'm', u'.'};
    for (const SheetCell& cell : cells) used.insert_range(letters_of(cell.label));
    glyphs_ = draw_letters(used);
  }

  // Centred in the label that starts there. One that is too long loses its start.
  void write(Image& image, uint32_t left, uint32_t top, uint32_t width, std::string_view text) const {
    const uint32_t margin = width_of(u"m");
    if (width < 4 * margin) return;
    std::u16string letters = letters_of(text);
    if (width_of(letters) + margin > width) {
      letters.insert(0, u"..");
      while (width_of(letters) + margin > width) letters.erase(2, 1);
    }

    uint32_t x = left + (width - width_of(letters)) / 2;
    for (const char16_t letter : letters) {
      stamp(image, glm::ivec2(x, top + 2), glyphs_.at(letter));
      x += width_of({&letter, 1});
    }
  }

 private:
  uint32_t width_of(std::u16string_view letters) const {
    uint32_t width = 0;
    for (const char16_t letter : letters) width += glyphs_.at(letter).advance;
    return width;
  }

  static void stamp(Image& image, glm::ivec2 pen, const Glyph& glyph) {
    const glm::ivec2 to = pen + glm::ivec2(glyph.left, glyph.top);
    for (int y = 0; y < glyph.height; ++y) {
      for (int x = 0; x < glyph.width; ++x) {
        const glm::uvec2 at(to.x + x, to.y + y);
        if (at.x >= image.width || at.y >= image.height) continue;
        const float share = static_cast<float>(glyph.coverage[y * glyph.width + x]) / 255;
        set_colour(image, at.x, at.y, glm::mix(colour_at(image, at.x, at.y), kInk, share));
      }
    }
  }

  std::map<char16_t, Glyph> glyphs_;
};

uint32_t most_along(uint32_t side) { return std::clamp(render::kMaxPictureSize / side, 1u, kMostAcross); }

}  // namespace

size_t cells_per_sheet(gpu::Size cell_size) {
  return size_t{most_along(cell_size.width)} * most_along(cell_size.height + kLabelHeight);
}

Image contact_sheet(std::span<const SheetCell> cells, gpu::Size cell_size, vec4 background) {
  assert(!cells.empty() && cells.size() <= cells_per_sheet(cell_size));
  const auto count = static_cast<uint32_t>(cells.size());
  const auto [width, height] = cell_size;
  const uint32_t row_height = height + kLabelHeight;
  const auto rows_with = [&](uint32_t columns) { return (count + columns - 1) / columns; };
  uint32_t columns = 1;
  while (columns < most_along(width) && rows_with(columns) > std::min(columns, most_along(row_height))) ++columns;

  Image sheet{.format = PixelFormat::Rgba8, .width = columns * width, .height = rows_with(columns) * row_height};
  sheet.data.resize(image_size(sheet.format, sheet.width, sheet.height));
  fill(sheet, 0, 0, {sheet.width, sheet.height}, background * background.a);
  const Lettering lettering(cells);
  for (uint32_t i = 0; i < count; ++i) {
    const Image& picture = cells[i].picture;
    assert(picture.data.empty() || (picture.width == width && picture.height == height));
    const uint32_t left = i % columns * width;
    const uint32_t top = i / columns * row_height;
    for (uint32_t y = 0; y < picture.height; ++y) {
      std::memcpy(pixel_at(sheet, left, top + y), &picture.data[size_t{y} * width * 4], size_t{width} * 4);
    }
    fill(sheet, left, top + height, {width, kLabelHeight}, picture.data.empty() ? kFailedPaper : kLabelPaper);
    lettering.write(sheet, left, top + height, width, cells[i].label);
  }
  return sheet;
}

}  // namespace granary::pictures
