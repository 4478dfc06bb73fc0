#pragma once

// Cooked actors and their variants. granary_runtime.h says what each field means.

#include "asset/actor_plan.hpp"
#include "formats/cooked/file.hpp"

namespace granary::cooked {

Bytes write_actor(const ActorPlan& actor);
Bytes write_variant(const VariantPlan& variant);

ActorPlan read_actor(const granary_actor& view);
VariantPlan read_variant(const granary_variant& view);

}  // namespace granary::cooked
