#pragma once

// How a root folder keeps its files: merged, in a folder for each pack, in packs, or in any mix of these.

#include <optional>
#include <string>
#include <vector>

#include "client/client.hpp"

namespace granary::client {

struct RootLayout {
  Path root;
  // In the order to search them: as the Index lists them, then by name.
  std::vector<Path> pack_folders;
  std::vector<Path> packs;  // Their indexes.
  Path archive;             // A cook's archive in the root, or the root itself; empty if there is none.
  // What belongs to those, and so is no loose file of the root.
  std::vector<Path> hidden_folders;
  std::vector<std::string> hidden_files;  // Package names.
  std::vector<FileVersion> versions;      // Of the packs' files and the Index.

  bool operator==(const RootLayout&) const = default;

  // The package name of a path within the root or one of its pack folders.
  std::optional<std::string> package_of(const Path& path) const;
};

RootSummary summarise(const RootLayout& layout);

// Whether the path is a file named like a cook's archive, which then stands for a folder.
bool is_archive(const Path& path);

// Fails if `root` is neither a readable folder nor an archive.
Result<RootLayout> read_layout(const Path& root, const std::vector<Path>& excluded = {});

// Absolute, with no `.`, `..` or slash at the end. Links stay.
Path normal_path(const Path& path);

}  // namespace granary::client
