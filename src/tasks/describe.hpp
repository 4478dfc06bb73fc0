#pragma once

#include "kinds/description.hpp"
#include "tasks/open.hpp"

namespace granary::tasks {

struct DescribeRequest {
  Path input;
  kinds::Outfit outfit;

  // The rest is for Granny files.
  Path dump_folder;  // If set, gets the sections as 0.bin, 1.bin, ...
  bool tree = false;
  // If set, it gets the tree's lines as they are read, so that a damaged file shows all that comes before the damage;
  // and nothing else is described. Otherwise they are the member "tree".
  std::function<void(std::string_view)> on_tree_line;
};

Result<kinds::Description> describe(Opener& opener, const DescribeRequest& request, Diagnostics& warnings);

}  // namespace granary::tasks
