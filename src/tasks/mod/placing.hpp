#pragma once

// Where in a client each file of a download belongs. docs/checking.md has the rules.

#include "kinds/name_index.hpp"
#include "tasks/mod/download.hpp"

namespace granary::tasks {

// Gives each file its package, if it has a place. `top` is the name of the download's own folder, and `wanted` are the
// packages that the client names and lacks.
void place_files(std::span<ModFile> files, std::string_view top, const kinds::NameIndex& client,
                 std::span<const std::string> wanted);

// Whether a file that has found no place still seems meant for the game, as no read-me or screenshot is.
bool is_for_the_game(std::string_view path);

}  // namespace granary::tasks
