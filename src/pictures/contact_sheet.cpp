#include "pictures/contact_sheet.hpp"

#include <algorithm>
#include <cassert>

#include <imgui.h>

#include "base/encoding.hpp"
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

// Dear ImGui's built-in bitmap font, whose letters all have one width.
class Lettering {
 public:
  Lettering() {
    ImFont* font = atlas_.AddFontDefaultBitmap();
    atlas_.GetTexDataAsAlpha8(&coverage_, &size_.x, &size_.y);
    glyphs_ = font->GetFontBaked(font->LegacySize);
    advance_ = static_cast<uint32_t>(glyphs_->GetCharAdvance('m'));
  }

  // Centred in the label that starts there.
  void write(Image& image, uint32_t left, uint32_t top, uint32_t width, std::string_view text) const {
    std::u16string letters;
    while (!text.empty()) {
      const Utf8Character character = first_character(text);
      const bool known = character.length > 0 && character.code_point >= ' ' && character.code_point <= 0xff;
      letters.push_back(known ? static_cast<char16_t>(character.code_point) : u'?');
      text.remove_prefix(std::max<size_t>(character.length, 1));
    }
    const size_t room = width / advance_;
    if (room < 4) return;
    if (letters.size() >= room) letters.replace(0, letters.size() - room + 3, u"..");

    uint32_t x = left + (width - static_cast<uint32_t>(letters.size()) * advance_) / 2;
    for (const char16_t letter : letters) {
      stamp(image, glm::ivec2(x, top + 2), *glyphs_->FindGlyph(letter));
      x += advance_;
    }
  }

 private:
  void stamp(Image& image, glm::ivec2 pen, const ImFontGlyph& glyph) const {
    const glm::ivec2 from(glm::round(vec2(glyph.U0, glyph.V0) * vec2(size_)));
    const glm::ivec2 to = pen + glm::ivec2(glyph.X0, glyph.Y0);
    for (int y = 0; y < static_cast<int>(glyph.Y1 - glyph.Y0); ++y) {
      for (int x = 0; x < static_cast<int>(glyph.X1 - glyph.X0); ++x) {
        const glm::uvec2 at(to.x + x, to.y + y);
        const bool inked = coverage_[(from.y + y) * size_.x + from.x + x] > 127;
        if (inked && at.x < image.width && at.y < image.height) fill(image, at.x, at.y, {1, 1}, kInk);
      }
    }
  }

  ImFontAtlas atlas_;
  ImFontBaked* glyphs_ = nullptr;
  unsigned char* coverage_ = nullptr;
  glm::ivec2 size_{0};
  uint32_t advance_ = 0;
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
  const Lettering lettering;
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
