#pragma once

// Writing text in the encodings of Windows. encoding.hpp reads them.

#include <optional>
#include <string>
#include <string_view>

namespace granary {

inline constexpr int kKoreanCodePage = 949;

// `text` is UTF-8. Nothing if the code page is unknown, or lacks one of its letters.
std::optional<std::string> to_code_page(std::string_view text, int code_page);

}  // namespace granary
