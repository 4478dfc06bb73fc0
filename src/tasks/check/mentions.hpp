#pragma once

// The files that any text names, whether or not Granary knows what that text means.

#include "kinds/checking.hpp"

namespace granary::tasks {

// What the report says of an unused file.
inline constexpr std::string_view kUnnamed = "no file names it";

// Reads every text file, and gives each a possible link to all that it mentions. It errs towards a mention: a name that
// leads nowhere stands for all its namesakes, and in code so does a folder, a stem or the start of a pattern.
void link_mentions(kinds::CrossChecking& checking, std::span<const kinds::CheckedFile> checked);

// Python, Lua or a quest.
bool is_code_name(std::string_view package);

}  // namespace granary::tasks
