#pragma once

// One table says what each kind of file is, and what can be done with it. Commands and platforms know no kind by
// name: they ask the table. Each folder of kinds/ adds its rows in kind.cpp, and the build lists the folders.

#include <string>
#include <string_view>
#include <vector>

#include <granary_runtime.h>

#include "cook/recipe.hpp"
#include "kinds/opened.hpp"

namespace granary::cooked {
struct File;
}

namespace granary::kinds {

class Checking;
class CrossChecking;
struct Describing;
struct Description;
struct ModelOptions;
struct Target;

// Whether a command that is given a folder takes a file.
enum class InBatch : uint8_t {
  Never,
  IfNoOthers,  // Only if the folder has nothing that is always taken.
  Always,
  Besides,  // Always, but it does not keep out those that are taken if there are no others.
};

// A null member means "not for this kind". Packages are named without ".cooked".
struct Kind {
  std::string_view name;

  // ---- Which files are of this kind. No two kinds may claim one name.

  bool (*claims)(std::string_view package) = nullptr;
  // For a file that no kind claims.
  bool (*sniffs)(ByteView bytes) = nullptr;
  // The package that a folder stands for, such as a map's; or empty.
  std::string (*find)(const Library& library, std::string_view folder) = nullptr;
  // A cooked file says its kind itself.
  granary_kind cooked_as = GRANARY_KIND_NONE;

  // ---- Opening, from source files and from cooked ones.

  // Fills in what `opened` holds; its library and package are set. Fails if nothing is left to show, and whatever
  // else is missing is a warning. It need not put on the weapon.
  Result<> (*open)(Opened& opened, const Outfit& outfit, const OpenOptions& options, Diagnostics& warnings) = nullptr;
  // For a map to place, or an actor to hold.
  Result<std::vector<Model>> (*models)(const Library& library, std::string_view package, const ModelOptions& options,
                                       Diagnostics& warnings) = nullptr;
  // What such a model blocks, and where one can walk on it. Empty if nothing says.
  Result<Collision> (*collision)(const Library& library, std::string_view package, Diagnostics& warnings) = nullptr;
  InBatch (*in_batch)(std::string_view package) = nullptr;
  // The files that a batch leaves out where it finds this one, since they are only a part of something.
  std::vector<std::string> (*parts)(const Library& library, std::string_view package) = nullptr;

  // ---- `check`.

  // The first pass: one file, on any thread.
  Result<> (*check)(Checking& checking, ByteView bytes) = nullptr;
  // The second: called once, with what the first pass kept of every file.
  void (*cross_check)(CrossChecking& checking) = nullptr;
  // Whether the game loads such a file only if another names it.
  bool needs_referrer = false;

  // ---- `info`.

  Result<> (*describe)(Description& out, const Describing& input) = nullptr;
  void (*describe_cooked)(Description& out, const cooked::File& file) = nullptr;

  // ---- The cook.

  std::vector<cook::Recipe> (*recipes)(const Target& target) = nullptr;
};

struct KindTable {
  std::vector<Kind> rows;

  // Each gives null if there is no such kind.
  const Kind* claiming(std::string_view package) const;
  const Kind* sniffing(ByteView bytes) const;
  const Kind* cooked_as(granary_kind kind) const;

  // Whether `open` may make something of a file with that name, which may end in ".cooked".
  bool can_open(std::string_view name) const;
};

// For an input that no kind makes anything of.
Failure unknown_input();

}  // namespace granary::kinds
