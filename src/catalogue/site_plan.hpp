#pragma once

// From a client to the orders for every file of its site, for `-o` and `--serve` alike.

#include "catalogue/documents.hpp"
#include "client/client.hpp"

namespace granary::kinds {
class NameIndex;
}

namespace granary::catalogue {

struct SitePlan {
  Orders orders;
  JsonWriter catalogue;  // What catalogue.json holds.
  std::string summary;   // "31 items, 2 monsters, 1 map, 8 effects"
};

// All that is wrong with an entry is a warning. Fails if the client has no files, if `client` names tables or keys
// that are not there, or if `options.only` selects nothing.
Result<SitePlan> plan_site(const kinds::NameIndex& files, const client::ClientOptions& client,
                           const SiteOptions& options, bool is_live, Diagnostics& warnings);

// A site goes on without whatever is broken.
void make_warnings(Diagnostics& problems);

}  // namespace granary::catalogue
