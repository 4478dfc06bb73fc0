#pragma once

// What a server may read of a client.

#include "client/client.hpp"

namespace granary::catalogue {

// The client without its settings and keys, and without the files that links bring in from outside its roots. Those
// are neither listed nor read, as if they were not there; `list` warns of the links.
std::shared_ptr<const client::Client> fenced(std::shared_ptr<const client::Client> client,
                                             const client::ClientOptions& options);

}  // namespace granary::catalogue
