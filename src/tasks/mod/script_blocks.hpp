#pragma once

// The blocks of a race script as text, since a fragment is no script that could be parsed: it has prose around its
// blocks, and "ShapeDataXXX" for their names.

#include "tasks/mod/fragments.hpp"

namespace granary::tasks {

// One shape, hair or sash.
struct ScriptEntry {
  std::string kind;     // "shape", "hair" or "acce".
  std::string index;    // As it is written.
  std::string path;     // Of the file that it is in,
  uint32_t line = 0;    // and of its `Group`.
  std::string heading;  // The last line before it that names a script; may be empty.
  std::vector<TextLine> body;
};

std::vector<ScriptEntry> entries_of(std::span<const TextLine> lines, std::string_view path);
bool names_a_base_model(std::span<const TextLine> lines);

// The entries go first in their groups, so that they win. The counts and the blocks' numbers are not mended.
MergedText with_entries(std::span<const TextLine> script, std::span<const ScriptEntry> entries);

}  // namespace granary::tasks
