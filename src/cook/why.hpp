#pragma once

#include "base/disk.hpp"
#include "cook/store/record.hpp"

namespace granary::cook {

// One link in the chain of causes.
struct Step {
  std::string package;
  Outcome outcome = Outcome::Cooked;
  Cause cause = Cause::New;
  std::string subject;
};

// What the registry knows of one package on one platform.
struct Explanation {
  Record record;
  uint64_t cooks_ago = 0;  // Since anything was done for it; 0 if that was in the last cook.
  // Why that was done: the package first, then each whose changed result it read, back to a file, setting or recipe.
  std::vector<Step> steps;
  bool spared = false;                      // By the last cook.
  std::vector<std::string> changed_beside;  // If so, the packages that it names and that the cook did redo.
  // If it ships and roots are set: from the root's package down to this one, each needing or generating the next.
  std::vector<std::string> shipped_through;
  std::string root;  // The pattern that matches the first of those.
  bool has_roots = false;
};

// `package` may also be the name of an output, or the folder of a generator. Writes nothing.
Result<Explanation> explain(Disk& disk, const std::string& output, std::string_view platform, std::string_view package);

// Stable words for JSON, such as "file-changed" and "from_cache".
std::string_view to_string(Cause cause);
std::string_view to_string(Outcome outcome);
std::string_view to_string(Kind kind);
std::string_view to_string(ReadKind kind);

// The explanation as sentences, one a line.
std::vector<std::string> describe(const Explanation& explanation);

}  // namespace granary::cook
