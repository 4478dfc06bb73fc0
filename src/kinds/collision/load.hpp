#pragma once

// What buildings and trees block, from source files or from cooked ones.

#include "asset/collision.hpp"
#include "kinds/library.hpp"

namespace granary::kinds {

// "a/b.mdatr" for "a/b.gr2". The game finds it by this name alone.
std::string collision_named_after(std::string_view model);

Result<Collision> load_collision_file(const Library& library, std::string_view package, Diagnostics& warnings);

// Kind::collision for models.
Result<Collision> load_model_collision(const Library& library, std::string_view model, Diagnostics& warnings);

// Of a model or a tree. Null if it blocks nothing, and with a warning if that cannot be read.
std::shared_ptr<const Collision> find_collision(const Library& library, std::string_view package,
                                                Diagnostics& warnings);

}  // namespace granary::kinds
