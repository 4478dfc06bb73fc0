#pragma once

// Maps of the corpus from above, at a pixel for each metre: as Granary draws them, and as the game's editor did.

#include <string_view>
#include <vector>

#include "asset/world.hpp"

namespace granary::test {

World load_corpus_map(std::string_view folder);

struct Lumas {
  glm::ivec2 size{0};
  std::vector<float> values;  // From 0 to 255.

  // Wraps round at the edges.
  float at(glm::ivec2 pixel) const;
};

Lumas top_view(World world);
Lumas minimaps_of(const World& world);

// Pearson's.
struct Correlation {
  double count = 0;
  glm::dvec2 sums{0};
  glm::dvec2 squares{0};
  double products = 0;

  void add(double a, double b);
  double value() const;
};

}  // namespace granary::test
