#ifdef _WIN32

#include "base/os/letters.hpp"
#include "base/os/windows.hpp"

namespace granary::os {

// GDI takes a letter that the font lacks from another.
Glyph draw_letter(char16_t letter, int line_height) {
  using Object = std::unique_ptr<void, decltype(&DeleteObject)>;
  const int canvas_width = 2 * line_height;
  const BITMAPINFO format{.bmiHeader = {.biSize = sizeof(BITMAPINFOHEADER),
                                        .biWidth = canvas_width,
                                        .biHeight = -line_height,
                                        .biPlanes = 1,
                                        .biBitCount = 32}};
  void* pixels = nullptr;
  const Object canvas(CreateDIBSection(nullptr, &format, DIB_RGB_COLORS, &pixels, nullptr, 0), &DeleteObject);
  const LOGFONTW wanted{
      .lfHeight = line_height, .lfCharSet = DEFAULT_CHARSET, .lfQuality = ANTIALIASED_QUALITY, .lfFaceName = L"Tahoma"};
  const Object font(CreateFontIndirectW(&wanted), &DeleteObject);
  const std::unique_ptr<HDC__, decltype(&DeleteDC)> context(CreateCompatibleDC(nullptr), &DeleteDC);
  if (!canvas || !font || !context) return {};

  SelectObject(context.get(), canvas.get());
  SelectObject(context.get(), font.get());
  SetTextColor(context.get(), RGB(255, 255, 255));
  SetBkMode(context.get(), TRANSPARENT);
  const wchar_t text = letter;
  SIZE size{};
  GetTextExtentPoint32W(context.get(), &text, 1, &size);
  TextOutW(context.get(), 0, 0, &text, 1);
  GdiFlush();

  Glyph glyph{.width = canvas_width, .height = line_height, .advance = static_cast<int>(size.cx)};
  for (const RGBQUAD& pixel : std::span(static_cast<const RGBQUAD*>(pixels), canvas_width * line_height)) {
    glyph.coverage.push_back(pixel.rgbGreen);
  }
  return glyph;
}

}  // namespace granary::os

#endif
