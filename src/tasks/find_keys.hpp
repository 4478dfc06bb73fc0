#pragma once

// Finds a client's keys in files that its user names. Those are only read, and no key is ever in a message.

#include "client/keys.hpp"

namespace granary::tasks {

enum class KeyState : uint8_t {
  NotNeeded,  // Nothing that could be opened is encrypted with it.
  Known,      // The file of keys had it already.
  Found,
  Missing,
};

struct KeyOutcome {
  std::string_view name;  // One of client::kKeyNames.
  KeyState state = KeyState::NotNeeded;
  std::string opens;     // The pack or table that it was tried on.
  std::string found_in;  // One of the files.
};

struct KeySearch {
  std::vector<Path> files;
  client::ClientOptions client;  // With no roots, it is the client around the first file.
  Path output;
};

// Adds what it finds to `output`, which it makes readable by its owner alone; with nothing new it writes nothing. Gives
// an outcome for each key. One that is missing is a warning in `problems`, or an error if all are. A file that cannot
// be read is an error.
Result<std::vector<KeyOutcome>> find_keys(const KeySearch& search, Diagnostics& problems);

}  // namespace granary::tasks
