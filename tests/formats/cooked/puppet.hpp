#pragma once

// A small model and clip that use every feature of the cooked format. The frozen fixtures were cooked from them, so
// they must not change.

#include "asset/clip.hpp"
#include "asset/motion.hpp"
#include "formats/cooked/actor.hpp"

namespace granary::test {

// Four bones: a chain of three whose middle one has shear, and a second root.
Model puppet();
// 1.5 seconds, with a curve of each degree from 1 to 3 and a group for another model in front.
Clip puppet_clip();
Texture puppet_texture();
ActorPlan puppet_actor();
VariantPlan puppet_variant();

// The greatest distance between the two motions on the model, in metres, at `count` seeded times.
float worst_error(const Model& model, const Motion& a, const Motion& b, int count);

}  // namespace granary::test
