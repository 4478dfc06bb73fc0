#pragma once

// OUT/<platform>/granary.manifest lists what ships. It is text, for patchers and scripts to read:
//
//   granary manifest 1
//   platform desktop
//   writer loose
//   <XXH3-128 in hexadecimal> <size> <name>
//
// with a line like the last for each output, sorted by name. Names hold no control characters.

#include "cook/writer.hpp"

namespace granary::cook {

std::string write_manifest(std::string_view platform, std::string_view writer, std::span<const OutputFile> files);

// The files on the lines that are whole, however damaged the rest is; none if it is no manifest of this version.
std::vector<OutputFile> read_manifest(std::string_view text);

}  // namespace granary::cook
