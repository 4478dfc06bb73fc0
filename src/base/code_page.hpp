#pragma once

// Text in the encodings of Windows, where the code page is known. encoding.hpp guesses it.

#include <optional>
#include <string>
#include <string_view>

namespace granary {

inline constexpr int kKoreanCodePage = 949;

void append_utf8(std::string& text, char32_t c);

// `text` is UTF-8. Nothing if the code page is unknown, or lacks one of its letters.
std::optional<std::string> to_code_page(std::string_view text, int code_page);

// As UTF-8. A byte that stands for no letter becomes U+FFFD, and half a letter at the end is dropped. Nothing if the
// code page is unknown.
std::optional<std::string> from_code_page(std::string_view bytes, int code_page);

}  // namespace granary
