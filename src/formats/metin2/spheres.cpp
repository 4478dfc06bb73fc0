#include "formats/metin2/spheres.hpp"

#include <algorithm>

namespace granary::metin2 {

std::vector<HitSphere> read_spheres(const ScriptBlock& parent, Diagnostics& warnings) {
  const std::vector<const ScriptBlock*> blocks = numbered_blocks(parent, "SphereData", "SphereDataCount", warnings);
  std::vector<HitSphere> spheres;
  spheres.reserve(blocks.size());
  for (const ScriptBlock* block : blocks) {
    spheres.push_back({.position = block->vector("Position"), .radius = std::max(0.0f, block->real("Radius"))});
  }
  return spheres;
}

}  // namespace granary::metin2
