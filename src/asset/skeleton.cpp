#include "asset/skeleton.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace granary {

int32_t find_bone_in_any_case(const Skeleton& skeleton, std::string_view name) {
  const std::vector<Bone>& bones = skeleton.bones;
  auto found = std::ranges::find(bones, name, &Bone::name);
  if (found == bones.end()) {
    found = std::ranges::find_if(bones, [&](const Bone& bone) { return equal_ignoring_case(bone.name, name); });
  }
  return found == bones.end() ? kNoBone : static_cast<int32_t>(found - bones.begin());
}

}  // namespace granary
