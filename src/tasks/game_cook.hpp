#pragma once

// Tells the `game` platform of the client's packs and keys, which lie outside its layer.

#include "client/client.hpp"
#include "cook/cook.hpp"

namespace granary::tasks {

// Gives the `game` platform its writer, if the project has that platform.
Result<> add_pack_writer(cook::Project& project, const client::ClientOptions& options);

}  // namespace granary::tasks
