#pragma once

#include "cook/graph/graph.hpp"

namespace granary::cook {

// The sources that no recipe claims, by extension, with the commonest first. Call it when all waves are done. Those
// that match `never_cook` are left out, since the user knows of them.
std::vector<Unclaimed> count_unclaimed(Graph& graph);

}  // namespace granary::cook
