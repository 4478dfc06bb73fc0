#pragma once

// A client's tables, as --keys, --locale, --tables and granary.toml ask for them.

#include "client/locator.hpp"
#include "kinds/table/tables.hpp"

namespace granary::tasks {

// The client that numbers refer to, as a folder: the roots that were given, or else the one around the working folder.
Result<client::Input> locate_client(client::Locator& locator, const client::ClientOptions& options,
                                    Diagnostics& problems);

// `root` is the client's own, whose granary.toml may name the keys; it may be empty if `options` has roots.
Result<kinds::TableOptions> table_options(const client::ClientOptions& options, const Path& root);

// Loads them for a command that can go on with the lists alone: every problem is a warning, and one says if there is
// no item_proto or mob_proto at all.
Result<kinds::Tables> read_tables(const client::Input& client, const client::ClientOptions& options,
                                  Diagnostics& warnings);

}  // namespace granary::tasks
