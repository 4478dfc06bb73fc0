#pragma once

// OUT/<platform>/granary.manifest lists what ships. It is text, for patchers and scripts to read:
//
//   granary manifest 1
//   platform desktop
//   writer loose
//   <XXH3-128 in hexadecimal> <size> <name>
//
// with a line like the last for each output, sorted by name. Names hold no control characters. If the writer
// keeps the outputs in containers, a line `container <name>` for each of those comes first. granary.archive, like any
// reserved name, has none.

#include "cook/writer.hpp"

namespace granary::cook {

std::string write_manifest(std::string_view platform, std::string_view writer, std::span<const std::string> containers,
                           std::span<const OutputFile> files);

// The files on the lines that are whole, however damaged the rest is; none if it is no manifest of this version.
std::vector<OutputFile> read_manifest(std::string_view text);

struct OwnedFiles {
  bool manifest = false;  // Whether it begins as a manifest of any version does.
  std::vector<std::string> loose;
  std::vector<std::string> containers;  // granary.archive too, though it has no line.
};

// The files of its folder that a manifest shows to be the cook's, read as tolerantly.
OwnedFiles files_owned_by(std::string_view manifest);

}  // namespace granary::cook
