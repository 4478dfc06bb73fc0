#ifdef _WIN32

#include "base/os/letters.hpp"
#include "pictures/typeface.hpp"

namespace granary::pictures {

std::map<char16_t, Glyph> draw_letters(const std::set<char16_t>& letters) {
  constexpr int kLineHeight = 14;
  std::map<char16_t, Glyph> glyphs;
  for (const char16_t letter : letters) glyphs[letter] = os::draw_letter(letter, kLineHeight);
  return glyphs;
}

}  // namespace granary::pictures

#endif
