#pragma once

#include <string>
#include <string_view>

namespace granary {

// The text in Unicode's composed form, NFC, which Windows and the game use. macOS stores a Korean syllable or an
// accented letter as its parts. Bytes that are not UTF-8 stay as they are.
std::string to_composed(std::string_view text);

// For searching: in lower case and with no accents, so that "Sárkány" is found by "sarkany".
std::string to_folded(std::string_view text);

}  // namespace granary
