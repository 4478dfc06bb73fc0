#pragma once

// What a pack is to hold, and whether it can.

#include "cook/config.hpp"
#include "platforms/game/notes.hpp"
#include "platforms/game/targets.hpp"

namespace granary::game {

// One entry. Its bytes come from the first of `output`, `folder` and `twin` that it has.
struct Item {
  std::string name;
  std::string path;  // As the pack spells it.
  const Placed* output = nullptr;
  const FileSource* folder = nullptr;
  const SourceEntry* twin = nullptr;
};

struct PackPlan {
  const Target* target = nullptr;
  std::vector<const Placed*> outputs;  // All that are meant for it.

  std::vector<Item> items;  // The source's entries in their order, then the others by name.
  Hash contents;            // Of the items, and all that their bytes depend on but the source's pair of files.
  Diagnostics problems;     // With an error, the pack is not written.
  std::vector<std::string> culprits;  // The packages that the errors are about.
};

// Fills in what follows from the target and the outputs.
void complete(PackPlan& plan, const cook::Config& config);

// An error for each two items that the game cannot tell apart. Those that the source's pack has already are let be.
Diagnostics find_clashes(std::span<const Item> items);
// The same between packs, as warnings.
Diagnostics find_clashes_between(std::span<const PackPlan> plans);

Diagnostic empty_file_warning(std::string_view name);

}  // namespace granary::game
