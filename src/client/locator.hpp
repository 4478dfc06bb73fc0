#pragma once

#include <memory>

#include "client/client.hpp"

namespace granary::client {

// A file or folder to work on, and the client around it.
struct Input {
  std::shared_ptr<const FileSource> files;  // Here `package` is the very file named, even if another shadows it.
  std::string package;
  bool is_folder = false;
  Path root;
  Path path;  // Locates it again. It is not on the disk if the input is in a pack.
  // For people, and for naming results: its file name, or its path below the folder that it was found in.
  std::string name;
  bool is_listed = false;  // It was found in a folder; the user did not name it.
};

// Finds the client around each input of a command, and opens each client once. Any thread may call it.
class Locator {
 public:
  // With no roots in `options`, each input's own is found.
  explicit Locator(ClientOptions options = {});
  ~Locator();

  // `path` is on the disk, or runs on from a root into its packs ("client/ymir work/pc/x.gr2"), or is a virtual path
  // in the roots that were given. If there is no such file, it mentions the packs that could not be read.
  Result<Input> locate(const Path& path, Diagnostics& problems);

  // A package that `folder.files` lists below that folder. It gets its own root, since a folder may hold many clients.
  Result<Input> locate_below(const Input& folder, const std::string& package, Diagnostics& problems);

  // Adds a warning for each pack, of the clients opened so far, that is locked or broken. Each is added once. Call it
  // when something was not found: until then those packs were not needed.
  void mention_packs(Diagnostics& problems);

  // Forgets clients whose packs have changed. It reads their folders, so it may take a while.
  void refresh();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// A path that locates a package of the client around `near`, whatever the client's layout.
Path path_of(const Input& near, const std::string& package);

// Whether the path is a file on the disk, and not a folder.
bool is_file_on_disk(const Path& path);

}  // namespace granary::client
