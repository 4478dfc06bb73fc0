#pragma once

// Questions about a folder that its name cannot answer. Each looks at a few dozen files at most, always the same ones.

#include "client/disk_folder.hpp"

namespace granary::client {

// Whether the folder stands for `ymir work/`: it holds pc/, item/ or their like, and a file in it names a path
// d:/ymir work/FOLDER/FILE whose FOLDER it holds. The names alone would also fit sound/, effect/ and other games.
bool stands_for_assets(const DiskFolder& folder);

// Whether the folder belongs directly in `ymir work/`, since a file in it names a path there.
bool names_itself_as_asset(const DiskFolder& folder);

// Whether there is a model, a picture or an effect at any depth in it.
bool holds_art(const DiskFolder& folder);

}  // namespace granary::client
