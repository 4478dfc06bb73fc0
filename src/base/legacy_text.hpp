#pragma once

#include <string>
#include <string_view>

namespace granary {

// The way back from to_utf8, for files that the game reads: CP949 or Windows-1252, whichever to_utf8 turns into this
// text again. Text that neither can hold stays UTF-8.
std::string to_legacy_text(std::string_view utf8);

}  // namespace granary
