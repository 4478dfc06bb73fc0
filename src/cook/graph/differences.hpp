#pragma once

// How the packages differ from those of the previous cook. It follows Unreal Engine's iterative cook, and does no I/O.

#include <map>
#include <span>

#include "cook/store/record.hpp"

namespace granary::cook {

enum class Change : uint8_t { Identical, Modified, Removed, New };

struct State {
  Change change = Change::New;
  Kind kind = Kind::Uncooked;  // As the previous cook left it; means nothing for a New package.

  bool operator==(const State&) const = default;
};

// "IdenticalCooked" to "RemovedScript", or "New".
std::string to_string(State state);

// A source or a script as it is now.
struct CurrentPackage {
  std::string_view name;
  Hash content;
};

struct PackageState {
  std::string_view name;
  State state;
};

// Its names point into the arguments of compute_differences.
struct Differences {
  std::vector<PackageState> packages;  // Sorted by name.
  // Generated packages have no file to compare, and so no state while their generator exists.
  std::map<std::string_view, std::vector<std::string_view>> generated;

  const State* find(std::string_view name) const;
};

// Both lists are sorted by name. With `recurse`, whatever refers to a changed package is Modified too, however
// distantly. Those are only candidates: the cook keeps each one whose recorded reads still give the same answers.
Differences compute_differences(std::span<const Record> previous, std::span<const CurrentPackage> current,
                                bool recurse);

}  // namespace granary::cook
