// Dear ImGui's built-in bitmap font, and the system's fonts for the letters beyond Latin-1.

#include <imgui.h>

#include "asset/math.hpp"
#include "pictures/fonts.hpp"
#include "pictures/typeface.hpp"

namespace granary::pictures {
namespace {

// `ranges` has first and last letters, and then 0. The atlas points into it.
void add_fallbacks(ImFontAtlas& atlas, float size, const std::vector<ImWchar>& ranges) {
  static const std::vector<Path> fallbacks = fallback_fonts(font_folders());
  ImFontConfig merged;
  merged.MergeMode = true;
  merged.PixelSnapH = true;
  merged.OversampleH = merged.OversampleV = 1;
  merged.Flags = ImFontFlags_NoLoadError;
  for (const Path& path : fallbacks) atlas.AddFontFromFileTTF(to_text(path).c_str(), size, &merged, ranges.data());
}

}  // namespace

std::map<char16_t, Glyph> draw_letters(const std::set<char16_t>& letters) {
  std::vector<ImWchar> ranges;
  for (const char16_t letter : letters) {
    if (letter > 0xff) ranges.insert(ranges.end(), {letter, letter});
  }
  ranges.push_back(0);
  ImFontAtlas atlas;
  ImFont* font = atlas.AddFontDefaultBitmap();
  if (ranges.size() > 1) add_fallbacks(atlas, font->LegacySize, ranges);
  unsigned char* coverage = nullptr;
  glm::ivec2 size(0);
  atlas.GetTexDataAsAlpha8(&coverage, &size.x, &size.y);

  std::map<char16_t, Glyph> glyphs;
  for (const char16_t letter : letters) {
    const ImFontGlyph& found = *font->GetFontBaked(font->LegacySize)->FindGlyph(letter);
    Glyph& glyph = glyphs[letter];
    glyph = {.left = static_cast<int>(found.X0),
             .top = static_cast<int>(found.Y0),
             .width = static_cast<int>(found.X1 - found.X0),
             .height = static_cast<int>(found.Y1 - found.Y0),
             .advance = static_cast<int>(found.AdvanceX)};
    const glm::ivec2 from(glm::round(vec2(found.U0, found.V0) * vec2(size)));
    for (int y = 0; y < glyph.height; ++y) {
      const unsigned char* row = &coverage[(from.y + y) * size.x + from.x];
      glyph.coverage.insert(glyph.coverage.end(), row, row + glyph.width);
    }
  }
  return glyphs;
}

}  // namespace granary::pictures
