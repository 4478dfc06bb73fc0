#pragma once

// Writes a site into a folder. The cook's engine does that, so a second run redoes only what changed, removes what is
// gone, and touches no file of the user's.

#include "catalogue/site_plan.hpp"
#include "catalogue/studio.hpp"
#include "cook/cook.hpp"

namespace granary::catalogue {

struct PublishRequest {
  client::ClientOptions client;  // It has at least one root.
  SiteOptions site;
  Studio* studio = nullptr;  // Needed if the site has pictures.
  Path output;
  // Where the records of all sites are kept. They hold warnings, so they are no part of a site. By default it is in
  // the user's cache folder.
  Path records;
  cook::CookOptions cooking;  // For `stop`, `progress` and `waiting`.
};

struct Published {
  JsonWriter catalogue;
  std::string summary;
  cook::PlatformReport files;  // Its diagnostics are among the `problems`.
};

// A file that cannot be written is an error in `problems`, and all else a warning. Fails if nothing can be written.
Result<Published> publish(const PublishRequest& request, Diagnostics& problems);

}  // namespace granary::catalogue
