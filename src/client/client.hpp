#pragma once

// The one virtual file system. Every command sees a client through it, however its files are stored.

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/file_source.hpp"
#include "base/files.hpp"

namespace granary::client {

// What a root was found to be.
struct RootSummary {
  Path path;
  std::string layout;       // One of the words that docs/client.md lists.
  std::string description;  // The same for people, with counts.
};

struct ClientOptions {
  std::vector<Path> roots;                          // The first that holds a name wins.
  Path keys;                                        // A TOML file of keys; empty for the one that granary.toml names.
  std::string locale;                               // The folder of locale/ whose tables count; empty for the default.
  Path tables;                                      // A folder of text tables that stand in for its own; may be empty.
  std::vector<Path> excluded;                       // Folders that are no part of the client, such as a cook's output.
  std::function<void(const RootSummary&)> on_root;  // May be empty. Hears of each root as it is opened.
  // May be empty. Gives the file of keys that a root's settings name, or an empty path.
  std::function<Path(const Path& root)> keys_named_in;
};

// A name that several roots or packs hold.
struct ShadowedFile {
  std::string name;
  std::string winner;  // A pack or a folder, relative to its root.
  std::vector<std::string> hidden;
};

// Within each root, loose files win, then folders that each stand for a pack, then the packs of pack/ in the order of
// pack/Index. The packs' own files are not listed, nor are entries that cannot be read for want of a key.
// Packs' indexes are read once, when the client is opened; loose files are seen as they change, and for pack folders
// see forget_places.
// A loose file that hides a packed one has the provenance of that one, whose place it takes in the game.
class Client : public FileSource {
 public:
  virtual Result<std::vector<ShadowedFile>> shadowed() const = 0;

  // Whether only a pack holds the name, and no key opens it. Reading it fails with the reason.
  virtual bool is_locked(std::string_view name) const = 0;

  // Whether a pack, pack/Index or the set of pack folders has changed, so that the client must be opened again.
  virtual bool is_stale() const = 0;

  // Among many pack folders it remembers which holds each name, and may miss a file that arrives until this is called.
  virtual void forget_places() const = 0;

  // Whether some name is more than a file's path less a pack folder at its start.
  virtual bool moves_names() const = 0;
};

// Fails if a root or the keys cannot be read. A pack that cannot be is left out, and named once in `problems`: as a
// warning if it lacks a key or its other half, is of a kind that is not read, or is not in the Index; else as an
// error.
Result<std::shared_ptr<const Client>> open_client(const ClientOptions& options, Diagnostics& problems);

}  // namespace granary::client
