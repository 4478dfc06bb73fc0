#pragma once

#include <memory>
#include <vector>

#include "client/client.hpp"
#include "content/texture_cache.hpp"

namespace granary::content {

using namespace client;

// A file or folder that the user named, and the client around it.
struct Input {
  std::shared_ptr<const FileSource> files;  // Here `package` is the very file named, even if another shadows it.
  std::string package;
  bool is_folder = false;
  Path root;
};

// What one command shares between its inputs: each client is opened once, and each texture decoded once. Any thread
// may call it.
class Workspace {
 public:
  // With no roots in `options`, each input's own is found.
  explicit Workspace(ClientOptions options = {});
  ~Workspace();

  // `path` is on the disk, or runs on from a root into its packs ("client/ymir work/pc/x.gr2"), or is a virtual path
  // in the roots that were given. The problems of a client's packs are reported with its first input.
  Result<Input> locate(const Path& path, Diagnostics& problems);

  // Forgets clients whose packs have changed.
  void refresh();

  TextureCache& textures();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace granary::content
