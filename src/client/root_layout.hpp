#pragma once

// How a root folder keeps its files: merged, in a folder for each pack, in packs, or in any mix of these; with or
// without `ymir work/`; at its top or further down. docs/client.md has the rules.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/client.hpp"
#include "formats/metin2/pack.hpp"

namespace granary::client {

// A folder of the disk, and the names that its files get.
struct Mount {
  Path folder;
  std::string prefix;  // What stands before each path in it, as the game would spell it: "ymir work/PC". Often empty.
  Path pack;           // The pack folder that it is, or is in. Empty for loose files.
  // What belongs to other mounts and to packs.
  std::vector<Path> hidden_folders;
  std::vector<std::string> hidden_files;  // Package names, at its top.

  bool operator==(const Mount&) const = default;
};

struct PackPlace {
  Path index;
  bool is_stray = false;  // There is an Index, and by that the game would not load it.

  bool operator==(const PackPlace&) const = default;
};

// How far below a root a client is looked for.
enum class Reach : uint8_t {
  Near,  // In the root and its subfolders: for a folder that nobody has called a root.
  Far,
};

struct RootLayout {
  Path root;
  Reach reach = Reach::Far;
  // The three are searched in this order. Packs and their folders go as the Index lists them, then by name.
  std::vector<Mount> loose;
  std::vector<Mount> unpacked;
  std::vector<PackPlace> packs;
  Path archive;  // A cook's archive in the root, or the root itself; empty if there is none.

  std::vector<Path> pack_folders;        // Sorted.
  std::map<Path, std::string> packages;  // The package name of each mount's folder.
  bool has_assets = false;               // `ymir work/` is directly in the root.
  Path index;                            // The first Index; empty if there is none.
  bool lacks_prefix = false;             // Some folders were put below `ymir work/`.
  bool is_nested = false;                // Some of the client was found further down than in the root's subfolders.
  Diagnostics passed_over;            // Files among the packs that are not read. Their names are relative to the root.
  std::vector<FileVersion> versions;  // Of the packs' files and the Index.

  bool operator==(const RootLayout&) const = default;

  // Whether nothing in it is known to be a client's.
  bool is_plain() const;
  // The package name of a path within the root.
  std::optional<std::string> package_of(const Path& path) const;
  // The innermost pack folder that holds a path, or is it; else empty.
  Path pack_folder_of(const Path& path) const;
  // What one of the pack folders holds, and nothing else.
  RootLayout only(const Path& pack_folder) const;
};

RootSummary summarise(const RootLayout& layout);

// Whether the path is a file named like a cook's archive, which then stands for a folder.
bool is_archive(const Path& path);

// Fails if `root` is neither a readable folder nor an archive.
Result<RootLayout> read_layout(const Path& root, const std::vector<Path>& excluded = {}, Reach reach = Reach::Far);

// As the other open_client, for one root that has been read. Of `options` it takes the keys and the excluded folders.
Result<std::shared_ptr<const Client>> open_root(RootLayout layout, const ClientOptions& options, Diagnostics& problems);

// The same for several, with keys that are in no file yet.
Result<std::shared_ptr<const Client>> open_roots(const std::vector<RootLayout>& layouts, const metin2::PackKeys& keys,
                                                 Diagnostics& problems);

// Absolute, with no `.`, `..` or slash at the end. Links stay.
Path normal_path(const Path& path);

// The package name that a path has within `folder`; nothing if it lies outside. Both must be normal.
std::optional<std::string> name_below(const Path& folder, const Path& path);

}  // namespace granary::client
