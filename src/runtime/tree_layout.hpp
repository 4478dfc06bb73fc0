#pragma once

// The root record of GRANARY_KIND_TREE. layout.hpp gives the rules.

#include "include/granary_runtime_tree.h"
#include "layout.hpp"

namespace granary::layout {

struct Tree {
  Model model;
  int32_t leaves;
  Array<granary_shape> collision;
};

}  // namespace granary::layout
