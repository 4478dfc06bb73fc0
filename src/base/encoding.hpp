#pragma once

// Game files declare no encoding. Past formats/, all text in Granary is UTF-8.

#include <string>
#include <string_view>

namespace granary {

struct Utf8Character {
  char32_t code_point = 0;
  size_t length = 0;  // In bytes; 0 if the text does not start with a valid character.
};
Utf8Character first_character(std::string_view text);

bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);

// Valid UTF-8 stays as it is. Anything else is read as CP949 if it looks Korean, and as Windows-1252 if not.
std::string to_utf8(std::string_view bytes);

// As to_utf8, but also repairs Korean that an unpacker misread as Latin-1 or Windows-1252 and saved as UTF-8.
std::string repair_file_name(std::string_view bytes);

}  // namespace granary
