#pragma once

#include <span>
#include <string>
#include <vector>

#include "asset/actor_plan.hpp"
#include "asset/model.hpp"
#include "base/diagnostic.hpp"

namespace granary::kinds {

// Each TextureSlot::path of the models, in order.
std::vector<std::string> slot_paths(std::span<const Model> models);

// The remap that applies to each of a file's slot paths, or null: by whole path, else by file name.
std::vector<const Remap*> match_remaps(std::span<const std::string> paths, std::span<const Remap> remaps);

// A warning, with its line but no file, for each remap that applies to none of the slot paths of `model`.
Diagnostics unmatched_remaps(std::string_view model, std::span<const std::string> paths, std::span<const Remap> remaps);

}  // namespace granary::kinds
