#pragma once

#include "client/disk_folder.hpp"
#include "client/root_layout.hpp"

namespace granary::client {

// Where a file or folder stands in its client.
struct Location {
  std::shared_ptr<const RootLayout> layout;
  std::string package;  // Empty for the root itself.
  Path pack_folder;     // The one that it is in, if any.
};

// Finds the root around an input. It reads each folder once, so a batch pays once for what its inputs share.
class RootFinder {
 public:
  explicit RootFinder(std::vector<Path> excluded = {}) : excluded_(std::move(excluded)) {}

  // The root is the nearest folder above `input` that holds granary.toml, `ymir work/` or `pack/`, or the folder of
  // pack folders above that one. Failing that it is a client that the input's folder is a part of, or else that
  // folder itself. `input` must be normal. It need not exist, since it may be in a pack, but the root must.
  Result<Location> find(const Path& input);

  // The clients in the nearest folders above a path that is not on the disk, and what it would be called in each.
  std::vector<Location> find_above_absent(const Path& input);

 private:
  const DiskFolder& folder(const Path& path);
  const Result<std::shared_ptr<const RootLayout>>& layout(const Path& root);
  Result<Location> within(const Path& root, const Path& input);
  bool gathers_parts(const Path& root);
  std::optional<Path> client_around(const Path& part);
  std::optional<Path> unmarked_root(const Path& own, bool is_folder, bool is_script);

  std::vector<Path> excluded_;
  std::map<Path, DiskFolder> folders_;
  std::map<Path, Result<std::shared_ptr<const RootLayout>>> layouts_;
  std::map<Path, bool> gathers_parts_;
};

// Where a path stands in a root that is known to hold it.
Location location_in(std::shared_ptr<const RootLayout> layout, const Path& path);

}  // namespace granary::client
