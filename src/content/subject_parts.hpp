#pragma once

// Steps of opening an INPUT that source files and cooked files share.

#include "content/subject.hpp"

namespace granary::content {

// A file that a flag names: on the disk, by its virtual path in the subject's client, or beside the subject. Within
// the client, `suffix` (".cooked") may follow the name.
Result<Input> locate_beside(Workspace& workspace, const Input& subject, std::string_view path, Diagnostics& warnings,
                            std::string_view suffix = {});

// The same for --weapon, where a bare "00010" or "00010.gr2" is also sought in the client's folder of weapons.
Result<Input> locate_weapon(Workspace& workspace, const Input& subject, std::string_view path, Diagnostics& warnings,
                            std::string_view suffix = {});

// An unlit square metre that faces the default camera, stretched to the picture's shape.
Actor picture_actor(const std::string& package, SharedTexture texture, AlphaRule alpha);

}  // namespace granary::content
